//! The spellings in a flag's heading, such as `-w, --width=COLS`.

use crate::page::{COUNT, Spelling, Takes};
use crate::roff::ITALIC;

/// A longer text is prose that happens to start with a flag.
const MAX_LENGTH: usize = 400;

/// How a page writes its headings.
#[derive(Clone, Copy, Default)]
pub struct Habits {
    /// Placeholders are in capitals, so `-p, --style=slash` shows a fixed value that `-p` does not take.
    pub capitals: bool,
    /// A lone letter is a flag, as in `ps`.
    pub dashless: bool,
}

/// Empty when the text is no flag's heading.
pub fn spellings(heading: &str, habits: Habits) -> Vec<Spelling> {
    if heading.len() > MAX_LENGTH {
        return Vec::new();
    }
    let heading = heading.trim().trim_end_matches(':');
    // An operator stands between its operands, as in `expr1 -o expr2`.
    if let [left, name, right] = *heading.split(' ').collect::<Vec<_>>()
        && left.starts_with(ITALIC)
        && !left.contains('-')
        && right.starts_with(ITALIC)
        && name.starts_with('-')
    {
        return spelling(name, habits).into_iter().collect();
    }
    // Italics tell nothing where the flag itself is set in them.
    let heading = if heading.starts_with(ITALIC) { heading.replace(ITALIC, "") } else { heading.to_owned() };
    if !heading.starts_with('-') {
        let (letter, value) = heading.split_once(' ').unwrap_or((&heading, ""));
        let letter = letter.trim_end_matches(ITALIC);
        let is_flag = habits.dashless && letter.len() == 1 && letter.starts_with(char::is_alphabetic);
        let takes = if value.is_empty() { Takes::Nothing } else { Takes::Separate(1) };
        return is_flag.then(|| Spelling { name: letter.into(), takes }).into_iter().collect();
    }
    let mut found = Vec::new();
    for form in forms(&heading) {
        let negatable = form.strip_prefix("--[no-]").map(|rest| [format!("--{rest}"), format!("--no-{rest}")]);
        match negatable {
            Some(both) => found.extend(both.iter().filter_map(|form| spelling(form, habits))),
            None => found.extend(spelling(form, habits)),
        }
    }
    found
}

/// Gives `-w` the value that the heading shows only on `--width`.
pub fn share_value(spellings: &mut [Spelling]) {
    let Some(shown) = spellings.iter().position(|spelling| spelling.takes.words() > 0) else { return };
    if spellings[shown].name.len() > 2 || spellings.len() == 2 {
        let takes = Takes::Separate(spellings[shown].takes.words() as u8);
        let is_bare = |spelling: &&mut Spelling| spelling.takes == Takes::Nothing && spelling.name != COUNT;
        let is_negation = |spelling: &&mut Spelling| spelling.name.starts_with("--no-");
        // `--lease, --lease=<name>` shows that the value can be left out.
        let name = spellings[shown].name.clone();
        spellings[..shown]
            .iter_mut()
            .filter(|s| is_bare(s) && !is_negation(s) && s.name != name)
            .for_each(|s| s.takes = takes);
    }
}

/// Splits before each flag, and drops the separators.
fn forms(heading: &str) -> Vec<&str> {
    let (mut starts, mut open) = (vec![0], 0_usize);
    for (at, c) in heading.char_indices() {
        match c {
            '[' | '<' | '{' | '(' => open += 1,
            ']' | '>' | '}' | ')' => open = open.saturating_sub(1),
            '-' if open == 0 => {
                let before = heading[..at].trim_end_matches(ITALIC);
                let is_separated = before.trim_end().ends_with([',', '|', '/']) || before.ends_with(" or ");
                // In `-perm -mode`, the second dash belongs to the value.
                let is_value = before.len() < at || heading[at + 1..].starts_with(ITALIC);
                if is_separated || (before.ends_with(char::is_whitespace) && !is_value) {
                    starts.push(at);
                }
            }
            _ => {}
        }
    }
    let ends = starts.iter().skip(1).copied().chain([heading.len()]);
    let is_separator = |c: char| c.is_whitespace() || [',', '|', '/', ITALIC].contains(&c);
    let form = |(&start, end)| heading[start..end].trim_end_matches(is_separator).trim_end_matches(" or");
    starts.iter().zip(ends).map(form).collect()
}

fn spelling(form: &str, habits: Habits) -> Option<Spelling> {
    let dashes = if form.starts_with("--") { "--" } else { "-" };
    let marked = form.strip_prefix(dashes)?;
    let body = marked.trim_start_matches(ITALIC);
    let is_count = matches!(body, "NUM" | "number" | "num" | "<n>" | "<number>" | "<num>");
    if dashes == "-" && is_count && (body != marked || !body.starts_with('n')) {
        return Some(Spelling { name: COUNT.into(), takes: Takes::Nothing });
    }
    let first =
        body.chars().next().filter(|&c| c.is_ascii_alphanumeric() || (dashes == "-" && "?#@.:!%$*".contains(c)))?;
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_.+".contains(c);
    let length = if first.is_alphanumeric() { body.find(|c| !is_in_name(c)).unwrap_or(body.len()) } else { 1 };
    let length = body[..length].trim_end_matches('.').len().max(1);
    Some(Spelling { name: format!("{dashes}{}", &body[..length]), takes: takes(&body[length..], habits) })
}

/// From what follows a flag's name.
fn takes(marked: &str, habits: Habits) -> Takes {
    let text = marked.replace(ITALIC, "");
    let value = text.trim_start();
    let is_separate = value.len() < text.len();
    let required = required_words(value);
    match value.chars().next() {
        None | Some('.' | ',') => Takes::Nothing,
        // A remark, such as "(deprecated)".
        Some('(') if is_separate && !value.contains('|') => Takes::Nothing,
        Some('[') if value.starts_with("[=") || required == 0 => Takes::Optional,
        // A switch of a Go program, which never takes the next word.
        Some(_) if matches!(value, "=true" | "=false" | "=true|false" | "true|false") => Takes::Optional,
        Some('=') if habits.capitals && value[1..].chars().all(|c| c.is_lowercase() || c == '-') => Takes::Optional,
        _ if is_separate => Takes::Separate(if required == 2 { 2 } else { 1 }),
        _ => Takes::Attached,
    }
}

/// Counts `name value` as two, and `<file name>`, `a | b` and `x [y]` as one.
fn required_words(value: &str) -> usize {
    let (mut outside, mut open) = (String::new(), 0_usize);
    for c in value.chars() {
        match c {
            '[' | '<' | '{' | '(' => {
                outside.extend((open == 0 && matches!(c, '<' | '{')).then_some('x'));
                open += 1;
            }
            ']' | '>' | '}' | ')' => open = open.saturating_sub(1),
            _ => outside.extend((open == 0).then_some(c)),
        }
    }
    let words = outside.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).count();
    if outside.contains(['|', ',', '=', ':']) { words.min(1) } else { words }
}
