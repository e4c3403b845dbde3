//! The code that runs in the user's shell, and all that passes between it and sayso.

mod exchange;
pub mod history;
mod init;
mod names;
pub mod screen;
mod sentence;
pub mod startup;

pub use exchange::{Hook, Order};
pub use init::{PANEL_ARGUMENT, ROUTE_ARGUMENT, init};
pub use sentence::as_request;
