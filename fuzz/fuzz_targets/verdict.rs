//! Checks that any text gets a sound verdict in every shell, with no panic or overflow. The text is never run.
//!
//! Run with `cargo fuzz run -s none verdict -- -timeout=2`, which makes a slow input a failure.

#![no_main]

use sayso_core::{Shell, Site};
use sayso_guard::{Guard, is_complete};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    for shell in [Shell::Bash, Shell::Sh, Shell::Zsh, Shell::Fish, Shell::PowerShell, Shell::Cmd] {
        let site = Site { shell, folder: "/home/user/app".into(), home: "/home/user".into() };
        let verdict = Guard::default().verdicts(&[&text], &site).remove(0);
        assert_eq!(verdict.reasons.iter().map(|reason| reason.level).max(), Some(verdict.level));
        assert!(verdict.reasons.iter().all(|reason| text.get(reason.span.clone()).is_some()));
        assert!(is_complete(&text, shell) || verdict.level >= sayso_core::Level::Danger);
    }
});
