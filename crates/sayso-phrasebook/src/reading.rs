//! What the phrasebook makes of one request.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::answer::{self, Answer};
use crate::book::{Element, fields};
use crate::ground::Ground;
use crate::ground::shape::{self, Shape};
use crate::matcher::{self, Match, OUTPUT};
use crate::nearest::{self, Example};
use crate::sentence::Sentence;
use crate::values::{Span, paths};
use crate::{Phrasebook, Place, parts, query, rewording, tokens};

/// No entry accounts for more, and each word costs a look at the disk.
const MAX_TOKENS: usize = 48;
const MAX_PARTS: usize = 3;

pub struct Reading<'a> {
    sentence: Sentence<'a>,
    answers: Vec<Answer>,
    is_whole: bool,
}

/// A real path that a request names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedPath {
    /// The request's words for it.
    pub words: String,
    pub path: String,
    pub is_folder: bool,
    pub shape: Option<Shape>,
}

impl<'a> Reading<'a> {
    pub(crate) fn new(book: &'a Phrasebook, request: &str, place: &'a Place<'a>) -> Self {
        let mut tokens = tokens::split(request);
        let is_whole = tokens.len() <= MAX_TOKENS && !request.contains('\0');
        tokens.truncate(MAX_TOKENS);
        let sentence = Sentence::new(book, place, Rc::new(Ground::new(place)), tokens);
        let mut answers = if is_whole { as_it_stands(&sentence) } else { Vec::new() };
        if answers.is_empty() && is_whole {
            answers = rewording::answers(&sentence);
        }
        Self { sentence, answers, is_whole }
    }

    /// Ways to do what was asked, best first. Empty unless every word is accounted for, in only one way.
    pub fn answers(&self) -> &[Answer] {
        &self.answers
    }

    /// Up to `count` examples for a model, nearest first. There are none when nothing is near.
    pub fn nearest(&self, count: usize) -> Vec<Example> {
        nearest::examples(&self.sentence, count, self.only_looks())
    }

    pub fn paths(&self) -> Vec<NamedPath> {
        let (sentence, mut paths) = (&self.sentence, Vec::<NamedPath>::new());
        let mut spans = sentence.values("path").to_vec();
        spans.retain(|span| span.text() != "." && sentence.ground.exists(span.text()));
        for span in &spans {
            let is_part = spans.iter().any(|other| {
                other.start <= span.start && span.end <= other.end && other.end - other.start > span.end - span.start
            });
            if !is_part && paths.iter().all(|named| named.path != span.text()) {
                let located = sentence.ground.locate(span.text());
                let (words, path) = (sentence.text(span.start, span.end), span.text().to_owned());
                paths.push(NamedPath { words, path, is_folder: located.is_dir(), shape: shape::learn(&located) });
            }
        }
        paths
    }

    /// Whether the request surely asks only to look. `false` says nothing.
    pub fn only_looks(&self) -> bool {
        if let Some(answer) = self.answers.first() {
            return answer.only_looks;
        }
        let sentence = &self.sentence;
        let orders = |at: usize| sentence.is(at, "_verb|_save|_then") && !sentence.tokens[at].text.ends_with("ed");
        // An unknown verb may follow `and`.
        let goes_on = |at: usize| {
            sentence.is(at, "and")
                && at + 1 < sentence.tokens.len()
                && !sentence.is_common(at + 1)
                && !sentence.tokens[at + 1].is_distinctive(at + 1)
        };
        let start = sentence.skip(0, "_filler");
        self.is_whole
            && sentence.is(start, "_question|_looking")
            && !(0..sentence.tokens.len()).any(|at| orders(at) || goes_on(at))
    }
}

