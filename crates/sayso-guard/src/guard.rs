//! From the text of commands to verdicts, with what the user has added to the built-in rules.

use std::collections::HashMap;

use sayso_core::{Effects, Level, Result, Shell, Site, Verdict};

use crate::Shape;
use crate::judge::Judge;
use crate::rules::UserRules;
use crate::syntax::{self, Fault};

#[derive(Clone, Debug, Default)]
pub struct Guard {
    pub(crate) rules: UserRules,
    /// Set only to check a rule file, whose examples must not pass on the strength of a built-in rule.
    pub(crate) replaces_built_in: bool,
    pub(crate) aliases: HashMap<String, String>,
    pub(crate) functions: HashMap<String, String>,
    pub(crate) shapes: Vec<Shape>,
}

impl Guard {
    /// Adds rules from TOML text. They replace built-in rules of the same names, except where those say `blocked`.
    pub fn add_rules(&mut self, text: &str) -> Result<()> {
        self.rules.load(text)
    }

    pub fn add_alias(&mut self, name: impl Into<String>, body: impl Into<String>) {
        self.aliases.insert(name.into(), body.into());
    }

    /// `body` is the function's commands, without its name. It is parsed only when a command calls it.
    pub fn add_function(&mut self, name: impl Into<String>, body: impl Into<String>) {
        self.functions.insert(name.into(), body.into());
    }

    /// The names of the user's aliases and functions.
    pub fn user_names(&self) -> impl Iterator<Item = &str> {
        self.aliases.keys().chain(self.functions.keys()).map(String::as_str)
    }

    /// The same guard, for a shell that has none of the user's aliases and functions.
    #[must_use]
    pub fn for_bare_shell(&self) -> Self {
        Self { rules: self.rules.clone(), shapes: self.shapes.clone(), ..Self::default() }
    }

    /// Adds shapes for which the user chose "always allow".
    pub fn allow(&mut self, shapes: impl IntoIterator<Item = Shape>) {
        self.shapes.extend(shapes);
    }

    /// One verdict for each command, where the commands run in order in one shell.
    pub fn verdicts(&self, commands: &[&str], site: &Site) -> Vec<Verdict> {
        self.verdicts_and_effects(commands, site).0
    }

    pub(crate) fn verdicts_and_effects(&self, commands: &[&str], site: &Site) -> (Vec<Verdict>, Effects) {
        let mut judge = Judge::new(self, site);
        let verdict = |command: &&str| {
            let (mut verdict, shapes) = judge.step(command);
            verdict.allowed = matches!(verdict.level, Level::Sensitive | Level::Change)
                && shapes.is_some_and(|shapes| !shapes.is_empty() && shapes.iter().all(|s| self.shapes.contains(s)));
            verdict
        };
        let verdicts = commands.iter().map(verdict).collect();
        (verdicts, judge.into_effects())
    }

    /// The shape to offer for "always allow", when exactly one covers all of the command that is above `read`.
    pub fn allow_shape(&self, command: &str, site: &Site) -> Option<Shape> {
        let (verdict, shapes) = Judge::new(self, site).step(command);
        let mut shapes = shapes.filter(|_| verdict.level <= Level::Change)?;
        shapes.dedup();
        shapes.pop().filter(|_| shapes.is_empty())
    }
}

/// Whether `text` is whole commands, with no quote, block, here-document or operator left open.
pub fn is_complete(text: &str, shell: Shell) -> bool {
    !matches!(syntax::parse(text, shell), Err(Fault::Unfinished))
}
