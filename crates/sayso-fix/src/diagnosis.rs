//! What is known about a failure, and what is concluded from it.

use sayso_core::Site;
use sayso_manual::Manual;

#[derive(Clone, Copy)]
pub struct Failed<'a> {
    /// Empty when only piped output is known.
    pub command: &'a str,
    pub status: Option<i32>,
    /// `None` when it is unknown. The command, its status and the machine are then the only evidence.
    pub output: Option<&'a str>,
    pub site: &'a Site,
    /// The user's aliases and functions.
    pub names: &'a [String],
    pub manual: &'a Manual,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnosis {
    /// One line. It may quote the command or its output, so it needs the same redaction.
    pub cause: String,
    /// Best first. Empty when only the cause is known.
    pub fixes: Vec<Fix>,
    pub prevention: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// One line for the site's shell, to run instead of the failed command.
    pub command: String,
    pub reason: String,
    /// The tool itself said so, or only one reading exists.
    pub is_sure: bool,
}

impl Diagnosis {
    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), fixes: Vec::new(), prevention: None }
    }

    pub(crate) fn sure(self, command: String, reason: impl Into<String>) -> Self {
        self.fix(command, reason, true)
    }

    pub(crate) fn likely(self, command: String, reason: impl Into<String>) -> Self {
        self.fix(command, reason, false)
    }

    pub(crate) fn fix(mut self, command: String, reason: impl Into<String>, is_sure: bool) -> Self {
        if self.fixes.iter().all(|fix| fix.command != command) {
            self.fixes.push(Fix { command, reason: reason.into(), is_sure });
        }
        self
    }

    pub(crate) fn prevented_by(self, prevention: impl Into<String>) -> Self {
        Self { prevention: Some(prevention.into()), ..self }
    }
}
