//! Finding the commands of a sed script that reach outside its input.

use sayso_core::Level;

use super::{Effect, split_closed};
use crate::rules::Role;
use crate::value::UNKNOWN;

const RUNS_TEXT: Effect = Effect::Reason(Level::Danger, "runs the text that it edits as commands");

pub fn effects(script: &str) -> Vec<Effect> {
    let mut effects = Vec::new();
    if scan(script, &mut effects).is_none() {
        effects.push(Effect::Reason(Level::Change, "has a sed script that sayso cannot follow"));
    }
    effects
}

fn scan(mut rest: &str, effects: &mut Vec<Effect>) -> Option<()> {
    while let Some(command) = take_char(&mut rest) {
        match command {
            '/' => rest = split_closed(rest, '/', true)?.1,
            '\\' => {
                let delimiter = take_char(&mut rest)?;
                rest = split_closed(rest, delimiter, true)?.1;
            }
            's' | 'y' => {
                let delimiter = take_char(&mut rest)?;
                rest = split_closed(split_closed(rest, delimiter, command == 's')?.1, delimiter, false)?.1;
                let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || "gpiImMe ".contains(c));
                effects.extend(rest[..rest.len() - after.len()].contains('e').then_some(RUNS_TEXT));
                rest = after;
            }
            'w' | 'W' => effects.push(Effect::Changes(Role::Writes, take_line(&mut rest))),
            'r' | 'R' => effects.push(Effect::Reads(take_line(&mut rest))),
            'e' => effects.extend([RUNS_TEXT, Effect::Runs(take_line(&mut rest))]),
            'a' | 'i' | 'c' => while take_line(&mut rest).ends_with('\\') && !rest.contains(['w', 'W', 'e']) {},
            '#' => drop(take_line(&mut rest)),
            ':' | 'b' | 't' | 'T' => {
                rest = rest.trim_start_matches(' ').trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
            }
            _ if command.is_ascii_digit()
                || command == UNKNOWN
                || " \t\n;,$!~+{}=IMdDgGhHlnNpPqQxzF".contains(command) => {}
            _ => return None,
        }
    }
    Some(())
}

fn take_char(rest: &mut &str) -> Option<char> {
    let character = rest.chars().next()?;
    *rest = &rest[character.len_utf8()..];
    Some(character)
}

fn take_line(rest: &mut &str) -> String {
    let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
    *rest = after;
    line.trim().into()
}
