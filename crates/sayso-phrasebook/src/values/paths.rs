//! Paths that exist.

use super::{Nature, Span, described, naming, new_names, texts};
use crate::compile::phrasing::concept;
use crate::ground::Fit;
use crate::ground::shape::{self, Shape};
use crate::sentence::Sentence;

const LONGEST_NAME: usize = 6;

pub fn find(sentence: &Sentence, slot_type: &str) -> Vec<Span> {
    let only = |source: &str, keep: &dyn Fn(&Span) -> bool| {
        sentence.values(source).iter().filter(|span| keep(span)).cloned().collect::<Vec<_>>()
    };
    match slot_type {
        "path" => existing(sentence),
        "new" => new_names::find(sentence),
        "absent" => absent(sentence),
        "folder" => only("path", &|span| is_folder(sentence, span.text())),
        "file" => only("path", &|span| !is_folder(sentence, span.text())),
        "textfile" => only("file", &|span| !has_ending(sentence, span, "opaque")),
        "unshaped" => only("textfile", &|span| !["csv", "json"].iter().any(|kind| has_ending(sentence, span, kind))),
        // An existing file is left out, since nothing may be overwritten unasked.
        "target" => [sentence.values("folder").to_vec(), sentence.values("new").to_vec()].concat(),
        _ => {
            let (source, kind) = slot_type.strip_prefix("new-").map_or(("file", slot_type), |kind| ("new", kind));
            // An entry for this kind of file knows more than one for any file.
            let spans = only(source, &|span| has_ending(sentence, span, kind)).into_iter();
            // "The portfolio" is surely `portfolio-2024.zip` where only an archive will do.
            let is_sure = |span: &Span| {
                has_ending(sentence, span, "archive")
                    && !sentence.is(span.end, "=in")
                    && span.value.forms.iter().any(|it| it.0 == "described")
            };
            spans.map(|span| Span { cost: span.cost - 1, is_guess: span.is_guess && !is_sure(&span), ..span }).collect()
        }
    }
}

/// Whether a command's output can be meant to go there. "Put the photos in trips" moves them, and so does "in trips.zip".
pub fn is_output(sentence: &Sentence, span: &Span) -> bool {
    let has = |noun| span.value.forms.iter().any(|(form, _)| *form == noun);
    let is_file = has("file-noun") || std::path::Path::new(span.text()).extension().is_some();
    let may_be_other = sentence.says("'put|'store") || (span.needs_lead && span.end < sentence.tokens.len());
    (is_file || !may_be_other)
        && !has("folder-noun")
        && !span.text().ends_with('/')
        && !has_ending(sentence, span, "opaque")
}

pub fn has_ending(sentence: &Sentence, span: &Span, kind: &str) -> bool {
    let (endings, name) = (sentence.book.record(&format!("k {}", concept(kind))), span.text().to_lowercase());
    endings.split_whitespace().any(|ending| name.strip_suffix(ending).is_some_and(|stem| stem.ends_with('.')))
}

/// A path that is not there is judged by whether its name has an extension.
fn is_folder(sentence: &Sentence, path: &str) -> bool {
    let located = sentence.ground.locate(path);
    located.is_dir() || (!sentence.ground.exists(path) && located.extension().is_none())
}

fn existing(sentence: &Sentence) -> Vec<Span> {
    let mut spans = Vec::new();
    for start in 0..sentence.tokens.len() {
        let ends = start + 1..=sentence.tokens.len().min(start + LONGEST_NAME);
        spans.extend(ends.filter_map(|end| resolved(sentence, start, end)));
        let home = sentence.place.home.to_string_lossy();
        for (class, path) in [("_here", "."), ("_parent", ".."), ("_home", &home), ("_root", "/")] {
            spans.extend(sentence.ends(start, class).map(|end| Span::new(start, end, path, Nature::Path)));
        }
    }
    let mut spans = with_nouns(sentence, spans, true);
    spans.extend(described::paths(sentence, &spans));
    spans.extend(naming::picked::paths(sentence, &spans));
    spans.extend(naming::epithets::paths(sentence, &spans));
    spans.extend(inside_folders(sentence, &spans, true));
    spans.extend(with_own_folder(sentence, &spans));
    spans.into_iter().map(|span| with_shape(sentence, span)).collect()
}

