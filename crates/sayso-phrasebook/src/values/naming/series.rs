//! New names that count upwards, as in "week1 to week10".

use crate::sentence::Sentence;
use crate::values::{Nature, Span};

const LONGEST: u32 = 60;

pub fn read(sentence: &Sentence, at: usize) -> Option<Span> {
    let last = sentence.end(at + 1, "=to|through")?;
    let ((start, first, ending), (same_start, until, same_ending)) = (parts(sentence, at)?, parts(sentence, last)?);
    let (from, to): (u32, u32) = (first.parse().ok()?, until.parse().ok()?);
    let width = if first.starts_with('0') { first.len() } else { 0 };
    let place = sentence.end(last + 1, "=in|=inside|=under").map(|at| sentence.skip(at, "_article"));
    let folders = sentence.values("folder");
    let folder = folders.iter().filter(|it| Some(it.start) == place && !it.is_guess).max_by_key(|it| it.end);
    let prefix = folder.map_or(String::new(), |folder| format!("{}/", folder.text()));
    let mut span = Span::new(at, folder.map_or(last + 1, |folder| folder.end), "", Nature::Path);
    let is_series =
        (start, ending) == (same_start, same_ending) && !start.is_empty() && from < to && to - from < LONGEST;
    span.value.items =
        is_series.then(|| (from..=to).map(|n| format!("{prefix}{start}{n:0width$}{ending}")).collect())?;
    span.value.items.iter().all(|path| !sentence.ground.exists(path)).then_some(span)
}

/// "In docs called a, b and c", where the folder comes before the names.
pub fn placed(sentence: &Sentence) -> Vec<Span> {
    let (folders, names) = (sentence.values("folder"), sentence.values("news"));
    let folders = folders.iter().filter(|it| !it.is_guess && sentence.follows(it.start, "=in|=inside|=under"));
    let place = |folder: &Span| {
        let start = sentence
            .end(folder.end, "_named")
            .or(sentence.tokens[folder.end - 1].typed.ends_with(':').then_some(folder.end))?;
        let list = names.iter().filter(|it| it.start == start && it.value.items.len() > 1).max_by_key(|it| it.end)?;
        let mut span = Span::new(folder.start, list.end, "", Nature::Path);
        span.value.items = list.value.items.iter().map(|name| format!("{}/{name}", folder.text())).collect();
        Some(span)
    };
    folders.filter_map(place).collect()
}

/// "Trip_01, trip_02 and so on". The value is what stands before the number, and `width` counts its digits.
pub fn sequence(sentence: &Sentence, at: usize) -> Option<Span> {
    let (start, first, ending) = parts(sentence, at)?;
    let is_next = |offset: &usize| {
        parts(sentence, at + offset)
            .is_some_and(|it| (it.0, it.1.parse().ok(), it.2) == (start, Some(offset + 1), ending))
    };
    let shown = (0..4).take_while(is_next).count();
    let end = sentence.end(at + shown, "'etc|=and-so-on").unwrap_or(at + shown);
    // Each file keeps its own ending.
    let is_sequence = shown > 0
        && (shown > 1 || end > at + shown)
        && !start.is_empty()
        && (ending.is_empty() || ending.starts_with('.'));
    is_sequence.then(|| Span::new(at, end, start, Nature::Text).with("width", first.len()))
}

/// What stands before a name's number, the number, and what follows it.
fn parts<'s>(sentence: &'s Sentence, at: usize) -> Option<(&'s str, &'s str, &'s str)> {
    let name = Some(&sentence.tokens.get(at)?.text).filter(|name| !name.contains(['/', '*', '?']))?;
    let (start, rest) = name.split_at(name.find(|c: char| c.is_ascii_digit())?);
    let (number, ending) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
    Some((start, number, ending))
}
