//! Makes text from files and output one word of a command.

use sayso_core::Shell;

/// A word that the shell passes on as exactly `text`. It is quoted only where it must be.
pub fn word(text: &str, shell: Shell) -> String {
    shell.word(text)
}

/// A path as a word that no program takes for a flag.
pub fn path(path: &str, shell: Shell) -> String {
    if path.starts_with('-') { word(&format!("./{path}"), shell) } else { word(path, shell) }
}

/// It can be a package's, a module's or a subcommand's name, and cannot be a flag, an address or a local file.
pub fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_.+-".contains(c))
}
