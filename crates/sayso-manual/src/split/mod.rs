//! Sorts a call's words by its pages, following subcommands to theirs.

mod flags;
mod missing;
mod stand_ins;

use std::path::PathBuf;
use std::sync::Arc;

use sayso_guard::outline::Word;

use crate::manual::Manual;
use crate::page::{Flag, Page};
use crate::quirks::{self, Quirk};
pub use stand_ins::StandIns;

#[derive(Clone, Debug)]
pub struct Argument {
    /// The word's position in the call. The flags of a bundle share one.
    pub word: usize,
    pub meaning: Meaning,
}

#[derive(Clone, Debug)]
pub enum Meaning {
    /// `name` is as it was given, without any value. `--no-x` leads to `--x` where only that is documented.
    Flag {
        name: String,
        documented: Documented,
    },
    /// The page lacks it, but the page may be absent, incomplete or another version's.
    UnknownFlag {
        name: String,
    },
    /// The manual surely lacks it. `nearest` is the real flag, when only one can have been meant.
    MissingFlag {
        name: String,
        nearest: Option<String>,
    },
    /// Belongs to the flag before it.
    Value,
    Subcommand {
        summary: String,
    },
    Operand,
    /// An operand, or else a flag or its value: the word is not known, or follows one that is not understood.
    Unsure,
    /// `--`
    EndOfFlags,
}

/// A flag on its page.
#[derive(Clone, Debug)]
pub struct Documented {
    page: Arc<Page>,
    position: usize,
}

impl Documented {
    pub fn flag(&self) -> &Flag {
        &self.page.flags[self.position]
    }

    pub fn page(&self) -> &Page {
        &self.page
    }

    pub fn is_from_manual(&self) -> bool {
        !self.page.is_stand_in
    }
}

struct Splitter<'a> {
    manual: &'a Manual,
    words: &'a [Word],
    /// As it was written, and without its folder.
    path: &'a str,
    program: &'a str,
    /// The name of the innermost page, such as `git-stash`.
    page_name: String,
    /// Where flags are looked up, innermost first.
    pages: Vec<Arc<Page>>,
    /// The program's file, for as long as a flag that the pages lack would be wrong.
    fully_documented: Option<PathBuf>,
    stand_ins: Option<StandIns<'a>>,
    /// The name of the innermost stand-in, such as `git/stash`.
    stand_in_name: String,
    /// The last subcommand had no page of its own.
    is_past_list: bool,
    at: usize,
    found: Vec<Argument>,
}

pub fn arguments(manual: &Manual, words: &[Word], stand_ins: Option<StandIns>) -> Vec<Argument> {
    let path = words.first().and_then(Word::literal).unwrap_or_default();
    let program = path.rsplit('/').next().unwrap_or_default();
    // `./install` has nothing to do with the page of that name.
    let own = (path == program || path.starts_with('/')).then(|| manual.find(path, program)).flatten();
    let is_strict = own.as_ref().is_some_and(|own| {
        let is_lax = |name| quirks::has(name, Quirk::Unlisted) || quirks::has(name, Quirk::DashedOperands);
        own.page.lists_every_flag && !is_lax(program) && !is_lax(&own.page.name)
    });
    let fully_documented =
        own.as_ref().filter(|_| is_strict && stand_ins.is_none()).and_then(|own| own.program.clone());
    let pages = own.into_iter().map(|own| own.page).collect();
    let mut splitter = Splitter {
        manual,
        words,
        path,
        program,
        page_name: program.into(),
        pages,
        fully_documented,
        stand_ins,
        stand_in_name: String::new(),
        is_past_list: false,
        at: 1,
        found: Vec::new(),
    };
    splitter.add_stand_in(stand_ins.and_then(|find| find(program)), splitter.pages.len());
    splitter.run()
}

impl Splitter<'_> {
    fn run(mut self) -> Vec<Argument> {
        let (mut flags_ended, mut has_operand) = (false, false);
        while let Some(word) = self.words.get(self.at) {
            let text = word.known.as_str();
            if flags_ended {
                self.push(Meaning::Operand);
            } else if word.literal() == Some("--") {
                flags_ended = true;
                self.push(Meaning::EndOfFlags);
            } else if text.len() > 1 && text.starts_with('-') {
                self.flag(word);
            } else if self.is_dashless_bundle(word) {
                self.dashless_bundle(text);
            } else if let Some(summary) = word.literal().filter(|_| !has_operand).and_then(|name| self.enter(name)) {
                self.fully_documented = None;
                self.push(Meaning::Subcommand { summary });
                if self.leaves_pages() {
                    self.pages.clear();
                }
            } else {
                has_operand = true;
                if !self.has(Quirk::Expression) && self.pages.iter().any(|page| page.passes_flags_on) {
                    self.fully_documented = None;
                }
                if self.leaves_pages() {
                    self.pages.clear();
                }
                let may_be_flag = !word.is_fully_known && matches!(text, "" | "-");
                self.push(if may_be_flag || self.may_be_value() { Meaning::Unsure } else { Meaning::Operand });
            }
            self.at += 1;
        }
        self.found
    }

    fn has(&self, quirk: Quirk) -> bool {
        quirks::has(self.program, quirk)
    }

    fn leaves_pages(&self) -> bool {
        self.stand_ins.is_none() && self.has(Quirk::RunsOperands)
    }

    fn enter(&mut self, word: &str) -> Option<String> {
        match self.stand_ins {
            Some(stand_ins) => self.subcommand_or_stand_in(word, stand_ins),
            None => self.subcommand(word),
        }
    }

    fn push(&mut self, meaning: Meaning) {
        self.found.push(Argument { word: self.at, meaning });
    }

    fn may_be_value(&self) -> bool {
        let before = &self.words[self.at - 1];
        self.found.last().is_some_and(|last| match last.meaning {
            Meaning::UnknownFlag { .. } | Meaning::MissingFlag { .. } => !before.known.contains('='),
            Meaning::Unsure => !before.is_fully_known,
            _ => false,
        })
    }

    fn is_dashless_bundle(&self, word: &Word) -> bool {
        let is_letters = word.literal().is_some_and(|text| !text.is_empty() && text.chars().all(char::is_alphabetic));
        let is_in_place = (self.at == 1 && self.has(Quirk::DashlessBundle)) || self.has(Quirk::DashlessLetters);
        is_letters && is_in_place && !self.may_be_value()
    }

    /// Moves to the subcommand's page if it has one, and returns its summary.
    fn subcommand(&mut self, word: &str) -> Option<String> {
        let parent =
            Arc::clone(self.pages.first().filter(|page| page.passes_flags_on || self.page_name != self.program)?);
        for name in ['-', '_'].map(|joint| format!("{}{joint}{word}", self.page_name)) {
            // `ssh-agent` is a program of its own, and its synopsis shows that.
            let is_subcommand = |page: &Arc<Page>| page.synopsis.split_whitespace().next() == Some(self.program);
            if let Some(page) = self.manual.find(self.path, &name).map(|found| found.page).filter(is_subcommand) {
                let summary = page.summary.clone();
                let lender = quirks::borrows_from(&name).and_then(|lender| self.manual.find(self.path, lender));
                self.pages = std::iter::once(page).chain(lender.map(|lender| lender.page)).collect();
                self.page_name = name;
                return Some(summary);
            }
        }
        let listed = parent.subcommands.iter().find(|listed| listed.name == word)?;
        Some(listed.passage.lines().next().unwrap_or_default().into())
    }
}
