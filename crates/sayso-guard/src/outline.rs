//! The simple commands of a command line, for callers that check or explain it. No verdict depends on this view.

mod marks;
mod pieces;
mod program;

use std::ops::Range;

use sayso_core::Shell;

use crate::syntax::{self, Fault, Node, Operator, Part, RedirectKind, Scope};
use crate::targets::listed;
use crate::wildcard;
pub use pieces::{Expansion, Piece, Term, pieces};
pub use program::is_builtin;
use program::{SHELL_WRAPPERS, apply_rule};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The text without its quotes, up to the first part that only running would show.
    pub known: String,
    pub is_fully_known: bool,
    /// It holds an unquoted wildcard.
    pub is_pattern: bool,
    /// The rules count it as a file that the program may read. They err towards yes, so a flag's value can be one.
    pub may_be_read: bool,
    /// In bytes, with its quotes. Inexact inside backticks that hold escapes.
    pub span: Range<usize>,
}

impl Word {
    /// The one argument that the program will get, when that is certain.
    pub fn literal(&self) -> Option<&str> {
        (self.is_fully_known && !self.is_pattern).then_some(&self.known)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirection {
    pub writes: bool,
    pub target: Word,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Call {
    /// The program first. Empty for lone assignments, and for the redirections of a loop or group. A wrapper keeps only
    /// its own words, and what it runs is the next call.
    pub words: Vec<Word>,
    /// The names of the variables that it sets.
    pub assigned: Vec<String>,
    pub redirections: Vec<Redirection>,
    /// The programs that start it, outermost first.
    pub wrappers: Vec<String>,
    pub is_builtin: bool,
    /// It calls a function that the line defines.
    pub is_function: bool,
    /// It may run in another folder than the line starts in.
    pub follows_cd: bool,
    /// It may not run at all, as after `&&` or in a loop.
    pub is_conditional: bool,
    /// The line expects that it may fail, as before `||` or after `if`.
    pub is_tested: bool,
    /// By the rules it writes no file, apart from its redirections and the calls that it starts.
    pub only_reads: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// In the order in which they start, so a substitution comes before the command that holds it.
    pub calls: Vec<Call>,
    /// The names of the functions that it defines.
    pub functions: Vec<String>,
    pub changes_folder: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unparsed {
    Unfinished,
    /// Wrong from this byte on.
    InvalidAt(usize),
    TooLarge,
}

pub fn outline(source: &str, shell: Shell) -> Result<Outline, Unparsed> {
    let script = parse(source, shell)?;
    let mut walk = Walk { source, shell, found: Outline::default() };
    walk.script(&script, &Call::default());
    Ok(walk.found)
}

fn parse(source: &str, shell: Shell) -> Result<syntax::Script, Unparsed> {
    syntax::parse(source, shell).map_err(|fault| match fault {
        Fault::Unfinished => Unparsed::Unfinished,
        Fault::Invalid(at) => Unparsed::InvalidAt(at),
        Fault::TooLarge => Unparsed::TooLarge,
    })
}

/// Each method takes `around`, a call with no words that holds what the enclosing syntax says about those inside.
struct Walk<'a> {
    source: &'a str,
    shell: Shell,
    found: Outline,
}

impl Walk<'_> {
    fn script(&mut self, script: &[Node], around: &Call) {
        for (position, node) in script.iter().enumerate() {
            let next = script[position + 1..].iter().find(|next| !matches!(next, Node::Block(Scope::OnSuccess, _)));
            let is_tested = around.is_tested || matches!(next, Some(Node::Block(Scope::OnFailure | Scope::Maybe, _)));
            self.node(node, &Call { is_tested, ..around.clone() });
        }
    }

    fn node(&mut self, node: &Node, around: &Call) {
        let conditional = || Call { is_conditional: true, ..around.clone() };
        match node {
            Node::Command(command) => self.command(command, around.clone()),
            Node::Pipeline(body) | Node::Block(Scope::Once | Scope::Background, body) => self.script(body, around),
            Node::Block(Scope::Subshell, body) => self.subshell(body, around),
            Node::Block(_, body) => self.script(body, &conditional()),
            Node::Redirected(inner, redirects) => {
                let mut call = around.clone();
                for redirect in redirects {
                    self.substitutions(&redirect.target, around);
                    call.redirections.extend(self.redirection(redirect));
                }
                if let Node::Command(command) = &**inner {
                    return self.command(command, call);
                }
                self.call(call);
                self.node(inner, around);
            }
            Node::Function { name, body, .. } => {
                self.found.functions.push(name.clone());
                // Nothing is known about where, and after what, the body will run.
                self.node(body, &Call { follows_cd: true, is_tested: true, ..conditional() });
            }
            Node::Each(syntax::Assignment { values: words, .. }) | Node::Expression(words) | Node::Emit(words) => {
                words.iter().for_each(|word| self.substitutions(word, around));
                // `[[ -f a ]]` is a test like any other, although it has no program.
                if matches!(node, Node::Expression(_)) {
                    self.call(Call { is_tested: true, ..around.clone() });
                }
            }
        }
    }

    fn subshell(&mut self, script: &[Node], around: &Call) {
        let before = self.found.changes_folder;
        self.script(script, &Call { redirections: Vec::new(), ..around.clone() });
        // Only these shells run a substitution in a process of its own.
        self.found.changes_folder &= before || !matches!(self.shell, Shell::Bash | Shell::Sh | Shell::Zsh);
    }

    fn substitutions(&mut self, word: &syntax::Word, around: &Call) {
        use Operator::{Edited, Measured, Or};
        for part in &word.parts {
            match part {
                Part::Output { script, .. } | Part::Channel { script, .. } => self.subshell(script, around),
                Part::Arithmetic(inner)
                | Part::Variable { operator: Or(inner) | Edited(inner) | Measured(inner), .. } => {
                    self.substitutions(inner, around)
                }
                Part::Deferred(body) => body.get().into_iter().for_each(|body| self.substitutions(body, around)),
                Part::Derived(words) => words.iter().for_each(|word| self.substitutions(word, around)),
                _ => {}
            }
        }
    }

    fn command(&mut self, command: &syntax::Command, call: Call) {
        let values = command.assignments.iter().flat_map(|assignment| &assignment.values);
        values.chain(&command.words).for_each(|word| self.substitutions(word, &call));
        let assigned = command.assignments.iter().map(|assignment| assignment.name.clone()).collect();
        self.call(Call { words: command.words.iter().map(|word| self.word(word)).collect(), assigned, ..call });
    }

    fn call(&mut self, mut call: Call) {
        let name = call.words.first().and_then(Word::literal).unwrap_or_default().to_owned();
        let is_in_shell = call.wrappers.iter().all(|wrapper| wrapper == "time" || listed(SHELL_WRAPPERS, wrapper));
        call.is_function = call.wrappers.is_empty() && self.found.functions.contains(&name);
        call.is_builtin = is_in_shell && is_builtin(&name, self.shell);
        call.follows_cd |= self.found.changes_folder;
        call.only_reads = call.words.is_empty();
        self.found.changes_folder |= listed("cd chdir pushd popd prevd nextd cdh source . eval", &name);
        let may_look_inside = !call.is_function && call.wrappers.len() < syntax::MAX_NESTING;
        let started = if may_look_inside { apply_rule(&mut call, &name, self.shell) } else { Vec::new() };
        self.found.calls.push(call);
        started.into_iter().for_each(|inner| self.call(inner));
    }

    fn redirection(&self, redirect: &syntax::Redirect) -> Option<Redirection> {
        let mut target = self.word(&redirect.target);
        // The parsers start the span at the operator.
        let text = self.source.get(target.span.clone()).unwrap_or_default();
        if let Some(operator) = text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['<', '>', '&']) {
            target.span.start = target.span.end - operator.trim_start_matches(['<', '>', '&', '|', ' ', '\t']).len();
            target.is_fully_known &= !self.source[target.span.clone()].starts_with('~');
        }
        let writes = redirect.kind != RedirectKind::Read;
        (redirect.kind != RedirectKind::Text).then_some(Redirection { writes, target })
    }

    fn word(&self, word: &syntax::Word) -> Word {
        let source = self.source.get(word.span.clone()).unwrap_or_default();
        // The parser guesses at `~user`, and drops zsh's glob qualifiers.
        let is_guessed = source.starts_with('~') || (self.shell == Shell::Zsh && source.starts_with('='));
        let mut found = Word { span: word.span.clone(), is_pattern: source.ends_with(')'), ..Word::default() };
        found.is_fully_known = !is_guessed;
        for part in &word.parts {
            let text = match part {
                Part::Bare(text) => {
                    found.is_pattern |= wildcard::is_pattern(text);
                    found.is_fully_known &= !text.replace("{}", "").contains('{');
                    text
                }
                Part::Quoted(text) => text,
                _ => {
                    (found.is_fully_known, found.is_pattern) = (false, found.is_pattern && !source.ends_with(')'));
                    continue;
                }
            };
            if found.is_fully_known {
                found.known.push_str(text);
            }
        }
        found
    }
}