fn resolved(sentence: &Sentence, start: usize, end: usize) -> Option<Span> {
    let (token, words) = (&sentence.tokens[start], sentence.text(start, end));
    let is_single = end == start + 1;
    let is_word = is_single && !token.key.is_empty();
    if is_word && sentence.is(start, "_glue|_article|_marker") {
        return None;
    }
    let Some((path, fit)) = sentence.ground.resolve(&words) else {
        // Whoever spells out a whole path means that one, and learns from the command that it is missing.
        let is_spelled_out = is_single && words.starts_with(['/', '~']) && !token.is_pattern() && !words.contains('$');
        let span = Span::new(start, end, sentence.ground.expand(&words), Nature::Path);
        return is_spelled_out.then_some(Span { cost: 3, is_guess: true, ..span });
    };
    let is_common = is_word && sentence.is_common(start);
    // In "the dist and coverage folders", the noun is that of both.
    let shares_noun = sentence.is(end, "=and") && sentence.is(end + 2, "'folders|'directories|'dirs");
    let has_noun = sentence.is(end, "_foldernoun") || sentence.follows(start, "_foldernoun") || shares_noun;
    // "A folder called photos" is to be made, whatever lies deeper down or has a name like it.
    if fit > Fit::OtherCase && new_names::is_announced(sentence, start, end) {
        return None;
    }
    if (is_common && fit > Fit::OtherCase && !has_noun)
        || (fit == Fit::Loose && words.len() < 3 && !sentence.follows(start, "'my"))
    {
        return None;
    }
    // `TODO` is a text, and not `todo.txt`.
    let is_tag = is_word && token.text.chars().all(|c| c.is_ascii_uppercase()) && sentence.is(start, "_tag");
    if is_tag && fit == Fit::Loose && !has_noun && !sentence.follows(start, "'my") && !sentence.is(end, "'list|'file") {
        return None;
    }
    let is_plain = is_word && !has_noun && !token.is_distinctive(start) && !sentence.follows(start, "'my");
    let is_place = sentence.follows(start, "'in|'inside|'into|'under") && sentence.ground.locate(&path).is_dir();
    let is_guess = fit == Fit::Loose || (fit == Fit::Deeper && is_plain && !is_place);
    let span = Span { cost: fit as i32 + i32::from(is_common), is_guess, ..Span::new(start, end, path, Nature::Path) };
    // Whoever leaves a file's folder unsaid thinks of a new name as lying beside it.
    let span = if fit >= Fit::Deeper && span.text().contains('/') { span.with("unplaced", "") } else { span };
    Some(if is_word && !has_noun && texts::is_kind_word(sentence, start) { span.with("kind-word", "") } else { span })
}

/// For an example: a path that is not here, but may be in an archive, a commit or another machine.
fn absent(sentence: &Sentence) -> Vec<Span> {
    let is_absent = |at: &usize| {
        let token = &sentence.tokens[*at];
        token.is_path_like()
            && token.text.starts_with(char::is_alphabetic)
            && !token.is_pattern()
            && !token.text.contains([' ', '='])
            && sentence.ground.resolve(&token.text).is_none()
    };
    let span = |at: usize| Span { cost: 5, ..Span::new(at, at + 1, &sentence.tokens[at].text, Nature::Path) };
    (0..sentence.tokens.len()).filter(is_absent).map(span).collect()
}

/// Adds each span again with the words around it that only say what it is, as in `a new folder called x`.
pub(super) fn with_nouns(sentence: &Sentence, mut spans: Vec<Span>, exists: bool) -> Vec<Span> {
    for span in spans.clone() {
        let nouns = match exists {
            true if is_folder(sentence, span.text()) => "_foldernoun",
            true => "_filenoun",
            false => "_foldernoun|_filenoun",
        };
        // A plural, as in `log files`, is a kind of file and not a name.
        let is_singular = |end: &usize| !sentence.tokens[end - 1].text.ends_with('s');
        let with_noun = |start, end, noun: usize| {
            let span = Span { start, end, needs_lead: false, cost: (span.cost - 1).max(0), ..span.clone() };
            span.with(if sentence.is(noun, "_foldernoun") { "folder-noun" } else { "file-noun" }, "")
        };
        for start in span.start.saturating_sub(5)..span.start {
            let noun = sentence.skip(start, if exists { adjectives(span.text()) } else { "=new" });
            let mut ends = sentence.ends(noun, nouns).filter(is_singular);
            if ends.any(|end| end == span.start || sentence.skip(end, "_named|=at") == span.start) {
                spans.push(with_noun(start, span.end, noun));
            } else if sentence.end(start, "_named") == Some(span.start) && !exists {
                spans.push(Span { start, needs_lead: false, ..span.clone() });
            }
        }
        let is_new = !exists && span.start > 0 && sentence.is(span.start - 1, "'new");
        for end in sentence.ends(span.end, nouns).filter(is_singular) {
            spans.push(with_noun(span.start, end, span.end));
            spans.extend(is_new.then(|| with_noun(span.start - 1, end, span.end)));
        }
    }
    spans
}

