//! The shape of a data file, learned from its start: a table's separator and header, or a JSON document's keys.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::quote;

const MAX_BYTES: u64 = 32 * 1024;
const MAX_KEYS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    /// `header` is empty when the first line looks like data. Where `has_quotes`, a separator may lie inside a field.
    Table { separator: char, header: Vec<String>, has_quotes: bool },
    /// Each key as the steps that lead to it, where `[]` is a step into an array.
    Json { keys: Vec<Vec<String>> },
}

pub fn learn(path: &Path) -> Option<Shape> {
    let extension = path.extension()?.to_str()?.to_lowercase();
    let read = || read_start(&unless_secret(path)?);
    match extension.as_str() {
        "csv" | "tsv" | "psv" | "tab" => table(&read()?),
        "json" | "jsonl" | "ndjson" | "geojson" => Some(json(&read()?)),
        _ => None,
    }
}

/// The real path. Both names are judged, since a link may lead to a secret.
pub fn unless_secret(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|real| !sayso_guard::is_secret_path(path) && !sayso_guard::is_secret_path(real))
}

/// Only of a regular file: opening a named pipe would wait for ever, and opening a device may act on it.
pub fn read_start(path: &Path) -> Option<String> {
    let mut bytes = Vec::with_capacity(MAX_BYTES as usize);
    path.is_file().then(|| File::open(path).ok()?.take(MAX_BYTES).read_to_end(&mut bytes).ok())??;
    Some(String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned()))
}

/// The start of a file without the line that the limit cut.
pub fn read_lines(path: &Path) -> Option<String> {
    read_start(path).map(|start| whole_lines(&start).to_owned())
}

pub fn is_read_whole(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.len() <= MAX_BYTES)
}

pub fn whole_lines(start: &str) -> &str {
    start.rfind('\n').filter(|_| start.len() >= MAX_BYTES as usize).map_or(start, |end| &start[..=end])
}

fn table(start: &str) -> Option<Shape> {
    let first = start.trim_start_matches('\u{feff}').lines().next()?;
    let separator = ['|', ';', '\t', ','].into_iter().max_by_key(|&separator| first.matches(separator).count())?;
    let mut header: Vec<String> = first.split(separator).map(|name| name.trim_matches([' ', '"']).into()).collect();
    if header.iter().any(|name| name.parse::<f64>().is_ok() || name.contains('@') || name.len() > 60) {
        header.clear();
    }
    Some(Shape::Table { separator, header, has_quotes: start.contains('"') })
}

fn json(start: &str) -> Shape {
    let mut keys = Vec::new();
    scan(start, |steps, _| {
        if keys.len() < MAX_KEYS && !keys.iter().any(|key| key == steps) {
            keys.push(steps.to_vec());
        }
    });
    Shape::Json { keys }
}

/// Each key whose value is a string, a number or a flag, with that value. A string with escapes is left empty.
pub fn scalars(start: &str) -> Vec<(Vec<String>, String)> {
    let mut scalars = Vec::new();
    scan(start, |steps, rest| {
        let value = match rest.trim_start().strip_prefix('"') {
            Some(string) => string.split('"').next().map(|it| if it.contains('\\') { "" } else { it }),
            None => rest.split([',', '}']).next().map(str::trim).filter(|it| !it.starts_with(['{', '['])),
        };
        scalars.extend(value.map(|value| (steps.to_vec(), if value == "null" { "" } else { value }.to_owned())));
    });
    scalars
}

/// Each plain string in a key's list of strings, with that key.
pub fn listed_strings(start: &str) -> Vec<(Vec<String>, String)> {
    let mut strings = Vec::new();
    scan(start, |steps, rest| {
        let list = rest.trim_start().strip_prefix('[').filter(|it| it.trim_start().starts_with('"'));
        let items = list.and_then(|it| it.split_once(']')).filter(|(items, _)| !items.contains(['\\', '{']));
        let items = items.into_iter().flat_map(|(items, _)| items.split('"').skip(1).step_by(2));
        strings.extend(items.map(|item| (steps.to_vec(), item.to_owned())));
    });
    strings
}

/// Visits each key with the text after it. Scans rather than parses, because the start of a document is not a document.
fn scan(start: &str, mut visit: impl FnMut(&[String], &str)) {
    let (mut steps, mut string) = (Vec::<String>::new(), String::new());
    let mut characters = start.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => {
                string.clear();
                while let Some(inside) = characters.next().filter(|&inside| inside != '"') {
                    string.extend(if inside == '\\' { characters.next() } else { Some(inside) });
                }
            }
            '{' => steps.push(String::new()),
            '[' => steps.push("[]".into()),
            '}' | ']' => drop(steps.pop()),
            ':' if (1..=6).contains(&steps.len()) => {
                steps.pop();
                steps.push(string.clone());
                visit(&steps, characters.as_str());
            }
            _ => {}
        }
    }
}

/// The steps to a document's only array of records.
pub fn sole_array(keys: &[Vec<String>]) -> Option<&[String]> {
    let mut arrays = keys.iter().filter_map(|key| Some(&key[..key.iter().position(|step| step == "[]")?]));
    arrays.next().filter(|first| arrays.all(|other| other == *first))
}

pub fn is_json_lines(path: &str) -> bool {
    path.ends_with("jsonl") || path.ends_with("ndjson")
}

/// Steps as `jq` writes them, such as `.users[].name`.
pub fn jq_path(steps: &[String]) -> String {
    let step = |step: &String| {
        let is_plain = step.starts_with(|c: char| !c.is_ascii_digit())
            && step.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match step.as_str() {
            "[]" => step.clone(),
            _ if is_plain => format!(".{step}"),
            _ => format!(".{}", quote::within("str", step).unwrap_or_default()),
        }
    };
    let path: String = steps.iter().map(step).collect();
    if path.starts_with('.') { path } else { format!(".{path}") }
}
