//! The narrow form of a command that the user can always allow.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shape {
    /// Every word of the command or, with `any_operands`, its program, subcommand and sorted flags.
    pub(crate) words: Vec<String>,
    #[serde(default)]
    pub(crate) any_operands: bool,
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.words.join(" "), if self.any_operands { " ..." } else { "" })
    }
}
