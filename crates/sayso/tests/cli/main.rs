//! sayso as people use it: the real program, real shells and terminals, and a scripted model unless a test says otherwise.

mod ask;
mod card;
mod choices;
mod config;
mod context;
mod downloads;
mod explain;
mod failures;
mod fix;
mod guard;
mod history;
mod hooks;
mod instant;
mod narrate;
mod network;
mod on_device;
mod options;
mod panel;
mod pipes;
#[cfg(target_os = "linux")]
mod preview;
mod reference;
mod repair;
mod repl;
mod replies;
mod running;
mod secrets;
mod sentences;
mod snapshots;
#[cfg(target_os = "linux")]
mod undo;
#[cfg(target_os = "linux")]
mod undo_limits;

use sayso_testkit::{Home, ModelServer, Scripted};

const SAYSO: &str = env!("CARGO_BIN_EXE_sayso");
const ENTER: &str = "\r";
const ESCAPE: &str = "\x1b";
const UP: &str = "\x1b[A";
const CTRL_O: &str = "\x0f";
const CTRL_C: &str = "\x03";
/// The end of a card's last line.
const CARD: &str = "esc cancel";

fn home() -> Home {
    Home::new(SAYSO)
}

fn home_with(replies: impl IntoIterator<Item: Into<Scripted>>) -> (Home, ModelServer) {
    let (mut home, server) = (home(), ModelServer::start(None, replies));
    server.serve(&mut home);
    (home, server)
}

/// For replies that are meant to fail when they run.
fn home_with_unmended(replies: impl IntoIterator<Item: Into<Scripted>>) -> (Home, ModelServer) {
    let (home, server) = home_with(replies);
    home.run(&["config", "set", "repair_seconds", "0"]).success();
    (home, server)
}

/// The shells that have hooks, and any further builds of them that `SAYSO_TEST_SHELLS` lists.
fn hooked_shells() -> Vec<String> {
    let others = std::env::var("SAYSO_TEST_SHELLS").unwrap_or_default();
    shells().into_iter().filter(|shell| *shell != "sh").chain(others.split_whitespace()).map(String::from).collect()
}

/// The one of these that is in `shell`'s language: POSIX, fish or PowerShell.
fn in_language<'a>(shell: &str, [posix, fish, powershell]: [&'a str; 3]) -> &'a str {
    match shell.rsplit('/').next() {
        Some("fish") => fish,
        Some("pwsh") => powershell,
        _ => posix,
    }
}

/// The shells that plans run in. PowerShell is among them where it is installed.
fn shells() -> Vec<&'static str> {
    ["bash", "sh", "zsh", "fish"].into_iter().chain(sayso_engine::find_program("pwsh").map(|_| "pwsh")).collect()
}
