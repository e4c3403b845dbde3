//! What sayso remembers between runs.

mod journal;
mod schema;

pub use journal::{Filter, Journal};
