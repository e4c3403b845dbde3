//! Why a command failed and what to run instead, from its text, its output and this machine's files. Nothing here
//! starts a process or asks a model.

mod case;
mod causes;
mod data;
mod diagnosis;
mod forceful;
mod harmless;
mod machine;
mod near;
mod output;
mod part;
mod quote;
mod rules;
mod stream;

pub use causes::diagnose;
pub use diagnosis::{Diagnosis, Failed, Fix};
pub use forceful::is_forceful;
pub use harmless::is_nothing_wrong;
pub use stream::{Digest, Scanner, Severity};
