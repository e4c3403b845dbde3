//! Splitting a script into steps, each with the comment above it as its reason.

use sayso_core::{Error, Level, Result, Step};
use sayso_guard::is_complete;

use super::{MAX_COMMAND_BYTES, Reader, is_comment, too_large};

/// Each line of an open block is parsed again with the lines before it.
const MAX_LINES: usize = 2000;

impl Reader {
    /// With `until_prose`, the script ends at the first line that is a sentence.
    pub(super) fn script(&self, text: &str, until_prose: bool) -> Result<Vec<Step>> {
        // In a transcript, the lines without a prompt are what the commands printed.
        let is_transcript = text.lines().find(|line| !is_comment(line)).is_some_and(|line| line.starts_with("$ "));
        let mut steps = Vec::new();
        let mut comment = None;
        let mut open = String::new();
        let mut bytes = 0;
        for (number, line) in text.lines().enumerate() {
            bytes += line.len() + 1;
            if bytes > MAX_COMMAND_BYTES || number == MAX_LINES {
                return Err(too_large());
            }
            if !open.is_empty() {
                open.extend(["\n", line]);
            } else if is_comment(line) {
                comment = line.trim().strip_prefix('#').filter(|text| !text.starts_with('!')).or(comment);
                continue;
            } else if is_transcript && !line.starts_with("$ ") {
                continue;
            } else if until_prose && !self.is_command(line) {
                break;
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

fn step(command: &str, comment: Option<&str>) -> Step {
    let comment = comment.unwrap_or_default().trim_start_matches('#').trim();
    let hinted = comment.split_once(':').and_then(|(word, reason)| Some((Level::from_name(word)?, reason.trim())));
    let (risk_hint, reason) = hinted.map_or((None, comment), |(level, reason)| (Some(level), reason));
    // A space after a backslash is part of a name.
    let command = if command.trim_end().ends_with('\\') { command } else { command.trim_end() };
    Step { command: command.to_owned(), reason: (!reason.is_empty()).then(|| reason.to_owned()), risk_hint }
}
