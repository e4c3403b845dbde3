//! A command line as it is written, with the operators and keywords that calls leave out, for callers that explain it.
//!
//! The parsers keep no position for those. They are read from the gaps between the words, which hold nothing else.

use std::collections::HashMap;
use std::ops::Range;

use sayso_core::Shell;

use super::marks::{self, Token};
use super::{Outline, Unparsed, Walk, Word};
use crate::syntax::{self, Node, Operator, Part};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Piece {
    /// The program first, and wrappers not taken apart.
    Command(Vec<Term>),
    /// Words that are not run: the list of a loop, the inside of `[[ ]]`, a pattern of `case`.
    Words(Vec<Term>),
    /// The term spans the name too.
    Assignment { name: String, term: Term },
    /// `2>&1` has no target.
    Redirection { operator: Range<usize>, target: Option<Term> },
    /// An operator, a keyword, a comment, or the name of a function or of a loop's variable.
    Mark(Range<usize>),
}

/// A word, and what the shell puts into it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Term {
    pub word: Word,
    pub expansions: Vec<Expansion>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expansion {
    /// `~` is the variable `HOME`.
    Variable {
        name: String,
        is_plain: bool,
    },
    Arithmetic,
    /// A command or process substitution. The span holds its brackets.
    Commands {
        span: Range<usize>,
        pieces: Vec<Piece>,
    },
}

/// In the order in which they begin. Empty for PowerShell and cmd, whose parsers make up words for the rules.
pub fn pieces(source: &str, shell: Shell) -> Result<Vec<Piece>, Unparsed> {
    let script = super::parse(source, shell)?;
    if matches!(shell, Shell::PowerShell | Shell::Cmd) {
        return Ok(Vec::new());
    }
    let walk = Walk { source, shell, found: Outline::default() };
    Ok(Level::of(&walk, &script).with_marks(0, false).0)
}

impl Piece {
    pub fn start(&self) -> usize {
        match self {
            Self::Command(terms) | Self::Words(terms) => terms.first().map_or(0, |term| term.word.span.start),
            Self::Assignment { term, .. } => term.word.span.start,
            Self::Redirection { operator: span, .. } | Self::Mark(span) => span.start,
        }
    }
}

/// The whole line, or the inside of one substitution.
struct Level<'a> {
    walk: &'a Walk<'a>,
    pieces: Vec<Piece>,
    /// The text that is accounted for.
    covered: Vec<Range<usize>>,
    /// The targets of redirections, by where they start.
    targets: HashMap<usize, Term>,
}

impl<'a> Level<'a> {
    fn of(walk: &'a Walk<'a>, script: &[Node]) -> Self {
        let mut level = Self { walk, pieces: Vec::new(), covered: Vec::new(), targets: HashMap::new() };
        script.iter().for_each(|node| level.node(node));
        level.covered.sort_by_key(|span| span.start);
        level
    }

    fn node(&mut self, node: &Node) {
        match node {
            Node::Command(command) => {
                command.assignments.iter().for_each(|assignment| self.assignment(assignment));
                self.add(Piece::Command, command.words.iter());
            }
            Node::Pipeline(body) | Node::Block(_, body) => body.iter().for_each(|node| self.node(node)),
            Node::Redirected(inner, redirects) => {
                self.node(inner);
                redirects.iter().for_each(|redirect| self.target(&redirect.target));
            }
            Node::Function { body, .. } => self.node(body),
            // A value that is only implied has the span of the whole.
            Node::Each(each) => self.add(Piece::Words, each.values.iter().filter(|value| value.span != each.span)),
            Node::Expression(words) | Node::Emit(words) => {
                self.add(Piece::Words, words.iter().filter(|word| !matches!(word.parts[..], [Part::Effect(_)])))
            }
        }
    }

