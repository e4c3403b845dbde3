//! What the request's own words say about the reply that it wants.

use std::path::Path;

use sayso_core::{Request, Wish};

use crate::words::WORDS;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    Command,
    /// A question about this machine, which a model can only guess at without a command.
    Lookup,
    Either,
    /// Nothing in the reply is taken as a plan: `explain rm -r x` must not delete.
    Answer,
}

impl Expectation {
    pub fn of(request: &Request, folder: &Path) -> Self {
        let intent = request.intent.trim();
        let lowered = intent.trim_end_matches('?').to_lowercase();
        let asks_meaning = lowered.starts_with("what do") && lowered.ends_with(" mean");
        let may_be_general = WORDS.general_starts.starts(intent);
        let is_question = may_be_general || intent.ends_with(['?', '？']) || WORDS.question_starts.starts(intent);
        let names_a_file = || intent.split_whitespace().take(64).any(|word| is_file_name(word, folder));
        let has_machine_word = || {
            let words = lowered.split(|character: char| !character.is_alphanumeric());
            words
                .into_iter()
                .any(|word| WORDS.machine_words.has(word) || WORDS.machine_words.has(word.trim_end_matches('s')))
        };
        if matches!(request.wish, Wish::Fix(_)) {
            Self::Either
        } else if request.wish == Wish::Answer || asks_meaning || WORDS.explanation_starts.starts(intent) {
            Self::Answer
        } else if WORDS.explanation_phrases.occurs_in(intent) && !names_a_file() {
            if has_machine_word() { Self::Either } else { Self::Answer }
        } else if request.attachment.is_some() || may_be_general && !names_a_file() && !has_machine_word() {
            Self::Either
        } else if is_question {
            Self::Lookup
        } else {
            Self::Command
        }
    }
}

fn is_file_name(word: &str, folder: &Path) -> bool {
    let word = word.trim_matches(|character: char| "'\"`?,;:()".contains(character)).trim_end_matches('.');
    word.contains(['.', '/']) || !word.is_empty() && folder.join(word).exists()
}

#[cfg(test)]
mod tests {
    use super::Expectation::{Answer, Command, Either, Lookup};
    use super::*;

    #[test]
    fn questions_about_this_machine_want_a_command_and_general_ones_may_get_words() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("invoices")).unwrap();
        for (intent, expected) in [
            ("do a backup", Command),
            ("what is inside invoices?", Lookup),
            ("are there hidden files", Lookup),
            ("show the difference between a.txt and b.txt", Command),
            ("who is logged in here", Lookup),
            ("which kernel", Lookup),
            ("how does ssh work", Either),
            ("what is a hidden file", Either),
            ("what is a symlink?", Answer),
            ("Explain rm -r invoices", Answer),
            ("what does 2>&1 mean", Answer),
            ("什么是管道", Answer),
        ] {
            assert_eq!(Expectation::of(&Request::new(intent, None), folder.path()), expected, "{intent}");
        }
    }
}
