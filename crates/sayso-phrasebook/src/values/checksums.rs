//! A checksum, and a file of them. The length of one tells the `program` that makes it.

use super::{Nature, Span};
use crate::ground::shape;
use crate::sentence::Sentence;

const PROGRAMS: [(usize, &str); 4] = [(32, "md5sum"), (40, "sha1sum"), (64, "sha256sum"), (128, "sha512sum")];

fn program(sentence: &Sentence, digest: &str) -> Option<&'static str> {
    let (_, program) = PROGRAMS.into_iter().find(|(length, _)| *length == digest.len())?;
    (digest.bytes().all(|byte| byte.is_ascii_hexdigit()) && (sentence.place.is_installed)(program)).then_some(program)
}

pub fn digest(sentence: &Sentence, at: usize) -> Option<Span> {
    let text = &sentence.tokens[at].text;
    Some(Span::new(at, at + 1, text, Nature::Inert).with("program", program(sentence, text)?))
}

pub fn lists(sentence: &Sentence) -> Vec<Span> {
    let read = |file: &Span| {
        let start = shape::read_start(&shape::unless_secret(&sentence.ground.locate(file.text()))?)?;
        Some(file.clone().with("program", program(sentence, start.split_once(' ')?.0)?))
    };
    sentence.values("file").iter().filter_map(read).collect()
}
