//! One explained part of a command.

use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Part {
    /// As written. A flag of a bundle stands alone, as in `-z`, and a flag comes with its value.
    pub text: String,
    /// 0 for a program or operator at the top level, 1 for its flags and operands, and more inside wrappers and
    /// substitutions.
    pub depth: usize,
    pub kind: Kind,
    /// One or two sentences of at most 200 characters, on one line.
    pub meaning: String,
    pub source: Source,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Program,
    Subcommand,
    Flag,
    Operand,
    Operator,
    Redirection,
    Substitution,
    Assignment,
    Keyword,
    /// An embedded awk, sed, jq or interpreter program.
    Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Source {
    Manual,
    BuiltIn,
    /// A flag that the manual lacks, or a program with no description.
    Unknown,
}

/// What is said about a part, before it is given its text and place.
pub(crate) struct Gloss {
    pub kind: Kind,
    pub meaning: String,
    pub source: Source,
}

impl Gloss {
    pub fn built_in(kind: Kind, meaning: impl Into<String>) -> Self {
        Self { kind, meaning: meaning.into(), source: Source::BuiltIn }
    }

    pub fn manual(kind: Kind, passage: &str) -> Self {
        Self { kind, meaning: crate::brief::opening(passage), source: Source::Manual }
    }

    pub fn unknown(kind: Kind, meaning: impl Into<String>) -> Self {
        Self { kind, meaning: meaning.into(), source: Source::Unknown }
    }
}
