//! Words that mean files because the files are named so: "my invoices", "the lecture pdfs".

use super::{is_general, is_plural, listed};
use crate::compile::stem;
use crate::ground::listing::{Seen, fits};
use crate::sentence::Sentence;
use crate::values::{Nature, Span};

/// "Invoices" are the files with `invoice` in their names, but "orders" are what `orders.csv` holds.
pub fn noun(sentence: &Sentence, at: usize) -> Option<Span> {
    let word = singular(sentence, at).filter(|_| is_name(sentence, at) && is_general(sentence, at, at + 1))?;
    let is_said_again =
        sentence.tokens.iter().enumerate().any(|(other, it)| other != at && it.text.to_lowercase().contains(&word));
    let has_folder = sentence.ground.folders_called(&sentence.tokens[at].key).next().is_some();
    if has_folder && !is_said_again && !sentence.is(at + 1, "=in|=on|=from") {
        return None;
    }
    let named: Vec<_> = files(sentence).filter(|it| has_word(it.name(), &word, "")).collect();
    let patterns = patterns(sentence, &word, "").filter(|_| named.iter().all(|it| is_one_thing(sentence, it)))?;
    Some(spanning(at, patterns))
}

/// The first word of "the lecture pdfs" or "test files".
pub fn qualifier(sentence: &Sentence, at: usize) -> Option<Span> {
    let nouns = ["kinds", "namesakes", "collection"].map(|slot_type| sentence.values(slot_type));
    let noun = nouns.iter().flat_map(|spans| spans.iter()).find(|it| it.start == at + 1).map(|it| it.end);
    let is_chained = || (at + 2 < sentence.tokens.len()).then(|| qualifier(sentence, at + 1))?.map(|_| at + 3);
    let end = noun
        .or(sentence.is(at + 1, "'files|'file|'logs").then_some(at + 2))
        .or_else(|| is_name(sentence, at).then(is_chained)?)?;
    let is_other = sentence.values("kinds").iter().any(|it| (it.start..it.end).contains(&at))
        || sentence
            .ground
            .folders_called(&sentence.tokens[at].key)
            .any(|it| it.name() == sentence.tokens[at].text.to_lowercase());
    if is_other || sentence.tokens[at].ends_clause || !is_name(sentence, at) || !is_general(sentence, at, end) {
        return None;
    }
    let patterns = patterns(sentence, &sentence.tokens[at].text.to_lowercase(), "s")?;
    Some(spanning(at, patterns))
}

/// Any word that is in some name, for a phrasing which says that names are meant.
pub fn part(sentence: &Sentence, at: usize) -> Option<Span> {
    let token = &sentence.tokens[at];
    let typed = token.typed.trim_end_matches([',', '?']);
    let is_bracketed = !token.is_quoted && typed.starts_with('(') && typed.ends_with(')');
    let text = if is_bracketed { typed } else { &token.text };
    let word = text.to_lowercase();
    let is_word = word.len() > 2
        && !token.key.is_empty()
        && !sentence.is(at, "_glue|_article|_filler|_link|_marker|_pronoun|_named|fil|folder|not|or")
        && !listed(sentence, "name-traits").any(|it| stem::key(it) == token.key);
    let is_seen = || sentence.ground.seen().any(|it| has_word(it.name(), &word, "s"));
    let cost = if word == text { 1 } else { 3 };
    (is_bracketed || (is_word && is_seen())).then(|| Span { cost, ..Span::new(at, at + 1, text, Nature::Text) })
}

pub(super) fn files<'s>(sentence: &'s Sentence) -> impl Iterator<Item = &'s Seen> {
    sentence.ground.seen().filter(|it| !it.is_folder)
}

fn spanning(at: usize, patterns: Vec<String>) -> Span {
    let mut span = Span { start: at, end: at + 1, cost: 1, ..Span::default() };
    span.value.items = patterns;
    span
}

pub(super) fn singular(sentence: &Sentence, at: usize) -> Option<String> {
    let word = sentence.tokens[at].text.to_lowercase();
    let word = match word.strip_suffix("ies") {
        Some(start) if start.len() > 3 => format!("{start}y"),
        _ if is_plural(sentence, at) => word[..word.len() - 1].to_owned(),
        _ => word,
    };
    (word.len() > 2 && !sentence.tokens[at].is_quoted && word.chars().all(char::is_alphabetic)).then_some(word)
}

/// A word that says what to do, or what a file is like, is no name even where a file has it.
pub(super) fn is_name(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    let is_listed = |kind| listed(sentence, kind).any(|it| stem::key(it) == token.key);
    token.key.len() > 2
        && token.text.chars().all(char::is_alphabetic)
        && !is_listed("name-traits")
        && !sentence.values("kinds").iter().any(|it| it.start == at)
        && if sentence.is_common(at) { at > 0 && is_listed("name-words") } else { !sentence.is(at, "_weighty") }
}

/// `user.py` is no user and `error.log` no error, but `sample_01.csv` is a sample.
pub(super) fn is_one_thing(sentence: &Sentence, file: &Seen) -> bool {
    let has = |kind| has(sentence, file, kind);
    !has("program") && !has("log") && (!has("many-things") || file.name().contains(|c: char| c.is_ascii_digit()))
}

pub(super) fn has(sentence: &Sentence, file: &Seen, kind: &str) -> bool {
    file.name().split('.').skip(1).any(|ending| listed(sentence, kind).any(|it| it == ending))
}

pub(super) fn has_word(name: &str, word: &str, plural: &str) -> bool {
    name.match_indices(word).any(|(at, _)| {
        let after = &name[at + word.len()..];
        !name[..at].ends_with(char::is_alphabetic)
            && !after.strip_prefix(plural).unwrap_or(after).starts_with(char::is_alphabetic)
    })
}

/// The simplest patterns that fit the names with this word and no others, so that `test` leaves `latest` alone.
fn patterns(sentence: &Sentence, word: &str, plural: &str) -> Option<Vec<String>> {
    let names: Vec<_> = files(sentence).map(Seen::name).filter(|name| name.contains(word)).collect();
    let is_exact = |patterns: &Vec<String>| {
        names.iter().all(|name| patterns.iter().any(|pattern| fits(pattern, name)) == has_word(name, word, plural))
    };
    let choices = [vec![format!("*{word}*")], vec![format!("{word}*"), format!("*[-_. ]{word}*")]];
    choices.into_iter().find(is_exact).filter(|_| names.iter().any(|name| has_word(name, word, plural)))
}
