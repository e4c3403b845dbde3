//! Which files a selection's names and kinds fit now. That settles what its words leave open.

use super::Condition;
use crate::ground::listing::{Seen, fits};
use crate::sentence::Sentence;
use crate::values::periods::has_year;

pub struct Preview<'s> {
    files: Vec<&'s Seen>,
    /// Whether the whole folder was seen.
    is_sure: bool,
}

impl<'s> Preview<'s> {
    pub fn new(sentence: &'s Sentence, root: &str, chosen: &[Condition]) -> Self {
        let whole = sentence.ground.under(root);
        let is_sure = whole.is_some();
        let is_below = |it: &&Seen| root == "." || it.path.strip_prefix(root).is_some_and(|rest| rest.starts_with('/'));
        let mut files = whole.unwrap_or_else(|| sentence.ground.seen().filter(is_below).collect());
        files.retain(|it| !it.is_folder);
        for condition in chosen.iter().filter(|it| !it.is_negated) {
            let pattern = |item: &String| match condition.group {
                "kind" | "called" | "glob" => Some(item.to_lowercase()).filter(|it| !it.contains('?')),
                "name" | "name-like" => Some(format!("*{}*", item.to_lowercase())),
                "start" => Some(format!("{}*", item.to_lowercase())),
                _ => None,
            };
            let items = condition.slots.first().map(|(_, value)| &value.items);
            if let Some(patterns) = items.and_then(|items| items.iter().map(pattern).collect::<Option<Vec<_>>>()) {
                files.retain(|file| patterns.iter().any(|pattern| fits(pattern, file.name())));
            }
        }
        Self { files, is_sure }
    }

    /// Whether a word that was found in some names is also in those that the request is about.
    pub fn bears_out(&self, looks: bool) -> bool {
        if looks { !self.files.is_empty() } else { self.is_sure && self.files.len() > 1 }
    }

    /// Such as a `.gitkeep`, which is not one of "the logs".
    pub fn has_hidden(&self) -> bool {
        self.files.iter().any(|it| it.name().starts_with('.'))
    }

    /// Whether staying out of subfolders would leave nothing to do.
    pub fn is_only_below(&self, root: &str) -> bool {
        let mut visible = self.files.iter().filter(|it| !it.name().starts_with('.')).peekable();
        self.is_sure && visible.peek().is_some() && visible.all(|it| !it.is_directly_in(root))
    }

    /// Whether "from 2025" speaks of the files' paths rather than their times. `None` when it may be either.
    pub fn is_dated_by_name(&self, year: Option<&str>, looks: bool) -> Option<bool> {
        let dated = self.files.iter().filter(|it| has_year(&it.path)).count();
        let is_mostly = dated > 0 && if looks { dated * 3 >= self.files.len() * 2 } else { dated == self.files.len() };
        match year {
            Some(_) if is_mostly => Some(true),
            _ => (if looks { !is_mostly } else { self.is_sure && dated == 0 }).then_some(false),
        }
    }
}
