//! Files, folders and branches that a request names by a part of their name, as in "the pancake recipe".

use super::periods::has_year;
use super::{Nature, Span};
use crate::compile::{phrasing, stem};
use crate::ground::names;
use crate::sentence::Sentence;

const LONGEST: usize = 4;
const SMALL_WORDS: &str = "_glue|_article|_marker|_pronoun|_filler|not|or";

/// Each description after "the" or "my" that one path alone fits, among those under a folder if one follows.
pub fn paths(sentence: &Sentence, known: &[Span]) -> Vec<Span> {
    let mut spans = Vec::new();
    for start in 0..sentence.tokens.len() {
        let is_owner = sentence.tokens[start].text.ends_with("'s");
        if !is_owner && (start == 0 || !sentence.is(start - 1, "'the|'my|'our|'that")) {
            continue;
        }
        for end in run_ends(sentence, start) {
            let is_named = |it: &Span| (it.start, it.end) == (start, end) && !it.is_guess;
            if known.iter().any(is_named) {
                continue;
            }
            spans.extend(path(sentence, start, end, "."));
            let place =
                sentence.end(end, "=in|=on|=from|=under|=inside|=out-of").map(|at| sentence.skip(at, "_article"));
            for folder in known.iter().filter(|it| Some(it.start) == place && !it.is_guess) {
                let inside = path(sentence, start, end, folder.text());
                spans.extend(inside.map(|span| Span { end: folder.end, ..span }.with("inside", folder.text())));
            }
        }
    }
    spans
}

fn run_ends<'s>(sentence: &'s Sentence, start: usize) -> impl Iterator<Item = usize> + 's {
    let is_word = |at: &usize| !sentence.tokens[*at].key.is_empty() && !sentence.is(*at, SMALL_WORDS);
    let in_clause = move |at: &usize| *at == start || !sentence.tokens[at - 1].ends_clause;
    (start..sentence.tokens.len()).take(LONGEST).take_while(move |at| is_word(at) && in_clause(at)).map(|at| at + 1)
}

