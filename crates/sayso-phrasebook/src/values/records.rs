//! The one table of records that a request is about, whether it is CSV, JSON or SQLite, and its fields.

use super::fields::mentions;
use super::{Nature, Span};
use crate::compile::stem;
use crate::ground::records::{self, Column, Table};
use crate::ground::shape;
use crate::ground::sqlite::Database;
use crate::query::conditions;
use crate::sentence::Sentence;

pub const DATABASES: [&str; 4] = [".db", ".sqlite", ".sqlite3", ".db3"];
/// The names of a column that words such as "spend" and "expensive" are about.
const MONEY: [&str; 9] = ["amount", "total", "price", "cost", "salary", "revenue", "spent", "fee", "wage"];

pub struct Source {
    path: String,
    pub table: Table,
    /// `awk`, `jq` or `sqlite`, which is also the form in which fields and filters are written.
    pub language: &'static str,
}

pub fn source<'s>(sentence: &'s Sentence) -> Option<&'s Source> {
    let learn = || {
        let files = sentence.values("file");
        let mut spans: Vec<&Span> = files.iter().collect();
        spans.sort_by_key(|span| span.cost);
        spans.dedup_by_key(|span| span.text().to_owned());
        let named = spans.iter().find_map(|span| read(sentence, span.text()));
        // "The members table" needs no database where there is only one.
        named.or_else(|| read(sentence, &sentence.ground.sole(&DATABASES).filter(|_| sentence.says("'table"))?))
    };
    sentence.source.get_or_init(learn).as_ref()
}

fn read(sentence: &Sentence, path: &str) -> Option<Source> {
    let located = sentence.ground.locate(path);
    if !DATABASES.iter().any(|ending| path.ends_with(ending)) {
        return records::learn(&located).map(|(table, language)| Source { path: path.into(), table, language });
    }
    let database = Database::open(&shape::unless_secret(&located)?)?;
    let mut tables = database.tables();
    tables.retain(|(table, _)| table.has_plain_names());
    let is_said = |name: &str| !mentions(sentence, name).is_empty();
    if tables.iter().any(|(table, _)| is_said(&table.name)) {
        tables.retain(|(table, _)| is_said(&table.name));
    } else if tables.len() > 1 {
        tables.retain(|(table, _)| table.columns.iter().any(|column| is_said(&column.name)));
    }
    // Two tables would need a join.
    let [(mut table, root)] = <[_; 1]>::try_from(tables).ok()?;
    database.sample(&mut table, root);
    Some(Source { path: path.into(), table, language: "sqlite" })
}

/// Where the request calls the records by their name, as in "paid invoices" or "the books table".
pub fn nouns(sentence: &Sentence) -> Vec<(usize, usize)> {
    let Some(source) = source(sentence) else { return Vec::new() };
    let mut runs = mentions(sentence, &source.table.name);
    for (start, end) in runs.clone() {
        runs.extend(sentence.is(end, "'table").then_some((start, end + 1)));
        runs.extend((start > 0 && sentence.is(start - 1, "'table")).then(|| (start - 1, end)));
    }
    runs
}

pub fn sources(sentence: &Sentence) -> Vec<Span> {
    let Some(source) = source(sentence) else { return Vec::new() };
    let mut spans: Vec<Span> = sentence.values("file").iter().filter(|it| it.text() == source.path).cloned().collect();
    if spans.is_empty() {
        spans.extend(nouns(sentence).into_iter().map(|(start, end)| Span::new(start, end, &source.path, Nature::Path)));
    }
    let describe = |span: Span| {
        let array = span.value.forms.iter().find(|(form, _)| *form == "array").map(|(_, array)| format!("{array}[]"));
        let records = match source.language {
            "jq" => array.unwrap_or(".".into()),
            _ => format!("[{}]", source.table.name),
        };
        // An entry for one format knows more than one for all.
        let span = Span { cost: span.cost.min(1) + 3, ..span };
        let span = money(&source.table).into_iter().fold(span, |span, column| span.with("money", &column.reference));
        let dates = Vec::from_iter(source.table.columns.iter().filter(|column| column.is_dated()));
        let span = if let [date] = dates[..] { span.with("when", &date.reference) } else { span };
        if source.language == "awk" { span } else { span.with(source.language, records) }
    };
    spans.into_iter().map(describe).collect()
}

/// In "the members table", the last word stands for the only database.
pub fn implied_database(sentence: &Sentence) -> Option<Span> {
    let source = source(sentence).filter(|it| sentence.values("file").iter().all(|file| file.text() != it.path))?;
    let at = (0..sentence.tokens.len()).find(|&at| sentence.is(at, "'table"))?;
    Some(Span::new(at, at + 1, &source.path, Nature::Path))
}

pub fn tables(sentence: &Sentence) -> Vec<Span> {
    let Some(source) = source(sentence).filter(|source| source.language == "sqlite") else { return Vec::new() };
    // "The top ticket" is one record, and not the table.
    let span = |(start, end)| {
        let is_whole = sentence.text(start, end).eq_ignore_ascii_case(&source.table.name) || sentence.is(end, "'table");
        let span = Span::new(start, end, &source.table.name, Nature::Text);
        if is_whole { span.with("whole", "") } else { span }
    };
    mentions(sentence, &source.table.name).into_iter().map(span).collect()
}

pub fn fields(sentence: &Sentence) -> Vec<Span> {
    let Some(source) = source(sentence) else { return Vec::new() };
    let mut spans = Vec::new();
    for column in &source.table.columns {
        for (start, end) in column_mentions(sentence, &source.table, column) {
            let span = Span::new(start, end, &column.name, Nature::Text).with(source.language, &column.reference);
            let span = span.with("place", column.reference.trim_start_matches('$'));
            let span = if sentence.is(start, "_summed") { span.with("summed", "") } else { span };
            let span = if column.is_numeric() || column.is_dated() { span.with("ordered", "") } else { span };
            spans.push(if column.is_numeric() { span.with("numeric", "") } else { span });
        }
    }
    spans
}

/// A column of yes and no, as in "mark it as paid". The form `yes` is the cell that says so.
pub fn flags(sentence: &Sentence) -> Vec<Span> {
    let Some(source) = source(sentence) else { return Vec::new() };
    let read = |field: &Span| {
        let [yes, _] = conditions::flags(source.table.columns.iter().find(|it| it.name == field.text())?)?;
        Some(field.clone().with("yes", yes))
    };
    sentence.values("field").iter().filter_map(read).collect()
}

pub fn column_mentions(sentence: &Sentence, table: &Table, column: &Column) -> Vec<(usize, usize)> {
    let mut runs = mentions(sentence, &column.name);
    let is_sole_money = money(table).is_some_and(|it| it.name == column.name);
    let is_other = |at: usize| {
        let is_word = |text: &str| text.eq_ignore_ascii_case(&sentence.tokens[at].text);
        table.columns.iter().any(|it| stem::key(&it.name) == sentence.tokens[at].key || it.filled().any(is_word))
    };
    let hints = (0..sentence.tokens.len()).filter(|&at| is_sole_money && sentence.is(at, "_money") && !is_other(at));
    runs.extend(hints.map(|at| (at, at + 1)));
    runs
}

/// The only column of money. With amounts of both signs, what was spent would be only some of them.
pub fn money(table: &Table) -> Option<&Column> {
    let is_money = |it: &&Column| it.is_numeric() && MONEY.iter().any(|name| it.name.to_lowercase().ends_with(name));
    let [column] = Vec::from_iter(table.columns.iter().filter(is_money))[..] else { return None };
    column.all_are(|cell| !cell.starts_with('-')).then_some(column)
}
