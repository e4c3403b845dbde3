//! The background process that keeps the model in memory for every terminal. It only generates text.

mod address;
mod client;
mod protocol;
mod server;

pub use client::{LocalModel, status, stop};
pub use protocol::Status;
pub use server::serve;

/// The only argument of a sayso that is to become the background process.
pub const ARGUMENT: &str = "--serve-on-device-model";