    fn add<'w>(&mut self, piece: fn(Vec<Term>) -> Piece, words: impl Iterator<Item = &'w syntax::Word>) {
        let terms: Vec<_> = words.map(|word| self.term(word)).collect();
        self.covered.extend(terms.iter().map(|term| term.word.span.clone()));
        self.pieces.extend((!terms.is_empty()).then(|| piece(terms)));
    }

    fn assignment(&mut self, assignment: &syntax::Assignment) {
        let mut term = Term::default();
        term.word.span = assignment.span.clone();
        // fish's parser starts every assignment of a command at the first.
        if let (Shell::Fish, [value]) = (self.walk.shell, &assignment.values[..]) {
            term.word.span.start = value.span.start.saturating_sub(assignment.name.len() + 1);
        }
        assignment.values.iter().for_each(|value| self.expansions(value, &mut term.expansions));
        self.covered.push(term.word.span.clone());
        self.pieces.push(Piece::Assignment { name: assignment.name.clone(), term });
    }

    fn target(&mut self, word: &syntax::Word) {
        let mut term = self.term(word);
        let text = self.walk.source.get(word.span.clone()).unwrap_or_default();
        // Only fish's parser leaves the operator out of the span.
        if let Some(length) = marks::redirection_length(text).filter(|_| self.walk.shell != Shell::Fish) {
            term.word.span.start = word.span.end - text[length..].trim_start().len();
        }
        self.covered.push(term.word.span.clone());
        self.targets.insert(term.word.span.start, term);
    }

    fn term(&mut self, word: &syntax::Word) -> Term {
        let mut term = Term { word: self.walk.word(word), expansions: Vec::new() };
        // An escaped parenthesis, as `find` takes, is no glob qualifier.
        term.word.is_pattern &= term.word.known != ")";
        // The span of `(( ))` is only its opening.
        if let [Part::Arithmetic(inner), ..] = &word.parts[..] {
            term.word.span.end = word.span.end.max(inner.span.end + 2 * usize::from(word.span.len() == 2));
        }
        self.expansions(word, &mut term.expansions);
        term
    }

    fn expansions(&mut self, word: &syntax::Word, found: &mut Vec<Expansion>) {
        for part in &word.parts {
            match part {
                Part::Output { script, .. } | Part::Channel { script, .. } => found.extend(self.commands(script)),
                Part::Variable { name, operator, .. } => {
                    let is_plain = matches!(operator, Operator::Plain);
                    found.push(Expansion::Variable { name: name.clone(), is_plain });
                    if let Operator::Or(inner) | Operator::Edited(inner) | Operator::Measured(inner) = operator {
                        self.expansions(inner, found);
                    }
                }
                Part::Arithmetic(inner) => {
                    found.push(Expansion::Arithmetic);
                    self.expansions(inner, found);
                }
                Part::Deferred(body) => {
                    let Some(body) = body.get() else { continue };
                    let closing_line = self.walk.source.get(body.span.end..).and_then(|rest| rest.lines().next());
                    self.covered.push(body.span.start..body.span.end + closing_line.map_or(0, str::len));
                    self.expansions(body, found);
                }
                Part::Derived(words) => words.iter().for_each(|word| self.expansions(word, found)),
                _ => {}
            }
        }
    }

    fn commands(&self, script: &[Node]) -> Option<Expansion> {
        let inner = Level::of(self.walk, script);
        let before = self.walk.source.get(..inner.covered.first()?.start)?;
        let opening = marks::last_opening(before, self.walk.shell)?;
        let (pieces, end) = inner.with_marks(opening.end, true);
        Some(Expansion::Commands { span: opening.start..end, pieces })
    }

    /// Reads the gaps from `at` on, and returns where the level ends.
    fn with_marks(mut self, mut at: usize, is_enclosed: bool) -> (Vec<Piece>, usize) {
        let source = self.walk.source;
        let mut covered = self.covered.iter().peekable();
        let (mut open, mut is_in_test) = (0_usize, false);
        loop {
            while let Some(span) = covered.next_if(|span| span.start <= at) {
                at = at.max(span.end);
            }
            let gap_end = covered.peek().map_or(source.len(), |span| span.start);
            let Some((token, length)) = source.get(at..gap_end).and_then(marks::token) else { break };
            let (span, text) = (at..at + length, &source[at..at + length]);
            at = span.end;
            match text {
                ")" | "`" if is_enclosed && open == 0 && covered.peek().is_none() => break,
                "(" => open += 1,
                ")" => open = open.saturating_sub(1),
                "[[" | "]]" => is_in_test = text == "[[",
                _ => {}
            }
            match token {
                Token::Blank => {}
                Token::Redirection if !is_in_test => {
                    let next = source.len() - source[at..].trim_start().len();
                    self.pieces.push(Piece::Redirection { operator: span, target: self.targets.remove(&next) });
                }
                Token::Redirection | Token::Mark => self.pieces.push(Piece::Mark(span)),
            }
        }
        self.pieces.sort_by_key(Piece::start);
        (self.pieces, at)
    }
}
