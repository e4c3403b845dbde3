//! "The newest backup", "the torrent file" or "the biggest pdf in Downloads", as the path of that one file.

use std::time::UNIX_EPOCH;

use super::is_plural;
use crate::ground::listing::{Seen, fits};
use crate::sentence::Sentence;
use crate::values::{Nature, Span};

/// Each costs a look at the disk.
const MAX_RIVALS: usize = 400;
const RANKS: &str = "newest|oldest|largest|smallest";

pub fn paths(sentence: &Sentence, known: &[Span]) -> Vec<Span> {
    let is_start = |at: &usize| sentence.is(at - 1, "'the|'my|'our") && sentence.is(*at, &format!("{RANKS}|'last"));
    let ranked = (1..sentence.tokens.len()).filter(is_start).filter_map(|at| path(sentence, at, known));
    ranked.chain(sentence.values("kinds").iter().filter_map(|kind| sole(sentence, kind, known))).collect()
}

/// The only file of a kind.
fn sole(sentence: &Sentence, kind: &Span, known: &[Span]) -> Option<Span> {
    let has_noun = sentence.is(kind.end, "'file");
    // "The text" and "the python" are no files.
    let is_file = has_noun
        || sentence.is(kind.start, "_video-kind|'photo|'picture|'song")
        || kind.text().ends_with(&sentence.tokens[kind.start].text);
    let is_definite = kind.start > 0 && sentence.is(kind.start - 1, "'the|'that") && kind.end == kind.start + 1;
    let end = Some(kind.end + usize::from(has_noun)).filter(|_| is_file && is_definite && !kind.is_guess)?;
    let place = place(sentence, end, known);
    let mut files = sentence.ground.under(place.map_or(".", Span::text))?;
    files.retain(|it| !it.is_folder && kind.value.items.iter().any(|pattern| fits(pattern, it.name())));
    let is_one = !is_plural(sentence, end - 1) && !sentence.is(end, "'files") && !sentence.says("'all|'every|'each");
    let ([file], true) = (&files[..], is_one) else { return None };
    let span = Span::new(kind.start, place.map_or(end, |it| it.end), &file.path, Nature::Path).with("described", "");
    Some(Span { cost: 3, is_guess: place.is_some_and(|it| it.is_guess), ..span })
}

fn place<'s>(sentence: &Sentence, at: usize, known: &'s [Span]) -> Option<&'s Span> {
    let start = sentence.skip(sentence.end(at, "=in|=on|=from|=under|=inside|=out-of")?, "_article");
    known.iter().filter(|it| it.start == start && sentence.ground.locate(it.text()).is_dir()).max_by_key(|it| it.end)
}

fn path(sentence: &Sentence, start: usize, known: &[Span]) -> Option<Span> {
    let mut end = sentence.skip(sentence.end(start, RANKS).unwrap_or(start + 1), "'modified|'changed|'edited");
    let (noun, mut tests, mut folder, mut is_guess) = (end, Vec::new(), None, false);
    for slot_type in ["qualifier", "collection", "namesakes", "kinds"] {
        let Some(span) = sentence.values(slot_type).iter().find(|it| it.start == end).cloned() else { continue };
        (end, is_guess) = (span.end, is_guess || span.is_guess);
        if slot_type == "collection" {
            folder = Some(span.text().to_owned());
        } else {
            tests.push(span.value.items);
        }
    }
    // "The last file" may be the last by name.
    let is_vague = end == noun && sentence.is(start, "'last");
    end += usize::from(sentence.is(end, "'file"));
    if end == noun || is_vague || (is_plural(sentence, end - 1) && tests.iter().flatten().all(|it| !it.ends_with('s')))
    {
        return None;
    }
    if let Some(place) = place(sentence, end, known) {
        (end, is_guess, folder) = (place.end, is_guess || place.is_guess, Some(place.text().to_owned()));
    }
    let folder = folder.unwrap_or(".".into());
    let mut rivals = sentence.ground.under(&folder)?;
    rivals.retain(|it| {
        let is_wanted = tests.iter().all(|patterns| patterns.iter().any(|pattern| fits(pattern, it.name())));
        is_wanted && !it.is_folder && !it.name().starts_with('.')
    });
    let best = winner(sentence, start, &rivals)?;
    // The request does not say whether subfolders count.
    let is_alone = best.is_directly_in(&folder) || !rivals.iter().any(|it| it.is_directly_in(&folder));
    // An entry that ranks files itself must win over one that prints this file, unless the request is to read it.
    let is_read = sentence.says("'read|'open|'cat|'entry") && !sentence.is_question();
    let cost = if is_read { -2 } else { (end - start) as i32 + 2 };
    Some(Span { cost, is_guess: is_guess || !is_alone, ..Span::new(start, end, &best.path, Nature::Path) })
}

fn winner<'s>(sentence: &Sentence, rank: usize, rivals: &[&'s Seen]) -> Option<&'s Seen> {
    let (by_size, is_least) = (sentence.is(rank, "largest|smallest"), sentence.is(rank, "oldest|smallest"));
    let measure = |file: &&'s Seen| {
        let found = sentence.ground.locate(&file.path).metadata().ok()?;
        let time = || Some(found.modified().ok()?.duration_since(UNIX_EPOCH).ok()?.as_secs());
        Some((if by_size { found.len() } else { time()? }, *file))
    };
    let mut ranked: Vec<_> =
        rivals.get(..).filter(|all| all.len() <= MAX_RIVALS)?.iter().map(measure).collect::<Option<_>>()?;
    ranked.sort_by_key(|(measure, _)| if is_least { *measure } else { u64::MAX - measure });
    let &(measure, best) = ranked.first()?;
    // A copy has a new time, while the date in its name stays.
    let is_dated = !by_size && rivals.iter().all(|it| crate::values::periods::has_year(it.name()));
    let is_belied =
        is_dated && rivals.iter().any(|it| it.name() != best.name() && (it.name() < best.name()) == is_least);
    (ranked.get(1).is_none_or(|next| next.0 != measure) && !is_belied).then_some(best)
}
