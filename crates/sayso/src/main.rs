//! Chooses the command to run, and turns its result into an exit status.

mod app;
mod args;
mod checks;
mod commands;
mod download;
mod models;
mod rules;

use std::process::ExitCode;

use sayso_core::{Context, Error, ErrorKind, Result, Shell};
use sayso_ui::Output;

use crate::args::Invocation;

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let mut output = Output::new(false);
    let named_shell = arguments.get(1).and_then(|name| Shell::from_program(name.to_str()?));
    let result = match (arguments.first().and_then(|first| first.to_str()), arguments.get(1..)) {
        (Some(sayso_local::daemon::ARGUMENT), Some([])) => sayso_local::daemon::serve().map(|()| 0),
        (Some(sayso_preview::ARGUMENT), Some([])) => sayso_preview::serve().map(|()| 0).cannot("preview"),
        (Some(sayso_exec::heir::ARGUMENT), Some(rest)) => {
            sayso_exec::heir::serve(rest).map(|()| 0).cannot("seal the run")
        }
        (Some(sayso_hooks::PANEL_ARGUMENT), Some([])) => commands::panel::run(&mut output),
        (Some(sayso_hooks::ROUTE_ARGUMENT), Some([_, kind])) if let Some(shell) = named_shell => {
            commands::hooks::route(shell, &kind.to_string_lossy(), output)
        }
        // Every shell waits for this, so it is spared the grammar.
        (Some("init"), Some([_])) if let Some(shell) = named_shell => {
            commands::hooks::init(shell, false, output).map(|()| 0)
        }
        _ => args::parse(arguments).and_then(|invocation| run(invocation, &mut output)),
    };
    ExitCode::from(result.unwrap_or_else(|error| report(&error, output)) as u8)
}

/// `output` is updated as soon as the options and settings say how errors should look.
fn run(invocation: Invocation, output: &mut Output) -> Result<i32> {
    match invocation {
        Invocation::Text(text) => output.data(&text).map(|()| 0),
        Invocation::Request(options, intent) => commands::request::run(&options, intent, output),
        Invocation::Verb(verb, options, words) => commands::run_verb(verb, &options, &words, output),
        Invocation::Subcommand(common, subcommand) => commands::run(&common, subcommand, output),
    }
}

fn report(error: &Error, output: Output) -> i32 {
    let status = match error.kind {
        ErrorKind::ClosedPipe => return 0,
        ErrorKind::Interrupted => return 130,
        ErrorKind::Usage => 2,
        ErrorKind::Failed | ErrorKind::TooLong => 125,
        ErrorKind::Refused => 126,
    };
    output.error(error);
    status
}
