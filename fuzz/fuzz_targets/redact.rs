//! Checks that redaction never panics, is idempotent and is quick. Run with `cargo fuzz run -s none redact`.

#![no_main]

use sayso_redact::redact;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let redacted = redact(&text);
    assert_eq!(redact(&redacted), redacted);
});
