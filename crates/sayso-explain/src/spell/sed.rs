//! Simple sed scripts: substitutions, and printing or deleting lines, each with an optional address.

use crate::brief::quoted;

const MAX_COMMANDS: usize = 3;

pub fn script(text: &str) -> Option<String> {
    let (mut rest, mut steps) = (text.trim(), Vec::new());
    while !rest.is_empty() && steps.len() < MAX_COMMANDS {
        let lines = address(&mut rest)?;
        steps.push(command(&mut rest, lines)?);
        rest = if rest.trim().is_empty() { "" } else { rest.trim_start().strip_prefix(';')?.trim_start() };
    }
    let mut sentence = steps.join(", then ");
    sentence.get_mut(..1).filter(|_| rest.is_empty())?.make_ascii_uppercase();
    Some(sentence + ".")
}

/// The inner `None` stands for every line.
fn address(rest: &mut &str) -> Option<Option<String>> {
    let is_pattern = rest.starts_with('/');
    let Some(first) = position(rest) else { return (!is_pattern).then_some(None) };
    let lines = if eat(rest, ',') {
        format!("the lines from {first} to {}", position(rest)?)
    } else if is_pattern {
        first.replacen("a line", "each line", 1)
    } else {
        first
    };
    Some(Some(if eat(rest, '!') { format!("all but {lines}") } else { lines }))
}

fn position(rest: &mut &str) -> Option<String> {
    if eat(rest, '$') {
        return Some("the last line".into());
    }
    if eat(rest, '/') {
        return Some(match delimited(rest, '/')? {
            "^$" => "a line that is empty".into(),
            pattern => format!("a line that matches {}", quoted(pattern)),
        });
    }
    let digits = take_while(rest, |c| c.is_ascii_digit());
    (!digits.is_empty()).then(|| format!("line {digits}"))
}

fn command(rest: &mut &str, lines: Option<String>) -> Option<String> {
    if eat(rest, 's') {
        return substitution(rest, lines.as_deref().unwrap_or("each line"));
    }
    let (_, verb) =
        [('d', "deletes"), ('p', "prints"), ('q', "stops after")].into_iter().find(|(c, _)| eat(rest, *c))?;
    Some(format!("{verb} {}", lines?))
}

fn substitution(rest: &mut &str, lines: &str) -> Option<String> {
    let delimiter = rest.chars().next().filter(|&c| c.is_ascii_punctuation() && c != '\\')?;
    eat(rest, delimiter);
    let (pattern, replacement) = (delimited(rest, delimiter)?, delimited(rest, delimiter)?);
    let flags = take_while(rest, |c| c.is_ascii_digit() || "giIp".contains(c));
    let number = flags.trim_matches(char::is_alphabetic);
    let which = match (number, flags.contains('g')) {
        ("" | "1", true) => "every match".into(),
        ("" | "1", false) => "the first match".into(),
        (_, false) => format!("match number {}", number.parse::<usize>().ok()?),
        (_, true) => format!("every match from number {} on", number.parse::<usize>().ok()?),
    };
    let action = match (pattern, replacement) {
        ("", _) => return None,
        ("^", _) => format!("puts {} at the start of {lines}", quoted(replacement)),
        ("$", _) => format!("puts {} at the end of {lines}", quoted(replacement)),
        (_, "") => format!("removes {which} of {} on {lines}", quoted(pattern)),
        _ => format!("replaces {which} of {} with {} on {lines}", quoted(pattern), quoted(replacement)),
    };
    let case = if flags.contains(['i', 'I']) { ", ignoring case" } else { "" };
    Some(format!("{action}{case}{}", if flags.contains('p') { ", and prints the lines that changed" } else { "" }))
}

/// The text up to the next delimiter that no backslash escapes.
fn delimited<'a>(rest: &mut &'a str, delimiter: char) -> Option<&'a str> {
    let mut is_escaped = false;
    let (text, after) = rest.split_once(|c| {
        let ends = c == delimiter && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        ends
    })?;
    *rest = after;
    Some(text)
}

fn eat(rest: &mut &str, wanted: char) -> bool {
    rest.strip_prefix(wanted).map(|after| *rest = after).is_some()
}

fn take_while<'a>(rest: &mut &'a str, wanted: impl Fn(char) -> bool) -> &'a str {
    let taken;
    (taken, *rest) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
    taken
}
