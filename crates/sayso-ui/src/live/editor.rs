//! Text of one line or several, edited with the keys of a shell's prompt.

use unicode_segmentation::UnicodeSegmentation;

use super::{Frame, Input, Row};
use crate::Tone;

#[derive(Clone, Debug, Default)]
pub struct Editor {
    text: String,
    /// In bytes.
    cursor: usize,
    /// What was last cut.
    cut: String,
}

impl Editor {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { cursor: text.len(), text, cut: String::new() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns whether the input was one of its own. Up and Down are not, on the first and last line.
    pub fn take(&mut self, input: &Input) -> bool {
        let (cursor, (before, after)) = (self.cursor, self.text.split_at(self.cursor));
        let left = cursor - before.graphemes(true).next_back().map_or(0, str::len);
        let right = cursor + after.graphemes(true).next().map_or(0, str::len);
        let (start, end) = (self.line_start(cursor), self.line_end(cursor));
        let word_left = before.trim_end().trim_end_matches(|c: char| !c.is_whitespace()).len();
        let word_right = self.text.len() - after.trim_start().trim_start_matches(|c: char| !c.is_whitespace()).len();
        match input {
            Input::Char(letter) => self.replace(cursor, letter.encode_utf8(&mut [0; 4])),
            Input::Paste(text) => self.replace(cursor, text),
            Input::NewLine => self.replace(cursor, "\n"),
            // For terminals that send Enter alike with any modifier.
            Input::Enter if before.ends_with(" \\") && after.is_empty() => self.replace(cursor - 2, "\n"),
            Input::Ctrl('y') => self.replace(cursor, &self.cut.clone()),
            Input::Backspace => self.replace(left, ""),
            Input::Delete => self.replace(right, ""),
            Input::Ctrl('w') => self.cut_to(word_left),
            Input::Alt('d') => self.cut_to(word_right),
            Input::Ctrl('u') => self.cut_to(if start == cursor { left } else { start }),
            Input::Ctrl('k') => self.cut_to(if end == cursor { right } else { end }),
            Input::Left | Input::Ctrl('b') => self.cursor = left,
            Input::Right | Input::Ctrl('f') => self.cursor = right,
            Input::Alt('b') => self.cursor = word_left,
            Input::Alt('f') => self.cursor = word_right,
            Input::Home | Input::Ctrl('a') => self.cursor = start,
            Input::End | Input::Ctrl('e') => self.cursor = end,
            Input::Up if start > 0 => self.move_to_line(self.line_start(start - 1)),
            Input::Down if end < self.text.len() => self.move_to_line(end + 1),
            _ => return false,
        }
        true
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        self.text[at..].find('\n').map_or(self.text.len(), |end| at + end)
    }

    fn move_to_line(&mut self, start: usize) {
        let column = self.text[self.line_start(self.cursor)..self.cursor].graphemes(true).count();
        self.cursor =
            start + self.text[start..self.line_end(start)].graphemes(true).take(column).map(str::len).sum::<usize>();
    }

    /// Replaces what lies between the cursor and `other`.
    fn replace(&mut self, other: usize, text: &str) {
        let start = self.cursor.min(other);
        self.text.replace_range(start..self.cursor.max(other), text);
        self.cursor = start + text.len();
    }

    fn cut_to(&mut self, other: usize) {
        self.cut = self.text[self.cursor.min(other)..self.cursor.max(other)].into();
        self.replace(other, "");
    }

    /// At most `height` rows, among them the cursor's. The cursor is drawn, unless `real_cursor` lets the terminal's
    /// own stand on the first row.
    pub fn frame(&self, label: &str, (width, height): (usize, usize), real_cursor: bool) -> Frame {
        let mut row = Row::of(Tone::Dim, label);
        let margin = row.width().min(width / 2);
        let (mut rows, mut used, mut cursor_row, mut cursor) = (Vec::new(), row.width(), 0, None);
        for (at, letter) in self.text.grapheme_indices(true).chain([(self.text.len(), " ")]) {
            let shown = if letter == "\n" { " " } else { letter };
            let letter_width = Row::of(None, shown).width();
            if used + letter_width > width && used > margin {
                rows.push(std::mem::replace(&mut row, Row::of(None, &" ".repeat(margin))));
                used = margin;
            }
            let is_cursor = (at..at + letter.len()).contains(&self.cursor);
            if is_cursor {
                (cursor_row, cursor) = (rows.len(), (real_cursor && rows.is_empty()).then_some(used));
            }
            row = row.and((is_cursor && cursor.is_none()).then_some(Tone::Cursor), shown);
            used = if letter == "\n" { usize::MAX / 2 } else { used + letter_width };
        }
        rows.push(row);
        let first = (cursor_row + 1).saturating_sub(height.max(1));
        Frame { rows: rows.into_iter().skip(first).take(height.max(1)).collect(), cursor }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Look;

    #[test]
    fn keys_move_by_letters_words_and_lines() {
        let mut editor = Editor::new("one 报告\ne\u{301}x");
        for input in
            [Input::Left, Input::Backspace, Input::Up, Input::Alt('f'), Input::Ctrl('k'), Input::Home, Input::Ctrl('y')]
        {
            assert!(editor.take(&input));
        }
        assert_eq!(editor.text(), " 报告one\nx");
        assert!(!editor.take(&Input::Up));
    }

    #[test]
    fn the_rows_shown_follow_the_cursor() {
        let rows = Editor::new("a\n\n报告报告b").frame("> ", (7, 3), true).rows;
        let rows: Vec<_> = rows.iter().map(|row| row.painted(Look::default())).collect();
        assert_eq!(rows, ["  报告", "  报告b", "  \x1b[7m \x1b[0m"]);
    }
}
