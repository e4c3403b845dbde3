//! Ways to speak of files without their paths, each checked against the names that are really there.

pub mod epithets;
mod families;
mod folders;
mod namesakes;
pub mod picked;
mod series;
mod skipped;

pub use families::kind;

use super::{Nature, Span, lists};
use crate::compile::phrasing;
use crate::sentence::Sentence;

pub const SLOT_TYPES: [&str; 14] = [
    "album",
    "sequence",
    "namesakes",
    "qualifier",
    "namepart",
    "collection",
    "holder",
    "series",
    "program",
    "ending",
    "skipped",
    "excludes",
    "unzipped",
    "pruned",
];

pub fn find(sentence: &Sentence, slot_type: &str) -> Vec<Span> {
    let each = |read: fn(&Sentence, usize) -> Option<Span>| {
        Vec::from_iter((0..sentence.tokens.len()).filter_map(|at| read(sentence, at)))
    };
    match slot_type {
        "namesakes" => lists(sentence, each(namesakes::noun), "and|or"),
        "qualifier" => each(namesakes::qualifier),
        "namepart" => lists(sentence, each(namesakes::part), "or"),
        "collection" => each(folders::collection),
        "holder" => each(folders::holder),
        "album" => each(folders::album),
        "series" => [each(series::read), series::placed(sentence)].concat(),
        "sequence" => each(series::sequence),
        "program" => each(program),
        "ending" => sentence.values("ext").iter().map(|span| families::ending(sentence, span)).collect(),
        _ => skipped::find(sentence, slot_type),
    }
}

/// A command, as opposed to a library, which no shell can find.
fn program(sentence: &Sentence, at: usize) -> Option<Span> {
    let name = sentence.tokens[at].text.to_lowercase();
    let is_free = !sentence.is_common(at) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_program = listed(sentence, "programs").any(|it| it == name)
        || (is_free
            && name.starts_with(char::is_alphabetic)
            && sentence.is(at + 1, "'installed")
            && (sentence.place.is_installed)(&name));
    is_program.then(|| Span::new(at, at + 1, name, Nature::Text))
}

/// The words of a `@kind` line.
pub(super) fn listed<'a>(sentence: &Sentence<'a>, kind: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    sentence.book.record(&format!("k {}", phrasing::concept(kind))).split_whitespace()
}

fn is_plural(sentence: &Sentence, at: usize) -> bool {
    let word = sentence.tokens[at].text.to_lowercase();
    word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("'s")
}

/// Whether a noun stands for any such file. "The invoice" is one file, but "the newest invoice" is one of many.
fn is_general(sentence: &Sentence, start: usize, end: usize) -> bool {
    let is_ranging = |at: usize| sentence.is(at, "newest|oldest|largest|smallest|'longest|'each|'every|'which|'any");
    is_plural(sentence, end - 1)
        || sentence.is(end, "'files|'names")
        || (start.saturating_sub(3)..start).any(|at| is_ranging(at) && !sentence.follows(start, "_glue|_marker"))
        || sentence.follows(start, "'last|not")
}
