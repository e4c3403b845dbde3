//! What sayso remembers between runs.

mod chats;
mod journal;
mod schema;

pub use journal::{Filter, Journal};
