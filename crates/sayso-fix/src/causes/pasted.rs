//! What comes along when a command is copied from a page: a prompt, typographic marks and invisible characters.

use crate::case::Case;
use crate::{Diagnosis, data};

pub fn diagnose(case: &Case) -> Option<Diagnosis> {
    let bare = without_prompt(case.command);
    let plain = in_plain_marks(bare, case);
    let (cause, reason) = match (bare != case.command, plain != bare) {
        (_, true) => ("the command holds typographic quotes, dashes or spaces", "use plain characters"),
        (true, false) => ("the command was pasted with its prompt or its markup", "keep only the command"),
        (false, false) => return None,
    };
    Some(Diagnosis::new(cause).sure(plain, reason))
}

pub fn has_pasted_marks(case: &Case) -> bool {
    in_plain_marks(case.command, case) != case.command
}

fn without_prompt(command: &str) -> &str {
    if let Some(inner) = command.strip_prefix('`').and_then(|rest| rest.strip_suffix('`')) {
        let inner = inner.trim_matches('`');
        return if inner.contains('`') { command } else { inner.trim() };
    }
    let Some((first, rest)) = command.split_once([' ', '\u{a0}']) else { return command };
    let rest = rest.trim_start();
    let names_host = first.contains('@') && first.ends_with(['$', '#', '%']) && !first.contains('=');
    // `> file` is a redirection, unless a program's name follows.
    let is_arrow = first == ">" && rest.split_once(' ').is_some_and(|it| data::is_listed("common-programs", it.0));
    let names_environment = first.starts_with('(') && first.ends_with(')') && without_prompt(rest) != rest;
    if names_environment {
        without_prompt(rest)
    } else if data::is_listed("prompts", first) || names_host || is_arrow {
        rest
    } else {
        command
    }
}

/// Inside straight quotes, and in the name of a file that exists, such marks are meant.
fn in_plain_marks(command: &str, case: &Case) -> String {
    if command.is_ascii() {
        return command.to_owned();
    }
    let (mut plain, mut open) = (String::new(), None);
    for (at, mark) in command.char_indices() {
        let rest = &command[at + mark.len_utf8()..];
        let word =
            || [plain.rsplit(' ').next(), command[at..].split(' ').next()].map(Option::unwrap_or_default).concat();
        let starts_flag =
            plain.ends_with([' ', '-']) && rest.starts_with(|c: char| c.is_alphabetic() || "-–".contains(c));
        let replacement = match (open, mark) {
            (Some('“'), '”' | '“' | '"') | (Some('‘'), '’' | '\'') => {
                if open.take() == Some('“') {
                    "\""
                } else {
                    "'"
                }
            }
            (Some('"'), '”') if !rest.contains('"') => {
                open = None;
                "\""
            }
            (Some(quote), _) => {
                open = open.filter(|_| quote != mark || plain.ends_with('\\'));
                &command[at..at + mark.len_utf8()]
            }
            (None, '"' | '\'') if !plain.ends_with('\\') => {
                open = Some(mark);
                &command[at..=at]
            }
            _ if mark.is_ascii() || mark.is_alphanumeric() || case.exists(&word()) => {
                &command[at..at + mark.len_utf8()]
            }
            (None, '“' | '”' | '„') => {
                open = Some('“');
                "\""
            }
            (None, '‘' | '’') if rest.contains(['’', '\'']) => {
                open = Some('‘');
                "'"
            }
            (None, '–' | '—' | '−' | '‐' | '‑' | '―') if starts_flag => dashes(mark, &plain, rest, command),
            (None, '‐' | '‑' | '−') => "-",
            (None, '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' | '\u{3000}') => " ",
            (None, '\u{200b}' | '\u{2060}' | '\u{feff}' | '\u{ad}') => "",
            (None, '｜') => "|",
            (None, '～' | '˜') => "~",
            _ => &command[at..at + mark.len_utf8()],
        };
        plain.push_str(replacement);
    }
    plain
}

/// Editors make one long dash of either one hyphen or two, so the flag's name has to tell which it was.
fn dashes(mark: char, before: &str, rest: &str, command: &str) -> &'static str {
    let name = rest.split([' ', '=']).next().unwrap_or_default();
    let is_half = before.ends_with('-') || rest.starts_with(['-', '–', '—', '−', '‐', '‑']);
    let has_short_words = command.split(' ').any(|word| data::is_listed("single-dash-programs", word));
    let is_word = name.contains('-') || name.len() > 4 || data::is_listed("long-flags", name);
    if !is_half && !has_short_words && name.len() > 1 && (is_word || (mark == '—' && name.len() > 3)) {
        "--"
    } else {
        "-"
    }
}
