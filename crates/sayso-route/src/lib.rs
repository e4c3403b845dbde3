//! Decides whether a line typed at a prompt is a shell command or a plain-language request.
//!
//! There is no model and nothing is built at run time: the call sits between Enter and the command. A line first has
//! to pass the [`gate`]. Its first word then says how to read the rest, which is weighed for signs of a sentence.

pub mod gate;
mod lexicon;
mod opening;
mod operands;
mod script;
mod token;
mod typo;

use lexicon::Class;

/// In bytes. A longer line was pasted, not typed.
const LONGEST_LINE: usize = 4096;

/// Who gets a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Shell,
    Request,
}

/// What the user's shell and current folder hold.
pub trait Surroundings {
    /// Whether `name` is a program on `PATH`, or an alias or function of the user's shell.
    fn is_command(&self, name: &str) -> bool;
    /// Whether there is a file or folder at `path`, which is relative to the current folder.
    fn exists(&self, path: &str) -> bool;
}

/// Decides who gets `line`. When in doubt, the shell does.
///
/// The shell always gets a line that is over 4,096 bytes long, has a line break or starts with a space.
pub fn route(line: &str, around: &dyn Surroundings) -> Route {
    if line.len() > LONGEST_LINE || line.contains(['\n', '\r']) || line.starts_with(char::is_whitespace) {
        return Route::Shell;
    }
    // The gate is at its widest for a word that is no command, so this much is known without asking `around`.
    if line.is_empty() || !gate::worth_asking(line, false) {
        return Route::Shell;
    }
    let first = gate::first_word(line);
    let runs = Class::of(first).is(Class::BUILTINS) || around.is_command(first) || around.exists(first);
    if gate::worth_asking(line, runs) && opening::is_request(&token::split(line), runs, around) {
        Route::Request
    } else {
        Route::Shell
    }
}
