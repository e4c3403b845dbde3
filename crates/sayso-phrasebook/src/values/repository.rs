//! Values that exist only inside a git repository, so that a request need not say "git".

use super::{Nature, Span, amounts};
use crate::ground::names;
use crate::sentence::Sentence;

pub fn find(sentence: &Sentence, slot_type: &str) -> Vec<Span> {
    let folder = sentence.place.folder;
    if !names::is_in_repository(folder) {
        return Vec::new();
    }
    match slot_type {
        "versioned" => sentence.values("paths").to_vec(),
        "author" => (0..sentence.tokens.len()).filter_map(|at| author(sentence, at)).collect(),
        "possessor" => {
            find(sentence, "author").into_iter().filter(|it| sentence.tokens[it.end - 1].text.ends_with("'s")).collect()
        }
        "tag" => {
            let tags = sentence.values("branch").to_vec().into_iter().filter(|it| names::is_tag(folder, it.text()));
            tags.map(|span| Span { cost: span.cost - 1, ..span }).collect()
        }
        "lost" => sentence.values("new").iter().filter(|it| names::is_in_index(folder, it.text())).cloned().collect(),
        _ => {
            let past = (0..sentence.tokens.len()).filter_map(|at| revision(sentence, at));
            past.chain(sentence.values("branch").iter().cloned()).collect()
        }
    }
}

/// A word that names nothing else here, with the surname if one follows.
fn author(sentence: &Sentence, start: usize) -> Option<Span> {
    let is_word = |at: usize| {
        let text = &sentence.tokens.get(at)?.text;
        let is_other = sentence.is_common(at)
            || sentence.ground.resolve(text).is_some()
            || names::is_branch(sentence.place.folder, text)
            || (text.starts_with(char::is_lowercase) && (sentence.place.is_installed)(text))
            || sentence.values("period").iter().any(|it| it.start == at);
        (text.chars().all(|c| c.is_alphabetic() || c == '\'') && !is_other).then(|| text.trim_end_matches("'s"))
    };
    let first = is_word(start).filter(|_| start == 0 || !sentence.is(start - 1, "_article"))?;
    let is_owner = sentence.tokens[start].text.ends_with("'s");
    let last = is_word(start + 1).filter(|it| it.starts_with(char::is_uppercase) && !is_owner);
    let (end, name) = last.map_or((start + 1, first.to_owned()), |last| (start + 2, format!("{first} {last}")));
    Some(Span {
        cost: 2,
        needs_lead: !is_owner && !first.starts_with(char::is_uppercase),
        ..Span::new(start, end, name, Nature::Text)
    })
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
