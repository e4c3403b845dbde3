//! Words that are a cell of the table, or a word of one.

use std::collections::BTreeSet;

use super::{Filter, Subject};
use crate::compile::stem;
use crate::ground::records::Column;
use crate::query::test::{Position, Test};
use crate::quote;

const LONGEST_CELL: usize = 5;

pub fn find(subject: &Subject) -> Vec<Filter> {
    let (sentence, said) = (subject.sentence, whole(subject));
    let is_clear = |it: &&Filter| {
        let is_sole = said.iter().filter(|other| (other.start, other.end) == (it.start, it.end)).count() == 1;
        let is_beside = |name: &(usize, usize)| {
            name.0 == it.end || name.1 == it.start || sentence.skip(name.1, "_equal|_article|=of|not") == it.start
        };
        let is_ordinary = it.end == it.start + 1
            && sentence.is(it.start, "_weighty|_verb|show|_link")
            && !sentence.tokens[it.start].is_distinctive(it.start);
        subject.names[it.column].iter().any(is_beside) || (is_sole && !is_ordinary)
    };
    let mut found: Vec<Filter> = said.iter().filter(is_clear).cloned().collect();
    found.extend(
        (0..sentence.tokens.len())
            .filter(|&at| said.iter().all(|it| it.start != at))
            .filter_map(|at| gender(subject, at)),
    );
    found.extend((0..sentence.tokens.len()).filter_map(|at| status_code(subject, at)));
    let is_free = |at: &usize| {
        let mut runs = subject.names.iter().flatten().chain(subject.nouns);
        !said.iter().any(|it| (it.start..it.end).contains(at)) && !runs.any(|(start, end)| (start..end).contains(&at))
    };
    found.extend((0..sentence.tokens.len()).filter(is_free).filter_map(|at| partial(subject, at)));
    found
}

fn whole(subject: &Subject) -> Vec<Filter> {
    let sentence = subject.sentence;
    let fold = |text: &str| stem::key(&text.replace('_', " ").replace(['.', ','], ""));
    let mut runs = Vec::new();
    for start in 0..sentence.tokens.len() {
        for end in start + 1..=sentence.tokens.len().min(start + LONGEST_CELL) {
            let is_small = end == start + 1
                && sentence.is(start, "_glue|_article|_filler|_marker")
                && (!sentence.tokens[start].is_distinctive(start) || sentence.tokens[start].text == "I");
            runs.extend((!is_small).then(|| (start, end, fold(sentence.text(start, end).trim_end_matches("'s")))));
        }
    }
    // Folding every cell would take milliseconds.
    let opening = |text: &str| {
        [0, 1].map(|at| text.as_bytes().get(at).filter(|it| it.is_ascii_alphabetic()).map(u8::to_ascii_lowercase))
    };
    let openings = BTreeSet::from_iter(sentence.tokens.iter().map(|token| opening(&token.text)));
    let mut found = Vec::new();
    for (index, column) in subject.table.columns.iter().enumerate().filter(|(_, it)| !it.is_dated()) {
        let cells =
            column.filled().filter(|it| it.len() < 60 && !quote::is_number(it) && openings.contains(&opening(it)));
        let cells: Vec<_> = BTreeSet::from_iter(cells).into_iter().map(|cell| (fold(cell), cell)).collect();
        for (start, end, words) in runs.iter().filter(|(.., words)| !words.is_empty()) {
            if let [(_, cell)] = Vec::from_iter(cells.iter().filter(|(key, _)| key == words))[..] {
                // "Opened" is the column of that name, and not the status `open`.
                let said = sentence.text(*start, *end);
                let is_column = subject.table.columns.iter().any(|it| it.name.eq_ignore_ascii_case(&said));
                let filter = Filter::new(*start, *end, index, Test::Is((*cell).into()));
                found.extend((!is_column || cell.eq_ignore_ascii_case(&said)).then_some(filter));
            }
        }
    }
    found
}

/// "502s" and "the 429 requests", where a column called `status` has such codes.
fn status_code(subject: &Subject, at: usize) -> Option<Filter> {
    let (sentence, word) = (subject.sentence, &subject.sentence.tokens[at].text);
    let code = word.strip_suffix('s').or(sentence.is(at + 1, "=request|=respons|=error").then_some(word))?;
    let is_status =
        |it: &Column| it.name.starts_with("status") && code.len() == 3 && it.filled().any(|cell| cell == code);
    let index = subject.table.columns.iter().position(is_status).filter(|_| quote::is_number(code))?;
    let is_amount = at > 0 && sentence.is(at - 1, "=top|=first|=last|'than|'over|'under|'slowest|'fastest");
    (!is_amount).then(|| Filter::new(at, sentence.skip(at + 1, "=error"), index, Test::Number("==", code.into())))
}

/// "Women" for `F` or `female`.
fn gender(subject: &Subject, at: usize) -> Option<Filter> {
    let (_, cells) = [("queries:_female", ["f", "female"]), ("queries:_male", ["m", "male"])]
        .into_iter()
        .find(|(class, _)| subject.sentence.is(at, class))?;
    let index =
        subject.table.columns.iter().position(|it| ["gender", "sex"].contains(&it.name.to_lowercase().as_str()))?;
    let cell = subject.table.columns[index].filled().find(|cell| cells.contains(&cell.to_lowercase().as_str()))?;
    Some(Filter::new(at, at + 1, index, Test::Is(cell.into())))
}

/// "Chloe" for `Chloe Meyer`, and "gmail" for an address, where one column alone has that word.
fn partial(subject: &Subject, at: usize) -> Option<Filter> {
    let (sentence, token) = (subject.sentence, &subject.sentence.tokens[at]);
    let word = token.text.trim_end_matches("'s").trim_end_matches("’s");
    let is_keyword = sentence.is_common(at) || sentence.concepts[at].iter().any(|(it, _)| it.starts_with("queries:"));
    if word.len() < 3 || is_keyword || !word.contains(char::is_alphabetic) || sentence.ground.exists(word) {
        return None;
    }
    [false, true].into_iter().find_map(|any_case| {
        let (wanted, mut columns) = (if any_case { word.to_ascii_lowercase() } else { word.into() }, Vec::new());
        for (index, column) in
            subject.table.columns.iter().enumerate().filter(|(_, it)| !it.filled().take(5).all(quote::is_number))
        {
            let text = column.cells.join("\n");
            let text = if any_case { text.to_ascii_lowercase() } else { text };
            let is_word = |(at, _): (usize, &str)| {
                let is_joined =
                    wanted.starts_with(char::is_alphanumeric) && text[..at].ends_with(char::is_alphanumeric);
                !is_joined && !text[at + wanted.len()..].starts_with(char::is_alphanumeric)
            };
            // `Ann` would also find `Anna`.
            columns.extend(text.contains(&wanted).then(|| (index, text.match_indices(&wanted).all(is_word))));
        }
        let [(index, true)] = columns[..] else { return None };
        Some(
            Filter::new(
                at,
                sentence.skip(at + 1, "=address|=account"),
                index,
                Test::text(Position::Within, word, !token.is_distinctive(at) || any_case),
            )
            .guess(),
        )
    })
}
