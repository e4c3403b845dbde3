//! Models behind a network address, and the HTTP client that reaches them.

pub mod http;
mod openai;

pub use openai::{API_KEY_VARIABLE, OpenAiCompatible};
