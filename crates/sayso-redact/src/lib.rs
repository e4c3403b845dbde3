//! Removes secrets from commands, requests and output, and puts them back where a command needs them.
//!
//! Nothing is compiled or loaded at run time, because the first call is on the start-up path.

mod find;
mod judge;
mod name;
mod place;
mod quote;
mod shapes;
mod spans;
mod text;
mod value;
mod vault;

use std::borrow::Cow;

pub use shapes::{SHAPES, Shape};
pub use vault::Vault;

/// What stands in place of a secret that is gone for good.
pub const REDACTED: &str = "[REDACTED]";

/// Followed by a number, what stands in place of a secret that a vault holds.
const PLACEHOLDER: &str = "SAYSO_SECRET_";

/// Replaces each secret by [`REDACTED`]. Idempotent, and linear in the length of the text.
pub fn redact(text: &str) -> Cow<'_, str> {
    spans::mask(text, &find::secrets(text))
}
