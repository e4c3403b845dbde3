//! Makes text from files and output one word of a command.

use sayso_core::Shell;

/// A word that the shell passes on as exactly `text`. It is quoted only where it must be.
pub fn word(text: &str, shell: Shell) -> String {
    let marks = if shell == Shell::PowerShell { "_./-:=" } else { "_./-:=+,@%" };
    if text.starts_with(|c| !"=%".contains(c)) && text.chars().all(|c| c.is_alphanumeric() || marks.contains(c)) {
        return text.to_owned();
    }
    let inside = match shell {
        Shell::Fish => text.replace('\\', r"\\").replace('\'', r"\'"),
        // PowerShell takes curly quotes for straight ones.
        Shell::PowerShell => {
            text.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)))).collect()
        }
        _ => text.replace('\'', r"'\''"),
    };
    format!("'{inside}'")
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
