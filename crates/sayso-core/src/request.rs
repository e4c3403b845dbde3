//! What the user asks for, and the text that comes with it.

use crate::text;

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub intent: String,
    pub attachment: Option<Attachment>,
    /// The run whose effects beyond files this is meant to reverse.
    pub reverses: Option<i64>,
    pub wish: Wish,
    /// Files and manual pages that an answer may draw on, each with its name.
    pub sources: Vec<(String, Attachment)>,
    /// What was said before in the same REPL or chat, oldest first.
    pub earlier: Vec<Exchange>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Wish {
    /// The words tell whether they want a command or an answer.
    #[default]
    AsWorded,
    Answer,
    /// The attachment is what that command printed.
    Fix(Failed),
}

/// A command that the user ran, and that went wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failed {
    /// Empty when only its output is known.
    pub command: String,
    pub status: Option<i32>,
}

/// A request, and the commands or the answer that it got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    pub request: String,
    pub reply: String,
    pub is_answer: bool,
}

impl Request {
    pub fn new(intent: impl Into<String>, attachment: Option<Attachment>) -> Self {
        Self { intent: intent.into(), attachment, ..Self::default() }
    }
}

/// Text of any length, of which the start and the end are kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Attachment {
    pub start: String,
    /// Empty when `start` is the whole text.
    pub end: String,
    pub total_bytes: u64,
    pub total_lines: u64,
}

impl Attachment {
    pub fn from_text(text: &str) -> Self {
        let total_lines = text.lines().count() as u64;
        Self { start: text.to_owned(), end: String::new(), total_bytes: text.len() as u64, total_lines }
    }

    /// The text if it fits in about `tokens`, or else its start and end around a line that says what is missing.
    pub fn excerpt(&self, tokens: usize) -> String {
        if self.end.is_empty() && text::prefix_within(&self.start, tokens).len() == self.start.len() {
            return self.start.trim_end().to_owned();
        }
        let start = text::prefix_within(&self.start, tokens / 2);
        let rest = if self.end.is_empty() { &self.start[start.len()..] } else { &self.end };
        let end = text::suffix_within(rest.trim_end(), tokens / 2);
        // Half a line misleads, so it stays only where a single line fills the share.
        let start = start.rsplit_once('\n').map_or(start, |(whole_lines, _)| whole_lines);
        let end = end.split_once('\n').map_or(end, |(_, whole_lines)| whole_lines);
        let size = text::size(self.total_bytes);
        format!("{start}\n[... the middle is left out; the whole has {} lines, {size} ...]\n{end}", self.total_lines)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_text_is_kept_whole() {
        assert_eq!(Attachment::from_text("one\ntwo\n").excerpt(100), "one\ntwo");
    }

    #[test]
    fn long_text_keeps_whole_lines_from_both_ends() {
        let text: String = (1..=1000).map(|number| format!("line {number}\n")).collect();
        let expected =
            "line 1\nline 2\nline 3\n[... the middle is left out; the whole has 1000 lines, 8.9 kB ...]\nline 1000";
        assert_eq!(Attachment::from_text(&text).excerpt(22), expected);
    }

    #[test]
    fn one_long_line_is_cut_between_characters() {
        let excerpt = Attachment::from_text(&format!("始{}终", "中".repeat(5000))).excerpt(20);
        assert!(excerpt.starts_with("始中中\n[") && excerpt.ends_with("]\n中中终"), "{excerpt}");
    }
}
