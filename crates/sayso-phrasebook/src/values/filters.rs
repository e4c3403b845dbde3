//! The `{filter}` slot: one condition on the records of a request's `{source}`.

use super::records;
use super::{Nature, Span};
use crate::query::conditions::{self, Filter, Subject};
use crate::query::test::Language;
use crate::sentence::Sentence;

pub fn find(sentence: &Sentence) -> Vec<Span> {
    let Some(source) = records::source(sentence) else { return Vec::new() };
    let (table, nouns) = (&source.table, records::nouns(sentence));
    let names: Vec<_> = table.columns.iter().map(|it| records::column_mentions(sentence, table, it)).collect();
    let language = match source.language {
        "awk" => Language::Awk,
        "jq" => Language::Jq,
        _ => Language::Sql,
    };
    let span = |Filter { start, end, column, test, is_guess, .. }| {
        let is_named = names[column].iter().any(|name| (start..end).contains(&name.0));
        let column = &table.columns[column];
        // No other entry knows that these words are a cell or a flag, so its reading is the worse one.
        let cost = if conditions::flags(column).is_some() || !is_named { -6 } else { (end - start) as i32 - 2 };
        let span = Span { cost, is_guess, ..Span::new(start, end, &column.name, Nature::Text) };
        span.with(source.language, test.write(language, column))
    };
    let found = conditions::find(&Subject { sentence, table, names: &names, nouns: &nouns }, Vec::new());
    // A phrasing takes a part of a cell for a condition too readily.
    found.into_iter().filter(|it| !it.is_guess).map(span).collect()
}
