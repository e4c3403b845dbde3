//! The block in a shell's start-up file that loads the hooks: adding it, and taking it out so that the bytes return.

use std::ops::Range;
use std::path::{Path, PathBuf};

use sayso_core::{Error, Folders, Result, Shell};

use crate::init::unhookable;

const START: &str = "# >>> sayso >>>";
const END: &str = "# <<< sayso <<<";
/// These follow the start mark, and say what else is to be taken back.
const MADE_FILE: &str = " (made this file)";
const ENDED_LINE: &str = " (ended the line above)";

/// The file that an interactive `shell` reads.
pub fn file_of(shell: Shell, folders: &Folders) -> Result<PathBuf> {
    let (home, config) = (&folders.home, folders.config.parent().unwrap_or(&folders.home));
    Ok(match shell {
        // Terminals there start login shells. A new `.bash_profile` would hide `.profile`.
        Shell::Bash
            if cfg!(target_os = "macos")
                && (home.join(".bash_profile").exists() || !home.join(".profile").exists()) =>
        {
            home.join(".bash_profile")
        }
        Shell::Bash => home.join(".bashrc"),
        Shell::Zsh => std::env::var_os("ZDOTDIR")
            .filter(|folder| !folder.is_empty())
            .map_or(home.clone(), PathBuf::from)
            .join(".zshrc"),
        Shell::Fish => config.join("fish/config.fish"),
        Shell::PowerShell => config.join("powershell/Microsoft.PowerShell_profile.ps1"),
        Shell::Sh | Shell::Cmd => return Err(unhookable(shell)),
    })
}

/// Where [`loader`] finds the hooks' code, which spares each shell a process.
pub fn saved_code(shell: Shell, folders: &Folders) -> PathBuf {
    folders.cache.join("hooks").join(saved_name(shell))
}

fn saved_name(shell: Shell) -> String {
    format!("init.{}", if shell == Shell::PowerShell { "ps1" } else { shell.name() })
}

/// The line that loads the hooks, and does nothing once `program` is gone.
pub fn loader(shell: Shell, program: &str) -> String {
    let (program, quoted) = (shell.word(program), shell.quoted(program));
    let (saved, init) = (format!("sayso/hooks/{}", saved_name(shell)), format!("init {shell} --save"));
    match shell {
        Shell::Fish => format!(
            "if status is-interactive; and command -q {program}; set -l saved $XDG_CACHE_HOME/{saved} ~/.cache/{saved}; \
             if test -r $saved[1]; source $saved[1]; else; command {program} {init} | source; end; end"
        ),
        Shell::PowerShell => format!(
            "if ($__sayso_found = $ExecutionContext.InvokeCommand.GetCommand({quoted}, 'Application')) {{ \
             $__sayso_code = \"$($env:XDG_CACHE_HOME ?? \"$HOME/.cache\")/{saved}\"; \
             if ([IO.File]::Exists($__sayso_code)) {{ . $__sayso_code }} \
             else {{ & $__sayso_found {init} | Out-String | Invoke-Expression }} }}"
        ),
        _ => format!(
            "if command -v {program} > /dev/null; then __sayso_code=${{XDG_CACHE_HOME:-$HOME/.cache}}/{saved}; \
             if [ -r \"$__sayso_code\" ]; then . \"$__sayso_code\"; else eval \"$(command {program} {init})\"; fi; fi"
        ),
    }
}

/// A start-up file's bytes, or none when it does not exist.
pub struct Startup<'a> {
    pub path: &'a Path,
    pub bytes: Option<&'a [u8]>,
}

