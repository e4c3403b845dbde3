//! Turns a rule's `fix` into a command. `data/rules.txt` describes the edits and the placeholders.

use crate::case::Case;
use crate::machine::{self, packages};
use crate::part::Part;
use crate::quote;

pub struct Scope<'a> {
    pub case: &'a Case<'a>,
    /// Absent when only the output is known.
    pub part: Option<Part<'a>>,
    /// How many of the call's words the rule's `for` matched.
    pub matched: usize,
    pub captured: &'a [String],
}

impl Scope<'_> {
    pub fn apply(&self, edit: &str) -> Option<String> {
        let (verb, template) = edit.split_once(' ')?;
        let text = self.fill(template, true)?;
        match verb {
            "unwrap" => {
                let steps = self.case.command.split("&& ");
                let bare = steps.map(|step| step.strip_prefix(&format!("{text} ")).unwrap_or(step));
                return Some(bare.collect::<Vec<_>>().join("&& "));
            }
            "run" => return Some(text),
            "first" => return Some(self.case.after(&text)),
            "install" => return Some(self.case.after(&packages::provide(&text)?)),
            _ => {}
        }
        let part = self.part?;
        let position = |word: &str| (0..part.len()).find(|&at| part.text(at..at + 1) == word);
        Some(match verb {
            "instead" => part.replace_all(0..part.len(), text.trim_end()),
            "prefix" => part.insert_before(0, &text),
            "add" => part.insert_after(self.matched - 1, &text),
            "append" => part.insert_after(part.len() - 1, &text),
            "drop" => part.remove(position(&text).filter(|&at| at > 0)?),
            "rewrite" => {
                let (old, new) = text.split_once(' ')?;
                let (start, end) = old.split_once('*')?;
                let middle = |at: usize| part.text(at..at + 1).strip_prefix(start)?.strip_suffix(end);
                (1..part.len()).find_map(|at| Some(part.replace(at, &new.replace('*', middle(at)?))))?
            }
            "swap" => text.split_once(' ').and_then(|(old, new)| Some(part.replace(position(old)?, new)))?,
            _ => return None,
        })
    }

    /// `None` when a placeholder has no value. In a command, each value from outside is quoted as one word.
    pub fn fill(&self, template: &str, is_command: bool) -> Option<String> {
        let mut pieces = template.split('{');
        let mut filled = pieces.next()?.to_owned();
        for piece in pieces {
            let (name, rest) = piece.split_once('}')?;
            let quoted = |text: &str| if is_command { quote::path(text, self.case.shell) } else { text.to_owned() };
            filled += &match name.split_once(' ').unwrap_or((name, "")) {
                ("rest", _) => self.part.map(|part| part.text(self.matched..part.len()))?.to_owned(),
                ("call", _) => self.part.map(|part| part.text(0..part.len()))?.to_owned(),
                ("last", _) => self.part.map(|part| part.text(part.len() - 1..part.len()))?.to_owned(),
                ("lower", _) => quoted(&self.captured.first()?.to_lowercase()),
                ("host", _) => quoted(self.captured.first()?.split(['/', ':', '?', '#']).next()?),
                ("program", _) => self.part?.text(0..1).to_owned(),
                ("second", _) => self.part?.text(1..2).to_owned(),
                ("middle", _) => self.part.map(|part| part.text(self.matched..part.len() - 1))?.to_owned(),
                ("sudo", _) => packages::as_root(),
                ("holder", _) if self.case.destroys() => return None,
                ("holder", file) => quoted(&machine::only_subfolder_with(&self.case.failed.site.folder, file)?),
                ("flag", _) => quote::word(&format!("--{}", self.captured.first()?), self.case.shell),
                (number, _) => quoted(self.captured.get(number.parse::<usize>().ok()?.checked_sub(1)?)?),
            };
            filled += rest;
        }
        Some(filled)
    }
}
