//! The file through which a hook and sayso talk. It holds words and values, each ended by NUL, so nothing is quoted.
//!
//! The hook writes what its shell knows. sayso empties the file, and adds orders that the hook carries out afterwards.

use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use sayso_core::{Context, Error, Failed, Result, Shell, UserCommand};

use crate::names;

const MAX_KNOWN_BYTES: u64 = 64 << 20;
/// Handing these back would replace the user's prompt with that of a shell that has none.
const PROMPT_VARIABLES: [&str; 4] = ["PS1", "PS2", "PROMPT", "_OLD_VIRTUAL_PS1"];

#[derive(Debug)]
pub struct Hook {
    pub shell: Shell,
    file: File,
    known: String,
}

#[derive(Clone, Copy, Debug)]
pub enum Order<'a> {
    Enter(&'a Path),
    Export(&'a OsStr, Option<&'a OsStr>),
    Remember(&'a str),
    /// An approved step.
    Run(&'a str),
    /// In place of the line at the prompt.
    Insert(&'a str),
    Pause(bool),
}

impl Hook {
    /// Holds the file's path.
    pub const VARIABLE: &str = "SAYSO_HOOK";

    /// Nothing when the shell could not write the file, as on a full disk.
    pub fn open(path: &Path) -> Option<Self> {
        let file = OpenOptions::new().read(true).append(true).open(path).ok()?;
        let mut known = Vec::new();
        (&file).take(MAX_KNOWN_BYTES).read_to_end(&mut known).ok()?;
        let known = String::from_utf8_lossy(&known).into_owned();
        let shell = known.strip_prefix("shell\0")?.split('\0').next()?.parse().ok()?;
        file.set_len(0).ok().map(|()| Self { shell, file, known })
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut parts = self.known.split('\0');
        std::iter::from_fn(move || parts.next().zip(parts.next()))
    }

    fn value(&self, wanted: &str) -> &str {
        self.pairs().find(|(word, _)| *word == wanted).map_or("", |(_, value)| value)
    }

    /// What stands at the prompt.
    pub fn typed(&self) -> &str {
        self.value("typed")
    }

    /// The last line that ran, unless it was private.
    pub fn last(&self) -> Option<Failed> {
        let line = Some(self.value("line")).filter(|line| !line.starts_with(' ') && !line.trim().is_empty())?;
        Some(Failed { command: line.trim_end().into(), status: self.value("status").parse().ok() })
    }

    /// The line that runs sayso starts with a space.
    pub fn is_private(&self) -> bool {
        self.value("running").starts_with(' ')
    }

    /// What the shell would replace in a command at its prompt, so that other text would run than was judged.
    pub fn would_expand<'a>(&'a self, command: &'a str) -> Option<&'a str> {
        let unread = self
            .pairs()
            .filter(|(_, body)| names::is_stub(body))
            .filter_map(|(word, _)| word.strip_prefix("function "));
        let mut names = self.pairs().filter(|(word, _)| *word == "expanded").map(|(_, name)| name).chain(unread);
        let is_used = |name: &&str| {
            !name.is_empty() && command.split([' ', '\t', '\n', ';', '|', '&', '(', ')']).any(|word| word == *name)
        };
        let has_history = matches!(self.shell, Shell::Bash | Shell::Zsh);
        names.find(is_used).or((has_history && names::recalls_history(command)).then_some("!"))
    }

    /// In `make 2>&1 | sayso fix` or `make || sayso fix`, the command before sayso.
    pub fn before_sayso(&self) -> Option<&str> {
        let before = self.value("running").rsplit_once("sayso fix")?.0.trim_end();
        let command =
            before.strip_suffix(['|', '&', ';'])?.trim_end_matches('|').trim_end().trim_end_matches("2>&1").trim_end();
        Some(command).filter(|command| !command.is_empty() && !command.starts_with(' '))
    }

    /// A private line may have run since, so what follows the last line on the screen need not be its output.
    pub fn is_unsure(&self) -> bool {
        !self.value("unsure").is_empty()
    }

    pub fn user_commands(&self) -> Vec<UserCommand> {
        self.pairs().flat_map(|(word, value)| names::read(word, value, self.shell)).collect()
    }

    pub fn order(&self, order: Order<'_>) -> Result<()> {
        let (word, value) = match order {
            Order::Export(name, _) if !name.to_str().is_some_and(is_exportable) => return Ok(()),
            Order::Enter(folder) => ("cd", folder.as_os_str().as_bytes().to_vec()),
            Order::Export(name, Some(value)) => ("export", [name.as_bytes(), b"=", value.as_bytes()].concat()),
            Order::Export(name, None) => ("unset", name.as_bytes().to_vec()),
            Order::Remember(command) => ("history", command.into()),
            Order::Run(command) => ("run", command.into()),
            Order::Insert(command) => ("insert", command.into()),
            Order::Pause(paused) => ("paused", if paused { "1" } else { "" }.into()),
        };
        if !matches!(order, Order::Remember(_)) && self.file.metadata().is_ok_and(|file| file.nlink() == 0) {
            return Err(Error::failed("your shell is unchanged, since it went on when sayso was suspended"));
        }
        // A NUL would end the value, and make an order of its rest.
        let record = (!value.contains(&0)).then(|| [word.as_bytes(), b"\0", &value, b"\0"].concat());
        (&self.file).write_all(&record.unwrap_or_default()).cannot("hand the result to the shell")
    }
}

/// bash would evaluate a subscript in any other name.
fn is_exportable(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|character| character.is_ascii_alphanumeric() || character == '_')
        && !PROMPT_VARIABLES.contains(&name)
        && !name.starts_with("__sayso")
}
