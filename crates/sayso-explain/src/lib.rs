//! Breaks a command into its parts, and explains each from this machine's manuals or from built-in descriptions. No
//! model is asked and nothing is run.

mod brief;
mod call;
mod descriptions;
mod expansions;
mod fitting;
mod keywords;
mod line;
mod part;
mod passages;
mod prose;
mod redirection;
mod spell;
mod table;
mod windows;

use sayso_core::Shell;
use sayso_guard::outline::Unparsed;
use sayso_manual::Manual;

pub use part::{Kind, Part, Source};
pub use passages::passages;
pub use prose::looks_like_command;

/// The parts of `command`, in reading order.
pub fn explain(command: &str, shell: Shell, manual: &Manual) -> Result<Vec<Part>, Unparsed> {
    line::Line::new(command, shell, manual).explain(0)
}
