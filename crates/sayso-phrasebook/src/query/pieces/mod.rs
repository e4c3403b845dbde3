//! Cuts a question into pieces that cover every word.

mod choices;
mod spare;

use super::conditions::{self, Filter, Subject};
use super::plan::{Figure, Plan};
use super::tables::Source;
use super::test::Test;
use super::{columns, lines, planning};
use crate::sentence::Sentence;

/// The cuttings that are tried, best first.
const MAX_TRIES: usize = 60;
const MAX_STEPS: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub struct Field {
    pub column: usize,
    pub is_plural: bool,
    /// It is said or named as something that adds up.
    pub is_additive: bool,
}

#[derive(Clone, PartialEq)]
pub enum Piece {
    Spare,
    /// A verb such as "sold", which is spare when it leads to something.
    Leading,
    File,
    Output(String),
    Noun {
        is_own: bool,
        is_plural: bool,
    },
    Field(Field),
    /// The number of a filter.
    Filter(usize),
    Or,
    Count,
    Tally,
    Figure(Figure),
    /// "Total", which counts before a noun and adds up before a field.
    Total,
    Share,
    Unique,
    Each,
    /// "Monthly".
    Period(usize),
    By,
    Sort,
    SortBy,
    Alphabetical,
    /// Here and below, `true` is from the highest down.
    Direction(bool),
    /// "Newest first": a column and a direction.
    Order(usize, bool),
    Extreme(bool),
    Most(bool),
    Commonest(bool),
    Top(bool),
    /// "Cheapest".
    Ranked(usize, bool),
    First,
    Last,
    Number(u64),
    /// "More than 3", before a noun.
    Bound(Test),
    Decimals(usize),
    Omitted(usize),
    Delete,
    Only,
    Who,
}

pub struct Question<'s, 'a> {
    pub sentence: &'s Sentence<'a>,
    pub source: &'s Source,
    pub filters: Vec<Filter>,
    /// For each token, the pieces that may start at it with their ends, likeliest first.
    choices: Vec<Vec<(usize, Piece)>>,
}

pub fn read(sentence: &Sentence, source: &Source) -> Option<Plan> {
    let (table, text) = (&source.table, source.text());
    let is_log = text.is_some_and(|it| [lines::Kind::Log, lines::Kind::Access].contains(&it.kind));
    let (names, nouns) = (columns::named(sentence, table), columns::nouns(sentence, table, is_log));
    let runs = Vec::from_iter(nouns.iter().map(|&(start, end, _)| (start, end)));
    let own = text.map_or(Vec::new(), |text| lines::filters(sentence, table, text));
    let filters = conditions::find(&Subject { sentence, table, names: &names, nouns: &runs }, own);
    let mut question = Question { sentence, source, filters, choices: Vec::new() };
    question.choices = (0..sentence.tokens.len()).map(|at| question.choices_at(at, &names, &nouns)).collect();
    question.cut(0, &mut Vec::new(), &mut (MAX_TRIES, MAX_STEPS))
}

impl Question<'_, '_> {
    fn cut(&self, at: usize, pieces: &mut Vec<Piece>, budget: &mut (usize, usize)) -> Option<Plan> {
        let Some(choices) = self.choices.get(at) else {
            budget.0 = budget.0.checked_sub(1)?;
            return planning::make(self, pieces);
        };
        choices.iter().find_map(|(end, piece)| {
            budget.1 = budget.1.checked_sub(1)?;
            pieces.push(piece.clone());
            let plan = self.cut(*end, pieces, budget);
            pieces.pop();
            plan
        })
    }
}
