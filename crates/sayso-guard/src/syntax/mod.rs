//! The one form that every shell's text is lowered to, and the choice of front end.
//!
//! A front end only says what the text is made of. It knows no program, and what it cannot express here it marks as
//! opaque or rejects.

mod cmd;
mod cursor;
mod fish;
mod posix;
mod powershell;
mod windows;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use sayso_core::Shell;

pub use powershell::type_name;

/// The longest text that is parsed, in bytes.
pub const MAX_LENGTH: usize = 64 * 1024;
/// How deep blocks, quotes and substitutions may nest in one text.
pub const MAX_NESTING: usize = 40;

pub type Span = Range<usize>;
pub type Script = Vec<Node>;

pub fn parse(text: &str, shell: Shell) -> Result<Script, Fault> {
    if text.len() > MAX_LENGTH {
        return Err(Fault::TooLarge);
    }
    match shell {
        Shell::Bash | Shell::Sh | Shell::Zsh => posix::parse(text, shell),
        Shell::Fish => fish::parse(text),
        Shell::PowerShell => powershell::parse(text),
        Shell::Cmd => cmd::parse(text),
    }
}

/// How a shell spells "all the arguments".
pub fn all_arguments(shell: Shell) -> &'static str {
    match shell {
        Shell::Bash | Shell::Sh | Shell::Zsh => "\"$@\"",
        Shell::Fish => "$argv",
        Shell::PowerShell => "@args",
        Shell::Cmd => "%*",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// More lines could complete the text.
    Unfinished,
    /// Wrong from this byte on.
    Invalid(usize),
    TooLarge,
}

#[derive(Debug)]
pub enum Node {
    Command(Command),
    Pipeline(Vec<Node>),
    Block(Scope, Script),
    Redirected(Box<Node>, Vec<Redirect>),
    /// A loop's variable, which takes each of the values in turn.
    Each(Assignment),
    Function {
        name: String,
        body: Rc<Node>,
        span: Span,
    },
    /// Words that are expanded and compared but not run, such as those of `[[ ]]`.
    Expression(Vec<Word>),
    /// Values that become output with no command, as those of a PowerShell expression do.
    Emit(Vec<Word>),
}

/// How a block runs, which decides what becomes of its `cd` and its assignments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Once,
    /// Each command only if the one before succeeded, as after `&&`.
    OnSuccess,
    /// As after `||`.
    OnFailure,
    Maybe,
    Repeated,
    Subshell,
    Background,
}

#[derive(Debug, Default)]
pub struct Command {
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Assignment {
    pub name: String,
    /// Several for a list.
    pub values: Vec<Word>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Redirect {
    pub kind: RedirectKind,
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    Read,
    Write,
    Append,
    /// The target is the input itself, as in a here-document.
    Text,
}

#[derive(Debug, Default)]
pub struct Word {
    pub parts: Vec<Part>,
    pub span: Span,
}

#[derive(Debug)]
pub enum Part {
    /// Text in which wildcards and braces are active.
    Bare(String),
    Quoted(String),
    /// `HOME` and `PWD` name the home and the current folder in every shell, and `@` the arguments.
    Variable {
        name: String,
        operator: Operator,
        splits: bool,
    },
    /// What a script prints.
    Output {
        script: Script,
        splits: bool,
    },
    /// The path of a pipe from a script, or to it.
    Channel {
        script: Script,
        feeds_script: bool,
    },
    /// A number that the shell works out from this text.
    Arithmetic(Word),
    /// Text that follows later in the source: a here-document's body.
    Deferred(Rc<OnceCell<Word>>),
    /// What the command reads.
    Input,
    /// Any text, computed from these words.
    Derived(Vec<Word>),
    /// Syntax that is a `change` by itself, with the reason.
    Effect(&'static str),
    /// Syntax that may run code that the text does not show. Completes "uses ...".
    Opaque(&'static str),
}

#[derive(Debug)]
pub enum Operator {
    Plain,
    /// Fails when the variable is empty.
    Required,
    /// The value or this word.
    Or(Word),
    /// Something made from the value with the help of this word.
    Edited(Word),
    /// Says something about the value without showing it.
    Measured(Word),
}

impl Node {
    pub fn call(words: Vec<Word>, span: Span) -> Self {
        Self::Command(Command { assignments: Vec::new(), words, span })
    }

    pub fn piped(mut stages: Vec<Self>) -> Self {
        if stages.len() == 1 { stages.remove(0) } else { Self::Pipeline(stages) }
    }

    /// The branch that follows a condition.
    pub fn then(body: Script) -> Self {
        Self::Block(Scope::OnSuccess, vec![Self::Block(Scope::Once, body)])
    }

    /// A condition and its branches. The empty block is the case where none runs, which does not count as a failure.
    pub fn branches(mut script: Script) -> Self {
        script.push(Self::Block(Scope::Maybe, Script::new()));
        Self::Block(Scope::Once, script)
    }

    /// After `!`, success no longer shows that the command had its effect.
    pub fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Block(Scope::Maybe, vec![self]) } else { self }
    }

    pub fn redirected(self, redirects: Vec<Redirect>) -> Self {
        if redirects.is_empty() { self } else { Self::Redirected(Box::new(self), redirects) }
    }
}

impl Word {
    pub fn of(part: Part, span: Span) -> Self {
        Self { parts: vec![part], span }
    }

    pub fn quoted(text: impl Into<String>, span: Span) -> Self {
        Self::of(Part::Quoted(text.into()), span)
    }

    /// The text of a word that has no quotes or expansions.
    pub fn bare(&self) -> Option<&str> {
        match self.parts.as_slice() {
            [Part::Bare(text)] => Some(text),
            _ => None,
        }
    }

    pub fn push_text(&mut self, text: &str, quoted: bool) {
        match (self.parts.last_mut(), quoted) {
            (Some(Part::Quoted(last)), true) | (Some(Part::Bare(last)), false) => last.push_str(text),
            (_, true) => self.parts.push(Part::Quoted(text.into())),
            (_, false) => self.parts.push(Part::Bare(text.into())),
        }
    }
}

impl Part {
    pub fn variable(name: &str, splits: bool) -> Self {
        Self::Variable { name: name.into(), operator: Operator::Plain, splits }
    }
}

pub fn is_name(text: &str) -> bool {
    !text.is_empty() && name_length(text) == text.len() && !text.starts_with(|c: char| c.is_ascii_digit())
}

fn name_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()
}
