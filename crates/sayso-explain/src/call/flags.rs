//! Explains one word of flags, with the values that follow it.

use std::ops::ControlFlow;

use sayso_guard::outline::Term;
use sayso_manual::{Argument, Documented, Meaning, Page};

use super::Call;
use crate::brief::{self, quoted};
use crate::descriptions::Item;
use crate::part::{Gloss, Kind, Source};
use crate::spell;
use crate::table::is_among;

/// A passage this short that names another flag only points to it.
const MAX_POINTER_BYTES: usize = 70;
const POINTING_WORDS: [&str; 7] =
    ["same as", "synonym", "equivalent to", "alias for", "identical to", "like -", "shorthand for"];

impl Call<'_, '_> {
    /// Breaks when the rest of the call was a flag's to explain, as after `python -m`.
    pub(super) fn flags(&mut self, group: &[Argument]) -> ControlFlow<()> {
        let (terms, word) = (self.terms, group[0].word);
        let flags = &group[..group.iter().take_while(|argument| argument.word == word).count()];
        let mut values = &terms[word + 1..word + 1 + group.len() - flags.len()];
        let (term, written) = (&terms[word], self.line.text(&terms[word].word.span));
        let is_dashless = !term.word.known.starts_with('-');
        for (position, flag) in flags.iter().enumerate() {
            let (name, documented) = match &flag.meaning {
                Meaning::Flag { name, documented } => (name.as_str(), Some(documented)),
                Meaning::UnknownFlag { name } | Meaning::MissingFlag { name, .. } => (name.as_str(), None),
                _ => continue,
            };
            let is_last = position + 1 == flags.len();
            // In `tar cfC a.tar src`, each letter that needs a value takes the next word.
            let takes_one = is_dashless && documented.is_some_and(needs_value);
            let count = if is_last { values.len() } else { values.len().min(takes_one.into()) };
            let own;
            (own, values) = values.split_at(count);
            let name_end = if flags.len() == 1 { name.len() } else { position + 1 + usize::from(!is_dashless) };
            let attached = |text: &'_ str| text.get(name_end..).filter(|_| is_last).unwrap_or_default().to_owned();
            let mut text = if flags.len() == 1 { written.to_owned() } else { format!("{name}{}", attached(written)) };
            let item = self.item(name, documented);
            let role = item.as_ref().map_or("", |item| item.value);
            let mut gloss = self.flag_gloss(name, documented, item.as_ref());
            if self.program() == "find" && is_among("-exec -execdir -ok -okdir", name) {
                self.line.add_text(term.word.span.start, text, self.depth, gloss);
                self.found_command(own);
                continue;
            }
            let is_code = !own.is_empty() && super::operands::is_code(role);
            if !is_code {
                text.extend(own.iter().flat_map(|value| [" ", self.line.text(&value.word.span)]));
                let inside = attached(term.word.literal().unwrap_or_default());
                let value = own.first().map_or(Some(inside.trim_start_matches('=')), |value| value.word.literal());
                gloss = self.with_value(gloss, name, role, value.unwrap_or_default());
            }
            self.line.add_text(term.word.span.start, text, self.depth, gloss);
            for value in own {
                if is_code {
                    self.code(value, role, self.depth + 1)
                } else {
                    self.line.substitutions(value, self.depth + 1)
                }
            }
            if role == "module" {
                self.passed_on(word + 1 + own.len());
                return ControlFlow::Break(());
            }
        }
        self.line.substitutions(term, self.depth + 1);
        ControlFlow::Continue(())
    }

    /// The built-in line for a flag, by any spelling that the manual gives it.
    fn item(&self, name: &str, documented: Option<&Documented>) -> Option<Item> {
        let others = documented?.flag().spellings.iter().map(|spelling| spelling.name.as_str());
        let by_spelling = |spelling| self.descriptions.iter().rev().flatten().find_map(|found| found.item(spelling));
        std::iter::once(name).chain(others).find_map(by_spelling)
    }

