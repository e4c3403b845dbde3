//! Conditions on records, such as `from Spain`, `price over 5`, `not adopted` and `in March 2025`.

mod cells;
pub mod ranges;

use super::columns::{self, Runs};
use super::test::{Position, Test};
use crate::ground::records::{Column, Table};
use crate::sentence::Sentence;

const FLAGS: [[&str; 2]; 7] =
    [["true", "false"], ["True", "False"], ["TRUE", "FALSE"], ["yes", "no"], ["Yes", "No"], ["Y", "N"], ["1", "0"]];

#[derive(Clone)]
pub struct Filter {
    pub start: usize,
    pub end: usize,
    pub column: usize,
    pub test: Test,
    /// Too unsure for a command that changes something.
    pub is_guess: bool,
    /// A log's level, of which a line has one.
    pub is_level: bool,
}

impl Filter {
    pub fn new(start: usize, end: usize, column: usize, test: Test) -> Self {
        Self { start, end, column, test, is_guess: false, is_level: false }
    }

    fn guess(self) -> Self {
        Self { is_guess: true, ..self }
    }
}

/// What is known of a table in one request.
pub struct Subject<'s, 'a> {
    pub sentence: &'s Sentence<'a>,
    pub table: &'s Table,
    /// For each column, the runs of words that name it.
    pub names: &'s [Runs],
    /// The runs of words that name the records.
    pub nouns: &'s [(usize, usize)],
}

/// `found` holds conditions that only this kind of table has.
pub fn find(subject: &Subject, mut found: Vec<Filter>) -> Vec<Filter> {
    found.extend(cells::find(subject));
    found.extend(ranges::find(subject));
    for (index, column) in subject.table.columns.iter().enumerate() {
        found.extend(of_flag(subject, index, column));
        found.extend((0..subject.sentence.tokens.len()).filter_map(|at| of_event(subject, index, at)));
        found.extend(subject.names[index].iter().flat_map(|&run| of_text(subject, index, run)));
    }
    found.extend(alternatives(subject.sentence, &found));
    found.extend(with_names(subject, &found));
    found.extend(denied(subject, &found));
    // In "region is not north", the column's name belongs to the filter and is not a field to print.
    let is_named = |it: &Filter| subject.names[it.column].iter().any(|name| (it.start..it.end).contains(&name.0));
    let named: Vec<_> = found.iter().filter(|it| is_named(it)).map(|it| (it.column, it.end)).collect();
    found.retain(|it| is_named(it) || !named.contains(&(it.column, it.end)));
    found
}

pub fn flags(column: &Column) -> Option<[&'static str; 2]> {
    let is_count = ["id", "qty", "quantity", "count", "stock"].iter().any(|it| column.name.ends_with(it));
    let is_count = is_count && column.is_numeric();
    FLAGS.into_iter().find(|pair| !is_count && column.all_are(|cell| pair.contains(&cell)))
}

/// `active` and `inactive`.
fn of_flag(subject: &Subject, index: usize, column: &Column) -> Vec<Filter> {
    let Some([yes, no]) = flags(column) else { return Vec::new() };
    let is_opposite = |at: &usize| {
        let word = subject.sentence.tokens[*at].text.to_lowercase();
        ["in", "un"].iter().any(|prefix| word.strip_prefix(prefix) == Some(column.name.trim_start_matches("is_")))
    };
    let opposites = (0..subject.sentence.tokens.len()).filter(is_opposite).map(|at| (at, at + 1, no));
    let runs = subject.names[index].iter().map(|&(start, end)| (start, end, yes)).chain(opposites);
    runs.map(|(start, end, cell)| Filter::new(start, end, index, Test::Is(cell.into()))).collect()
}

/// "Unassigned" and "not yet returned", where `assignee` or `returned_on` is sometimes blank.
fn of_event(subject: &Subject, index: usize, at: usize) -> Option<Filter> {
    let (sentence, column) = (subject.sentence, &subject.table.columns[index]);
    let is_blank = |verb: &str| {
        let is_named = verb.len() > 3 && columns::words(&column.name).first().is_some_and(|it| it.starts_with(verb));
        is_named && column.cells.iter().any(String::is_empty) && !column.is_numeric() && flags(column).is_none()
    };
    let verb = sentence.end(at, "not").map_or(at, |end| sentence.skip(end, "'yet|'been"));
    let token = sentence.tokens.get(verb).filter(|it| it.text.ends_with("ed"))?;
    let key = if verb == at { token.key.strip_prefix("un")? } else { &token.key };
    // "Not assigned to Kira" denies the cell.
    (is_blank(key) && !sentence.is(verb + 1, "'to|'by|'before|'after|'since"))
        .then(|| Filter::new(at, sentence.skip(verb + 1, "'yet"), index, Test::Empty).guess())
}

