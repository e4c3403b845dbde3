//! Slips of the fingers. A mended word keeps its text, so that as a name or a text it is still what was typed.

use crate::Phrasebook;
use crate::compile::stem;
use crate::sentence::Sentence;
use crate::tokens::Token;

const MAX_SLIPS: usize = 3;
const KEYBOARD: [&str; 3] = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];

/// The request with its slips mended, and whether that is sure enough for a change. `None` when it has none.
pub fn mended<'a>(sentence: &Sentence<'a>) -> Option<(Sentence<'a>, bool)> {
    let (mut tokens, mut slips, mut may_change) = (sentence.tokens.clone(), 0, true);
    for (at, token) in tokens.iter_mut().enumerate().filter(|(_, token)| !token.is_quoted) {
        let is_unknown =
            !token.key.is_empty() && !sentence.is_known(at) && sentence.ground.resolve(&token.text).is_none();
        let may_be_path = token.is_path_like() || (is_unknown && token.text.len() > 5 && sentence.follows(at, "_glue"));
        if let Some(path) = may_be_path.then(|| file(sentence, &token.text)).flatten() {
            (token.key, token.text, token.typed, may_change) = (String::new(), path.clone(), path, false);
            slips += 1;
        } else if let Some(word) =
            (is_unknown && !token.is_distinctive(at)).then(|| meant(sentence.book, token)).flatten()
        {
            token.key = stem::key(word);
            slips += 1;
        }
    }
    (1..=MAX_SLIPS).contains(&slips).then(|| (super::reworded(sentence, tokens), may_change))
}

/// The word that the token is a slip for. A plural and its singular count as one.
pub fn meant<'a>(book: &'a Phrasebook, token: &Token) -> Option<&'a str> {
    let typed = token.text.to_lowercase();
    let words = Vec::from_iter(book.record("s").split(' ').filter(|word| is_slip(&typed, word)));
    let best = words.iter().min_by_key(|word| word.len().abs_diff(typed.len()))?;
    words.iter().all(|word| stem::key(word) == stem::key(best)).then_some(best)
}

/// The only path whose name is one slip away.
fn file(sentence: &Sentence, typed: &str) -> Option<String> {
    let (typed, ground) = (typed.to_lowercase(), &sentence.ground);
    let is_new = sentence.says("_save|=to|=as|=into|_named|=exist|'there|'where|'find");
    if is_new || typed.starts_with(['/', '~', '.']) || ground.resolve(&typed).is_some() {
        return None;
    }
    let is_near = |path: &&str| {
        let path = path.to_lowercase();
        let name = if typed.contains('/') { &path } else { path.rsplit('/').next().unwrap_or_default() };
        is_slip(&typed, name)
    };
    let [path] = Vec::from_iter(ground.holding(".", "", "").into_iter().filter(is_near))[..] else { return None };
    Some(path.into())
}

/// Two letters swapped, or in a longer word one left out, doubled or mistaken. The first letter is seldom wrong.
pub fn is_slip(typed: &str, word: &str) -> bool {
    let (typed, word) = (typed.as_bytes(), word.as_bytes());
    if typed.len().abs_diff(word.len()) > 1 {
        return false;
    }
    let same = typed.iter().zip(word).take_while(|(one, other)| one.eq_ignore_ascii_case(other)).count();
    let is_rest = |one: &[u8], other: &[u8]| one.eq_ignore_ascii_case(other);
    let is_vowel = |letter: &u8| b"aeiouy".contains(letter);
    let are_near = |one: u8, other: u8| {
        KEYBOARD.iter().any(|row| row.as_bytes().windows(2).any(|pair| pair == [one, other] || pair == [other, one]))
    };
    match (&typed[same..], &word[same..]) {
        ([a, b, one @ ..], [c, d, other @ ..]) if (a, b) == (d, c) && is_rest(one, other) => {
            a.is_ascii_alphabetic() && b.is_ascii_alphabetic()
        }
        _ if same == 0 => false,
        (one, [lost, other @ ..]) if is_rest(one, other) => {
            lost.is_ascii_alphabetic() && (word.len() > 4 || (word.len() == 4 && !one.is_empty()))
        }
        ([extra, one @ ..], other) if is_rest(one, other) => {
            extra.is_ascii_alphabetic() && (*extra == typed[same - 1] || (word.len() > 5 && !one.is_empty()))
        }
        ([a, one @ ..], [b, other @ ..]) if is_rest(one, other) => {
            word.len() > 5 && ((is_vowel(a) && is_vowel(b)) || are_near(*a, *b))
        }
        _ => false,
    }
}
