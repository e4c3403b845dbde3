//! The line that a sentence at the prompt becomes.

use sayso_core::Shell;

/// Double quotes leave an apostrophe readable.
pub fn as_request(sentence: &str, shell: Shell) -> String {
    let sentence = sentence.trim();
    let is_literal_in_double_quotes = !sentence.contains(['"', '$', '`', '\\', '!', '“', '”', '„']);
    let quoted = if is_literal_in_double_quotes { format!("\"{sentence}\"") } else { shell.quoted(sentence) };
    format!("sayso {quoted}")
}
