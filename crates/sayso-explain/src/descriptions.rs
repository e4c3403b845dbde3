//! The built-in descriptions of programs and flags. `data/programs/README.md` gives their format.
//!
//! Only the entries' names are indexed, on first use. An entry is read when a command names it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use sayso_core::Shell;
use sayso_manual::{Flag, Page, Spelling, Takes};

use crate::table::is_among;

const FILES: [&str; 8] = [
    include_str!("../data/programs/builtins.txt"),
    include_str!("../data/programs/development.txt"),
    include_str!("../data/programs/files.txt"),
    include_str!("../data/programs/git.txt"),
    include_str!("../data/programs/network.txt"),
    include_str!("../data/programs/powershell.txt"),
    include_str!("../data/programs/system.txt"),
    include_str!("../data/programs/text.txt"),
];

static BY_NAME: LazyLock<HashMap<&str, Description>> = LazyLock::new(|| {
    let entries = FILES.iter().flat_map(|file| file.trim_start_matches("= ").split("\n= "));
    let named = entries.filter_map(|entry| {
        let (names, rest) = entry.split_once(" | ")?;
        let (summary, body) = rest.split_once('\n').unwrap_or((rest, ""));
        let description = Description { name: names.split(' ').next()?, summary, body };
        Some(names.split(' ').map(move |name| (name, description)))
    });
    named.flatten().collect()
});

#[derive(Clone, Copy)]
pub struct Description {
    /// The first of its names, such as `git/stash`.
    pub name: &'static str,
    pub summary: &'static str,
    body: &'static str,
}

/// A flag, or an operand with a fixed spelling.
pub struct Item {
    spellings: &'static str,
    /// The role of its value, or empty.
    pub value: &'static str,
    pub meaning: &'static str,
}

/// By a program's name or a subcommand's path. A shell's own entry, such as `fish:set`, goes first.
pub fn find(name: &str, shell: Shell) -> Option<Description> {
    let own = format!("{}:{}", shell.name(), name.to_lowercase());
    let general = || BY_NAME.get(name).or_else(|| BY_NAME.get(without_version(name)));
    BY_NAME.get(own.as_str()).or_else(general).copied()
}

/// `python3.12` is described as `python`.
fn without_version(name: &str) -> &str {
    if name.contains('/') { name } else { name.trim_end_matches(|c: char| c.is_ascii_digit() || ".-".contains(c)) }
}

impl Description {
    pub fn items(self) -> impl Iterator<Item = Item> {
        self.body.lines().filter_map(|line| line.split_once(" | ")).map(|(heading, meaning)| {
            let (spellings, value) = heading.split_once(' ').unwrap_or((heading, ""));
            Item { spellings, value, meaning }
        })
    }

    pub fn item(self, spelling: &str) -> Option<Item> {
        self.items().find(|item| item.spellings().any(|listed| listed == spelling))
    }

    /// The roles of the operands, from the first line that the given flags select.
    pub fn roles(self, flags: &[&str]) -> Option<&'static str> {
        self.body.lines().filter_map(|line| line.strip_prefix("> ")).find_map(|line| match line.split_once(": ") {
            Some((wanted, roles)) => flags.iter().any(|flag| is_among(wanted, flag)).then_some(roles),
            None => Some(line),
        })
    }

    pub fn page(self) -> Arc<Page> {
        Arc::new(Page::stand_in(self.name, self.summary, self.items().map(|item| item.flag()).collect()))
    }
}

impl Item {
    pub fn spellings(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.spellings.split(',')
    }

    fn flag(&self) -> Flag {
        let takes = match self.value {
            "" => Takes::Nothing,
            optional if optional.starts_with('[') => Takes::Optional,
            pair if pair.contains(' ') => Takes::Separate(2),
            _ => Takes::Attached,
        };
        Flag {
            heading: format!("{} {}", self.spellings.replace(',', ", "), self.value.to_uppercase()).trim_end().into(),
            spellings: self.spellings().map(|name| Spelling { name: name.into(), takes }).collect(),
            passage: self.meaning.into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::ROLES;

    #[test]
    fn every_line_is_well_formed() {
        for line in FILES.iter().flat_map(|file| file.lines()).filter(|line| !line.is_empty()) {
            if let Some(roles) = line.strip_prefix("> ") {
                for role in roles.rsplit(": ").next().unwrap().split(' ') {
                    assert!(ROLES.get(role.trim_end_matches("...")).is_some(), "{line}");
                }
            } else {
                assert!(line.split_once(" | ").is_some_and(|(_, text)| text.ends_with('.')), "{line}");
            }
        }
    }

    #[test]
    fn no_name_is_described_twice() {
        let headings = FILES.iter().flat_map(|file| file.lines()).filter_map(|line| line.strip_prefix("= "));
        let mut seen = std::collections::HashSet::new();
        let names = headings.flat_map(|line| line.split(" | ").next().unwrap().split(' '));
        assert_eq!(names.filter(|name| !seen.insert(*name)).collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn the_common_programs_are_covered() {
        let programs = || BY_NAME.iter().filter(|(name, entry)| **name == entry.name && !name.contains(['/', ':']));
        assert!(programs().count() >= 300);
        assert!(programs().filter(|(_, entry)| entry.items().count() >= 3).count() >= 70);
    }
}
