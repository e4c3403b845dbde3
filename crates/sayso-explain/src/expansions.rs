//! What the shell does to a word before the program sees it: wildcards, variables and substitutions.

use sayso_guard::outline::{Expansion, Term};

use crate::brief::{self, quoted};
use crate::line::Line;
use crate::part::{Gloss, Kind};
use crate::table::VARIABLES;

impl Line<'_> {
    /// Adds a word with a note on how it is expanded, and the commands inside it.
    pub fn add_term(&mut self, term: &Term, depth: usize, mut gloss: Gloss) {
        let written = self.text(&term.word.span);
        if let [Expansion::Commands { span, pieces }] = &term.expansions[..]
            && self.text(span) == written.trim_matches('"')
            && gloss.kind == Kind::Operand
        {
            let meaning = brief::followed_by(gloss.meaning, substitution(self.text(span)));
            self.add(&term.word.span, depth, Gloss { kind: Kind::Substitution, meaning, ..gloss });
            return self.pieces(pieces, depth + 1);
        }
        if let Some(note) = note(term, written) {
            gloss.meaning = brief::followed_by(gloss.meaning, &note);
        }
        self.add(&term.word.span, depth, gloss);
        self.substitutions(term, depth + 1);
    }

    pub fn substitutions(&mut self, term: &Term, depth: usize) {
        for expansion in &term.expansions {
            if let Expansion::Commands { span, pieces } = expansion {
                self.add(span, depth, Gloss::built_in(Kind::Substitution, substitution(self.text(span))));
                self.pieces(pieces, depth + 1);
            }
        }
    }
}

fn substitution(written: &str) -> &'static str {
    match written.chars().next() {
        Some('<' | '=') => "Runs the command inside, and stands for a file that holds its output.",
        Some('>') => "Runs the command inside, and stands for a file that feeds its input.",
        _ => "Runs the command inside, and puts its output here.",
    }
}

fn note(term: &Term, written: &str) -> Option<String> {
    let mut steps: Vec<String> = Vec::new();
    for expansion in &term.expansions {
        let value = match expansion {
            Expansion::Variable { name, is_plain } if !name.is_empty() => variable(name, *is_plain, written),
            Expansion::Arithmetic if !written.starts_with("((") => "the result of the arithmetic".into(),
            _ => continue,
        };
        if steps.len() < 3 && !steps.contains(&value) {
            steps.push(value);
        }
    }
    let filled = (!steps.is_empty()).then(|| format!("puts in {}", brief::list(&steps, "and")));
    let matched = term.word.is_pattern.then(|| match written {
        "*" => "replaces it with every name here that is not hidden".to_owned(),
        _ => "replaces the pattern with the names that match".to_owned(),
    });
    let has_list = !term.word.is_fully_known && term.expansions.is_empty() && written.contains('{');
    let listed = (has_list && (written.contains(',') || written.contains("..")))
        .then(|| "makes one word for each item in the braces".to_owned());
    let actions: Vec<_> = [listed, filled, matched].into_iter().flatten().collect();
    (!actions.is_empty()).then(|| format!("The shell {}.", actions.join(", and ")))
}

fn variable(name: &str, is_plain: bool, written: &str) -> String {
    let value = VARIABLES.get(name).map_or_else(|| format!("the value of {}", quoted(name)), String::from);
    // Only a short word is searched, since a long one may hold thousands of variables.
    let after = || written.split_once(&format!("${{{name}")).map(|(_, after)| after);
    let operator = (!is_plain && written.len() < 200).then(after).flatten().unwrap_or_default();
    match operator.trim_start_matches(':').chars().next() {
        _ if is_plain => value,
        Some('-' | '=') => format!("{value}, or a default if it has none"),
        Some('?') => format!("{value}, or stops if it has none"),
        Some('%') => format!("{value} without the ending that matches"),
        Some('#') => format!("{value} without the start that matches"),
        Some('/') => format!("{value} with a match replaced"),
        _ => format!("text derived from {value}"),
    }
}
