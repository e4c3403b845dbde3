//! A model's Markdown as toned text, a piece at a time. A parser of whole documents could show nothing until a block's
//! end, so only what a line's own start tells is read: headings, bullets, fences, code and bold.

use crate::live::Row;
use crate::{Look, Tone};

#[derive(Default)]
pub struct Markdown {
    /// Text whose meaning depends on what follows it.
    pending: String,
    is_in_line: bool,
    is_in_fence: bool,
    is_heading: bool,
    is_code: bool,
    is_bold: bool,
}

impl Markdown {
    pub fn rows(text: &str) -> Vec<Row> {
        let (mut rows, mut row) = (Vec::new(), Row::default());
        for (tone, piece) in Self::default().read(&format!("{}\n", text.trim_end())) {
            row = if piece == "\n" { (rows.push(row), Row::default()).1 } else { row.and(tone, &piece) };
        }
        rows
    }

    /// What can be drawn now. A text must end with a line break, for all of it to come out.
    pub fn push(&mut self, piece: &str, look: Look) -> String {
        let paint = |(tone, text): (Option<Tone>, String)| {
            let text = crate::escape(&text).into_owned();
            tone.map_or_else(|| text.clone(), |tone| look.paint(tone, &text))
        };
        self.read(piece).into_iter().map(paint).collect()
    }

    fn read(&mut self, piece: &str) -> Vec<(Option<Tone>, String)> {
        let text = std::mem::take(&mut self.pending) + piece;
        let (mut rest, mut read) = (text.as_str(), Vec::new());
        while let Some((length, shown)) = if self.is_in_line { self.inline(rest) } else { self.line_start(rest) } {
            let is_strong = self.is_in_fence || self.is_heading || self.is_code || self.is_bold;
            read.extend((!shown.is_empty()).then(|| ((is_strong && shown != "\n").then_some(Tone::Strong), shown)));
            rest = &rest[length..];
        }
        self.pending = rest.into();
        read
    }

    /// How many bytes are read, and what is shown for them. Nothing when that is not yet clear.
    fn line_start(&mut self, text: &str) -> Option<(usize, String)> {
        let line = text.trim_start_matches(' ');
        let (indent, word) = (text.len() - line.len(), &line[..line.find([' ', '\n'])?]);
        if word.starts_with("```") {
            let length = text.find('\n')? + 1;
            self.is_in_fence ^= true;
            return Some((length, String::new()));
        }
        self.is_in_line = true;
        let has_text = line[word.len()..].starts_with(' ');
        Some(match word {
            _ if self.is_in_fence => (0, "  ".into()),
            "*" | "-" | "+" if has_text => (indent + 2, format!("{}• ", &text[..indent])),
            "#" | "##" | "###" | "####" if has_text => {
                self.is_heading = true;
                (indent + word.len() + 1, String::new())
            }
            _ => (0, String::new()),
        })
    }

    fn inline(&mut self, text: &str) -> Option<(usize, String)> {
        let first = text.chars().next()?;
        if first == '\n' {
            *self = Self { is_in_fence: self.is_in_fence, ..Self::default() };
            return Some((1, "\n".into()));
        }
        if first == '`' && !self.is_in_fence {
            self.is_code ^= true;
            return Some((1, String::new()));
        }
        if first == '*' && !self.is_in_fence && !self.is_code {
            // The stars of `**/*.rs` and of `2 ** 3` are text.
            let after = if text[1..].chars().next()? == '*' { Some(text[2..].chars().next()?) } else { None };
            if after.is_some_and(|after| self.is_bold || after.is_alphanumeric() || after == '`') {
                self.is_bold ^= true;
                return Some((2, String::new()));
            }
        }
        let length = text[first.len_utf8()..].find(['\n', '`', '*']).map_or(text.len(), |at| at + first.len_utf8());
        Some((length, text[..length].into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_go_and_text_stays_however_the_stream_is_cut() {
        let text = "## Use **this**\n- run `ls **/*.rs`, or **/x\n\n```sh\n# `a` **b**\n```\n报告 * 2\n";
        for size in 1..12 {
            let (mut markdown, letters) = (Markdown::default(), text.chars().collect::<Vec<_>>());
            let shown: String =
                letters.chunks(size).map(|piece| markdown.push(&String::from_iter(piece), Look::default())).collect();
            assert_eq!(shown, "Use this\n• run ls **/*.rs, or **/x\n\n  # `a` **b**\n报告 * 2\n");
        }
    }
}
