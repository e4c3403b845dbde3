//! The word lists of `data/words.toml`, and the ways in which text is matched against them.

use std::sync::LazyLock;

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Words {
    pub explanation_starts: List,
    pub explanation_phrases: List,
    pub general_starts: List,
    pub question_starts: List,
    pub machine_words: List,
    pub refusal_starts: List,
    pub builtins: List,
    pub sentence_words: List,
    pub command_labels: List,
    pub shell_fences: List,
    pub sequence_starts: List,
    pub choice_words: List,
    pub aside_starts: List,
    pub alternative_starts: List,
    pub warnings: List,
    pub negations: List,
    pub reasoning_tags: List,
    pub error_marks: List,
    pub refusal_marks: List,
    pub error_words: List,
    pub definition_starts: List,
    pub destination_marks: List,
    pub carried_builtins: List,
    pub own_shell_builtins: List,
    pub script_options: List,
    pub follow_up_starts: List,
    pub follow_up_words: List,
    pub output_starts: List,
    pub fix_requests: List,
    pub why_requests: List,
    pub undo_requests: List,
}

pub static WORDS: LazyLock<Words> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("../data/words.toml")).expect("the built-in words are valid")
});

#[derive(Deserialize)]
pub struct List(pub Vec<String>);

impl List {
    pub fn has(&self, word: &str) -> bool {
        self.0.iter().any(|entry| entry.eq_ignore_ascii_case(word))
    }

    /// Whether `text` starts with an entry that ends at the end of a word.
    pub fn starts(&self, text: &str) -> bool {
        let text = text.trim_start().to_lowercase();
        let ends_word = |entry: &String, rest: &str| {
            !entry.ends_with(|last: char| last.is_ascii()) || !rest.starts_with(char::is_alphanumeric)
        };
        self.0.iter().any(|entry| text.strip_prefix(entry).is_some_and(|rest| ends_word(entry, rest)))
    }

    pub fn has_word_of(&self, text: &str) -> bool {
        text.split(|character: char| !character.is_alphanumeric() && character != '\'').any(|word| self.has(word))
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        self.0.iter().any(|entry| text.contains(entry))
    }
}
