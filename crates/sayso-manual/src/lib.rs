//! What programs and flags mean, from this machine's manual pages, and the checks that a command passes before it is
//! shown. Nothing here runs a program.

mod check;
mod index;
mod locate;
mod manual;
mod nearest;
mod page;
mod quirks;
mod read;
mod roff;
mod split;

pub use check::{Checker, Problem, ProblemKind};
pub use manual::Manual;
pub use page::{Flag, Page, Spelling, Subcommand, Takes};
pub use split::{Argument, Documented, Meaning, StandIns};