    fn flag_gloss(&self, name: &str, documented: Option<&Documented>, item: Option<&Item>) -> Gloss {
        let Some(documented) = documented else { return self.undefined_flag(name) };
        let flag = documented.flag();
        let mut gloss = match item {
            _ if !documented.is_from_manual() => Gloss::built_in(Kind::Flag, &flag.passage),
            // No one sentence of a passage that builds on its background says the whole.
            Some(item) if flag.passage.is_empty() || brief::opens_with_background(&flag.passage) => {
                Gloss::built_in(Kind::Flag, item.meaning)
            }
            None if flag.passage.is_empty() => {
                Gloss::manual(Kind::Flag, &format!("The manual only lists it, as {}.", quoted(&flag.heading)))
            }
            _ => Gloss {
                meaning: with_target(brief::on_flag(&flag.passage, name), name, documented.page()),
                ..Gloss::manual(Kind::Flag, "")
            },
        };
        let is_negation = !flag.spellings.iter().any(|spelling| spelling.name.starts_with("--no"));
        if let Some(positive) = name.strip_prefix("--no-").filter(|_| is_negation) {
            gloss.meaning = format!("Turns off `--{positive}`, which means: {}", gloss.meaning);
        }
        gloss
    }

    fn undefined_flag(&self, name: &str) -> Gloss {
        let program = quoted(&self.name);
        match (name, &self.page) {
            ("--help", _) => Gloss::built_in(Kind::Flag, "By custom, shows how the program is used."),
            ("--version", _) => Gloss::built_in(Kind::Flag, "By custom, shows the program's version."),
            (_, Some(page)) if page.mentions(name) => Gloss::unknown(
                Kind::Flag,
                format!("The manual for {} mentions this flag, but has no passage on it.", quoted(&page.name)),
            ),
            (_, Some(page)) => {
                Gloss::unknown(Kind::Flag, format!("The manual for {} does not list this flag.", quoted(&page.name)))
            }
            _ if self.name.is_empty() => Gloss::unknown(Kind::Flag, "There is no manual to look this flag up in."),
            _ => Gloss::unknown(Kind::Flag, format!("There is no manual for {program} here to look this flag up in.")),
        }
    }

    fn with_value(&self, gloss: Gloss, name: &str, role: &str, value: &str) -> Gloss {
        if let Some(test) = spell::find_test(name, value).filter(|_| self.program() == "find") {
            return Gloss::built_in(Kind::Flag, test);
        }
        match spell::value(role, value).filter(|_| gloss.source != Source::Unknown) {
            Some(spelled) => {
                let first = brief::sentences(&gloss.meaning).next().unwrap_or_default();
                let both = brief::followed_by(first.into(), &spelled);
                if both.ends_with(&spelled) {
                    Gloss { meaning: both, ..gloss }
                } else {
                    Gloss::built_in(Kind::Flag, spelled)
                }
            }
            None => gloss,
        }
    }

    fn found_command(&mut self, terms: &[Term]) {
        let ending = terms.last().and_then(|last| match last.word.known.as_str() {
            ";" => Some((last, "Ends the command, which runs once for each file.")),
            "+" => Some((last, "Ends the command, which gets many files at once.")),
            _ => None,
        });
        self.inner_command(&terms[..terms.len() - usize::from(ending.is_some())], self.depth + 1);
        if let Some((last, meaning)) = ending {
            self.line.add(&last.word.span, self.depth + 1, Gloss::built_in(Kind::Operator, meaning));
        }
    }
}

fn needs_value(documented: &Documented) -> bool {
    use sayso_manual::Takes::{Attached, Separate};
    documented.flag().spellings.iter().any(|spelling| matches!(spelling.takes, Attached | Separate(_)))
}

/// Follows "same as -x" to what `-x` does.
fn with_target(meaning: String, name: &str, page: &Page) -> String {
    let lower = meaning.to_lowercase();
    let points = meaning.len() <= MAX_POINTER_BYTES && POINTING_WORDS.iter().any(|words| lower.contains(words));
    let mut named =
        meaning.split([' ', ',', '.', '"', '\'', '`', ';']).filter(|word| word.starts_with('-') && *word != name);
    match (named.next().and_then(|other| page.flag(other)), named.next()) {
        (Some(target), None) if points => format!("{meaning} {}", brief::opening(&target.passage)),
        _ => meaning,
    }
}
