//! The tables that a question may be about.

use std::path::Path;

use super::lines::{self, Text};
use super::{columns, test::Language};
use crate::compile::stem;
use crate::ground::records::{self, Column, Table};
use crate::ground::shape::{self, Shape};
use crate::ground::sqlite::Database;
use crate::sentence::Sentence;
use crate::values::records::DATABASES;

/// When a request names no file, each one that could hold records is read.
const MAX_UNNAMED: usize = 12;
const MAX_TABLES: usize = 6;
const TALLY: &str = "nullif((SELECT count(*)";

pub enum Format {
    Separated(char),
    /// Quoted fields or CRLF line endings, which `awk` would split wrongly. The columns are written for SQLite.
    Quoted(char),
    /// The `jq` path of each record.
    Json(String),
    Database,
    Lines(Text),
}

pub struct Source {
    pub path: String,
    pub table: Table,
    pub format: Format,
    /// The columns from this one on are parts of a date, or belong to another table.
    pub own_columns: usize,
    /// The request names the file, and not only what is in it.
    pub is_named: bool,
}

impl Source {
    pub fn language(&self) -> Language {
        match self.format {
            Format::Separated(_) | Format::Lines(_) => Language::Awk,
            Format::Quoted(_) if self.table.columns[0].reference == "$1" => Language::Awk,
            Format::Json(_) => Language::Jq,
            Format::Quoted(_) | Format::Database => Language::Sql,
        }
    }

    pub fn text(&self) -> Option<&Text> {
        if let Format::Lines(text) = &self.format { Some(text) } else { None }
    }

    /// The same table for `awk`, once its quotes are gone. `None` where a cell would not come through whole.
    pub fn unquoted(&self) -> Option<Self> {
        let Format::Quoted(separator) = self.format else { return None };
        let mut table = self.table.clone();
        for (own, number) in self.table.columns[..self.own_columns].iter().zip(1..) {
            own.cells.iter().all(|cell| !cell.contains(['"', '\t', '\n'])).then_some(())?;
            for column in &mut table.columns {
                column.reference = column.reference.replace(&own.reference, &format!("${number}"));
            }
        }
        Some(Self { path: self.path.clone(), table, format: Format::Quoted(separator), ..*self })
    }

    /// A count of another table's records and a list such as `tags` serve only in conditions.
    pub fn is_printable(&self, column: usize) -> bool {
        let reference = &self.table.columns[column].reference;
        !reference.starts_with(TALLY) && !reference.ends_with("[]")
    }

    pub fn is_joined(&self, column: usize) -> bool {
        self.table.columns[column].reference.contains("(SELECT ")
    }
}

pub fn candidates(sentence: &Sentence) -> Vec<Source> {
    let files = sentence.values("file");
    let is_spelled = |start: usize| sentence.tokens[start].is_path_like();
    let has_spelled = files.iter().any(|file| is_spelled(file.start));
    let mut paths = Vec::from_iter(files.iter().filter(|it| !has_spelled || is_spelled(it.start)).map(|it| it.text()));
    paths.sort_unstable();
    paths.dedup();
    let mut sources: Vec<Source> = paths.iter().take(3).flat_map(|path| read(sentence, path, true)).collect();
    if !has_spelled && !sentence.tokens.iter().any(|token| token.text.contains('/')) {
        let others = sentence.ground.holding(".", "\0", "csv tsv json jsonl db sqlite sqlite3");
        let unnamed = others.iter().filter(|it| others.len() <= MAX_UNNAMED && !paths.contains(it));
        sources.extend(unnamed.filter(|it| may_be_meant(sentence, it)).flat_map(|it| read(sentence, it, false)));
    }
    if sentence.says("'table") && sources.iter().any(|it| matches!(it.format, Format::Database)) && !has_spelled {
        sources.retain(|it| matches!(it.format, Format::Database));
    }
    sources
}

/// Spares reading the cells of a file of which neither the name nor a column is said.
fn may_be_meant(sentence: &Sentence, path: &str) -> bool {
    let name = Path::new(path).file_stem().unwrap_or_default().to_string_lossy();
    if sentence.tokens.iter().any(|token| token.key == stem::key(&name)) {
        return true;
    }
    match shape::learn(&sentence.ground.locate(path)) {
        Some(Shape::Table { header, .. }) => header.iter().any(|name| columns::may_be_said(sentence, name)),
        Some(Shape::Json { keys }) => keys.iter().flatten().any(|name| columns::may_be_said(sentence, name)),
        None => true,
    }
}

fn read(sentence: &Sentence, path: &str, is_named: bool) -> Vec<Source> {
    let located = sentence.ground.locate(path);
    let tables = if DATABASES.iter().any(|ending| path.ends_with(ending)) {
        database(sentence, &located).unwrap_or_default()
    } else {
        Vec::from_iter(file(sentence, path, &located).map(|(table, format)| (table.columns.len(), table, format)))
    };
    let source =
        |(own_columns, table, format)| with_periods(Source { path: path.into(), table, format, own_columns, is_named });
    tables.into_iter().map(source).collect()
}

