//! One module for each thing that sayso can be asked to do.

mod allowed;
mod batch;
mod config;
mod history;
mod last;
mod model;
pub mod request;

use sayso_core::Result;
use sayso_ui::Output;

use crate::app::App;
use crate::args::{Command, Common, ConfigAction, ModelAction};

pub fn run(common: &Common, command: Command, output: &mut Output) -> Result<()> {
    let app = match command {
        Command::Config { .. } | Command::Batch { .. } => App::without_settings_file(common, output)?,
        _ => App::load(common, Vec::new(), output)?,
    };
    match command {
        Command::History(arguments) => history::run(&app, arguments),
        Command::Last => last::run(&app),
        Command::Model { action } => model::run(&app, action.unwrap_or(ModelAction::Status)),
        Command::Config { action } => config::run(&app, action.unwrap_or(ConfigAction::List)),
        Command::Allowed { remove } => allowed::run(&app, remove),
        Command::Batch { kind } => batch::run(&app, kind),
    }
}
