//! Calling back a user who has looked away: a bell, and a notification from the terminal or the desktop.

use std::collections::VecDeque;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use sayso_engine::find_program;

use crate::Terminal;
use crate::live::Input;
use crate::terminal::Keys;

/// With no sign of the user for this long, they are taken to have left.
const ABSENCE: Duration = Duration::from_secs(10);
const MESSAGE: &str = "sayso is waiting for you";

/// Clones share their state. The default never calls.
#[derive(Clone, Default)]
pub struct Attention(Option<Arc<Mutex<State>>>);

struct State {
    last_seen: Instant,
    /// Absent until the terminal has told.
    has_focus: Option<bool>,
    typed_ahead: VecDeque<Input>,
}

/// While this lives, the terminal tells when its window is left, and keys are not echoed.
pub struct FocusWatch<'a> {
    terminal: &'a Terminal,
    _keys: Keys<'a>,
}

impl Attention {
    pub fn new(is_wanted: bool) -> Self {
        let state = State { last_seen: Instant::now(), has_focus: None, typed_ahead: VecDeque::new() };
        Self(is_wanted.then(|| Arc::new(Mutex::new(state))))
    }

    fn with<T: Default>(&self, work: impl FnOnce(&mut State) -> T) -> T {
        self.0.as_ref().and_then(|state| state.lock().ok()).map(|mut state| work(&mut state)).unwrap_or_default()
    }

    pub(crate) fn notice(&self, input: &Input) {
        self.with(|state| {
            state.last_seen = Instant::now();
            state.has_focus = if let Input::Focus(has) = input { Some(*has) } else { state.has_focus.map(|_| true) };
        });
    }

    pub(crate) fn next_typed_ahead(&self) -> Option<Input> {
        self.with(|state| state.typed_ahead.pop_front())
    }

    pub(crate) fn forget_typed_ahead(&self) {
        self.with(|state| state.typed_ahead.clear());
    }
}

impl Terminal {
    /// For a wait in which no command has the terminal.
    pub fn watch_focus(&self) -> Option<FocusWatch<'_>> {
        let keys =
            self.attention.0.as_ref().filter(|_| !self.look.plain).and_then(|_| self.keys_with_signals().ok())?;
        self.report_focus(true);
        Some(FocusWatch { terminal: self, _keys: keys })
    }

    pub(crate) fn report_focus(&self, wanted: bool) {
        if self.attention.0.is_some() {
            self.write(if wanted { "\x1b[?1004h" } else { "\x1b[?1004l" });
        }
    }

    /// sayso is about to wait for the user.
    pub(crate) fn call_user(&self) {
        let has_left = self.attention.with(|state| {
            let has_left = state.has_focus.take_if(|has| !*has).is_some() || state.last_seen.elapsed() > ABSENCE;
            state.last_seen = Instant::now();
            has_left
        });
        if has_left {
            self.write("\x07");
            self.notify();
        }
    }

    /// The terminal's own way also works over SSH.
    fn notify(&self) {
        let variable = |name| std::env::var(name).unwrap_or_default();
        let names = ["TERM", "TERM_PROGRAM", "LC_TERMINAL"].map(variable).join(" ").to_lowercase();
        let has_desktop = ["DISPLAY", "WAYLAND_DISPLAY"].map(variable).concat() != "";
        let sequence = match find_program("notify-send").filter(|_| has_desktop) {
            _ if self.look.plain => return,
            _ if names.contains("kitty") => format!("\x1b]99;;{MESSAGE}\x1b\\"),
            _ if names.contains("iterm") => format!("\x1b]9;{MESSAGE}\x07"),
            Some(program) => {
                let mut command = Command::new(program);
                command.arg(MESSAGE).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
                std::thread::spawn(move || command.status());
                return;
            }
            None => format!("\x1b]777;notify;sayso;{MESSAGE}\x07"),
        };
        match variable("TMUX").is_empty() {
            true => self.write(&sequence),
            false => self.write(&format!("\x1bPtmux;{}\x1b\\", sequence.replace('\x1b', "\x1b\x1b"))),
        }
    }
}

impl Drop for FocusWatch<'_> {
    fn drop(&mut self) {
        let (terminal, attention) = (self.terminal, &self.terminal.attention);
        terminal.report_focus(false);
        while let Some(Ok(input)) = terminal.has_input(Duration::ZERO).then(|| terminal.read_input()) {
            match input {
                Input::Closed => break,
                Input::Focus(_) => {}
                input => attention.with(|state| state.typed_ahead.push_back(input)),
            }
        }
        // This terminal would have told, had its window been left.
        attention.with(|state| {
            state.last_seen = if state.has_focus == Some(true) { Instant::now() } else { state.last_seen }
        });
    }
}
