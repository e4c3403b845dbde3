//! Checks that redaction never panics, is idempotent and is quick, and that hiding loses nothing.
//!
//! Run with `cargo fuzz run -s none redact -- -timeout=2`, which makes a slow input a failure.

#![no_main]

use sayso_core::Shell;
use sayso_redact::{Vault, redact};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let redacted = redact(&text);
    assert_eq!(redact(&redacted), redacted);

    let mut vault = Vault::default();
    let hidden = vault.hide(&text);
    assert_eq!(vault.restore_text(&hidden), text);
    for shell in [Shell::Zsh, Shell::Fish, Shell::PowerShell, Shell::Cmd] {
        if let Ok(command) = vault.restore(&hidden, shell) {
            vault.conceal(&command);
        }
    }
});
