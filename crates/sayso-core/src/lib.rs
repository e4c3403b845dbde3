//! The concepts that every feature is built from, with the errors and settings that they share.

mod error;
mod plan;
mod shell;
mod verdict;

pub use error::{Context, Error, ErrorKind, Result};
pub use plan::{Plan, Site, Step};
pub use shell::Shell;
pub use verdict::{Access, Grant, Level, Mode, Reason, Verdict};
