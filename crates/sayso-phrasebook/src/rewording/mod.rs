//! Says a request more plainly when it has no answer as it stands: without slips, remarks, a named program or a form
//! of output. What is left must still be a whole request. The words are in `data/rewording.txt`.

mod forms;
mod means;
mod remarks;
mod results;
pub mod spelling;

use crate::answer::Answer;
use crate::sentence::Sentence;
use crate::tokens::Token;
use crate::{query, reading};

pub fn answers(sentence: &Sentence) -> Vec<Answer> {
    if let Some(answer) = composed(sentence) {
        return vec![answer];
    }
    let respelled = spelling::mended(sentence);
    let sentence = respelled.as_ref().map_or(sentence, |(sentence, _)| sentence);
    let mut answers =
        respelled.as_ref().and_then(|_| whole(sentence)).or_else(|| means::answers(sentence, whole)).or_else(|| {
            let plain = remarks::without(sentence)?;
            let answers = whole(&plain.sentence).or_else(|| means::answers(&plain.sentence, whole))?;
            (plain.may_change || answers[0].only_looks).then_some(answers)
        });
    answers
        .take_if(|answers| answers[0].only_looks || respelled.is_none_or(|(_, may_change)| may_change))
        .unwrap_or_default()
}

fn whole(sentence: &Sentence) -> Option<Vec<Answer>> {
    Some(reading::as_it_stands(sentence))
        .filter(|answers| !answers.is_empty())
        .or_else(|| Some(vec![composed(sentence)?]))
}

fn composed(sentence: &Sentence) -> Option<Answer> {
    query::read(sentence)
        .map(|query| query.answer)
        .or_else(|| forms::answer(sentence))
        .or_else(|| results::answer(sentence))
}

fn reworded<'a>(sentence: &Sentence<'a>, tokens: Vec<Token>) -> Sentence<'a> {
    Sentence::new(sentence.book, sentence.place, sentence.ground.clone(), tokens)
}

/// The request without some runs of its words.
fn omitting<'a>(sentence: &Sentence<'a>, runs: &[(usize, usize)]) -> Sentence<'a> {
    let is_kept = |(at, _): &(usize, &Token)| !runs.iter().any(|(start, end)| (start..end).contains(&at));
    reworded(sentence, sentence.tokens.iter().enumerate().filter(is_kept).map(|(_, token)| token.clone()).collect())
}
