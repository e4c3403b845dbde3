//! Reads the data files in place. They are searched where they lie, so that first use costs nothing.

use memchr::memmem;

const WORDS: &str = include_str!("../data/words.txt");
const PHRASES: &str = include_str!("../data/phrases.txt");

/// The lines of a data file that are neither empty nor comments.
pub fn lines(text: &'static str) -> impl Iterator<Item = &'static str> {
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}

/// The lines under the heading `[name]`.
pub fn section(file: &'static str, name: &str) -> impl Iterator<Item = &'static str> + use<> {
    let heading = format!("\n[{name}]\n");
    let start = memmem::find(file.as_bytes(), heading.as_bytes());
    debug_assert!(start.is_some(), "no section `{name}`");
    lines(start.map_or("", |start| &file[start + heading.len()..])).take_while(|line| !line.starts_with('['))
}

pub fn words(list: &str) -> impl Iterator<Item = &'static str> + use<> {
    section(WORDS, list).flat_map(str::split_whitespace)
}

pub fn is_listed(list: &str, word: &str) -> bool {
    words(list).any(|listed| listed == word)
}

/// The lines of a list in `words.txt`, for lists in which a line is a group.
pub fn groups(list: &str) -> impl Iterator<Item = &'static str> + use<> {
    section(WORDS, list)
}

/// What follows `=` on the line of a list that has `key` before it.
pub fn value(list: &str, key: &str) -> Option<&'static str> {
    groups(list).filter_map(|line| line.split_once(" = ")).find(|(keys, _)| is_among(keys, key)).map(|found| found.1)
}

pub fn phrases(kind: &str) -> impl Iterator<Item = &'static str> + use<> {
    section(PHRASES, kind).flat_map(|line| line.split(" | "))
}

pub fn is_among(words: &str, word: &str) -> bool {
    words.split_whitespace().any(|listed| listed == word)
}
