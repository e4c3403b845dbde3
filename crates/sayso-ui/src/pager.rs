//! Showing a long text on the terminal, a screen at a time.

use sayso_core::Result;

use crate::terminal::Key;
use crate::{Markdown, Terminal, Tone};

impl Terminal {
    pub fn page_markdown(&self, text: &str) -> Result<()> {
        let width = Some(self.columns()).filter(|&columns| columns > 0).unwrap_or(usize::MAX / 8);
        let rows = Markdown::rows(text).into_iter().flat_map(|row| row.wrapped(width));
        self.page(&rows.map(|row| row.painted(self.look) + "\n").collect::<String>())
    }

    /// `text` is already safe to draw.
    pub(crate) fn page(&self, text: &str) -> Result<()> {
        let lines: Vec<&str> = text.lines().collect();
        // A screen reader has its own way through long text.
        let height = Some(self.rows()).filter(|&rows| rows > 4 && !self.look.plain).map_or(usize::MAX, |rows| rows - 2);
        for (page, shown) in lines.chunks(height).enumerate() {
            if page > 0 {
                let keys = self.keys()?;
                let left = lines.len() - page * height;
                self.write(&self.look.paint(Tone::Dim, format_args!("{left} more lines · space go on · q stop")));
                let key = keys.next();
                self.write("\r\x1b[K");
                // Enter is left out, so that one too many cannot reach the question that follows.
                if key? != Key::Space {
                    break;
                }
            }
            self.write(&(shown.join("\n") + "\n"));
        }
        self.write(self.look.gap());
        Ok(())
    }
}