pub(crate) fn as_it_stands(sentence: &Sentence) -> Vec<Answer> {
    let Some((answers, found)) = complete(sentence) else { return Vec::from_iter(in_parts(sentence, MAX_PARTS)) };
    // A phrasing may take a cell or a count for any text or number, and saves a table without its header.
    let is_table = |path: &String| [".csv", ".tsv", ".json"].iter().any(|ending| path.ends_with(ending));
    let saves =
        found.entry.lists && found.slots.iter().any(|(slot, it)| *slot == OUTPUT && it.items.iter().any(is_table));
    let is_data = |file: &Span| {
        ["csv", "json", "sqlitedb"].iter().any(|kind| paths::has_ending(sentence, file, kind))
            || file.text().contains("access")
    };
    let may_yield = found.entry.looks
        && found
            .slots
            .iter()
            .any(|(_, value)| sentence.values("file").iter().any(|it| it.value.items == value.items && is_data(it)));
    let better = may_yield.then(|| query::read(sentence)).flatten().filter(|query| saves || query.is_selective);
    let better = better
        .map(|query| query.answer)
        .filter(|it| it.only_looks == answers[0].only_looks && it.steps != answers[0].steps);
    better.into_iter().chain(answers).collect()
}

/// The answers, and the reading that gave the first.
pub(crate) fn complete<'a>(sentence: &Sentence<'a>) -> Option<(Vec<Answer>, Match<'a>)> {
    let book = sentence.book;
    let concepts = sentence.concepts.iter().flatten().map(|(concept, _)| concept.as_str()).chain([""]);
    let phrasings: BTreeSet<&str> = concepts.flat_map(|concept| book.record(&format!("p {concept}")).lines()).collect();
    let is_question = sentence.is_question();
    let mut found: Vec<(usize, Match)> = Vec::new();
    for [number, elements] in phrasings.into_iter().map(fields) {
        let elements: Vec<_> = elements.split(' ').map(Element::parse).collect();
        if matcher::has_words(sentence, &elements) {
            let entry = book.entry(number);
            if entry.looks || !is_question {
                let order = number.parse().unwrap_or_default();
                found.extend(matcher::matches(sentence, entry, elements).into_iter().map(|found| (order, found)));
            }
        }
    }
    found.sort_by_key(|(order, found)| (-found.score, *order));
    let written = found.iter().map(|(_, found)| (found, answer::answers(sentence, found)));
    let mut written = written.filter(|(_, answers)| !answers.is_empty());
    let (best, mut answers) = written.next()?;
    // When the entry that fits best cannot run here, a worse reading is not what was asked.
    let can_run = |(tag, template)| sentence.place.takes(tag) && sentence.place.has_programs(template);
    if found.iter().any(|(_, found)| found.score > best.score && !found.entry.lines("command").any(can_run)) {
        return None;
    }
    for (_, rivals) in written.take_while(|(found, _)| found.score == best.score) {
        let (first, rival) = (&answers[0], &rivals[0]);
        // `ls` and `ls .` are one command.
        let is_same = |answer: &Answer| {
            let bare = |it: &Answer| it.steps.join("\n").trim_end_matches(" .").to_owned();
            answer.steps == rival.steps || (answer.only_looks && bare(answer) == bare(rival))
        };
        if answers.iter().any(is_same) {
            continue;
        }
        // Two entries that only look are two choices. Any other tie is a doubt about what was meant.
        if !first.only_looks || !rival.only_looks || first.entry == rival.entry {
            return None;
        }
        answers.extend(rivals);
    }
    Some((answers, best.clone()))
}

/// "X and then Y", where Y is a whole request once it is told what "it" means, and may have parts of its own.
fn in_parts(sentence: &Sentence, most: usize) -> Option<Answer> {
    parts::splits(sentence).take(3).find_map(|(first, second)| {
        let (answers, found) = complete(&first)?;
        let (answer, second) = (answers.into_iter().next()?, parts::after(&first, &found, second)?);
        let whole = complete(&second).and_then(|(answers, _)| answers.into_iter().next());
        let rest = whole.or_else(|| (most > 2).then(|| in_parts(&second, most - 1))?)?;
        Some(Answer {
            explanation: format!("{}, then {}", answer.explanation, rest.explanation),
            entry: format!("{}+{}", answer.entry, rest.entry),
            only_looks: answer.only_looks && rest.only_looks,
            steps: [answer.steps, rest.steps].concat(),
        })
    })
}
