//! Spells out values that are a small language of their own. Each function gives `None` for what it cannot read whole.

mod find;
mod mode;
mod sed;

pub use find::find_test;
pub use mode::mode;

use crate::table::SIGNALS;

/// By the role that the built-in description gives the value.
pub fn value(role: &str, text: &str) -> Option<String> {
    match role {
        "mode" => mode(text),
        "signal" => signal(text),
        "sed" => sed::script(text),
        _ => None,
    }
}

/// By number or by name, with or without `SIG`.
pub fn signal(text: &str) -> Option<String> {
    let name = text.to_ascii_uppercase();
    SIGNALS.get(name.strip_prefix("SIG").unwrap_or(&name)).map(String::from)
}
