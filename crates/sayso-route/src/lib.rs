//! Decides whether a line typed at a prompt is a shell command or a plain-language request.

pub mod gate;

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
pub fn route(line: &str, around: &dyn Surroundings) -> Route {
    let first = gate::first_word(line);
    let asks = gate::worth_asking(line, around.is_command(first)) && gate::worth_asking(line, true);
    if asks { Route::Request } else { Route::Shell }
}
