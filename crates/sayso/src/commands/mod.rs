//! One module for each thing that sayso can be asked to do.

mod allowed;
mod ask;
mod batch;
mod config;
mod doctor;
mod explain;
mod fix;
mod history;
pub mod hooks;
mod last;
mod model;
mod narrate;
pub mod panel;
mod repl;
pub mod request;
mod snapshot;
mod undo;

use sayso_core::{Result, Shell};
use sayso_ui::Output;

use crate::app::App;
use crate::args::{Command, Common, ConfigAction, ModelAction, Options, SnapshotAction, Verb};

/// Returns the exit status.
pub fn run(common: &Common, command: Command, output: &mut Output) -> Result<i32> {
    let app = match command {
        Command::Config { .. }
        | Command::Batch { .. }
        | Command::Doctor
        | Command::Init { .. }
        | Command::Off
        | Command::On => App::without_settings_file(common, output)?,
        _ => App::load(common, Vec::new(), output)?,
    };
    dispatch(&app, command)
}

pub fn run_verb(verb: Verb, options: &Options, words: &[String], output: &mut Output) -> Result<i32> {
    let app = request::start(options, output)?;
    match verb {
        Verb::Fix => fix::run(&app, options, words.join(" ").trim()),
        Verb::Explain => explain::run(&app, options, words),
        Verb::Ask => ask::run(&app, options, words.join(" ").trim()),
        Verb::Narrate => narrate::run(&app, options, words),
    }
}

/// One argument is a whole command. Several have lost their quotes to the shell, and get them back.
fn as_command(words: &[String], shell: Shell) -> String {
    let spelled = |word: &String| if words.len() == 1 { word.clone() } else { shell.word(word) };
    words.iter().map(spelled).collect::<Vec<_>>().join(" ")
}

fn dispatch(app: &App, command: Command) -> Result<i32> {
    let done = match command {
        Command::Undo(arguments) => return undo::run(app, &arguments),
        Command::Hooks(arguments) => hooks::run(app, &arguments),
        Command::Init { shell, save } => hooks::init(shell, save, app.output),
        Command::Doctor => doctor::run(app),
        Command::Off => hooks::pause(app, true),
        Command::On => hooks::pause(app, false),
        Command::Snapshot { action } => snapshot::run(app, action.unwrap_or(SnapshotAction::List)),
        Command::History(arguments) => history::run(app, arguments),
        Command::Last => last::run(app),
        Command::Model { action } => model::run(app, action.unwrap_or(ModelAction::Status)),
        Command::Config { action } => {
            config::run(app, action.unwrap_or(ConfigAction::List)).inspect(|()| hooks::drop_stale_code(&app.folders))
        }
        Command::Allowed { remove } => allowed::run(app, remove),
        Command::Batch { kind } => batch::run(app, kind),
    };
    done.map(|()| 0)
}
