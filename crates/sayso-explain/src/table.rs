//! The small data files, whose lines are `keys | text` with blanks between the keys.

#[derive(Clone, Copy)]
pub struct Table(&'static str);

pub const SYNTAX: Table = Table(include_str!("../data/syntax.txt"));
pub const VARIABLES: Table = Table(include_str!("../data/variables.txt"));
pub const PLACES: Table = Table(include_str!("../data/places.txt"));
pub const ROLES: Table = Table(include_str!("../data/roles.txt"));
pub const SIGNALS: Table = Table(include_str!("../data/signals.txt"));
pub const WORDS: Table = Table(include_str!("../data/words.txt"));

impl Table {
    pub fn rows(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.0.lines().filter(|line| !line.starts_with("# ")).filter_map(|line| line.split_once(" | "))
    }

    pub fn get(self, key: &str) -> Option<&'static str> {
        self.rows().find(|(keys, _)| is_among(keys, key)).map(|(_, text)| text)
    }

    /// For a table whose texts are lists of words.
    pub fn lists(self, key: &str, word: &str) -> bool {
        self.rows().any(|(listed, words)| listed == key && is_among(words, word))
    }
}

pub fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|listed| listed == word)
}
