//! Long random words that no syntax ties to a name, but that follow the mention of a secret closely.

use crate::judge;
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::{byte, byte_before, is_among, is_base64, runs, skip_back};

/// How many bytes after a mention a random word is suspect.
const REACH: usize = 64;
const SHORTEST: usize = 20;

pub fn find(text: &str, found: &mut Vec<Span>) {
    let mut reach = 0;
    let mut previous = "";
    for (start, word) in runs(text, |byte| is_base64(byte) && byte != b'=') {
        let end = start + word.len();
        if start < reach && word.len() >= SHORTEST && judge::is_random(word) && stands_alone(text, start, word) {
            found.push(start..crate::text::skip(text, end, |byte| byte == b'='));
            reach = 0;
        } else if is_mention(previous, word) {
            reach = end + REACH;
        } else if start < reach && (word == "REDACTED" || name::is_public(word)) {
            reach = 0;
        }
        previous = word;
    }
}

fn is_mention(previous: &str, word: &str) -> bool {
    let qualified_key = word.eq_ignore_ascii_case("key") && is_among(previous, &["api", "secret", "access", "private"]);
    qualified_key || name::may_sign(word) && name::sign(word).is_some_and(|sign| sign > Sign::Weak)
}

/// Whether the word is neither part of a path or a dotted name, nor the value of some other name.
fn stands_alone(text: &str, start: usize, word: &str) -> bool {
    let has_extension =
        byte(text, start + word.len()) == b'.' && byte(text, start + word.len() + 1).is_ascii_alphabetic();
    let has_folder = word
        .split(['/', '-', '_'])
        .rev()
        .skip(1)
        .any(|part| part.len() > 2 && part.bytes().all(|byte| byte.is_ascii_lowercase()));
    let is_assigned = byte_before(text, skip_back(text, start, |byte| matches!(byte, b'"' | b'\''))) == b'=';
    !has_extension && !has_folder && !is_assigned && !matches!(byte_before(text, start), b'.' | b'$')
}
