//! `age>30`, `status='open'` and `set PORT=80` as the words that they stand for.

use crate::sentence::Sentence;
use crate::tokens::{self, Token};

/// Longer ones first.
const OPERATORS: [(&str, &str); 7] =
    [(">=", ">="), ("<=", "<="), ("!=", "is not"), ("==", "is"), (">", ">"), ("<", "<"), ("=", "is")];

pub fn spelled_out<'a>(sentence: &Sentence<'a>) -> Option<Sentence<'a>> {
    // Elsewhere, `a=b` is text to add or to look for.
    if sentence.says("add|replac|delet|=grep|=search|=contain|=mention") && !sentence.says("'where") {
        return None;
    }
    let mut is_assigning = sentence.is(sentence.skip(0, "_polite"), "'set") && !sentence.says("'to");
    let (mut words, mut is_changed) = (Vec::new(), false);
    for token in &sentence.tokens {
        let is_assignment = is_assigning && token.text.contains('=');
        let parts = parts(token, is_assignment).filter(|_| !sentence.ground.exists(&token.text));
        is_assigning &= !is_assignment;
        is_changed |= parts.is_some();
        words.extend(parts.unwrap_or_else(|| vec![token.clone()]));
    }
    is_changed.then(|| super::reworded(sentence, words))
}

fn parts(token: &Token, is_assignment: bool) -> Option<Vec<Token>> {
    let at = token.text.find(['>', '<', '!', '=']).filter(|_| !token.is_quoted)?;
    let (name, rest) = token.text.split_at(at);
    let (words, value) = OPERATORS.iter().find_map(|(sign, words)| Some((*words, rest.strip_prefix(sign)?)))?;
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "_.".contains(c));
    // A bare sign has its name and value beside it.
    let is_whole = name.is_empty() == value.is_empty() && !value.contains(['=', '*']);
    let is_needed = !name.is_empty() || is_assignment || rest == "!=";
    let words = if is_assignment && rest.starts_with('=') { "to" } else { words };
    let mut parts = [name, words, value].map(tokens::split).concat();
    parts.last_mut()?.ends_clause = token.ends_clause;
    (is_plain && is_whole && is_needed).then_some(parts)
}
