//! Words that add nothing, because the disk shows that they hold anyway.

use crate::compile::stem;
use crate::context::Meaning;
use crate::ground::listing::fits;
use crate::sentence::Sentence;
use crate::values::contents;

pub fn meanings(sentence: &Sentence) -> Vec<Meaning> {
    let places = 0..sentence.tokens.len();
    let counts = places.clone().filter(|&at| is_true_count(sentence, at).is_some());
    let counts = counts.flat_map(|at| ["_filler", "_every", "'all"].map(|concept| (at, concept, at + 1)));
    counts.chain(places.filter(|&at| is_in_path(sentence, at)).map(|at| (at, "_asking", at + 1))).collect()
}

/// "Both zips" and "the three videos in clips" are all of them, where there are that many.
fn is_true_count(sentence: &Sentence, at: usize) -> Option<()> {
    let number = match () {
        () if sentence.is(at, "'both") => 2,
        () if at > 0 && sentence.is(at - 1, "'the|'all|'my|'those") => {
            sentence.values("n").iter().find(|it| it.start == at)?.text().parse().ok().filter(|it| *it > 1)?
        }
        () => return None,
    };
    let (kinds, folders) = (sentence.values("kinds"), sentence.values("folder"));
    let kind = kinds.iter().find(|it| it.start == sentence.skip(at + 1, "'of|'the"))?;
    let place = sentence.end(sentence.skip(kind.end, "'files"), "=in|=on|=from|=under");
    let folder = folders.iter().find(|it| Some(it.start) == place.map(|at| sentence.skip(at, "_article")));
    let mut files = sentence.ground.under(folder.map_or(".", |it| it.text()))?;
    files.retain(|it| !it.is_folder && kind.value.items.iter().any(|pattern| fits(pattern, it.name())));
    (files.len() == number).then_some(())
}

/// In "the player's theme in settings.json", where that is `player/settings.json` and does not say `player`.
fn is_in_path(sentence: &Sentence, at: usize) -> bool {
    let word = sentence.tokens[at].text.trim_end_matches("'s").to_lowercase();
    if word.len() < 4 || at == 0 || !sentence.is(at - 1, "'the|'my|'our") || sentence.is_common(at) {
        return false;
    }
    let files = sentence.values("file");
    let mut spelled = files.iter().filter(|it| it.start != at && sentence.tokens[it.start].is_path_like());
    spelled.any(|file| {
        file.text().split(|c: char| !c.is_alphanumeric()).any(|part| stem::key(part) == stem::key(&word))
            && contents::text_of(sentence, file.text())
                .is_some_and(|text| !text.to_lowercase().contains(word.trim_end_matches('s')))
    })
}
