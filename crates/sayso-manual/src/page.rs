//! What is kept of a manual page.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// The first name in its NAME section, such as `git-log`.
    pub name: String,
    pub summary: String,
    pub synopsis: String,
    /// Where two share a spelling, the likelier definition comes first.
    pub flags: Vec<Flag>,
    pub subcommands: Vec<Subcommand>,
    /// Operands such as `if=FILE`, by their name with the sign.
    pub(crate) settings: Vec<(String, String)>,
    /// Everything else in the text that looks like a flag, sorted. The program may well accept these.
    pub(crate) mentioned: Vec<String>,
    /// The page was understood, and does not leave flags to another page.
    pub(crate) lists_every_flag: bool,
    /// Flags after the first operand may belong to a subcommand, a script or another program.
    pub(crate) passes_flags_on: bool,
    pub(crate) is_stand_in: bool,
}

/// An option, with all its spellings.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flag {
    /// As the page shows it, such as `-w, --width=COLS`.
    pub heading: String,
    pub spellings: Vec<Spelling>,
    /// Plain text, with a line for each paragraph.
    pub passage: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spelling {
    /// With its dashes. A count, as in `head -5`, is spelled `-NUM`.
    pub name: String,
    pub takes: Takes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Takes {
    Nothing,
    /// A value that must be attached if it is given, as in `--color[=WHEN]`.
    Optional,
    /// Shown as `--width=COLS` or `-Idir`. Most programs accept it as the next word too.
    Attached,
    /// This many following words, as in `-o FILE`.
    Separate(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subcommand {
    pub name: String,
    /// As the page shows it, with any flags and operands.
    pub heading: String,
    pub passage: String,
}

pub(crate) const COUNT: &str = "-NUM";

impl Page {
    pub fn parse(source: &str) -> Self {
        crate::read::page(source)
    }

    /// A page that was not read from the manual, for `Manual::split_with`.
    pub fn stand_in(name: &str, summary: &str, flags: Vec<Flag>) -> Self {
        Self { name: name.into(), summary: summary.into(), flags, is_stand_in: true, ..Self::default() }
    }

    /// The passage on an operand such as `if=`.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.iter().find(|(listed, _)| listed == name).map(|(_, passage)| passage.as_str())
    }

    pub fn flag(&self, name: &str) -> Option<&Flag> {
        self.spellings().find(|(_, spelling)| spelling.name == name).map(|(flag, _)| flag)
    }

    pub(crate) fn spellings(&self) -> impl Iterator<Item = (&Flag, &Spelling)> {
        self.flags.iter().flat_map(|flag| flag.spellings.iter().map(move |spelling| (flag, spelling)))
    }

    /// Whether the text names a flag that it does not define.
    pub fn mentions(&self, name: &str) -> bool {
        self.mentioned.binary_search_by(|mentioned| mentioned.as_str().cmp(name)).is_ok()
    }
}

impl Takes {
    pub(crate) fn words(self) -> usize {
        match self {
            Self::Nothing | Self::Optional => 0,
            Self::Attached => 1,
            Self::Separate(count) => count.into(),
        }
    }
}
