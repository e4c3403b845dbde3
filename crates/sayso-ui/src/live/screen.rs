//! Some rows of the terminal that are redrawn in place, and erased at the end.
//!
//! Between two frames the terminal's cursor rests on the first row. Terminals differ in how they rearrange rows on a
//! resize, but all keep the cursor with its row, so that is the one place from which to draw again.

use std::time::Duration;

use sayso_core::Result;

use super::{Input, Row};
use crate::Terminal;
use crate::terminal::Keys;

const MOUSE: &str = "\x1b[?1000h\x1b[?1006h";
const NO_MOUSE: &str = "\x1b[?1006l\x1b[?1000l";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub rows: Vec<Row>,
    /// The column of the terminal's own cursor, on the first row. Without one it is hidden.
    pub cursor: Option<usize>,
}

pub struct Screen<'a> {
    terminal: &'a Terminal,
    keys: Keys<'a>,
    is_under_prompt: bool,
    drawn: Frame,
    drawn_size: (usize, usize),
    /// The row of a click, until the terminal has said on which one the frame starts.
    click: Option<usize>,
}

impl<'a> Screen<'a> {
    /// Starts on the cursor's row, which must be empty. Keys that were typed ahead count.
    pub fn here(terminal: &'a Terminal) -> Result<Self> {
        let keys = terminal.keys_typed_ahead_too()?;
        terminal.write("\x1b[?2004h");
        terminal.report_focus(true);
        Ok(Self { terminal, keys, is_under_prompt: false, drawn: Frame::default(), drawn_size: (0, 0), click: None })
    }

    /// Starts below the cursor's row, takes the mouse, and returns to that row at the end.
    pub fn under_prompt(terminal: &'a Terminal) -> Result<Self> {
        let mut screen = Self::here(terminal)?;
        screen.is_under_prompt = true;
        terminal.write(&format!("\r\n{MOUSE}"));
        Ok(screen)
    }

    /// Columns and rows.
    pub fn size(&self) -> (usize, usize) {
        let or = |known: usize, usual| if known == 0 { usual } else { known };
        (or(self.terminal.columns(), 80), or(self.terminal.rows(), 24))
    }

    /// `frame` is given the size. It is not called while input is waiting, so that a burst of keys costs one frame.
    pub fn draw(&mut self, frame: impl FnOnce((usize, usize)) -> Frame) {
        if self.drawn_size != (0, 0) && self.terminal.has_input(Duration::ZERO) {
            return;
        }
        let size = self.size();
        let mut frame = frame(size);
        frame.rows.truncate(size.1);
        if frame == self.drawn && size == self.drawn_size {
            return;
        }
        let is_smaller = frame.rows.len() < self.drawn.rows.len() || size != self.drawn_size;
        let paint = |row: &Row| format!("\x1b[K{}", row.clone().clipped(size.0).painted(self.terminal.look));
        let rows = frame.rows.iter().map(paint).collect::<Vec<_>>().join("\r\n");
        let step = |count: usize, way: char| if count == 0 { String::new() } else { format!("\x1b[{count}{way}") };
        let up = step(frame.rows.len().saturating_sub(1), 'A');
        let cursor = frame.cursor.map(|column| step(column, 'C') + "\x1b[?25h").unwrap_or_default();
        // Without wrapping, a letter that the terminal finds wider cannot add a row.
        let erase = if is_smaller { ERASE } else { "\r" };
        self.terminal.write(&format!("\x1b[?25l\x1b[?7l{erase}{rows}\x1b[?7h\r{up}{cursor}"));
        (self.drawn, self.drawn_size) = (frame, size);
    }

    /// Nothing when `patience` has passed.
    pub fn next(&mut self, patience: Duration) -> Result<Option<Input>> {
        self.terminal.cancel.check()?;
        let typed_ahead = self.terminal.attention.next_typed_ahead();
        if typed_ahead.is_some() || !self.terminal.has_input(patience) {
            return Ok(typed_ahead);
        }
        Ok(match self.terminal.read_input()? {
            Input::Click(row) => {
                self.click = Some(row);
                self.terminal.write("\x1b[6n");
                None
            }
            Input::CursorRow(first) => self.click.take().and_then(|row| row.checked_sub(first)).map(Input::Click),
            input => Some(input),
        })
    }

    /// Clears the terminal, and goes on at its top.
    pub fn clear(&mut self) {
        self.terminal.write("\x1b[H\x1b[2J");
        self.drawn_size = (0, 0);
    }
}

/// From the row's start on. tmux would save the screen to its scrollback, were that done from the top left corner.
const ERASE: &str = "\r\x1b[K\x1b[C\x1b[J\r";

impl Drop for Screen<'_> {
    fn drop(&mut self) {
        self.terminal.report_focus(false);
        self.terminal.write(&format!("{ERASE}\x1b[?25h"));
        match self.is_under_prompt {
            // Pastes stay bracketed, as the shell has them. An Enter too many must not reach the prompt.
            true => {
                self.terminal.write(&format!("{NO_MOUSE}\x1b[A"));
                self.keys.discard();
            }
            false => self.terminal.write("\x1b[?2004l"),
        }
    }
}
