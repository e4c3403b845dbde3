//! Values that exist only inside a git repository, so that a request need not say "git".

use super::{Nature, Span, amounts};
use crate::ground::names;
use crate::sentence::Sentence;

pub fn find(sentence: &Sentence, slot_type: &str) -> Vec<Span> {
    if !names::is_in_repository(sentence.place.folder) {
        return Vec::new();
    }
    match slot_type {
        "versioned" => sentence.values("paths").to_vec(),
        "author" => sentence.values("name").iter().filter_map(|span| author(sentence, span)).collect(),
        _ => {
            let past = (0..sentence.tokens.len()).filter_map(|at| revision(sentence, at));
            past.chain(sentence.values("branch").iter().cloned()).collect()
        }
    }
}

/// A word that names nothing else here, with the surname if one follows.
fn author(sentence: &Sentence, span: &Span) -> Option<Span> {
    let is_word = |at: usize| {
        let text = &sentence.tokens.get(at)?.text;
        let is_other = sentence.is_common(at)
            || sentence.ground.resolve(text).is_some()
            || names::is_branch(sentence.place.folder, text)
            || (text.starts_with(char::is_lowercase) && (sentence.place.is_installed)(text))
            || sentence.values("period").iter().any(|it| it.start == at);
        (text.chars().all(|c| c.is_alphabetic() || c == '\'') && !is_other).then(|| text.trim_end_matches("'s"))
    };
    let first = is_word(span.start).filter(|_| span.start == 0 || !sentence.is(span.start - 1, "_article"))?;
    let is_owner = span.text().ends_with("'s");
    let last = is_word(span.end).filter(|it| it.starts_with(char::is_uppercase) && !is_owner);
    let (end, name) = last.map_or((span.end, first.to_owned()), |last| (span.end + 1, format!("{first} {last}")));
    Some(Span { cost: 2, needs_lead: span.needs_lead, ..Span::new(span.start, end, name, Nature::Text) })
}

/// `HEAD~2`, a hash, or "three commits ago".
fn revision(sentence: &Sentence, at: usize) -> Option<Span> {
    let text = &sentence.tokens[at].text;
    if sentence.is(at + 1, "=commit-ago|=commit-back") {
        let count = amounts::whole(text).or((text == "a").then_some(1))?;
        return Some(Span::new(at, at + 3, format!("HEAD~{count}"), Nature::Text));
    }
    let is_relative = text.strip_prefix("HEAD").is_some_and(|rest| rest.chars().all(|c| "~^0123456789".contains(c)));
    let is_hash = (7..=40).contains(&text.len())
        && text.chars().all(|c| c.is_ascii_hexdigit())
        && text.contains(char::is_numeric)
        && text.contains(char::is_alphabetic);
    (is_relative || is_hash).then(|| Span::new(at, at + 1, text, Nature::Text))
}
