//! Lines in which only position marks the secret: `.pgpass`, cookie jars and tables with a telling column.

use crate::judge;
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::span_of;

/// A table's column of secrets.
struct Column {
    separator: char,
    index: usize,
    width: usize,
    sign: Sign,
}

pub fn find(text: &str, found: &mut Vec<Span>) {
    let mut column: Option<Column> = None;
    for line in text.lines().map(str::trim) {
        if line.bytes().all(|byte| b"-+=|: ".contains(&byte)) && !line.is_empty() {
            continue;
        }
        column = column.filter(|column| line.split(column.separator).count() == column.width);
        let secret = match &column {
            Some(column) => cell(line, column),
            None => {
                column = heading(line);
                pgpass(line).or_else(|| jar_cookie(line))
            }
        };
        found.extend(secret.map(|secret| span_of(text, secret)));
    }
}

fn heading(line: &str) -> Option<Column> {
    let separator = char::from(line.bytes().find(|byte| matches!(byte, b',' | b'|' | b'\t'))?);
    let titles = || line.split(separator).map(unquote);
    // A row of a list in source code ends with its separator, or quotes its items singly.
    let is_title = |title: &str| title.len() <= 24 && !title.contains('\'') && judge::is_wordy(title);
    if line.ends_with(',') || !titles().all(is_title) || titles().filter(|title| !title.is_empty()).count() < 2 {
        return None;
    }
    let signs = titles().enumerate().filter_map(|(index, title)| Some((name::sign(title)?, index)));
    let (sign, index) = signs.max().filter(|&(sign, _)| sign > Sign::Weak)?;
    Some(Column { separator, index, width: titles().count(), sign })
}

fn cell<'a>(line: &'a str, column: &Column) -> Option<&'a str> {
    let cell = unquote(line.split(column.separator).nth(column.index)?);
    (judge::is_secret(cell, column.sign) && !cell.contains(' ') && judge::is_unusual(cell)).then_some(cell)
}

fn unquote(cell: &str) -> &str {
    cell.trim().trim_matches('"')
}

/// `host:port:database:user:password`
fn pgpass(line: &str) -> Option<&str> {
    let mut fields = line.splitn(5, ':');
    let [host, port, database, user, password] = [(); 5].map(|()| fields.next().unwrap_or_default());
    let is_name = |field: &str| field == "*" || !field.is_empty() && field.bytes().all(crate::text::is_name);
    let is_label = |field: &str| is_name(field) && (!judge::is_hex(field) || field == "db");
    let is_port = port == "*" || port.len() >= 4 && port.parse::<u16>().is_ok();
    let fits = is_name(host) && is_port && is_label(database) && is_label(user) && !password.contains(' ');
    (fits && judge::is_secret(password, Sign::Password)).then_some(password)
}

/// Netscape's format, which curl and wget write.
fn jar_cookie(line: &str) -> Option<&str> {
    let mut fields = line.split('\t');
    let name = matches!(fields.nth(1)?, "TRUE" | "FALSE").then(|| fields.nth(3))??;
    let value = fields.next()?;
    (judge::is_secret(value, Sign::Token) || name::sign(name).is_some() && judge::is_credential(value)).then_some(value)
}
