//! Runs plans for real. Nothing here accepts a command that is not [`sayso_guard::Approved`].

mod driver;
mod input;
mod pty;
mod relay;
mod run;
mod signals;
mod state;
mod tail;

pub use input::Input;
pub use run::{Options, Report, run};
pub use sayso_sandbox::is_available as can_confine;
pub use signals::cancel_on_interrupt;
pub use state::Exports;
