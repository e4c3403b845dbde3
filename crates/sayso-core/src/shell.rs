//! The shells whose commands sayso writes, judges and runs.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
pub enum Shell {
    Bash,
    Sh,
    Zsh,
    Fish,
    PowerShell,
    Cmd,
}

impl Shell {
    pub fn name(self) -> &'static str {
        match self {
            Self::Bash => "bash",
            Self::Sh => "sh",
            Self::Zsh => "zsh",
            Self::Fish => "fish",
            Self::PowerShell => "powershell",
            Self::Cmd => "cmd",
        }
    }

    /// One word that this shell passes on as exactly `text`. It is quoted only where it must be.
    pub fn word(self, text: &str) -> String {
        let (plain, first) = if self == Self::PowerShell { ("_./-", "-") } else { ("_./-+:,@=%", "=%") };
        // PowerShell would read `1kb` or `007` as a number.
        let is_number = self == Self::PowerShell
            && text.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit())
            && (text.starts_with('0') || !text.chars().all(|c| c.is_ascii_digit()));
        let is_plain = text.chars().all(|c| c.is_alphanumeric() || plain.contains(c));
        if is_plain && !is_number && text.starts_with(|c| !first.contains(c)) {
            text.to_owned()
        } else {
            self.quoted(text)
        }
    }

    /// `text` in single quotes, which this shell passes on exactly.
    pub fn quoted(self, text: &str) -> String {
        let inside = match self {
            Self::Fish => text.replace('\\', r"\\").replace('\'', r"\'"),
            // It takes curly quotes for straight ones.
            Self::PowerShell => {
                text.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c)))).collect()
            }
            _ => text.replace('\'', r"'\''"),
        };
        format!("'{inside}'")
    }

    /// The shell behind a program's name or path, such as `/bin/dash`, `-zsh` or `pwsh.exe`.
    pub fn from_program(program: &str) -> Option<Self> {
        let name = program.rsplit(['/', '\\']).next()?.trim_start_matches('-').to_ascii_lowercase();
        match name.trim_end_matches(".exe") {
            "bash" => Some(Self::Bash),
            "sh" | "dash" | "ash" => Some(Self::Sh),
            "zsh" => Some(Self::Zsh),
            "fish" => Some(Self::Fish),
            "powershell" | "pwsh" => Some(Self::PowerShell),
            "cmd" => Some(Self::Cmd),
            _ => None,
        }
    }
}

impl FromStr for Shell {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::from_program(name).ok_or_else(|| {
            Error::usage(format!("unknown shell `{name}`, expected bash, sh, zsh, fish, powershell or cmd"))
        })
    }
}

impl TryFrom<String> for Shell {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        name.parse()
    }
}

impl Display for Shell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
