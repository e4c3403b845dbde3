//! A plan that was really run, as the journal remembers it.

use serde::{Deserialize, Serialize};

use crate::{Level, Shell};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Run {
    /// Given by the journal, and never used twice.
    pub id: i64,
    /// Seconds since 1970, UTC.
    pub started: i64,
    /// Absent when the user gave the command itself.
    pub request: Option<String>,
    pub model: Option<String>,
    pub shell: Shell,
    pub folder: String,
    pub level: Level,
    pub steps: Vec<StepRun>,
    /// Absent while the run goes on, and for good when sayso was killed during it.
    pub status: Option<i32>,
    pub milliseconds: Option<i64>,
    /// Why it failed, in one line.
    pub cause: Option<String>,
    /// A secret was taken out of a command, so the stored text is not what ran.
    pub redacted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StepRun {
    pub command: String,
    pub reason: Option<String>,
    /// Absent when the step did not start or did not end.
    pub status: Option<i32>,
}
