//! Environment variables that name the same place on every Windows machine.

use super::{Part, Word};

pub fn push_variable(word: &mut Word, name: &str, splits: bool) {
    let name = name.to_ascii_uppercase();
    let (variable, text) = match name.as_str() {
        "USERPROFILE" | "HOMEPATH" => (Some("HOME"), ""),
        "APPDATA" => (Some("HOME"), r"\AppData\Roaming"),
        "LOCALAPPDATA" => (Some("HOME"), r"\AppData\Local"),
        "SYSTEMROOT" | "WINDIR" => (None, r"C:\Windows"),
        "SYSTEMDRIVE" | "HOMEDRIVE" => (None, "C:"),
        "PROGRAMFILES" | "PROGRAMFILES(X86)" | "PROGRAMW6432" => (None, r"C:\Program Files"),
        "PROGRAMDATA" | "ALLUSERSPROFILE" => (None, r"C:\ProgramData"),
        name => (Some(name), ""),
    };
    word.parts.extend(variable.map(|name| Part::variable(name, splits)));
    if !text.is_empty() {
        word.push_text(text, true);
    }
}
