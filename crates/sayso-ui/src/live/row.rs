//! One row of the screen as pieces of text with tones, and fitting text to a width.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use crate::{Look, Tone, escape_line};

/// Its text is safe to draw.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Row(Vec<(Option<Tone>, String)>);

impl Row {
    pub fn of(tone: impl Into<Option<Tone>>, text: &str) -> Self {
        Self::default().and(tone, text)
    }

    #[must_use]
    pub fn and(mut self, tone: impl Into<Option<Tone>>, text: &str) -> Self {
        self.0.push((tone.into(), escape_line(&text.replace('\t', "    ")).into_owned()));
        self
    }

    #[must_use]
    pub fn then(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    pub fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| text.width()).sum()
    }

    /// With an ellipsis where something is lost.
    #[must_use]
    pub fn clipped(mut self, width: usize) -> Self {
        if self.width() <= width {
            return self;
        }
        let mut room = width.saturating_sub(1);
        for (_, text) in &mut self.0 {
            let (kept, lost) = split_at_width(text, room);
            room = if lost.is_empty() { room - kept.width() } else { 0 };
            text.truncate(kept.len());
        }
        self.and(Tone::Dim, &"…".repeat(width.min(1)))
    }

    /// Exactly `width` wide.
    #[must_use]
    pub fn filled(self, width: usize) -> Self {
        let row = self.clipped(width);
        let padding = " ".repeat(width.saturating_sub(row.width()));
        row.and(None, &padding)
    }

    pub fn painted(&self, look: Look) -> String {
        let pieces = self.0.iter().filter(|(_, text)| !text.is_empty());
        pieces.map(|(tone, text)| tone.map_or_else(|| text.clone(), |tone| look.paint(tone, text))).collect()
    }

    /// Breaks between words where it can.
    pub fn wrapped(&self, width: usize) -> Vec<Self> {
        let (mut rows, mut row, mut used, width) = (Vec::new(), Self::default(), 0, width.max(2));
        for (tone, mut word) in
            self.0.iter().flat_map(|(tone, text)| text.split_inclusive(' ').map(move |word| (*tone, word)))
        {
            let is_short = word.len() <= 4 * width && word.trim_end().width() <= width;
            if is_short && used + word.trim_end().width() > width {
                rows.push(std::mem::take(&mut row));
                used = 0;
            }
            loop {
                let (fitting, rest) = split_at_width(word, width - used);
                // Wider than any row, which no real letter is.
                let (fitting, rest) = if used == 0 && fitting.is_empty() { (rest, "") } else { (fitting, rest) };
                row.0.push((tone, fitting.into()));
                used = width.min(used + fitting.width());
                if rest.is_empty() || rest == " " {
                    break;
                }
                rows.push(std::mem::take(&mut row));
                (word, used) = (rest, 0);
            }
        }
        rows.push(row);
        rows
    }
}

fn split_at_width(text: &str, width: usize) -> (&str, &str) {
    let mut used = 0;
    let beyond = text.grapheme_indices(true).find(|(_, letter)| {
        used += letter.width();
        used > width
    });
    text.split_at(beyond.map_or(text.len(), |(at, _)| at))
}

pub fn wrap(tone: impl Into<Option<Tone>>, text: &str, width: usize) -> Vec<Row> {
    let tone = tone.into();
    text.lines().flat_map(|line| Row::of(tone, line).wrapped(width)).collect()
}

/// Short items, as many on each line as fit.
pub fn pack(items: impl IntoIterator<Item: Into<String>>, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for item in items.into_iter().map(Into::into) {
        match lines.pop() {
            Some(line) if line.width() + 3 + item.width() <= width => lines.push(format!("{line} · {item}")),
            full => lines.extend(full.into_iter().chain([item])),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_fits_and_wrapping_loses_only_blanks() {
        let mut random = fastrand::Rng::with_seed(1);
        let pieces = ["a", "word", " ", "报告", "e\u{301}", "👩‍💻", "\x1b", "\t", "averyveryverylongword"];
        for _ in 0..1000 {
            let text: String = (0..random.usize(..14)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (row, width) = (Row::of(None, &text), random.usize(2..20));
            let letters =
                |rows: &[Row]| rows.iter().map(|row| row.painted(Look::default()).replace(' ', "")).collect::<String>();
            let rows = row.wrapped(width);
            assert!(rows.iter().all(|row| row.width() <= width), "{text:?} in {width}");
            assert_eq!(letters(&rows), letters(std::slice::from_ref(&row)));
            assert_eq!(row.filled(width).width(), width, "{text:?}");
        }
    }
}