fn file(sentence: &Sentence, path: &str, located: &Path) -> Option<(Table, Format)> {
    match shape::learn(located) {
        Some(Shape::Json { keys }) => {
            let array = || Some(format!("{}[]", shape::jq_path(shape::sole_array(&keys)?)));
            let records = if shape::is_json_lines(path) { ".".into() } else { array()? };
            let mut table = records::learn(located)?.0;
            table.columns.extend(records::lists(located, &records));
            Some((table, Format::Json(records)))
        }
        Some(Shape::Table { separator, header, has_quotes }) if !header.is_empty() => {
            if has_quotes || shape::read_start(located)?.contains('\r') {
                Some((records::quoted(located, separator)?, Format::Quoted(separator)))
            } else {
                Some((records::learn(located)?.0, Format::Separated(separator)))
            }
        }
        Some(Shape::Table { .. }) => None,
        None => {
            sentence.values("textfile").iter().find(|file| file.text() == path)?;
            lines::learn(sentence, located).map(|(table, text)| (table, Format::Lines(text)))
        }
    }
}

/// Each table that the request touches, with the columns of the tables that it points to.
fn database(sentence: &Sentence, located: &Path) -> Option<Vec<(usize, Table, Format)>> {
    let database = Database::open(&shape::unless_secret(located)?)?;
    let mut tables = database.tables();
    tables.retain(|(table, _)| table.has_plain_names() && !table.columns.is_empty());
    let is_said = |name: &str| columns::may_be_said(sentence, name);
    if tables.len() > MAX_TABLES {
        tables.retain(|(table, _)| is_said(&table.name));
        tables.truncate(MAX_TABLES);
    }
    if !tables.iter().any(|(table, _)| is_said(&table.name) || table.columns.iter().any(|it| is_said(&it.name))) {
        return None;
    }
    tables.iter_mut().for_each(|(table, root)| database.sample(table, *root));
    let joined = |(table, _): &(Table, u64)| {
        let mut wide = table.clone();
        let parents = tables.iter().filter(|(other, _)| other.name != table.name);
        wide.columns.extend(parents.clone().filter_map(|(child, _)| tally(table, child)));
        wide.columns.extend(parents.flat_map(|(parent, _)| borrowed(table, parent).unwrap_or_default()));
        (table.columns.len(), wide, Format::Database)
    };
    Some(tables.iter().map(joined).collect())
}

/// The column that points to a parent's records, and the parent's key.
fn link<'t>(table: &'t Table, parent: &'t Table) -> Option<(&'t Column, &'t Column)> {
    let points = |column: &&Column| column.name.strip_suffix("_id").map(stem::key) == Some(stem::key(&parent.name));
    let link = table.columns.iter().find(points)?;
    Some((link, parent.columns.iter().find(|column| column.name == "id" || column.name == link.name)?))
}

fn tally(table: &Table, child: &Table) -> Option<Column> {
    let (link, key) = link(child, table)?;
    let reference =
        format!("{TALLY} FROM [{}] WHERE {} = [{}].{}), 0)", child.name, link.reference, table.name, key.reference);
    Some(Column { name: child.name.clone(), reference, cells: Vec::new() })
}

/// With `user_id` in `tickets`, a ticket has a `user`, which is that user's name, and a `user email`.
fn borrowed(table: &Table, parent: &Table) -> Option<Vec<Column>> {
    let (link, key) = link(table, parent)?;
    let noun = link.name.trim_end_matches("_id");
    let label = parent.columns.iter().position(|it| ["name", "title", "username", "full_name"].contains(&&*it.name));
    let column = |(index, column): (usize, &Column)| {
        let (value, found) = (&column.reference, format!("{} = [{}].{}", key.reference, table.name, link.reference));
        let name = if Some(index) == label { noun.into() } else { format!("{noun} {}", column.name) };
        // Several records may point to each, so its cells repeat.
        let cells = [column.cells.clone(), column.cells.clone()].concat();
        Column { name, reference: format!("(SELECT {value} FROM [{}] WHERE {found})", parent.name), cells }
    };
    Some(parent.columns.iter().enumerate().filter(|(_, it)| it.name != key.name).map(column).collect())
}

/// The only date also gives a `year`, a `month`, a `day` and perhaps an `hour`.
fn with_periods(mut source: Source) -> Source {
    let dates = Vec::from_iter(source.table.columns[..source.own_columns].iter().filter(|it| it.is_dated()).cloned());
    let [date] = &dates[..] else { return source };
    for (name, from, to) in [("year", 0, 4), ("month", 0, 7), ("day", 0, 10), ("hour", 0, 13), (lines::CLOCK, 11, 19)] {
        let cells: Option<Vec<_>> = date.filled().map(|cell| cell.get(from..to).map(Into::into)).collect();
        let is_taken = source.table.columns.iter().any(|it| stem::key(&it.name) == name);
        if let Some(cells) = cells.filter(|_| !is_taken) {
            let reference = source.language().part(&date.reference, from, to - from);
            source.table.columns.push(Column { name: name.into(), reference, cells });
        }
    }
    source
}
