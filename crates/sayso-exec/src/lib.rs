//! Runs plans: for real only what is [`sayso_guard::Approved`], and in a preview what is [`sayso_guard::Previewable`].

mod driver;
mod input;
mod keeper;
mod preview;
mod pty;
mod relay;
mod run;
mod signals;
mod state;
mod tail;
mod trial;

pub use input::Input;
pub use keeper::{Keeper, Kept, Method, Strictness, can_watch, gains_rights, heir};
pub use preview::{Previewed, Previewing, Rehearsal, preview};
pub use relay::Observer;
pub use run::{Options, Report, run};
pub use sayso_preview::Obstacle;
pub use sayso_sandbox::is_available as can_confine;
pub use signals::cancel_on_interrupt;
pub use state::{Export, Exports};
pub use tail::Tail;
pub use trial::is_tried_confined;
