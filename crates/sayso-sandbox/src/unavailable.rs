//! Systems that cannot confine: no sandbox can be made there.

use std::path::Path;
use std::process::Command;

use sayso_core::{Grant, Result};

pub enum Confinement {}

impl Confinement {
    pub fn is_available() -> bool {
        false
    }

    pub fn new(_grants: &[Grant], _terminal: Option<&Path>) -> Result<Self> {
        Err(crate::unavailable())
    }

    pub fn command(&self, _program: &Path) -> Command {
        match *self {}
    }

    pub fn stopped_something(&self, _output_tail: &str, _succeeded: bool) -> bool {
        match *self {}
    }
}
