//! The cheap test that the shell hooks run before they start sayso, so that an ordinary command starts no process.
//!
//! Each hook has the same test in its own shell's language. A change to the logic here needs the same change in all
//! four; a change to the two word lists does not.

use crate::lexicon::Class;

/// In the first word, each of these makes it an assignment, a path, an expansion or other shell syntax.
const SYNTAX: &[char] =
    &['=', '/', '$', '(', ')', '{', '}', '[', ']', '<', '>', '!', '#', '"', ';', '|', '&', '~', '%', '\\', '`'];
const SYNTAX_AT_START: &[char] = &['\'', '.', '-', '+', '^', ':'];

/// The words that make a line worth a closer look although it starts with a command. Lower-case ASCII letters only.
pub fn cues() -> impl Iterator<Item = &'static str> {
    words(include_str!("../data/gate/cues.txt"))
}

/// The commands that take free text, and so always keep their line.
pub fn quiet_programs() -> impl Iterator<Item = &'static str> {
    words(include_str!("../data/gate/quiet.txt"))
}

/// Whether the line could be a request. When this is false, [`route`](crate::route) gives the line to the shell.
///
/// `first_word_is_command` is the shell's whole answer: it is also true of a builtin, a keyword and an existing folder.
pub fn worth_asking(line: &str, first_word_is_command: bool) -> bool {
    let first = first_word(line);
    if first.contains(SYNTAX) || first.starts_with(SYNTAX_AT_START) {
        return false;
    }
    if !first_word_is_command {
        return true;
    }
    if quiet_programs().any(|quiet| quiet == first) {
        return false;
    }
    let head = head(line);
    if !head.is_ascii() || has_inner_apostrophe(head) {
        return true;
    }
    let words = head.split(' ').filter(|word| !word.is_empty());
    words.clone().count() >= 3 && (ends_as_question(head) || has_cue(words.skip(1)))
}

/// The text before the first space.
pub(crate) fn first_word(line: &str) -> &str {
    line.split_once(' ').map_or(line, |(first, _)| first)
}

/// The line up to its first quoted string, comment or operator.
fn head(line: &str) -> &str {
    let bytes = line.as_bytes();
    let end = (0..bytes.len()).find(|&at| match bytes[at] {
        b'"' | b'|' | b';' | b'<' | b'>' | b'&' => true,
        b' ' => matches!(bytes.get(at + 1), Some(b'\'' | b'#')),
        _ => false,
    });
    &line[..end.unwrap_or(line.len())]
}

fn has_inner_apostrophe(text: &str) -> bool {
    text.as_bytes().windows(3).any(|w| w[1] == b'\'' && w[0].is_ascii_alphabetic() && w[2].is_ascii_alphabetic())
}

fn ends_as_question(text: &str) -> bool {
    matches!(text.as_bytes(), [.., letter, b'?'] if letter.is_ascii_alphabetic())
}

fn has_cue<'a>(mut words: impl Iterator<Item = &'a str>) -> bool {
    words.any(|word| Class::of(word).is(Class::CUES))
}

fn words(list: &'static str) -> impl Iterator<Item = &'static str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_ascii_whitespace)
}
