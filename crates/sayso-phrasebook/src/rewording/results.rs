//! Where a result goes when no word says "save": over the file that it was made from, or into a new one.
//!
//! An entry's `$back` line names the file of which its output is a new version.

use sayso_core::Shell;

use crate::answer::Answer;
use crate::matcher::{COUNTED, Match, OUTPUT};
use crate::sentence::Sentence;
use crate::values::paths;
use crate::{quote, reading};

pub fn answer(sentence: &Sentence) -> Option<Answer> {
    (!matches!(sentence.place.shell, Shell::PowerShell | Shell::Cmd) && !sentence.is_question()).then_some(())?;
    written_back(sentence).or_else(|| written_to(sentence))
}

fn written_back(sentence: &Sentence) -> Option<Answer> {
    let is_last = |end: &usize| sentence.skip(*end, "_filler") == sentence.tokens.len();
    let run = |at| Some((at, sentence.end(sentence.skip(at, "=and|_then"), "rewording:_back").filter(is_last)?));
    let rest = super::omitting(sentence, &[(1..sentence.tokens.len()).find_map(run)?]);
    let (answer, found) = look(&rest)?;
    let file = source(&found)?;
    let is_sure = rest.values("file").iter().any(|it| it.text() == file && !it.is_guess);
    let temporary = format!("{file}.tmp");
    // `mv` would replace a link, and leave a script without its permission to run.
    let is_plain = !sentence.ground.locate(file).is_symlink()
        && !paths::has_ending(&rest, rest.values("file").first()?, "called-script");
    (is_sure && is_plain && !sentence.ground.exists(&temporary)).then_some(())?;
    let [file, temporary] = [file, &temporary].map(|path| quote::path(path, sentence.place.shell));
    Some(saved(answer, &format!(" > {temporary} && mv {temporary} {file}"), "over the file"))
}

fn written_to(sentence: &Sentence) -> Option<Answer> {
    let files = sentence.values("new");
    let mut last = files.iter().filter(|it| sentence.skip(it.end, "_filler") == sentence.tokens.len());
    let file = last.find(|it| sentence.tokens[it.end - 1].is_path_like() && paths::is_output(sentence, it))?;
    let start =
        (1..file.start).find(|&at| sentence.is(at, "'to|'into") && sentence.skip(at + 1, "_article") == file.start)?;
    let verb = sentence.skip(0, "_polite");
    let verb = (verb, sentence.end(verb, "rewording:_writing").unwrap_or(verb));
    let rest = super::omitting(sentence, &[verb, (start, file.end)]);
    let (answer, found) = look(&rest)?;
    // Another ending asks for another format.
    let ending = |path: &str| path.rsplit_once('.').map(|(_, ending)| ending.to_lowercase());
    let is_same = source(&found).is_some_and(|source| ending(source) == ending(file.text()));
    let is_listing =
        (found.entry.lists || verb.0 < verb.1) && file.text().ends_with(".txt") && !rest.values("file").is_empty();
    let redirection = format!(" > {}", quote::path(file.text(), sentence.place.shell));
    (is_same || is_listing).then(|| saved(answer, &redirection, "to a new file"))
}

fn look<'a>(sentence: &Sentence<'a>) -> Option<(Answer, Match<'a>)> {
    let (answers, found) = reading::complete(sentence)?;
    let answer = answers.into_iter().next().filter(|it| it.only_looks && it.steps.len() == 1)?;
    (!found.options.contains(&COUNTED) && found.slots.iter().all(|(slot, _)| *slot != OUTPUT))
        .then_some((answer, found))
}

fn source<'m>(found: &'m Match) -> Option<&'m str> {
    let (_, slot) = found.entry.lines("command").find(|(tag, _)| *tag == "back")?;
    found.slots.iter().find(|(name, _)| *name == slot).map(|(_, value)| value.items[0].as_str())
}

fn saved(mut answer: Answer, redirection: &str, place: &str) -> Answer {
    answer.steps[0] += redirection;
    Answer { explanation: format!("{}, and writes that {place}", answer.explanation), only_looks: false, ..answer }
}
