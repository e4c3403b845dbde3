//! A failure with its command parsed and its output prepared, as every cause examines it.

use std::ops::Range;
use std::path::PathBuf;

use sayso_core::Shell;
use sayso_guard::outline::{Call, Unparsed, outline};

use crate::output::{Output, mentions};
use crate::part::Part;
use crate::{Failed, data, quote};

/// A longer line is a script, in which a guess at the failing call is worth little.
const MAX_CALLS: usize = 16;

pub struct Case<'a> {
    pub failed: &'a Failed<'a>,
    pub command: &'a str,
    pub shell: Shell,
    pub calls: Vec<Call>,
    pub unparsed: Option<Unparsed>,
    /// Empty when it is unknown.
    pub output: Output,
    /// The output is unknown, so the machine has to bear out each cause.
    pub is_blind: bool,
}

impl<'a> Case<'a> {
    pub fn new(failed: &'a Failed<'a>) -> Self {
        let (command, shell) = (failed.command.trim(), failed.site.shell);
        let (mut calls, unparsed) = match outline(command, shell) {
            Ok(outline) => (outline.calls, None),
            Err(fault) => (Vec::new(), Some(fault)),
        };
        // Edits rely on spans, which can be off inside backticks that hold escapes.
        if calls.len() > MAX_CALLS || (command.contains('`') && command.contains('\\')) {
            calls.clear();
        }
        let output = failed.output.map(Output::new).unwrap_or_default();
        Self { failed, command, shell, calls, unparsed, output, is_blind: failed.output.is_none() }
    }

    pub fn parts(&self) -> impl DoubleEndedIterator<Item = Part<'_>> {
        self.calls.iter().filter(|call| !call.words.is_empty()).map(|call| Part { case: self, call })
    }

    /// The output holds a phrase of this kind.
    pub fn says(&self, kind: &str) -> bool {
        data::phrases(kind).any(|phrase| self.output.find(phrase).is_some())
    }

    /// A line of the output holds both a phrase of this kind and `word`.
    pub fn blames(&self, kind: &str, word: &str) -> bool {
        self.output.find(&word.to_ascii_lowercase()).is_some()
            && self.output.lines_of(kind).iter().any(|line| mentions(line, word))
    }

    pub fn status_may_be(&self, status: i32) -> bool {
        self.failed.status.is_none_or(|known| known == status)
    }

    /// Some call in the line deletes or overwrites, so no name in it may be guessed: `cd biuld && rm -r *`.
    pub fn destroys(&self) -> bool {
        let writes_elsewhere = |call: &Call| call.follows_cd && call.redirections.iter().any(|each| each.writes);
        self.parts().any(|part| part.destroys()) || self.calls.iter().any(writes_elsewhere)
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.failed.site.folder.join(path)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.path(path).symlink_metadata().is_ok()
    }

    pub fn quoted(&self, text: &str) -> String {
        quote::word(text, self.shell)
    }

    /// The command with `text` in the place of `span`, and all else as it was.
    pub fn splice(&self, span: Range<usize>, text: &str) -> String {
        match (self.command.get(..span.start), self.command.get(span.end..)) {
            (Some(before), Some(after)) => format!("{before}{text}{after}"),
            // A fix that changes nothing is dropped.
            _ => self.command.to_owned(),
        }
    }

    /// `step`, and then the command again.
    pub fn after(&self, step: &str) -> String {
        if self.command.is_empty() { step.to_owned() } else { format!("{step} && {}", self.command) }
    }
}