/// The words that only say what a name's ending says too.
fn adjectives(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "gz" | "tgz" | "bz2" | "xz" | "zst" | "zip" | "tar" => "_packed",
        "csv" | "tsv" => "_delimited",
        _ => "_typed",
    }
}

/// `notes.txt in docs` as `docs/notes.txt`, whether that `exists` or is to be made.
pub(super) fn inside_folders(sentence: &Sentence, paths: &[Span], exists: bool) -> Vec<Span> {
    let mut spans = Vec::new();
    for folder in paths.iter().filter(|span| sentence.ground.locate(span.text()).is_dir()) {
        for at in 0..folder.start {
            let after = sentence.end(sentence.skip(at + 1, "=locat|_foldernoun"), "_within|=from|=out-of|=on");
            // "A raw subfolder of camera".
            let is_sub = !exists && sentence.is(at + 1, "'subfolder|'subdirectory") && sentence.is(at + 2, "'of");
            let after = if is_sub { Some(at + 3) } else { after };
            let is_here = folder.start == at + 1 && sentence.is(at + 1, "=here");
            let name = &sentence.tokens[at];
            let is_name = name.key.is_empty()
                || exists
                || !sentence.is_common(at)
                || (new_names::is_called(sentence, at) && !sentence.is(at, "_glue|_article"));
            if !is_name
                || name.is_pattern()
                || name.text.starts_with(['/', '~'])
                || name.text.is_empty()
                || !(is_here
                    || after
                        .is_some_and(|after| after == folder.start || sentence.skip(after, "_article") == folder.start))
            {
                continue;
            }
            let path =
                if folder.text() == "." { name.text.clone() } else { format!("{}/{}", folder.text(), name.text) };
            // "Take a.txt out of docs" and "put a.txt on the desktop" name no new file.
            let is_source =
                !exists && sentence.is(at + 1, "=out-of|=on") && sentence.ground.resolve(&name.text).is_some();
            if sentence.ground.exists(&path) == exists && !is_source {
                let cost = folder.cost + if exists { 0 } else { 2 };
                let span = Span {
                    cost,
                    is_guess: folder.is_guess,
                    needs_lead: !exists && !name.key.is_empty(),
                    ..Span::new(at, folder.end, path, Nature::Path)
                };
                spans.extend(with_nouns(sentence, vec![span.with("inside", folder.text())], exists));
            }
        }
    }
    spans
}

/// "My tax return in papers", where the name alone was already found somewhere in that folder.
fn with_own_folder(sentence: &Sentence, paths: &[Span]) -> Vec<Span> {
    let pairs = paths.iter().flat_map(|path| paths.iter().map(move |folder| (path, folder)));
    let placed = pairs.filter(|(path, folder)| {
        path.text().strip_prefix(folder.text()).is_some_and(|rest| rest.starts_with('/'))
            && !sentence.tokens[path.end - 1].text.contains('/')
            && !path.value.forms.iter().any(|(form, _)| ["inside", "kind-word"].contains(form))
            && sentence
                .end(path.end, "=in|=on|=from|=out-of|=under|=inside|=of")
                .map(|end| sentence.skip(end, "_article"))
                == Some(folder.start)
    });
    let join = |(path, folder): (&Span, &Span)| {
        Span { end: folder.end, cost: path.cost + folder.cost + 1, ..path.clone() }.with("inside", folder.text())
    };
    placed.map(join).collect()
}

/// Forms that only a file of the right shape has, so that a command which needs one is not offered for another file.
fn with_shape(sentence: &Sentence, span: Span) -> Span {
    match shape::learn(&sentence.ground.locate(span.text())) {
        Some(Shape::Table { separator, header, has_quotes }) => {
            let first = if header.is_empty() { 1 } else { 2 };
            let span = span.with("first", first).with("headers", first - 1);
            if has_quotes { span } else { span.with("sep", separator) }
        }
        Some(Shape::Json { keys }) => match shape::sole_array(&keys).filter(|_| !shape::is_json_lines(span.text())) {
            Some(array) => span.with("array", shape::jq_path(array)),
            None => span,
        },
        None => span,
    }
}
