//! Finding where an awk program runs commands or opens files.

use sayso_core::Level;

use super::{Effect, SHOWS_ENVIRONMENT, split_closed};
use crate::rules::Role;
use crate::targets::listed;
use crate::value::{FOUND, UNKNOWN};

const BEFORE_VALUES: &str = "print printf return case else do exit in";

pub fn effects(program: &str) -> Vec<Effect> {
    let mut effects = Vec::new();
    if scan(program, &mut effects).is_none() {
        effects.push(Effect::Reason(Level::Change, "has an awk program that sayso cannot follow"));
    }
    effects
}

fn scan(mut rest: &str, effects: &mut Vec<Effect>) -> Option<()> {
    let (mut strings, mut runs, mut depth) = (Vec::new(), false, 0);
    // The depth of parentheses at which a `print` began: a `>` there is a redirection.
    let mut printing = None;
    let (mut after_value, mut continues, mut getting) = (false, false, false);
    // A statement follows the parenthesis that closes a condition, so a slash there does not divide.
    let (mut conditions, mut opens_files) = (Vec::new(), false);
    while let Some(first) = rest.chars().next() {
        let word = &rest[..rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())];
        rest = &rest[word.len().max(first.len_utf8())..];
        let mut ends_condition = false;
        let literal =
            || rest.trim_start_matches(['>', ' ']).strip_prefix('"').and_then(|text| split_closed(text, '"', false));
        match (word, first) {
            ("print" | "printf", _) => printing = Some(depth),
            ("if" | "while" | "for", _) => conditions.push(depth),
            ("system" | "extension", _) => runs = true,
            ("ARGV", _) => opens_files = true,
            ("getline", _) => getting = true,
            ("ENVIRON" | "SYMTAB", _) => effects.push(SHOWS_ENVIRONMENT),
            (_, ' ' | '\t') => continue,
            (_, '@') => return None,
            (_, '#') => {
                rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
                continue;
            }
            (_, '\\') if rest.starts_with('\n') => {
                rest = &rest[1..];
                continue;
            }
            (_, '+' | '-') if rest.starts_with(first) => {
                rest = &rest[1..];
                continues = false;
                continue;
            }
            (_, '"') => {
                let (string, after) = split_closed(rest, '"', false)?;
                strings.push(string);
                rest = after;
            }
            (_, '/') if !after_value => {
                let (skipped, after) = split_closed(rest, '/', true)?;
                // Whether a slash divides depends on more than the token before it, so a doubtful span is refused.
                if skipped.contains("system(") || (skipped.contains(['>', '|']) && skipped.contains(['"', ';'])) {
                    return None;
                }
                rest = after;
            }
            (_, '|') if rest.starts_with('|') => rest = &rest[1..],
            (_, '|') => runs = true,
            (_, '>') if printing == Some(depth) => {
                effects.push(Effect::Changes(Role::Writes, literal().map_or(UNKNOWN.into(), |(path, _)| path.into())));
            }
            (_, '<') if getting => match literal().filter(|(path, after)| is_whole(path, after)) {
                Some((path, _)) if path.starts_with("/inet") => return None,
                Some((path, _)) => effects.push(Effect::Reads(path.into())),
                None => opens_files = true,
            },
            (_, '(') => depth += 1,
            (_, ')') => {
                depth -= 1;
                ends_condition = conditions.pop_if(|start| *start == depth).is_some();
            }
            (_, '\n') if continues => {}
            (_, ';' | '\n' | '}') => (printing, getting) = (None, false),
            _ => {}
        }
        // The `/` here is a whole regular expression exactly when no value came before it.
        after_value = (!word.is_empty() && !listed(BEFORE_VALUES, word))
            || (")]\".".contains(first) && !ends_condition)
            || (first == '/' && !after_value);
        continues = ",\\&|?:\n".contains(first);
    }
    if opens_files {
        effects.push(Effect::Reason(Level::Change, "opens files or connections whose names it works out as it runs"));
    }
    if runs {
        effects.push(Effect::Reason(Level::Change, "runs commands from awk"));
        let commands =
            strings.into_iter().filter(|text| text.starts_with(char::is_alphabetic) && !text.contains(['\\', '\'']));
        effects.extend(commands.map(|text| match text {
            "sh" | "bash" | "zsh" => Effect::Reason(Level::Danger, "runs the text that it prints as commands"),
            _ if text.ends_with(' ') => Effect::Runs(format!("{text}{FOUND}")),
            _ => Effect::Runs(text.into()),
        }));
    }
    Some(())
}

/// Whether a string is all of a file's name, with no escapes and nothing joined to it.
fn is_whole(path: &str, after: &str) -> bool {
    !path.contains('\\') && after.trim_start_matches(' ').chars().next().is_none_or(|next| ");}>\n".contains(next))
}
