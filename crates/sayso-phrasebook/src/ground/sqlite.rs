//! Reads a SQLite database's tables and their first rows from its pages, since running `sqlite3` would be too slow.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::records::{Column, Table};

const MAGIC: &[u8] = b"SQLite format 3\0";
const SCHEMA_PAGES: usize = 32;
const SAMPLE_PAGES: usize = 6;
const CONSTRAINTS: [&str; 5] = ["primary", "foreign", "unique", "check", "constraint"];

pub struct Database {
    file: File,
    page_size: usize,
}

impl Database {
    pub fn open(path: &Path) -> Option<Self> {
        let (mut file, mut header) = (path.is_file().then(|| File::open(path).ok())??, [0; 18]);
        file.read_exact(&mut header).ok()?;
        let page_size = match u16::from_be_bytes([header[16], header[17]]) {
            1 => 1 << 16,
            size => usize::from(size),
        };
        (header.starts_with(MAGIC) && page_size >= 512).then_some(Self { file, page_size })
    }

    /// Each table with empty columns, and the page where its rows start.
    pub fn tables(&self) -> Vec<(Table, u64)> {
        let table = |row: Vec<String>| {
            let [kind, name, _, root, statement] = &row[..] else { return None };
            let columns = if kind == "table" { columns(statement) } else { Vec::new() };
            (["table", "view"].contains(&kind.as_str()) && !name.starts_with("sqlite_"))
                .then(|| (Table { name: name.clone(), columns }, root.parse().unwrap_or(0)))
        };
        self.rows(1, SCHEMA_PAGES).into_iter().filter_map(table).collect()
    }

    pub fn sample(&self, table: &mut Table, root: u64) {
        for row in self.rows(root, SAMPLE_PAGES) {
            table.columns.iter_mut().zip(row).for_each(|(column, cell)| column.cells.push(cell));
        }
    }

    /// The limit on pages also ends the walk of a damaged tree that has a cycle.
    fn rows(&self, root: u64, max_pages: usize) -> Vec<Vec<String>> {
        let (mut rows, mut pending) = (Vec::new(), vec![root]);
        for _ in 0..max_pages {
            let Some(number) = pending.pop() else { break };
            self.read_page(number, &mut rows, &mut pending);
        }
        rows
    }

    fn read_page(&self, number: u64, rows: &mut Vec<Vec<String>>, pending: &mut Vec<u64>) -> Option<()> {
        let (mut page, mut file) = (vec![0; self.page_size], &self.file);
        file.seek(SeekFrom::Start(number.checked_sub(1)?.checked_mul(self.page_size as u64)?)).ok()?;
        file.read_exact(&mut page).ok()?;
        let header = if number == 1 { 100 } else { 0 };
        let field = |at: usize, length: usize| page.get(at..at + length).map(unsigned);
        let is_leaf = match page[header] {
            13 => true,
            5 => false,
            _ => return None,
        };
        pending.extend(field(header + 8, 4).filter(|_| !is_leaf));
        for cell in 0..field(header + 3, 2)? as usize {
            let at = field(header + if is_leaf { 8 } else { 12 } + 2 * cell, 2)? as usize;
            if is_leaf {
                rows.extend(page.get(at..).and_then(|cell| row(cell, self.page_size)));
            } else {
                pending.extend(field(at, 4));
            }
        }
        Some(())
    }
}

/// `None` for a row that goes on in another page.
fn row(mut cell: &[u8], page_size: usize) -> Option<Vec<String>> {
    let length = varint(&mut cell).filter(|&length| length <= page_size as u64 - 35)?;
    let rowid = varint(&mut cell)?;
    let record = cell.get(..length as usize)?;
    let (mut types, mut body) = record.split_at_checked(varint(&mut &record[..])? as usize)?;
    varint(&mut types)?;
    let mut cells = Vec::new();
    while let Some(kind) = varint(&mut types) {
        let size = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0].get(kind as usize).copied().unwrap_or_else(|| (kind - 12) / 2);
        let (bytes, rest) = body.split_at_checked(size as usize)?;
        body = rest;
        cells.push(match kind {
            // An `INTEGER PRIMARY KEY` is stored as the row's number, and nearly always comes first.
            0 if cells.is_empty() => rowid.to_string(),
            1..=6 => ((unsigned(bytes) << (64 - 8 * size)) as i64 >> (64 - 8 * size)).to_string(),
            7 => f64::from_bits(unsigned(bytes)).to_string(),
            8 | 9 => (kind - 8).to_string(),
            13.. if kind % 2 == 1 => String::from_utf8_lossy(bytes).into_owned(),
            _ => String::new(),
        });
    }
    Some(cells)
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn varint(bytes: &mut &[u8]) -> Option<u64> {
    let last = bytes.iter().enumerate().position(|(at, byte)| *byte < 0x80 || at == 8)?;
    let (taken, rest) = bytes.split_at(last + 1);
    *bytes = rest;
    Some(taken.iter().fold(0, |number, &byte| number << 7 | u64::from(byte & 0x7f)))
}

fn columns(statement: &str) -> Vec<Column> {
    let code: Vec<&str> = statement.lines().filter_map(|line| line.split("--").next()).collect();
    let (code, mut depth) = (code.join(" "), 0);
    let parts = code.split_once('(').unwrap_or_default().1.split(|character| {
        depth += i32::from(character == '(') - i32::from(character == ')');
        character == ',' && depth == 0
    });
    let column = |part: &str| {
        let part = part.trim();
        let name = match part.strip_prefix(['"', '`', '[', '\'']) {
            Some(quoted) => quoted.split(['"', '`', ']', '\'']).next()?,
            None => {
                part.split([' ', '\t', '(', ')']).next().filter(|it| !CONSTRAINTS.contains(&&*it.to_lowercase()))?
            }
        };
        Some(Column { name: name.into(), reference: format!("[{name}]"), cells: Vec::new() })
    };
    parts.filter_map(column).collect()
}
