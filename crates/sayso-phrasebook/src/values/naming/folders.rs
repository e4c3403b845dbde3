//! Words that mean what a folder holds because the folder is named so: "the newest backup", "each client".

use super::namesakes::{self, has, has_word, is_name, is_one_thing, singular};
use super::{is_general, listed};
use crate::ground::listing::Seen;
use crate::sentence::Sentence;
use crate::values::{Nature, Span};

/// A folder's name as a noun for the files in it, as in "the newest backup".
pub fn collection(sentence: &Sentence, at: usize) -> Option<Span> {
    // "Journal entries" are the files of `journal`.
    let has_noun = sentence.is(at + 1, "'entry|'entries");
    let end = at + 1 + usize::from(has_noun);
    let word =
        singular(sentence, at).filter(|_| is_general(sentence, at, end) && !sentence.is(end, "fil|_foldernoun"))?;
    let [folder] = Vec::from_iter(sentence.ground.folders_called(&sentence.tokens[at].key))[..] else { return None };
    let is_place = sentence.follows(at, "_within|_under|=from|=on|=to");
    let mut inside =
        sentence.ground.under(&folder.path).filter(|_| (has_noun || folder.name().ends_with('s')) && !is_place)?;
    inside.retain(|it| !it.path.contains("/."));
    let (folders, files): (Vec<&Seen>, Vec<_>) = inside.into_iter().partition(|it| it.is_folder);
    let is_typical = |it: &&Seen| listed(sentence, &format!("called-{word}")).any(|ending| ending == it.ending());
    let is_kind = |it: &&Seen| is_typical(it) || (it.name().contains(&word) && !has(sentence, it, "program"));
    // Where `clients` holds a folder for each, its files are not the clients.
    let is_flat = folders.iter().all(|it| !it.name().contains(char::is_alphabetic)) || files.iter().all(is_kind);
    let is_flat = is_flat && (folders.is_empty() || listed(sentence, "kept-in-folders").all(|it| it != word));
    let things = files.iter().filter(|it| is_kind(it) || is_one_thing(sentence, it)).count();
    let share_ending = files.iter().all(|it| it.ending() == files[0].ending());
    let are_alike = share_ending || files.iter().all(is_kind);
    // Other logs, photos or docs may lie elsewhere.
    let is_wide = !share_ending || sentence.is(at, "_image-kind|_video-kind|_audio-kind");
    let is_stray = |it: &&Seen| it.ending() == word || (is_wide && is_typical(it));
    let has_strays = namesakes::files(sentence).any(|it| is_stray(&it) && !it.path.starts_with(&folder.path));
    let is_download = word == "download";
    let is_guess = !is_download && (!are_alike || has_strays);
    let span = Span { cost: 2, is_guess, ..Span::new(at, end, &folder.path, Nature::Path) };
    (!files.is_empty() && (is_download || (is_flat && things * 4 >= files.len() * 3))).then_some(span)
}

/// A folder's name as a noun for the folders in it, as in "each run" or "the client folders".
pub fn holder(sentence: &Sentence, at: usize) -> Option<Span> {
    let has_noun = sentence.is(at + 1, "'folders|'directories|'dirs")
        || (sentence.is(at + 1, "folder") && sentence.follows(at, "'each|'every|'which"));
    let word = singular(sentence, at).filter(|_| has_noun || is_general(sentence, at, at + 1))?;
    let [folder] = Vec::from_iter(sentence.ground.folders_called(&sentence.tokens[at].key))[..] else { return None };
    let mut inside = sentence.ground.under(&folder.path).filter(|_| folder.name().ends_with('s'))?;
    inside.retain(|it| {
        it.is_directly_in(&folder.path) && !it.name().starts_with('.') && !it.name().starts_with("readme")
    });
    inside.retain(|it| it.is_folder || !sentence.ground.locate(&it.path).is_symlink());
    // The folders in `recipes` may be courses, and those in `photos` trips.
    let is_each = has_noun
        || listed(sentence, "kept-in-folders").any(|it| it == word)
        || inside.iter().all(|it| it.name().contains(&word));
    let is_place = sentence.follows(at, "_within|_under|=from") && !sentence.follows(at, "'each|'every");
    let span = Span::new(at, at + 1 + usize::from(has_noun), &folder.path, Nature::Path);
    (is_each && !is_place && inside.len() > 1 && inside.iter().all(|it| it.is_folder)).then_some(span)
}

/// A word of one folder's name before a noun: "the holiday photos" are in `Holiday 2025`.
pub fn album(sentence: &Sentence, at: usize) -> Option<Span> {
    let has_noun =
        sentence.values("kinds").iter().any(|it| it.start == at + 1 && is_general(sentence, it.start, it.end));
    let word = Some(sentence.tokens[at].text.to_lowercase()).filter(|_| has_noun && is_name(sentence, at))?;
    let (folders, files): (Vec<_>, Vec<_>) =
        sentence.ground.seen().filter(|it| has_word(it.name(), &word, "")).partition(|it| it.is_folder);
    let [folder] = folders[..] else { return None };
    let is_whole = folder.name().trim_matches(|c: char| !c.is_alphabetic()) == word;
    let span = Span { cost: 2, is_guess: !is_whole, ..Span::new(at, at + 1, &folder.path, Nature::Path) };
    (files.is_empty() && !sentence.follows(at, "_within|_marker")).then_some(span)
}
