//! Walks a line's pieces, and puts the parts in reading order.

use std::collections::HashSet;
use std::ops::Range;

use sayso_core::Shell;
use sayso_guard::outline::{self, Piece, Term, Unparsed};
use sayso_manual::Manual;

use crate::brief::{self, quoted};
use crate::part::{Gloss, Kind, Part};

/// Wrappers and quoted scripts are opened no deeper. Each reads the rest of its call again, so this keeps time linear.
pub const MAX_DEPTH: usize = 16;

pub struct Line<'a> {
    pub source: &'a str,
    pub shell: Shell,
    pub manual: &'a Manual,
    /// Those defined so far.
    pub functions: HashSet<&'a str>,
    /// Each with the byte at which it is read.
    parts: Vec<(usize, Part)>,
}

impl<'a> Line<'a> {
    pub fn new(source: &'a str, shell: Shell, manual: &'a Manual) -> Self {
        Self { source, shell, manual, functions: HashSet::new(), parts: Vec::new() }
    }

    pub fn explain(mut self, depth: usize) -> Result<Vec<Part>, Unparsed> {
        if matches!(self.shell, Shell::PowerShell | Shell::Cmd) {
            self.windows_calls(outline::outline(self.source, self.shell)?.calls);
        } else {
            self.pieces(&outline::pieces(self.source, self.shell)?, depth);
        }
        self.parts.sort_by_key(|(at, _)| *at);
        Ok(self.parts.into_iter().map(|(_, part)| part).collect())
    }

    pub fn text(&self, span: &Range<usize>) -> &'a str {
        self.source.get(span.clone()).unwrap_or_default()
    }

    pub fn add(&mut self, span: &Range<usize>, depth: usize, gloss: Gloss) {
        self.add_text(span.start, self.text(span).into(), depth, gloss);
    }

    pub fn add_text(&mut self, at: usize, text: String, depth: usize, Gloss { kind, meaning, source }: Gloss) {
        if !text.is_empty() {
            self.parts.push((at, Part { text, depth, kind, meaning: brief::fit(&meaning), source }));
        }
    }

    /// Explains a word that is a script itself, as after `sh -c`. One that does not parse stays unexplained.
    pub fn quoted_script(&mut self, term: &Term, shell: Shell, depth: usize) {
        let Some(script) = self.script_in(term).filter(|_| depth < MAX_DEPTH) else { return };
        let parts = Line::new(script, shell, self.manual).explain(depth).unwrap_or_default();
        self.parts.extend(parts.into_iter().map(|part| (term.word.span.start, part)));
    }

    /// With variables in double quotes, the script is read as written. Substitutions there are explained with the word.
    fn script_in<'t>(&'t self, term: &'t Term) -> Option<&'t str> {
        let is_variable = |expansion: &_| matches!(expansion, outline::Expansion::Variable { .. });
        let as_written = || self.text(&term.word.span).strip_prefix('"')?.strip_suffix('"');
        let is_plain = |script: &&str| !script.contains(['"', '\\']) && term.expansions.iter().all(is_variable);
        term.word.literal().or_else(|| as_written().filter(is_plain))
    }

    pub fn pieces(&mut self, pieces: &[Piece], depth: usize) {
        let (mut last_mark, mut is_in_test) = ("", false);
        for (position, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Command(terms) => self.call(terms, depth, true),
                Piece::Words(terms) => self.words(terms, if is_in_test { "[[" } else { last_mark }, depth),
                Piece::Assignment { name, term } => {
                    let next = pieces[position..]
                        .iter()
                        .take(MAX_DEPTH)
                        .find(|next| !matches!(next, Piece::Assignment { .. }));
                    let is_adjacent = |next: &Piece| {
                        let between = self.text(&(term.word.span.end..next.start()));
                        matches!(next, Piece::Command(_)) && !between.replace("\\\n", "").contains('\n')
                    };
                    self.assignment(name, term, next.is_some_and(is_adjacent), depth);
                }
                Piece::Redirection { operator, target } => self.redirection(operator, target.as_ref(), depth + 1),
                Piece::Mark(span) => {
                    let text = self.text(span);
                    is_in_test = (is_in_test || text == "[[") && text != "]]";
                    let context = match pieces[..position].last() {
                        _ if is_in_test && text != "[[" => "[[",
                        Some(Piece::Words(_)) if text != ";" || matches!(last_mark, "in" | "switch" | "case") => "case",
                        _ => last_mark,
                    };
                    self.mark(span, context, depth);
                    // zsh leaves `in` out after a loop's variable.
                    last_mark = if last_mark == "for" && text != ";" && text != "do" { "in" } else { text };
                }
            }
        }
    }

    pub fn assignment(&mut self, name: &str, term: &Term, is_for_command: bool, depth: usize) {
        let written = self.text(&term.word.span);
        let verb =
            if written.strip_prefix(name).is_some_and(|rest| rest.starts_with('+')) { "Adds to" } else { "Sets" };
        let reach = if is_for_command { " for this command only" } else { "" };
        let meaning = format!("{verb} the variable {}{reach}.", quoted(name));
        self.add_term(term, depth, Gloss::built_in(Kind::Assignment, meaning));
    }
}
