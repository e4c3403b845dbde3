//! Says which stream a redirection sends where.

use std::ops::Range;

use sayso_core::Shell;
use sayso_guard::outline::Term;

use crate::brief::quoted;
use crate::line::Line;
use crate::part::{Gloss, Kind};

impl Line<'_> {
    pub fn redirection(&mut self, operator: &Range<usize>, target: Option<&Term>, depth: usize) {
        let written = target.map_or("", |target| self.text(&target.word.span));
        let meaning = meaning(self.text(operator), written, self.shell);
        let end = target.map_or(operator.end, |target| target.word.span.end);
        self.add(&(operator.start..end), depth, Gloss::built_in(Kind::Redirection, meaning));
        target.into_iter().for_each(|target| self.substitutions(target, depth + 1));
    }
}

pub fn meaning(written: &str, target: &str, shell: Shell) -> String {
    let operator = written.trim_start_matches(|c: char| c.is_ascii_digit());
    let descriptor = &written[..written.len() - operator.len()];
    let is_input = operator.starts_with('<');
    let from = match descriptor {
        "" if operator.starts_with('&') || (operator == ">&" && !target.is_empty()) => "output and errors".into(),
        "" => stream(if is_input { "0" } else { "1" }),
        number => stream(number),
    };
    let is_process = target.starts_with("<(") || target.starts_with(">(");
    let file = if is_process { "the command in parentheses".into() } else { quoted(target.trim_matches(['"', '\''])) };
    match (operator, operator.get(1..).and_then(|rest| rest.strip_prefix('&'))) {
        (_, Some("-")) => format!("Closes {from}."),
        (_, Some(number)) if !number.is_empty() && is_input => format!("Reads {from} from {}.", stream(number)),
        (_, Some(number)) if !number.is_empty() => format!("Sends {from} to the same place as {}.", stream(number)),
        ("<<<", _) => "Gives this text to the command as its input.".into(),
        ("<<" | "<<-", _) => document(operator, target),
        ("<>", _) => format!("Opens {file} for reading and writing, as {from}."),
        (">|", _) if shell == Shell::Fish => format!("Sends {from} into the next command."),
        _ if target == "/dev/null" && is_input => "Gives the command empty input.".into(),
        _ if target == "/dev/null" => format!("Discards {from}."),
        _ if is_input => format!("Reads {from} from {file}."),
        _ if is_process || target.starts_with("/dev/") => format!("Sends {from} to {file}."),
        _ if operator.contains(">>") => format!("Adds {from} to the end of {file}, creating it if needed."),
        (">?", _) => format!("Writes {from} to {file}, unless that file exists."),
        (">|" | ">!", _) => format!("Writes {from} to {file}, replacing what it held even under `noclobber`."),
        _ => format!("Writes {from} to {file}, replacing what it held."),
    }
}

fn stream(number: &str) -> String {
    match number {
        "0" => "input".into(),
        "1" => "output".into(),
        "2" => "errors".into(),
        _ => format!("descriptor {number}"),
    }
}

fn document(operator: &str, marker: &str) -> String {
    let bare = marker.trim_matches(['"', '\'', '\\']);
    let tabs = if operator == "<<-" { ", without their leading tabs" } else { "" };
    let expansion =
        if bare == marker { "Variables and substitutions in them are expanded." } else { "They are taken literally." };
    format!("Gives the lines up to {} to the command as its input{tabs}. {expansion}", quoted(bare))
}
