//! One line on stderr that says what sayso is waiting for, and is gone when the wait ends.

use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use sayso_core::text;

use crate::{Output, Tone};

const REDRAW: Duration = Duration::from_millis(100);

pub struct StatusLine {
    output: Output,
    redraws: bool,
    drawn: Option<Instant>,
    /// The stage under way, when it started, and with how many bytes done.
    stage: Option<(&'static str, Instant, u64)>,
    logged_tenths: Option<u64>,
}

impl StatusLine {
    pub fn new(output: Output) -> Self {
        let redraws = io::stderr().is_terminal() && !output.message_look.plain;
        Self { output, redraws, drawn: None, stage: None, logged_tenths: None }
    }

    /// Shown only where it can be taken away again.
    pub fn show(&mut self, text: &str) {
        if self.redraws {
            let columns = rustix::termios::tcgetwinsize(io::stderr()).map_or(0, |size| usize::from(size.ws_col));
            // A line that wraps cannot be erased.
            let text = text::clip(text, columns.checked_sub(2).unwrap_or(78));
            self.output.message(&format!("\r{}\x1b[K", self.output.message_look.paint(Tone::Dim, text)));
            self.drawn = Some(Instant::now());
        }
    }

    /// Where nothing is redrawn, each tenth gets a line.
    pub fn progress(&mut self, stage: &'static str, done: u64, all: u64) {
        if self.stage.is_none_or(|(current, ..)| current != stage) {
            (self.stage, self.logged_tenths) = (Some((stage, Instant::now(), done)), None);
        }
        let percent = done.saturating_mul(100).checked_div(all).unwrap_or(100);
        let line = format!("{stage}: {percent}% of {}", text::size(all));
        if !self.redraws && self.logged_tenths.replace(percent / 10) != Some(percent / 10) {
            self.output.note(&line);
        } else if let Some((_, since, at_start)) =
            self.stage.filter(|_| self.drawn.is_none_or(|at| at.elapsed() > REDRAW))
        {
            let rate = done.saturating_sub(at_start) as f64 / since.elapsed().as_secs_f64();
            let seconds_left = all.saturating_sub(done) as f64 / rate;
            let left = match seconds_left {
                _ if since.elapsed().as_secs() < 1 || !seconds_left.is_finite() => String::new(),
                ..90.0 => format!(", {seconds_left:.0} s left"),
                _ => format!(", {:.0} min left", seconds_left / 60.0),
            };
            self.show(&(line + &left));
        }
    }

    pub fn clear(&mut self) {
        if self.drawn.take().is_some() {
            self.output.message("\r\x1b[K");
        }
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        self.clear();
    }
}
