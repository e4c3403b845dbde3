//! Words around a name that only say which file it is: "the stale app.lock", "the meeting minutes", "the Rome album".

use super::listed;
use crate::compile::stem;
use crate::sentence::Sentence;
use crate::values::{Span, contents, texts};

/// Each path again with such a word before or after it.
pub fn paths(sentence: &Sentence, known: &[Span]) -> Vec<Span> {
    let named = || known.iter().filter(|it| it.text() != "." && sentence.ground.exists(it.text()));
    let mut spans = Vec::from_iter(named().filter_map(|span| with_noun(sentence, span)));
    spans.extend(named().filter_map(|span| with_adjective(sentence, span)));
    spans
}

fn with_adjective(sentence: &Sentence, span: &Span) -> Option<Span> {
    let at = span.start.checked_sub(1).filter(|&at| at > 0 && sentence.is(at - 1, "'the|'my|'that|'our|'a|'an"))?;
    let (word, located) = (sentence.tokens[at].text.to_lowercase(), sentence.ground.locate(span.text()));
    let is_spelled = sentence.tokens[span.start].is_path_like() && located.is_file();
    let is_true = match word.as_str() {
        "empty" => located.metadata().is_ok_and(|it| it.is_file() && it.len() == 0),
        "broken" | "dead" | "dangling" => located.is_symlink() && !located.exists(),
        _ => is_spelled && listed(sentence, "epithets").any(|it| it == word),
    };
    // "The error log" may ask for its errors, so only a document's title counts.
    let is_title = || {
        let is_note = span.text().ends_with(".txt") || span.text().ends_with(".md");
        let text = is_note.then(|| contents::text_of(sentence, span.text())).flatten().unwrap_or_default();
        let has = |line: &str| contents::has_word(&line.to_lowercase(), &word);
        !sentence.is_common(at)
            && word.len() > 3
            && text.lines().next().is_some_and(has)
            && !text.lines().skip(1).any(has)
            && !sentence.tokens[span.start].text.eq_ignore_ascii_case("list")
    };
    let is_title = !is_true && !sentence.tokens[at].ends_clause && is_title();
    (is_true || is_title).then(|| Span {
        start: at,
        cost: span.cost + 1,
        is_guess: span.is_guess && !is_true && !is_title,
        ..span.clone()
    })
}

fn with_noun(sentence: &Sentence, span: &Span) -> Option<Span> {
    let noun =
        sentence.tokens.get(span.end).filter(|it| !it.is_plural() && !sentence.tokens[span.end - 1].ends_clause)?;
    let located = sentence.ground.locate(span.text());
    let is_led = span.start > 0 && sentence.is(span.start - 1, "'the|'my|'that|'our");
    let (fits, end) = match () {
        () if located.is_symlink() => (sentence.is(span.end, "'shortcut|'link|'symlink"), span.end + 1),
        () if located.is_dir() => {
            let is_holder = listed(sentence, "kept-in-folders").any(|it| stem::key(it) == noun.key);
            (is_holder && !sentence.is_common(span.start), sentence.skip(span.end + 1, "'folder|'directory"))
        }
        // "The deb installer".
        () => {
            let kind = format!("called-{}", noun.text.to_lowercase());
            let is_kind = listed(sentence, &kind).any(|it| span.text().ends_with(&format!(".{it}")));
            (is_kind && texts::extension(sentence, span.start).is_some(), span.end + 1)
        }
    };
    let is_guess = span.is_guess && !located.is_symlink();
    (is_led && fits).then(|| Span { end, cost: span.cost + 1, is_guess, ..span.clone() })
}