/// `no email`, `email is blank`, `has a phone` and `title contains "war"`.
fn of_text(subject: &Subject, index: usize, (start, end): (usize, usize)) -> Vec<Filter> {
    let (sentence, column, mut found) = (subject.sentence, &subject.table.columns[index], Vec::new());
    let verb = sentence.skip(end, "_equal|'that|'which");
    found.extend(sentence.end(verb, "queries:_blank").map(|end| Filter::new(start, end, index, Test::Empty)));
    if let Some(end) = sentence.end(verb, "not").and_then(|at| sentence.end(at, "queries:_blank")) {
        found.push(Filter::new(start, end, index, Test::Not(Test::Empty.into())));
    }
    // "No orders" are not orders that lack an `order_id`.
    let is_noun = subject.nouns.contains(&(start, end));
    for at in (0..start).filter(|_| flags(column).is_none() && !is_noun) {
        if sentence.ends(at, "queries:_lacking").any(|after| sentence.skip(after, "_article|'any") == start) {
            // "No comments" may be 0 of them.
            let none = Test::Either(Test::Empty.into(), Test::Number("==", "0".into()).into());
            let is_count = column.is_numeric()
                && sentence.is(at, "'no|'without|with-no")
                && column.filled().any(|cell| cell == "0");
            found.push(Filter::new(at, end, index, if is_count { none } else { Test::Empty }));
        }
        if sentence.end(at, "not").is_some_and(|after| sentence.end(after, "queries:_blank") == Some(start)) {
            found.push(Filter::new(at, end, index, Test::Not(Test::Empty.into())));
        }
        let has_blanks = || column.cells.iter().any(String::is_empty);
        if at + 2 == start && sentence.is(at, "'have|'has|'with") && sentence.is(at + 1, "'a|'an") && has_blanks() {
            found.push(Filter::new(at, end, index, Test::Not(Test::Empty.into())).guess());
        }
    }
    let verbs = [("queries:_starting", Position::Start), ("queries:_holding", Position::Within)];
    for (class, position) in verbs.into_iter().chain([("queries:_ending", Position::End)]) {
        let Some(next) = sentence.end(verb, class).map(|at| sentence.skip(at, "'the|'letter")) else { continue };
        let texts = sentence.values("text");
        let said = texts.iter().find(|it| it.start == next && !sentence.is(next, "text:describ"));
        found.extend(said.map(|it| Filter::new(start, it.end, index, Test::text(position, it.text(), true)).guess()));
    }
    // "Ann in the name".
    for text in sentence.values("text").iter().filter(|it| !it.needs_lead && !column.is_numeric()) {
        let is_placed = sentence.is(text.end, "'in") && sentence.skip(text.end + 1, "_article") == start;
        if is_placed && sentence.follows(text.start, "contain") && !columns::is_id(column) {
            found.push(Filter::new(text.start, end, index, Test::text(Position::Within, text.text(), true)).guess());
        }
    }
    found
}

/// "Paid or open", and "errors and warnings".
fn alternatives(sentence: &Sentence, singles: &[Filter]) -> Vec<Filter> {
    const MAX_ALTERNATIVES: usize = 40;
    let (mut all, mut next) = (singles.to_vec(), 0);
    while let Some(first) = all.get(next).filter(|_| all.len() < singles.len() + MAX_ALTERNATIVES).cloned() {
        let after = sentence.end(first.end, if first.is_level { "=or|=and" } else { "=or" });
        let start = after.map(|at| sentence.skip(at, "_article|'in|'from"));
        let fits = |it: &&Filter| Some(it.start) == start && it.column == first.column && it.is_level == first.is_level;
        let is_plain = |it: &Filter| !matches!(it.test, Test::Not(_));
        all.extend(singles.iter().filter(fits).filter(|it| is_plain(it) && is_plain(&first)).map(|other| Filter {
            end: other.end,
            test: Test::Either(first.test.clone().into(), other.test.clone().into()),
            is_guess: first.is_guess || other.is_guess,
            ..first.clone()
        }));
        next += 1;
    }
    all.split_off(singles.len())
}

/// The column's name may stand before or after a value: "status is not paid", "the North region".
fn with_names(subject: &Subject, found: &[Filter]) -> Vec<Filter> {
    let (sentence, mut named) = (subject.sentence, Vec::new());
    for filter in found.iter().filter(|it| !matches!(it.test, Test::Empty | Test::Not(_))) {
        let names = &subject.names[filter.column];
        if names.iter().any(|name| (filter.start..filter.end).contains(&name.0)) {
            continue;
        }
        for &(start, end) in names {
            let is_plural = sentence.tokens[end - 1].is_plural();
            if (end == filter.start || sentence.skip(end, "_equal|_article|=of|'either") == filter.start)
                && !(is_plural && sentence.is(end, "'of"))
            {
                named.push(Filter { start, ..filter.clone() });
            } else if start == filter.end {
                named.push(Filter { end, ..filter.clone() });
            } else if sentence.end(sentence.skip(end, "_equal"), "not") == Some(filter.start) {
                named.push(Filter { start, test: Test::Not(filter.test.clone().into()), ..filter.clone() });
            }
        }
    }
    named
}

/// "Not paid" and "except Spain".
fn denied(subject: &Subject, found: &[Filter]) -> Vec<Filter> {
    let sentence = subject.sentence;
    let deny = |filter: &Filter| {
        let reaches =
            |after| sentence.skip(after, "_article|=in|=from|=been|'live|'work|'yet|'about|'a") == filter.start;
        let not = (0..filter.start).find(|&at| sentence.ends(at, "not|except|queries:_denying").any(reaches))?;
        let test = Test::Not(filter.test.clone().into());
        (!matches!(filter.test, Test::Not(_) | Test::Empty)).then(|| Filter { start: not, test, ..filter.clone() })
    };
    found.iter().filter_map(deny).collect()
}
