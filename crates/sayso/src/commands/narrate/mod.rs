//! `sayso narrate`: runs a command through the guard, and observes what it prints.

mod commentator;
mod narrator;

use std::io::{self, IsTerminal};

pub use narrator::Narrator;
use sayso_core::{Error, Plan, Request, Result};
use sayso_engine::Context;

use super::request::{self, Occasion};
use crate::app::App;
use crate::args::Options;
use crate::models;

pub fn run(app: &App, options: &Options, words: &[String]) -> Result<i32> {
    let command = super::as_command(words, Context::here(app.settings.shell, &app.folders)?.site.shell);
    if command.trim().is_empty() {
        return Err(Error::usage("there is no command to narrate").hint("try `sayso narrate make`"));
    }
    let has_model = (options.summary || io::stderr().is_terminal()) && models::open_without_download(app).is_ok();
    let occasion =
        Occasion { plan: Some(Plan::single(command)), narrates: true, sums_up: has_model, ..Occasion::default() };
    request::carry_out(app, options, Request::new("run this command", None), occasion).status
}
