//! Small analysers for the languages that appear inside commands.

mod awk;
mod interpreter;
mod sed;
mod sql;

use sayso_core::Level;

use crate::rules::Role;

pub enum Effect {
    Reason(Level, &'static str),
    Reads(String),
    Changes(Role, String),
    /// Text for a shell.
    Runs(String),
}

pub fn effects(language: Role, code: &str) -> Vec<Effect> {
    match language {
        Role::Sed => sed::effects(code),
        Role::Awk => awk::effects(code),
        Role::Sql => sql::effects(code),
        Role::Jq => jq(code),
        _ => interpreter::effects(code),
    }
}

const SHOWS_ENVIRONMENT: Effect = Effect::Reason(Level::Sensitive, "reads the environment, which may hold secrets");

fn jq(code: &str) -> Vec<Effect> {
    let mut words = code.split(|c: char| !c.is_alphanumeric() && !"._$\"".contains(c));
    let found = words.any(|word| matches!(word.split('.').next(), Some("env" | "strenv" | "envsubst" | "$ENV")));
    // yq loads files that its expression names.
    let loaded =
        code.split("load").skip(1).filter_map(|after| after.split('"').nth(1)).map(|path| Effect::Reads(path.into()));
    found.then_some(SHOWS_ENVIRONMENT).into_iter().chain(loaded).collect()
}

/// Splits at the first `closer` that no backslash escapes. In a regular expression, brackets protect it too.
fn split_closed(text: &str, closer: char, is_regex: bool) -> Option<(&str, &str)> {
    let mut at = 0;
    loop {
        let character = text[at..].chars().next()?;
        let rest = &text[at + character.len_utf8()..];
        if character == closer {
            return Some((&text[..at], rest));
        }
        at += character.len_utf8();
        if character == '\\' {
            at += rest.chars().next()?.len_utf8();
        } else if character == '[' && is_regex {
            at += bracket_length(rest)?;
        }
    }
}

fn bracket_length(text: &str) -> Option<usize> {
    let rest = text.strip_prefix('^').unwrap_or(text);
    let mut rest = rest.strip_prefix(']').unwrap_or(rest);
    loop {
        rest = &rest[rest.find(['[', ']'])?..];
        if rest.starts_with(']') {
            return Some(text.len() - rest.len() + 1);
        }
        rest = match rest.as_bytes().get(1) {
            Some(b':') => rest[2..].split_once(":]")?.1,
            Some(b'.') => rest[2..].split_once(".]")?.1,
            Some(b'=') => rest[2..].split_once("=]")?.1,
            _ => &rest[1..],
        };
    }
}
