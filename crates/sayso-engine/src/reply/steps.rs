//! Splitting a script into steps, each with the comment above it as its reason.

use sayso_core::{Error, Level, Result, Step};
use sayso_guard::is_complete;

use super::{Reader, is_comment};
use crate::words::WORDS;

impl Reader {
    pub(super) fn script(&self, text: &str) -> Result<Vec<Step>> {
        // In a transcript, the lines without a prompt are what the commands printed.
        let is_transcript = text.lines().find(|line| !is_comment(line)).is_some_and(|line| line.starts_with("$ "));
        let mut steps = Vec::new();
        let mut comment = None;
        let mut open = String::new();
        for line in text.lines() {
            if !open.is_empty() {
                open.extend(["\n", line]);
            } else if !steps.is_empty() && begins_alternative(line) {
                break;
            } else if is_comment(line) {
                comment = line.trim().strip_prefix('#').filter(|text| !text.starts_with('!')).or(comment);
                continue;
            } else if is_transcript && !line.starts_with("$ ") {
                continue;
            } else {
                open.push_str(line.trim_start().strip_prefix("$ ").unwrap_or(line).trim_start());
            }
            if !open.is_empty() && is_complete(&open, self.shell) {
                steps.push(step(&std::mem::take(&mut open), comment.take()));
            }
        }
        if !open.is_empty() {
            let command = sayso_core::text::clip(open.lines().next().unwrap_or_default(), 120);
            return Err(Error::failed(format!("the model's command leaves a quote or block open: {command}"))
                .hint("ask again, in other words"));
        }
        Ok(steps)
    }
}

fn begins_alternative(line: &str) -> bool {
    line.trim().strip_prefix('#').is_some_and(|comment| WORDS.alternative_starts.starts(comment))
}

fn step(command: &str, comment: Option<&str>) -> Step {
    let comment = comment.unwrap_or_default().trim_start_matches('#').trim();
    let hinted = comment.split_once(':').and_then(|(word, reason)| Some((Level::from_name(word)?, reason.trim())));
    let (risk_hint, reason) = hinted.map_or((None, comment), |(level, reason)| (Some(level), reason));
    // A space after a backslash is part of a name.
    let command = if command.trim_end().ends_with('\\') { command } else { command.trim_end() };
    Step { command: command.to_owned(), reason: (!reason.is_empty()).then(|| reason.to_owned()), risk_hint }
}
