//! Everyday words for kinds of file, such as "spreadsheets". Each is a `@kind files-WORD` in `data/selection.txt`.

use super::{is_general, listed};
use crate::ground::listing::fits;
use crate::sentence::Sentence;
use crate::values::{Span, texts};

const LONGEST: usize = 3;

/// An extension, a kind or a family, as patterns for names.
pub fn kind(sentence: &Sentence, at: usize) -> Option<Span> {
    let span = family(sentence, at).or_else(|| texts::kind(sentence, at)).or_else(|| seen(sentence, at))?;
    // In "heic photos", the second word only says again what the first one does.
    let wider = (span.end < sentence.tokens.len() && !sentence.tokens[span.end - 1].ends_clause)
        .then(|| family(sentence, span.end).or_else(|| texts::kind(sentence, span.end)))
        .flatten();
    let is_within = |wider: &Span| span.value.items.iter().all(|pattern| wider.value.items.contains(pattern));
    let end = wider.filter(is_within).map_or(span.end, |wider| wider.end);
    // "Pdf files and jpg files" is one list.
    let next = sentence.end(end + 1, "=and|=or").map(|next| sentence.skip(next, "_article"));
    let is_listed = sentence.is(end, "'files")
        && next.is_some_and(|next| sentence.is(next + 1, "'files") && kind(sentence, next).is_some());
    Some(Span { end: end + usize::from(is_listed), ..span })
}

fn family(sentence: &Sentence, at: usize) -> Option<Span> {
    let words = sentence.tokens[at..].iter().take(LONGEST).take_while(|token| !token.key.is_empty());
    let name = |end: usize| format!("files {}", sentence.text(at, end));
    let end = (at + 1..=at + words.count()).rev().find(|&end| listed(sentence, &name(end)).next().is_some())?;
    let is_one_word = end == at + 1 && !sentence.is(end, "'files");
    // Where there is a folder called `scripts`, that word alone means the folder.
    let is_placed = sentence.is(end, "=in|=on|=from|=under") && !sentence.follows(at, "_glue|_marker");
    let is_folder = is_one_word && !is_placed && sentence.ground.folders_called(&sentence.tokens[at].key).count() > 0;
    if is_folder || !(is_general(sentence, at, end) || sentence.is(end, "=and|=or")) {
        return None;
    }
    let mut written = Vec::new();
    for item in listed(sentence, &name(end)) {
        match item.strip_prefix('@') {
            Some(other) => written.extend(listed(sentence, other)),
            None => written.push(item),
        }
    }
    let pattern = |item: &str| if item.contains(['*', '/']) { item.to_owned() } else { format!("*.{item}") };
    let is_seen = |pattern: &String| match pattern.strip_suffix('/') {
        Some(folder) => sentence.ground.seen().any(|it| it.is_folder && it.name() == folder),
        None => sentence.ground.seen().any(|it| !it.is_folder && fits(pattern, it.name())),
    };
    let mut patterns: Vec<_> = written.iter().filter(|it| !it.starts_with('?')).map(|it| pattern(it)).collect();
    let doubtful: Vec<_> = written.iter().filter_map(|it| it.strip_prefix('?')).map(pattern).filter(is_seen).collect();
    let is_guess = !doubtful.is_empty();
    patterns.extend(doubtful.into_iter().filter(|pattern| !pattern.ends_with('/')));
    let mut span = Span { start: at, end, is_guess, ..Span::default() };
    span.value.items = patterns;
    (!span.value.items.is_empty()).then_some(span)
}

/// An ending that is only known from the folder, as in "the NEFs" or "aux and log files".
fn seen(sentence: &Sentence, at: usize) -> Option<Span> {
    let word = sentence.tokens[at].text.to_lowercase();
    let is_listed = (sentence.is(at + 1, "=and|=or") || sentence.tokens[at].ends_clause)
        && (at + 2..at + 6).any(|noun| sentence.is(noun, "'files"));
    let ends_list = at > 1 && sentence.is(at - 1, "=and|=or") && sentence.is(at + 1, "'files");
    let is_listed = is_listed || ends_list;
    let ending = if is_listed { Some(word.as_str()) } else { word.strip_suffix('s') }?;
    let is_ending = ending.len() > 2
        && ending.chars().all(|c| c.is_ascii_alphanumeric())
        && (ends_list || !sentence.is_common(at))
        && sentence.ground.seen().any(|it| it.ending() == ending && !it.name().starts_with('.'))
        && !sentence.ground.seen().any(|it| it.loose == word);
    is_ending.then(|| Span { is_guess: !is_listed, ..Span::new(at, at + 1, format!("*.{ending}"), Default::default()) })
}

/// An extension in the case that names have it. It is `buried` when only subfolders have such files.
pub fn ending(sentence: &Sentence, span: &Span) -> Span {
    let folders = sentence.values("folder");
    let folder = folders.iter().find(|it| !it.is_guess).map_or(".", Span::text);
    let typed = sentence.tokens[span.start].text.trim_start_matches(['*', '.']);
    let files = sentence.ground.under(folder).unwrap_or_default();
    let having = |ending: &str| {
        Vec::from_iter(files.iter().filter(|it| it.path.strip_suffix(ending).is_some_and(|it| it.ends_with('.'))))
    };
    let ending = if typed.eq_ignore_ascii_case(span.text()) && !having(typed).is_empty() { typed } else { span.text() };
    let (span, files) = (Span::new(span.start, span.end, ending, span.value.nature), having(ending));
    if !files.is_empty() && !files.iter().any(|it| it.is_directly_in(folder)) { span.with("buried", "") } else { span }
}
