//! Pages that a caller supplies, for the programs, subcommands and flags that the machine's manual lacks.

use std::sync::Arc;

use super::Splitter;
use crate::page::Page;
use crate::quirks::{self, Quirk};
use crate::read::usage;

/// Finds a page by a program's name, or by a path such as `git/stash/pop`. The page's own name is such a path too, and
/// differs where the one asked for is an alias.
pub type StandIns<'a> = &'a dyn Fn(&str) -> Option<Arc<Page>>;

impl Splitter<'_> {
    pub(super) fn add_stand_in(&mut self, stand_in: Option<Arc<Page>>, position: usize) {
        self.stand_in_name = stand_in.as_ref().map(|page| page.name.clone()).unwrap_or_default();
        self.pages.splice(position..position, stand_in);
    }

    /// As `subcommand`, but with the stand-in's flags behind those of the subcommand's own page.
    pub(super) fn subcommand_or_stand_in(&mut self, word: &str, stand_ins: StandIns) -> Option<String> {
        let stand_in = stand_ins(&format!("{}/{word}", self.stand_in_name));
        let full_word = stand_in.as_ref().and_then(|page| page.name.rsplit('/').next()).unwrap_or(word).to_owned();
        let page_name = self.page_name.clone();
        // A page's list names the next word only: in `systemctl restart status`, the second is a unit.
        let documented = if self.is_past_list { None } else { self.subcommand(&full_word) };
        let listed =
            self.pages.first().and_then(|page| page.subcommands.iter().find(|listed| listed.name == full_word));
        let usage =
            listed.map(|listed| Page { name: self.page_name.clone(), flags: usage::flags(listed), ..Page::default() });
        let summary = documented.or_else(|| stand_in.as_ref().map(|page| page.summary.clone()))?;
        self.is_past_list = self.page_name == page_name;
        if self.is_past_list && page_name == self.program && !self.stand_in_name.contains('/') {
            self.pages.retain(|_| !quirks::has(self.program, Quirk::FlagsPerSubcommand));
        }
        self.pages.extend(usage.filter(|_| self.is_past_list).map(Arc::new));
        self.add_stand_in(stand_in, if self.is_past_list { 0 } else { self.pages.len() });
        Some(summary)
    }
}
