//! The two output streams: data on stdout, and everything else on stderr.

use std::io::{self, IsTerminal, Write};

use sayso_core::{Context, Error, ErrorKind, Result};

use crate::{Look, Tone, escape};

#[derive(Clone, Copy, Debug)]
pub struct Output {
    pub data_look: Look,
    pub message_look: Look,
}

impl Output {
    pub fn new(plain: bool) -> Self {
        Self {
            data_look: Look::new(plain, io::stdout().is_terminal()),
            message_look: Look::new(plain, io::stderr().is_terminal()),
        }
    }

    /// Text that is already safe to draw.
    pub fn data(&self, text: &str) -> Result<()> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                Err(Error::new(ErrorKind::ClosedPipe, "closed pipe"))
            }
            written => written.cannot("write the output"),
        }
    }

    /// One line that a program gets byte for byte, and a terminal escaped.
    pub fn exact_line(&self, text: &str) -> Result<()> {
        self.data(&format!("{}\n", if io::stdout().is_terminal() { escape(text) } else { text.into() }))
    }

    pub fn json(&self, value: &serde_json::Value) -> Result<()> {
        self.data(&format!("{value}\n"))
    }

    /// Text that is already safe to draw. There is nowhere to report that it could not be written.
    pub fn message(&self, text: &str) {
        let _ = io::stderr().write_all(text.as_bytes());
    }

    pub fn note(&self, text: &str) {
        self.message(&format!("{}\n", self.message_look.paint(Tone::Dim, escape(text))));
    }

    pub fn labelled(&self, label: &str, tone: Tone, text: &str) {
        self.message(&format!("{} {}\n", self.message_look.paint(tone, format_args!("{label}:")), escape(text)));
    }

    pub fn error(&self, error: &Error) {
        self.problem("error", Tone::Alarm, error);
    }

    /// An error that the work goes on after.
    pub fn warning(&self, error: &Error) {
        self.problem("warning", Tone::Warning, error);
    }

    fn problem(&self, label: &str, tone: Tone, error: &Error) {
        self.labelled(label, tone, &error.message);
        if let Some(hint) = &error.hint {
            self.labelled("hint", Tone::Strong, hint);
        }
    }
}
