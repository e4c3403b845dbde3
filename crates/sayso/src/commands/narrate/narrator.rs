//! What is said while a command runs: flags by rule at once, and the model's comments when they come.

use std::time::{Duration, Instant};

use sayso_core::text;
use sayso_exec::{Observer, Tail};
use sayso_fix::{Scanner, Severity};
use sayso_ui::{Look, Tone, escape_line};

use super::commentator::Commentator;
use crate::app::App;

/// This many are flagged however fast they come, and later ones with [`FLAG_GAP`] between them.
const FREE_FLAGS: usize = 20;
const FLAG_GAP: Duration = Duration::from_secs(1);
/// While the output stays within one line, no more than this waits to be said.
const MAX_WAITING_BYTES: usize = 16 << 10;
/// The summary sees this many of the first errors, wherever they stood.
const KEPT_ERRORS: usize = 3;

pub struct Narrator {
    look: Look,
    scanner: Scanner,
    commentator: Option<Commentator>,
    /// What the commentator has not seen.
    recent: Tail,
    waiting: String,
    errors: usize,
    warnings: usize,
    first_errors: Vec<String>,
    last_flag: Instant,
}

impl Narrator {
    pub fn new(app: &App, command: &str, has_model: bool) -> Self {
        let (scanner, recent, waiting, errors, warnings, first_errors) = Default::default();
        let (commentator, look) = (has_model.then(|| Commentator::start(app, command)), app.output.message_look);
        Self { look, scanner, commentator, recent, waiting, errors, warnings, first_errors, last_flag: Instant::now() }
    }

    /// The last remarks with the tally, and the first errors.
    pub fn finish(mut self, status: i32, took: Duration) -> (String, Vec<String>) {
        self.commentator = None;
        let break_of_line = if self.recent.ends_line() { "" } else { "\n" };
        self.see(b"\n");
        let counts = [text::count(self.errors, "error"), text::count(self.warnings, "warning")].join(", ");
        let tally = format!("status {status} after {:.1} s, {counts}", took.as_secs_f64());
        (format!("{break_of_line}{}{}", self.waiting, line(self.look, "ended", Tone::Dim, &tally)), self.first_errors)
    }
}

impl Observer for Narrator {
    fn see(&mut self, bytes: &[u8]) {
        self.recent.push(bytes);
        self.scanner.push(bytes, &mut |severity, found| {
            let (label, tone, count) = match severity {
                Severity::Error => ("error", Tone::Alarm, &mut self.errors),
                Severity::Warning => ("warning", Tone::Warning, &mut self.warnings),
            };
            *count += 1;
            if label == "error" && *count <= KEPT_ERRORS {
                self.first_errors.push(found.into());
            }
            if (*count <= FREE_FLAGS || self.last_flag.elapsed() > FLAG_GAP) && self.waiting.len() < MAX_WAITING_BYTES {
                self.last_flag = Instant::now();
                self.waiting += &line(self.look, &format!("{label} {count}"), tone, &text::clip(found.trim(), 120));
            }
        });
    }

    fn remarks(&mut self) -> String {
        let comment = self.commentator.as_mut().and_then(|commentator| commentator.exchange(&mut self.recent));
        self.waiting.extend(comment.map(|comment| line(self.look, "model", Tone::Dim, &comment)));
        std::mem::take(&mut self.waiting)
    }
}

fn line(look: Look, label: &str, tone: Tone, text: &str) -> String {
    format!("{} {}\n", look.paint(tone, format_args!("[{label}]")), escape_line(text))
}
