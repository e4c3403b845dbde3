//! Says a request more plainly when it has no answer as it stands: without slips, remarks, a named program or a form
//! of output. What is left must still be a whole request. The words are in `data/rewording.txt`.

mod forms;
mod means;
mod operators;
mod preamble;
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
    let (mended, mut may_change) = spelling::mended(sentence).map_or((None, true), |(it, is_sure)| (Some(it), is_sure));
    let mended = operators::spelled_out(mended.as_ref().unwrap_or(sentence)).or(mended);
    let shorter = preamble::without(mended.as_ref().unwrap_or(sentence)).or(mended);
    let sentence = shorter.as_ref().unwrap_or(sentence);
    let answers = shorter.as_ref().and_then(whole).or_else(|| means::answers(sentence, whole)).or_else(|| {
        let plain = remarks::without(sentence)?;
        may_change &= plain.may_change;
        let rest = preamble::without(&plain.sentence).unwrap_or(plain.sentence);
        let answers = whole(&rest).or_else(|| means::answers(&rest, whole))?;
        (!drops_option(sentence, &rest, &answers[0])).then_some(answers)
    });
    answers.filter(|answers| may_change || answers[0].only_looks).unwrap_or_default()
}

/// In "sort it, they are numbers", the remark says one of the entry's options.
fn drops_option(sentence: &Sentence, rest: &Sentence, answer: &Answer) -> bool {
    let book = sentence.book;
    let entries = answer.entry.split('+').map(|id| book.entry(book.record(&format!("i {id}"))));
    let mut options = entries.flat_map(|entry| entry.lines("option"));
    options.any(|(_, concepts)| sentence.says(concepts) && !rest.says(concepts))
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
