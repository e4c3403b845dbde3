//! Plans, and the place where one runs.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Level, Shell};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    pub command: String,
    #[serde(default)]
    pub reason: Option<String>,
    /// The level that the model gave this step. It can raise the guard's verdict and never lower it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub risk_hint: Option<Level>,
}

impl Step {
    pub fn new(command: impl Into<String>) -> Self {
        Self { command: command.into(), reason: None, risk_hint: None }
    }
}

/// Steps that run in order in one shell, and stop at the first failure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan {
    pub steps: Vec<Step>,
}

impl Plan {
    pub fn single(command: impl Into<String>) -> Self {
        Self { steps: vec![Step::new(command)] }
    }

    /// The commands, one after the other, for showing and searching. Running this text would not stop at a failure.
    pub fn commands(&self) -> String {
        self.steps.iter().map(|step| step.command.as_str()).collect::<Vec<_>>().join("\n")
    }
}

/// Where a plan runs. A verdict and an approval hold for one site only.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Site {
    pub shell: Shell,
    pub folder: PathBuf,
    pub home: PathBuf,
}