impl Startup<'_> {
    /// Whether the block is there, or a line of the user's own that does the same.
    pub fn loads_hooks(&self) -> bool {
        let is_loader = |line: &str| {
            let words: Vec<&str> = line.split([' ', '(', ')']).collect();
            let calls_init = |words: &[&str]| words[0].contains("sayso") && words[1] == "init";
            !line.trim_start().starts_with('#') && words.windows(2).any(calls_init)
        };
        String::from_utf8_lossy(self.bytes.unwrap_or_default()).lines().any(is_loader)
    }

    pub fn with_block(&self, loader: &str) -> Result<Vec<u8>> {
        let text = self.bytes.unwrap_or_default();
        let existing = self.block()?;
        let model = existing.as_ref().map_or(text, |(at, _)| &text[at.clone()]);
        let line_end = if model.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
        let block = |note: &str| [START, note, line_end, loader, line_end, END, line_end].concat();
        Ok(match (existing, text.last()) {
            (Some((at, note)), _) => [&text[..at.start], block(note).as_bytes(), &text[at.end..]].concat(),
            _ if self.loads_hooks() => text.to_vec(),
            _ if self.bytes.is_none() => block(MADE_FILE).into(),
            (None, None | Some(b'\n')) => [text, block("").as_bytes()].concat(),
            (None, Some(_)) => [text, line_end.as_bytes(), block(ENDED_LINE).as_bytes()].concat(),
        })
    }

    /// Nothing when the file is to go.
    pub fn without_block(&self) -> Result<Option<Vec<u8>>> {
        let (Some(text), Some((at, note))) = (self.bytes, self.block()?) else { return Ok(self.bytes.map(Vec::from)) };
        let (before, after) = (&text[..at.start], &text[at.end..]);
        let line_end: &[u8] = if text[..at.end].ends_with(b"\r\n") { b"\r\n" } else { b"\n" };
        Ok(match note {
            MADE_FILE if before.is_empty() && after.is_empty() => None,
            ENDED_LINE if after.is_empty() => Some(before.strip_suffix(line_end).unwrap_or(before).to_vec()),
            _ => Some([before, after].concat()),
        })
    }

    fn block(&self) -> Result<Option<(Range<usize>, &'static str)>> {
        let text = self.bytes.unwrap_or_default();
        let cannot = |why: &str| Error::failed(format!("cannot edit `{}`: {why}", self.path.display()));
        if text.starts_with(&[0xff, 0xfe]) || text.starts_with(&[0xfe, 0xff]) {
            return Err(cannot("it is saved as UTF-16").hint("save it as UTF-8"));
        }
        let mut lines = text.split_inclusive(|&byte| byte == b'\n').scan(0, |end, line| {
            *end += line.len();
            Some((*end - line.len()..*end, line.trim_ascii()))
        });
        let Some((first, mark)) = lines.find(|(_, line)| line.starts_with(START.as_bytes())) else { return Ok(None) };
        let note = [MADE_FILE, ENDED_LINE].into_iter().find(|note| mark.ends_with(note.as_bytes())).unwrap_or_default();
        // Whatever else stands between the marks is the user's.
        match lines.take(2).find(|(_, line)| *line == END.as_bytes()) {
            Some((last, _)) => Ok(Some((first.start..last.end, note))),
            None => Err(cannot("its sayso block was changed")
                .hint(format!("delete the lines from `{START}` to `{END}` by hand"))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(bytes: Option<&[u8]>) -> Startup<'_> {
        Startup { path: Path::new("rc"), bytes }
    }

    #[test]
    fn any_file_gets_one_block_and_its_bytes_back() {
        let mut random = fastrand::Rng::with_seed(1);
        let (pieces, loader) =
            ([&b"a"[..], b"\n", b"\r\n", b"\r", b"\xe9", b"\xef\xbb\xbf", b"# ", b" "], loader(Shell::Zsh, "sayso"));
        for _ in 0..2000 {
            let text: Vec<u8> =
                (0..random.usize(..6)).flat_map(|_| pieces[random.usize(..pieces.len())]).copied().collect();
            let original = (random.u8(..20) > 0).then_some(text);
            let installed = file(original.as_deref()).with_block(&loader).unwrap();
            assert_eq!(file(Some(&installed)).with_block(&loader).unwrap(), installed);
            assert_eq!(file(Some(&installed)).without_block().unwrap(), original);
        }
    }

    #[test]
    fn lines_that_the_user_added_are_never_lost() {
        let installed = file(Some(b"a")).with_block("sayso init x").unwrap();
        assert_eq!(file(Some(&[&installed[..], b"b\n"].concat())).without_block().unwrap().unwrap(), b"a\nb\n");
        let edited = String::from_utf8(installed).unwrap().replace("init x", "init x\nmine");
        assert!(file(Some(edited.as_bytes())).without_block().is_err());
    }
}
