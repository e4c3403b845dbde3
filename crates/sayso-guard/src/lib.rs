//! Judges commands, and is the only source of the right to run one.

mod approval;
mod guard;

pub use approval::{Approved, Consent, Gate, Judged, Policy, Refusal};
pub use guard::{Guard, is_complete};
