//! The first records of a CSV file, a JSON array or a SQLite table, as columns of cells.
//!
//! Cells only tell what a request's words mean. None leaves this crate unless the request said it.

use std::collections::HashSet;
use std::path::Path;

use super::shape::{self, Shape};

#[derive(Clone, Default)]
pub struct Table {
    /// What the records are called: the name of the file, the array or the table.
    pub name: String,
    pub columns: Vec<Column>,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    /// As `awk`, `jq` or SQL writes it.
    pub reference: String,
    pub cells: Vec<String>,
}

impl Column {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(String::as_str).filter(|cell| !cell.is_empty())
    }

    pub fn all_are(&self, test: impl Fn(&str) -> bool) -> bool {
        self.filled().next().is_some() && self.filled().all(test)
    }

    pub fn is_numeric(&self) -> bool {
        self.all_are(crate::quote::is_number)
    }

    pub fn is_dated(&self) -> bool {
        self.all_are(Self::is_date)
    }

    pub fn is_date(cell: &str) -> bool {
        matches!(cell.as_bytes(), [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _, ..])
    }

    /// No two records have the same cell, so that it tells them apart.
    pub fn is_distinct(&self) -> bool {
        let mut seen = HashSet::new();
        self.all_are(|_| true) && self.filled().all(|cell| seen.insert(cell))
    }
}

impl Table {
    /// Whether every name can stand between SQL's brackets.
    pub fn has_plain_names(&self) -> bool {
        let is_plain = |name: &str| name.chars().all(|c| c.is_alphanumeric() || " _-.()%/#".contains(c));
        is_plain(&self.name) && self.columns.iter().all(|column| is_plain(&column.name) && !column.name.is_empty())
    }
}

/// A CSV file with quoted fields, as SQLite imports it: every cell is text.
pub fn quoted(path: &Path, separator: char) -> Option<Table> {
    let (mut rows, mut is_quoted) = (vec![vec![String::new()]], false);
    let start = shape::read_lines(path)?;
    let mut characters = start.trim_start_matches('\u{feff}').chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '"' if !is_quoted || characters.next_if_eq(&'"').is_none() => is_quoted = !is_quoted,
            '\r' if !is_quoted => {}
            '\n' if !is_quoted => rows.push(vec![String::new()]),
            _ if character == separator && !is_quoted => rows.last_mut()?.push(String::new()),
            _ => rows.last_mut()?.last_mut()?.push(character),
        }
    }
    rows.retain(|row| row != &[""]);
    let (header, rows) = rows.split_first()?;
    let column = |(index, name): (usize, &String)| {
        let cells = rows.iter().filter_map(|row| row.get(index).cloned()).collect();
        let column = Column { name: name.clone(), reference: format!("[{name}]"), cells };
        let number = format!("CAST(nullif([{name}], '') AS NUMERIC)");
        if column.is_numeric() { Column { reference: number, ..column } } else { column }
    };
    let table = Table { name: String::new(), columns: header.iter().enumerate().map(column).collect() };
    let name = path.file_stem()?.to_string_lossy().into_owned();
    table.has_plain_names().then_some(Table { name, ..table })
}

/// The records' keys that hold lists of strings, with every string as a cell. `records` is their `jq` path.
pub fn lists(path: &Path, records: &str) -> Vec<Column> {
    let mut columns = Vec::<Column>::new();
    for (steps, cell) in shape::listed_strings(&shape::read_start(path).unwrap_or_default()) {
        let whole = shape::jq_path(&steps);
        let inner = if records == "." { Some(whole.as_str()) } else { whole.strip_prefix(records) };
        let Some(reference) = inner.filter(|it| !it.contains("[]")).map(|it| format!("{it}[]")) else { continue };
        match columns.iter_mut().find(|column| column.reference == reference) {
            Some(column) => column.cells.push(cell),
            None => columns.push(Column { name: steps[steps.len() - 1].clone(), reference, cells: vec![cell] }),
        }
    }
    columns
}

/// The table, and the language that can query it.
pub fn learn(path: &Path) -> Option<(Table, &'static str)> {
    let (shape, start) = (shape::learn(path)?, shape::read_start(path)?);
    let name = path.file_stem()?.to_string_lossy().into_owned();
    match shape {
        Shape::Table { separator, mut header, has_quotes: false } if !header.is_empty() => {
            // `awk` would take the carriage return for part of the last field.
            header.truncate(header.len() - usize::from(start.contains("\r\n")));
            let column = |(index, name)| Column { name, reference: format!("${}", index + 1), cells: Vec::new() };
            let mut columns: Vec<_> = header.into_iter().enumerate().map(column).collect();
            for line in shape::whole_lines(&start).lines().skip(1) {
                columns.iter_mut().zip(line.split(separator)).for_each(|(column, cell)| column.cells.push(cell.into()));
            }
            Some((Table { name, columns }, "awk"))
        }
        Shape::Json { keys } => {
            let array = if shape::is_json_lines(&path.to_string_lossy()) { &[] } else { shape::sole_array(&keys)? };
            let depth = array.len() + usize::from(!shape::is_json_lines(&path.to_string_lossy()));
            let scalars = shape::scalars(&start);
            let column = |steps: &Vec<String>| {
                let cells = scalars.iter().filter(|(at, _)| at == steps).map(|(_, cell)| cell.clone());
                let (inner, cells) = (steps.get(depth..)?, Vec::from_iter(cells));
                let is_own = steps.starts_with(array) && !inner.contains(&"[]".into()) && !cells.is_empty();
                is_own.then_some(Column { name: inner.last()?.clone(), reference: shape::jq_path(inner), cells })
            };
            let name = array.last().cloned().unwrap_or(name);
            Some((Table { name, columns: keys.iter().filter_map(column).collect() }, "jq"))
        }
        Shape::Table { .. } => None,
    }
}
