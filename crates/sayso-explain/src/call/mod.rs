//! One program with its words: finds its page and description, and hands each word to what explains it.

mod flags;
mod operands;
mod roles;
mod synopsis;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use sayso_guard::outline::{self, Term, Word};
use sayso_manual::{Argument, Manual, Meaning, Page};

use crate::descriptions::{self, Description};
use crate::line::{Line, MAX_DEPTH};
use crate::part::{Gloss, Kind};

/// For a builtin, whose namesake's page describes another program.
static NO_MANUAL: LazyLock<Manual> = LazyLock::new(|| Manual::new(Vec::new(), Vec::new(), Path::new("")));

struct Call<'a, 'line> {
    line: &'a mut Line<'line>,
    terms: &'a [Term],
    /// Of its flags and operands.
    depth: usize,
    /// The program without its folder, and the subcommands so far, as in `git stash`.
    name: String,
    manual: &'a Manual,
    /// The innermost page, and whether it is the last subcommand's own.
    page: Option<Arc<Page>>,
    is_own_page: bool,
    flags_ended: bool,
    /// Of the program and each subcommand so far, outermost first.
    descriptions: Vec<Option<Description>>,
}

impl Line<'_> {
    /// `is_in_shell` is false behind a wrapper, which can start no builtin or function.
    pub fn call(&mut self, terms: &[Term], depth: usize, is_in_shell: bool) {
        let Some(program) = terms.first() else { return };
        let path = program.word.literal().unwrap_or_default();
        let is_function = is_in_shell && self.functions.contains(path);
        // `./install` has nothing to do with the program of that name.
        let is_known = !is_function && !path.is_empty() && (path.starts_with('/') || !path.contains('/'));
        let name = if is_known { path.rsplit('/').next().unwrap_or_default() } else { "" };
        let description = descriptions::find(name, self.shell);
        let is_builtin = is_in_shell && description.is_some() && (path == "[" || outline::is_builtin(path, self.shell));
        let manual = if is_builtin || !is_known { &NO_MANUAL } else { self.manual };
        let page = manual.page(name);
        let gloss = match (page.as_ref().filter(|page| !page.summary.is_empty()), description) {
            (Some(page), _) => Gloss::manual(Kind::Program, &page.summary),
            (None, Some(description)) => Gloss::built_in(Kind::Program, description.summary),
            _ if is_function => Gloss::built_in(Kind::Program, "Calls the function that was defined above."),
            _ if is_known => {
                Gloss::unknown(Kind::Program, "There is no manual for this program here, and no built-in description.")
            }
            _ if path.is_empty() => Gloss::unknown(Kind::Program, "The program is only known when the command runs."),
            _ => Gloss::unknown(Kind::Program, "Runs the program or script in this file."),
        };
        self.add_term(program, depth, gloss);
        let (name, descriptions) = (name.into(), vec![description]);
        Call {
            line: self,
            terms,
            depth: depth + 1,
            name,
            manual,
            page,
            is_own_page: true,
            flags_ended: false,
            descriptions,
        }
        .explain();
    }
}

impl Call<'_, '_> {
    fn explain(mut self) {
        let arguments = self.split();
        let mut rest = &arguments[..];
        let mut roles = None;
        while let Some(Argument { word, meaning }) = rest.first() {
            let mut used = 1;
            match meaning {
                Meaning::Subcommand { summary } if !self.runs_operands() => self.subcommand(*word, summary),
                Meaning::EndOfFlags => {
                    self.flags_ended = true;
                    let meaning = "Ends the flags: what follows is an operand, even if it starts with a dash.";
                    self.add(*word, Gloss::built_in(Kind::Operator, meaning));
                }
                Meaning::Flag { .. } | Meaning::UnknownFlag { .. } | Meaning::MissingFlag { .. } => {
                    let belongs = |next: &&Argument| next.word == *word || matches!(next.meaning, Meaning::Value);
                    used = rest.iter().take_while(belongs).count();
                    if self.flags(&rest[..used]).is_break() {
                        return;
                    }
                }
                _ => {
                    let roles = roles.get_or_insert_with(|| self.roles(&arguments, rest));
                    let before = arguments[..arguments.len() - rest.len()].last();
                    if self.operand(*word, roles, before.is_some_and(|before| self.may_take_value(before))).is_break() {
                        return;
                    }
                }
            }
            rest = &rest[used..];
        }
    }

    fn split(&self) -> Vec<Argument> {
        let mut words: Vec<Word> = self.terms.iter().map(|term| term.word.clone()).collect();
        for word in words.iter_mut().skip(1).filter(|word| self.is_dashed_operand(&word.known)) {
            word.known = "_".into();
        }
        let stand_ins = |name: &str| descriptions::find(name, self.line.shell).filter(|_| !self.name.is_empty());
        self.manual.split_with(&words, &|name| stand_ins(name).map(Description::page))
    }

    fn may_take_value(&self, argument: &Argument) -> bool {
        matches!(argument.meaning, Meaning::UnknownFlag { .. }) && !self.terms[argument.word].word.known.contains('=')
    }

    fn description(&self) -> Option<Description> {
        self.descriptions.last().copied().flatten()
    }

    /// The first name of the program's description, so that `gfind` counts as `find`.
    fn program(&self) -> &'static str {
        self.descriptions.first().copied().flatten().map_or("", |description| description.name)
    }

    fn add(&mut self, word: usize, gloss: Gloss) {
        self.line.add_term(&self.terms[word], self.depth, gloss);
    }

    fn subcommand(&mut self, word: usize, summary: &str) {
        let written = &self.terms[word].word.known;
        let path = self.description().map(|parent| format!("{}/{written}", parent.name));
        let description = path.and_then(|path| descriptions::find(&path, self.line.shell));
        let full_word = description.and_then(|found| found.name.rsplit('/').next()).unwrap_or(written);
        self.name = format!("{} {full_word}", self.name);
        let page = self.manual.page(&self.name.replace(' ', "-")).filter(|page| page.summary == summary);
        self.is_own_page = page.is_some();
        self.page = page.or(self.page.take());
        self.descriptions.push(description);
        let is_built_in = description.is_some_and(|found| found.summary == summary);
        self.add(
            word,
            if is_built_in {
                Gloss::built_in(Kind::Subcommand, summary)
            } else {
                Gloss::manual(Kind::Subcommand, summary)
            },
        );
    }

    /// Explains the words of a command that this one starts.
    fn inner_command(&mut self, terms: &[Term], depth: usize) {
        if depth < MAX_DEPTH {
            let stays_in_shell = matches!(self.program(), "command" | "builtin" | "time");
            return self.line.call(terms, depth, stays_in_shell);
        }
        for term in terms {
            self.line.add_term(term, depth, Gloss::unknown(Kind::Operand, "Nested too deeply to explain."));
        }
    }
}