fn path(sentence: &Sentence, start: usize, end: usize, folder: &str) -> Option<Span> {
    let (said, last) =
        (with_short_months(sentence, words(&sentence.text(start, end))), sentence.tokens[end - 1].text.to_lowercase());
    let endings = sentence.book.record(&format!("k {}", phrasing::concept(&format!("called-{last}"))));
    let is_noun_of = |path: &str| {
        let ending = path.rsplit_once('.').unwrap_or_default().1.to_lowercase();
        ending == last
            || endings.split_whitespace().any(|it| it == ending)
            || (["file", "folder", "directory", "dir"].contains(&last.as_str())
                && sentence.ground.locate(path).is_dir() == (last != "file"))
    };
    // "The gzipped log" is known by its endings.
    let is_packed = end > start + 1 && sentence.is(start, "'gzipped|'compressed");
    let said = &said[usize::from(is_packed)..];
    let (noun, modifiers) = said.split_last()?;
    let is_task_word = |at: usize| {
        let is_used = |(concept, _): &(String, usize)| !sentence.book.record(&format!("n {concept}")).is_empty();
        sentence.is_common(at) || sentence.concepts[at].iter().any(is_used)
    };
    // In "the 2 newest", the number is a count, though most names hold its digit.
    if modifiers.is_empty() && noun.len() < 3 && noun.parse::<u8>().is_ok() {
        return None;
    }
    let mut fits = Vec::new();
    // A stem may end in a `y` that the name spells `ies`.
    for path in sentence.ground.holding(
        folder,
        said.iter().take(modifiers.len().max(1)).max_by_key(|word| word.len())?.trim_end_matches('y'),
        endings,
    ) {
        let (parents, name) = path.rsplit_once('/').unwrap_or(("", path));
        let bare = name.rsplit_once('.').filter(|(bare, _)| !bare.is_empty()).map_or(name, |(bare, _)| bare);
        let (own, above) = (words(bare.trim_end_matches(".tar")), words(parents));
        if is_packed && !path.ends_with(".gz") {
            continue;
        }
        let is_log = last == "log" && !modifiers.is_empty() && (name.ends_with(".txt.gz") || name.ends_with(".txt"));
        let has_noun = own.contains(noun) || above.contains(noun) || is_noun_of(path) || is_log;
        // "The old logs" are not `logs/old.log`.
        let is_plural = last.ends_with('s') && *noun != last && !bare.to_lowercase().contains(&last);
        let is_own = said.iter().any(|word| own.contains(word));
        // "The dmg" or "the database", but not "the file" or "the list".
        let is_only_noun = name.ends_with(&format!(".{last}")) || sentence.is(start, "_solenoun");
        if has_noun
            && !is_plural
            && modifiers.iter().all(|word| own.contains(word) || above.contains(word))
            && (is_own || (modifiers.is_empty() && is_only_noun && is_noun_of(path)))
        {
            fits.push((
                own.iter().all(|word| said.contains(word) || (word.len() == 4 && has_year(word))),
                is_own,
                path,
            ));
        }
    }
    // "The wedding video" is not `Videos/wedding.srt`.
    let has_typical = !modifiers.is_empty() && fits.iter().any(|(is_whole, _, path)| *is_whole && is_noun_of(path));
    if has_typical || (modifiers.is_empty() && sentence.is(start, "_solenoun")) {
        fits.retain(|(_, _, path)| is_noun_of(path));
    }
    let is_alone = fits.len() == 1;
    fits.retain(|(is_whole, ..)| is_alone || *is_whole);
    let [(is_whole, is_own, path)] = fits[..] else { return None };
    // "The empty file" and "the first line" say what a file is like, whatever the names are.
    let is_vague = is_own
        && !is_packed
        && (((start..end).all(is_task_word) && !is_whole) || (modifiers.is_empty() && last.len() < 3 && !is_whole));
    if is_vague || (start..end - 1).any(|at| sentence.is(at, "_weighty") && !is_whole) {
        return None;
    }
    let is_mine = start > 0 && sentence.is(start - 1, "'my");
    let is_title = path.rsplit('/').next().is_some_and(|name| name.starts_with(char::is_uppercase));
    // "The button" is more likely a part of the program than `button.js`.
    let is_code = sentence.book.record("k program").split_whitespace().any(|it| path.ends_with(&format!(".{it}")));
    let is_sure = match modifiers {
        [] if !is_own => folder != "." || last == "database" || last == "db",
        [] => {
            is_alone
                && !sentence.ground.locate(path).is_dir()
                && (is_mine
                    || (folder != "." && !is_task_word(start))
                    || (is_whole && (is_title || !(is_task_word(start) || is_code))))
        }
        _ => is_alone || is_whole,
    };
    let span = Span { cost: 3 + i32::from(!is_whole), is_guess: !is_sure, ..Span::new(start, end, path, Nature::Path) };
    // A new name for it would leave the ending out as well, and the file would lose it.
    let span = if sentence.ground.locate(path).extension().is_some() { span.with("described", "") } else { span };
    let span = if folder == "." && path.contains('/') { span.with("unplaced", "") } else { span };
    Some(if super::texts::is_kind_word(sentence, end - 1) { span.with("kind-word", "") } else { span })
}

/// "The dark mode branch" is `feature/dark-mode`.
pub fn branches(sentence: &Sentence) -> Vec<Span> {
    let read = |start: usize| {
        let end = run_ends(sentence, start).find(|&end| sentence.is(end, "'branch"))?;
        let (text, branches) = (sentence.text(start, end), names::branches(sentence.place.folder));
        let fits = branches.iter().filter(|name| words(&text).iter().all(|word| words(name).contains(word)));
        let [name] = Vec::from_iter(fits)[..] else { return None };
        let is_vague =
            (start..end).all(|at| sentence.is_common(at) || sentence.is(at, "'remote|'local|'merged|'default"));
        (!is_vague && !branches.contains(&text)).then(|| Span { cost: 1, ..Span::new(start, end, name, Nature::Text) })
    };
    (1..sentence.tokens.len()).filter(|&at| sentence.is(at - 1, "'the|'my|'our")).filter_map(read).collect()
}

/// "The October log" is `api-oct.log`, where no name has the whole word.
fn with_short_months(sentence: &Sentence, mut said: Vec<String>) -> Vec<String> {
    let is_month = |word: &str| super::naming::listed(sentence, "months").any(|it| stem::key(it) == word);
    for word in said.iter_mut().filter(|word| is_month(word)) {
        if !sentence.ground.seen().any(|it| it.name().contains(word.as_str())) {
            word.truncate(3);
        }
    }
    said
}

fn words(text: &str) -> Vec<String> {
    let text = text.replace("'s", "").replace("’s", "");
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(stem::key).collect()
}
