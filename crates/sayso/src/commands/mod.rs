//! One module for each thing that sayso can be asked to do.

mod allowed;
mod batch;
mod config;
mod history;
pub mod hooks;
mod last;
mod model;
pub mod panel;
mod repl;
pub mod request;
mod snapshot;
mod undo;

use sayso_core::Result;
use sayso_ui::Output;

use crate::app::App;
use crate::args::{Command, Common, ConfigAction, ModelAction, SnapshotAction};

/// Returns the exit status.
pub fn run(common: &Common, command: Command, output: &mut Output) -> Result<i32> {
    let app = match command {
        Command::Config { .. } | Command::Batch { .. } | Command::Off | Command::On => {
            App::without_settings_file(common, output)?
        }
        _ => App::load(common, Vec::new(), output)?,
    };
    dispatch(&app, command)
}

fn dispatch(app: &App, command: Command) -> Result<i32> {
    let done = match command {
        Command::Undo(arguments) => return undo::run(app, &arguments),
        Command::Hooks(arguments) => hooks::run(app, &arguments),
        Command::Init { shell } => hooks::init(shell, app.output),
        Command::Off => hooks::pause(app, true),
        Command::On => hooks::pause(app, false),
        Command::Snapshot { action } => snapshot::run(app, action.unwrap_or(SnapshotAction::List)),
        Command::History(arguments) => history::run(app, arguments),
        Command::Last => last::run(app),
        Command::Model { action } => model::run(app, action.unwrap_or(ModelAction::Status)),
        Command::Config { action } => config::run(app, action.unwrap_or(ConfigAction::List)),
        Command::Allowed { remove } => allowed::run(app, remove),
        Command::Batch { kind } => batch::run(app, kind),
    };
    done.map(|()| 0)
}
