//! The flags of a subcommand that has no page: its heading shows them, and only its prose describes them.

use crate::page::{Flag, Spelling, Subcommand, Takes};

/// From a heading such as `capture-pane [-ap] [-t target-pane]`. A flag's passage is the first sentence that names it.
pub fn flags(subcommand: &Subcommand) -> Vec<Flag> {
    let mut found = Vec::new();
    let forms = subcommand.heading.split(['[', ']', '|']).map(str::trim).filter(|form| form.starts_with('-'));
    for form in forms {
        let (names, value) = form.split_once([' ', '=']).unwrap_or((form, ""));
        let takes = if value.is_empty() { Takes::Nothing } else { Takes::Separate(1) };
        let letters = || names.chars().skip(1).map(|letter| format!("-{letter}")).collect();
        for name in if names.starts_with("--") { vec![names.to_owned()] } else { letters() } {
            let passage = sentence_on(&name, &subcommand.passage).into();
            let heading = format!("{name} {value}").trim_end().into();
            found.push(Flag { heading, spellings: vec![Spelling { name, takes }], passage });
        }
    }
    found
}

fn sentence_on<'a>(name: &str, passage: &'a str) -> &'a str {
    let names_it = |sentence: &&str| sentence.split([' ', ',', '.', ';', '(', ')']).any(|word| word == name);
    passage.lines().flat_map(|line| line.split_inclusive(". ")).find(names_it).unwrap_or_default().trim()
}
