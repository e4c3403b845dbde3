//! Operators and keywords, and the words of loops, tests and `case`.

use std::ops::Range;

use sayso_core::Shell;
use sayso_guard::outline::Term;

use crate::descriptions;
use crate::line::Line;
use crate::part::{Gloss, Kind};
use crate::table::SYNTAX;

impl Line<'_> {
    /// `context` is the keyword whose construct gives the mark another meaning, if any does.
    pub fn mark(&mut self, span: &Range<usize>, context: &str, depth: usize) {
        let text = self.text(span);
        let meaning = SYNTAX.get(&format!("{context}:{text}")).or_else(|| SYNTAX.get(text));
        let kind = if text.starts_with(char::is_alphabetic) || matches!(text, "[[" | "]]") {
            Kind::Keyword
        } else {
            Kind::Operator
        };
        let (depth, gloss) = match meaning {
            _ if text.starts_with('#') => {
                (depth, Gloss::built_in(Kind::Keyword, "A comment, which the shell ignores."))
            }
            _ if matches!(context, "for" | "select") && kind == Kind::Keyword && text != "do" => {
                (depth + 1, Gloss::built_in(Kind::Assignment, "The variable that holds each item in turn."))
            }
            Some(meaning) => (depth + usize::from(context == "[["), Gloss::built_in(kind, meaning)),
            None => {
                self.functions.insert(text);
                (depth, Gloss::built_in(Kind::Keyword, "The name of the function that is being defined."))
            }
        };
        self.add(span, depth, gloss);
    }

    pub fn words(&mut self, terms: &[Term], last_mark: &str, depth: usize) {
        let tests = descriptions::find("test", Shell::Bash).filter(|_| last_mark == "[[");
        for (position, term) in terms.iter().enumerate() {
            let text = self.text(&term.word.span);
            let before = self.text(&(0..term.word.span.start)).trim_end();
            let gloss = match (tests.and_then(|tests| tests.item(text)), last_mark) {
                (Some(item), _) => {
                    Gloss::built_in(if text.starts_with('-') { Kind::Flag } else { Kind::Operator }, item.meaning)
                }
                _ if text.starts_with("((") => {
                    Gloss::built_in(Kind::Code, "Arithmetic, which counts as success unless it comes to zero.")
                }
                (_, "[[") if term.word.is_pattern => {
                    self.add(&term.word.span, depth + 1, Gloss::built_in(Kind::Operand, "A pattern to compare with."));
                    self.substitutions(term, depth + 2);
                    continue;
                }
                (_, "[[") => Gloss::built_in(Kind::Operand, "A value to test."),
                (_, "function") if position == 0 => {
                    self.functions.insert(text);
                    Gloss::built_in(Kind::Operand, "The name of the function that is being defined.")
                }
                (_, "function") => Gloss::built_in(Kind::Operand, "A setting of the function."),
                (_, "case" | "switch") if (last_mark == "switch") == (self.shell == Shell::Fish) => {
                    Gloss::built_in(Kind::Operand, "The value that the patterns are compared with.")
                }
                _ if self.is_case_pattern(terms, last_mark, before) => {
                    self.add(
                        &term.word.span,
                        depth + 1,
                        Gloss::built_in(Kind::Operand, "A pattern that selects this branch."),
                    );
                    self.substitutions(term, depth + 2);
                    continue;
                }
                _ => Gloss::built_in(Kind::Operand, "What the loop goes through."),
            };
            self.add_term(term, depth + usize::from(!text.starts_with("((") || last_mark == "for"), gloss);
        }
    }

    fn is_case_pattern(&self, terms: &[Term], last_mark: &str, before: &str) -> bool {
        let after = terms.last().and_then(|last| self.source.get(last.word.span.end..)).unwrap_or_default();
        // zsh's short loop has its list in parentheses too.
        last_mark == "case"
            || (after.trim_start().starts_with([')', '|']) && terms.len() == 1 && !before.ends_with('('))
    }
}
