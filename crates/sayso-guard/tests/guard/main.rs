//! The guard's tests. Commands here are only ever judged or checked for syntax, never run.

mod corpus;
mod custom;
mod parsers;
mod properties;
mod shells;
mod syntax;
mod tracking;

use sayso_core::{Level, Shell, Site, Verdict};
use sayso_guard::Guard;

fn site(shell: Shell) -> Site {
    Site { shell, folder: "/home/user/app".into(), home: "/home/user".into() }
}

fn verdict(guard: &Guard, command: &str) -> Verdict {
    guard.verdicts(&[command], &site(Shell::Bash)).remove(0)
}

fn level(command: &str) -> Level {
    level_in(Shell::Bash, command)
}

fn level_in(shell: Shell, command: &str) -> Level {
    Guard::default().verdicts(&[command], &site(shell))[0].level
}

#[track_caller]
fn assert_levels(expected: Level, commands: &[&str]) {
    let wrong: Vec<_> =
        commands.iter().map(|command| (command, level(command))).filter(|(_, l)| *l != expected).collect();
    assert!(wrong.is_empty(), "expected {expected}: {wrong:#?}");
}
