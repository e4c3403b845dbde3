//! The last command in a shell's history file, for a shell without hooks.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::PathBuf;

use sayso_core::{Folders, Shell};

const TAIL_BYTES: u64 = 64 << 10;
/// zsh writes some bytes as this one, followed by the byte with a bit flipped.
const ZSH_META: u8 = 0x83;

/// sayso's own invocations are passed over. A private line is the end of the search.
pub fn last_command(shell: Shell, folders: &Folders) -> Option<String> {
    let mut file = files_of(shell, folders).into_iter().find_map(|path| File::open(path).ok())?;
    file.seek(SeekFrom::Start(file.metadata().ok()?.len().saturating_sub(TAIL_BYTES))).ok()?;
    let mut bytes = Vec::new();
    file.take(TAIL_BYTES).read_to_end(&mut bytes).ok()?;
    let is_ours = |line: &str| {
        line.rsplit(['|', '&', ';']).next().and_then(|last| last.split_whitespace().next()) == Some("sayso")
    };
    entries(&bytes, shell)
        .into_iter()
        .rfind(|line| !line.trim().is_empty() && !is_ours(line))
        .filter(|line| !line.starts_with(' '))
}

fn files_of(shell: Shell, folders: &Folders) -> Vec<PathBuf> {
    let (home, data) = (&folders.home, folders.data.parent().unwrap_or(&folders.home));
    let chosen = std::env::var_os("HISTFILE").map(PathBuf::from).into_iter();
    match shell {
        Shell::Bash | Shell::Sh => chosen.chain([home.join(".bash_history")]).collect(),
        Shell::Zsh => chosen.chain([".zsh_history", ".histfile"].map(|name| home.join(name))).collect(),
        Shell::Fish => vec![data.join("fish/fish_history")],
        Shell::PowerShell => vec![data.join("powershell/PSReadLine/ConsoleHost_history.txt")],
        Shell::Cmd => Vec::new(),
    }
}

fn entries(bytes: &[u8], shell: Shell) -> Vec<String> {
    let mut is_flipped = false;
    let unflip = |&byte: &u8| match std::mem::replace(&mut is_flipped, shell == Shell::Zsh && byte == ZSH_META) {
        true => Some(byte ^ 0x20),
        false => (shell != Shell::Zsh || byte != ZSH_META).then_some(byte),
    };
    let text = String::from_utf8_lossy(&bytes.iter().filter_map(unflip).collect::<Vec<_>>()).replace("\r\n", "\n");
    // NUL stands for a line break inside an entry.
    let text = match shell {
        Shell::Zsh => text.replace("\\\n", "\0"),
        Shell::PowerShell => text.replace("`\n", "\0"),
        _ => text,
    };
    let entry = |line: &str| match shell {
        Shell::Fish => Some(
            line.strip_prefix("- cmd: ")?
                .split(r"\\")
                .map(|part| part.replace(r"\n", "\n"))
                .collect::<Vec<_>>()
                .join("\\"),
        ),
        Shell::Zsh => {
            Some(line.strip_prefix(": ").and_then(|rest| rest.split_once(';')).map_or(line, |parts| parts.1).into())
        }
        _ => (!line.starts_with('#')).then(|| line.into()),
    };
    text.lines().filter_map(entry).map(|entry: String| entry.replace('\0', "\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shells_format_is_read() {
        for (shell, bytes, last) in [
            (Shell::Bash, &b"ls\n#1700000000\ngti status\r\n#1700000001\n"[..], "gti status"),
            (Shell::Zsh, b": 1700000000:0;ls\n: 1700000001:0;echo a\\\n\xe5\x83\xb1\x83\xaa\n", "echo a\n告"),
            (Shell::Fish, b"- cmd: echo a\\\\n\\nb\n  when: 1\n  paths:\n    - b\n", "echo a\\n\nb"),
            (Shell::PowerShell, b"ls\r\nif (1) {`\r\n}\r\n", "if (1) {\n}"),
        ] {
            assert_eq!(entries(bytes, shell).pop().unwrap(), last);
        }
    }
}
