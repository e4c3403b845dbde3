//! Runs every finder, until what is left holds no secret. Each finder is linear in the text.

mod assignment;
mod command;
mod header;
mod indirect;
mod key;
mod manifest;
mod markup;
mod nearby;
mod programs;
mod record;
mod sentence;
mod token;
mod url;

use crate::spans::{self, Span};

const FINDERS: &[fn(&str, &mut Vec<Span>)] = &[
    assignment::find,
    command::find,
    indirect::find,
    key::find,
    manifest::find,
    markup::find,
    nearby::find,
    record::find,
    sentence::find,
    token::find,
    url::find,
];

/// Real text settles in two rounds. The limit keeps the time linear for text that is built not to.
const MOST_ROUNDS: usize = 8;

/// The sorted, disjoint spans of the secrets in a text.
///
/// A mask can change how its neighbours read, so the masked text is searched again. That makes masking idempotent.
pub fn secrets(text: &str) -> Vec<Span> {
    let mut known = Vec::new();
    let mut masked = spans::mask(text, &known);
    for _ in 0..MOST_ROUNDS {
        let mut found = Vec::new();
        for find in FINDERS {
            find(&masked, &mut found);
        }
        spans::merge(&mut found);
        if spans::mask(&masked, &found) == masked {
            return known;
        }
        known.extend(spans::unmask(&known, &found));
        spans::merge(&mut known);
        masked = spans::mask(text, &known);
    }
    std::iter::once(0..text.len()).collect()
}
