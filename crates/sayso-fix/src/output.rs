//! A command's output, prepared for searching: plain, bounded, and with one kind of quote.

use memchr::memmem;

use crate::{data, stream};

/// Of longer output, this much of the start and of the end is read.
const END_BYTES: usize = 12 << 10;

#[derive(Default)]
pub struct Output {
    pub text: String,
    /// With the same offsets as `text`.
    pub lower: String,
}

impl Output {
    pub fn new(raw: &str) -> Self {
        let raw = raw.as_bytes();
        let plain = match raw.len().checked_sub(END_BYTES).filter(|&tail| tail > END_BYTES) {
            Some(tail) => stream::plain_text(&raw[..END_BYTES]) + "\n" + &stream::plain_text(&raw[tail..]),
            None => stream::plain_text(raw),
        };
        let text = plain.replace(['‘', '’', '“', '”', '`', '"'], "'");
        Self { lower: text.to_ascii_lowercase(), text }
    }

    /// `phrase` is in lower case.
    pub fn find(&self, phrase: &str) -> Option<usize> {
        memmem::find(self.lower.as_bytes(), phrase.as_bytes())
    }

    /// The first few lines for each phrase of a kind in `phrases.txt`.
    pub fn lines_of(&self, kind: &str) -> Vec<&str> {
        let places = |phrase: &'static str| memmem::find_iter(self.lower.as_bytes(), phrase).take(8);
        data::phrases(kind).flat_map(places).map(|at| self.line_at(at)).collect()
    }

    /// All that follows the first phrase of a kind.
    pub fn after(&self, kind: &str) -> Option<&str> {
        let ends = data::phrases(kind).filter_map(|phrase| Some(self.find(phrase)? + phrase.len()));
        ends.min().map(|end| &self.text[end..])
    }

    pub fn line_at(&self, at: usize) -> &str {
        let start = self.text[..at].rfind('\n').map_or(0, |end| end + 1);
        self.text[start..].lines().next().unwrap_or_default()
    }
}

/// Whether `line` holds `word` whole, perhaps as the end of a longer path.
pub fn mentions(line: &str, word: &str) -> bool {
    let continues = |c: char| c.is_alphanumeric() || "_-".contains(c);
    !word.is_empty()
        && line.match_indices(word).any(|(at, _)| {
            let after = &line[at + word.len()..];
            !line[..at].ends_with(|c| continues(c) || c == '.')
                && !after.strip_prefix('.').unwrap_or(after).starts_with(continues)
        })
}

/// The names and flags in a stretch of output.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_alphanumeric() && !"_-:./".contains(c));
    pieces.map(|piece| piece.trim_end_matches(['.', ':'])).filter(|piece| !piece.is_empty()).take(1500)
}
