//! PowerShell and cmd, as far as the outline's calls show them: programs, parameters, pipes and redirections.

use std::ops::Range;

use sayso_guard::outline::{Call, Redirection, Term, Word};

use crate::descriptions::{self, Description};
use crate::line::Line;
use crate::part::{Gloss, Kind};
use crate::table::SYNTAX;

/// Holds the parameters that many cmdlets share.
const COMMON_PARAMETERS: &str = "about_commonparameters";

impl Line<'_> {
    pub fn windows_calls(&mut self, mut calls: Vec<Call>) {
        // The parsers make up calls for methods and casts, and give a call with commas twice.
        calls.retain(|call| call.words.first().is_some_and(|program| self.is_written(program)));
        calls.reverse();
        calls.sort_by_key(|call| call.words[0].span.start);
        calls.dedup_by_key(|call| call.words[0].span.start);
        let mut enclosing_ends: Vec<usize> = Vec::new();
        for mut call in calls {
            let start = call.words[0].span.start;
            enclosing_ends.retain(|&end| end > start);
            let depth = 2 * enclosing_ends.len();
            call.words.retain(|word| word.span.start >= start && !self.text(&word.span).is_empty());
            call.words.dedup_by(|later, earlier| {
                later.span == earlier.span && {
                    std::mem::swap(later, earlier);
                    true
                }
            });
            enclosing_ends.extend(call.words.last().map(|word| word.span.end));
            self.operator_before(start, depth);
            call.redirections.iter().for_each(|redirection| self.windows_redirection(redirection, depth + 1));
            let name = self.text(&call.words[0].span);
            let cmdlet = descriptions::find(name, self.shell).filter(|found| found.name.contains(':'));
            if cmdlet.is_some() || (name.contains('-') && name.starts_with(char::is_uppercase)) {
                self.cmdlet(&call.words, cmdlet, depth);
            } else {
                let terms: Vec<_> = call.words.into_iter().map(|word| Term { word, expansions: Vec::new() }).collect();
                self.call(&terms, depth, true);
            }
        }
    }

    fn is_written(&self, program: &Word) -> bool {
        !program.known.is_empty()
            && self.text(&program.span).trim_matches(['"', '\'']).eq_ignore_ascii_case(&program.known)
    }

    /// The run of `signs` that ends before `at`, with only blanks between.
    fn signs_before(&self, at: usize, signs: &[char]) -> Range<usize> {
        let before = self.text(&(0..at)).trim_end();
        before.trim_end_matches(signs).len()..before.len()
    }

    fn operator_before(&mut self, at: usize, depth: usize) {
        let span = self.signs_before(at, &['|', '&', ';']);
        let key = format!("{}:{}", self.shell.name(), self.text(&span));
        if let Some(meaning) = SYNTAX.get(&key).or_else(|| SYNTAX.get(self.text(&span))) {
            self.add(&span, depth, Gloss::built_in(Kind::Operator, meaning));
        }
    }

    fn windows_redirection(&mut self, Redirection { target, .. }: &Redirection, depth: usize) {
        let mut operator = self.signs_before(target.span.start, &['<', '>']);
        operator.start -= usize::from(self.text(&(0..operator.start)).ends_with(" 2"));
        if !operator.is_empty() {
            self.redirection(&operator, Some(&Term { word: target.clone(), expansions: Vec::new() }), depth);
        }
    }

    fn cmdlet(&mut self, words: &[Word], description: Option<Description>, depth: usize) {
        let gloss = description.map_or_else(
            || Gloss::unknown(Kind::Program, "There is no built-in description of this command."),
            |found| Gloss::built_in(Kind::Program, found.summary),
        );
        self.add(&words[0].span, depth, gloss);
        let common = descriptions::find(COMMON_PARAMETERS, self.shell);
        let mut rest = words[1..].iter().peekable();
        while let Some(word) = rest.next() {
            let (text, mut span) = (self.text(&word.span), word.span.clone());
            let name = text.split(':').next().unwrap_or_default().to_lowercase();
            let gloss = match description.into_iter().chain(common).find_map(|found| found.item(&name)) {
                Some(item) => {
                    let takes_next = !item.value.is_empty() && !text.contains(':');
                    span.end = rest.next_if(|_| takes_next).map_or(span.end, |value| value.span.end);
                    while let Some(next) = rest.next_if(|next| self.text(&(span.end..next.span.start)).trim() == ",") {
                        span.end = next.span.end;
                    }
                    Gloss::built_in(Kind::Flag, item.meaning)
                }
                None if text.starts_with('-') => {
                    Gloss::unknown(Kind::Flag, "There is no manual here to look this parameter up in.")
                }
                None if text.starts_with('{') => Gloss::built_in(Kind::Code, "A script block, which the command runs."),
                None => Gloss::built_in(Kind::Operand, "An argument for the command."),
            };
            self.add(&span, depth + 1, gloss);
        }
    }
}
