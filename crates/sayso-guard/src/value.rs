//! What is known about a word or a stream before anything runs.

use crate::syntax::Span;

/// Stands in a text for a part that cannot be known, and may be empty. Like `FOUND`, it is a Unicode noncharacter.
pub const UNKNOWN: char = '\u{fdd0}';
/// Stands for names that a search found.
pub const FOUND: char = '\u{fdd1}';
/// Separates the items of a list in fish and PowerShell, where an item may hold any other character.
pub const ITEM: char = '\u{fdd5}';

/// Where a value came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Taint(u16);

impl Taint {
    pub const SECRET: Self = Self(1);
    /// From a variable such as `API_TOKEN`, which is fit to authenticate a request.
    pub const CREDENTIAL: Self = Self(2);
    pub const DOWNLOADED: Self = Self(4);
    pub const DECODED: Self = Self(8);
    /// Printed by a command.
    pub const PRODUCED: Self = Self(16);
    /// Could be any text, such as a file's content.
    pub const ARBITRARY: Self = Self(32);
    /// A path that stands for every file below it, hidden ones included.
    pub const TREE: Self = Self(64);
    /// From a listing that includes hidden files.
    pub const HIDDEN_NAMES: Self = Self(128);
    /// From a listing of every process.
    pub const PROCESSES: Self = Self(256);
    /// From the current table of scheduled jobs.
    pub const JOBS: Self = Self(512);

    pub fn has(self, any_of: Self) -> bool {
        self.0 & any_of.0 != 0
    }

    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub text: String,
    pub span: Span,
    pub taint: Taint,
    /// Its wildcards are active.
    pub glob: bool,
    /// The shell may turn it into several words.
    pub many: bool,
    /// It starts with unquoted text, as a PowerShell parameter must.
    pub bare: bool,
}

impl Value {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn unknown(taint: Taint) -> Self {
        Self { taint, ..Self::new(UNKNOWN) }
    }

    pub fn with_text(&self, text: impl Into<String>) -> Self {
        Self { text: text.into(), span: self.span.clone(), ..*self }
    }

    pub fn is_known(&self) -> bool {
        self.text.is_ascii() || !self.text.contains([UNKNOWN, FOUND])
    }

    /// The same value where the shell splits it and expands its wildcards.
    pub fn unquoted(self) -> Self {
        Self { many: self.glob || !self.is_known(), ..self }
    }

    pub fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.taint.add(other.taint);
        self.glob |= other.glob;
    }

    pub fn join(values: &[Self], separator: &str) -> Self {
        let Some((first, rest)) = values.split_first() else { return Self::default() };
        rest.iter().fold(first.clone(), |mut joined, value| {
            joined.text.push_str(separator);
            joined.append(value);
            joined.span.end = joined.span.end.max(value.span.end);
            joined
        })
    }

    pub fn list(items: &[Self]) -> Self {
        Self::join(items, ITEM.encode_utf8(&mut [0; 4]))
    }

    pub fn items(&self) -> impl Iterator<Item = Self> {
        self.text.split(ITEM).filter(|item| !item.is_empty()).map(|item| self.with_text(item))
    }

    pub fn file_name(&self) -> &str {
        self.text.rsplit(['/', '\\']).next().unwrap_or_default()
    }
}
