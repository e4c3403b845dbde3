//! `sayso fix`: finds out what failed, and makes a request of it. The failed command is never run again.

use sayso_core::{Attachment, Error, Failed, Request, Result, Wish};
use sayso_engine::{Context, refers_back};
use sayso_fix::Digest;

use super::request::{self, Occasion, pipe};
use crate::app::App;
use crate::args::Options;

pub fn run(app: &App, options: &Options, description: &str) -> Result<i32> {
    let mut digest = Digest::default();
    // A build may be silent for minutes.
    pipe::each_piece(app, description.is_empty(), |piece| {
        digest.push(piece);
        Ok(())
    })?;
    let piped = Some(digest.finish()).filter(|text| !text.trim().is_empty());
    let is_about_last = description.is_empty() || description.split(' ').count() <= 3 && refers_back(description);
    let unfinished = |command: &str| Failed { command: command.into(), status: None };
    let (failed, output) = match (app.hook.as_ref().and_then(|hook| hook.before_sayso()), &app.hook) {
        (Some(command), _) => (unfinished(command), piped.clone()),
        _ if piped.is_some() || !is_about_last => (Failed::default(), piped.clone()),
        (_, Some(hook)) => (hook.last().ok_or_else(nothing_known)?, app.last_output().map(|text| digested(&text))),
        (_, None) => {
            let shell = Context::here(app.settings.shell, &app.folders)?.site.shell;
            let command = sayso_hooks::history::last_command(shell, &app.folders).ok_or_else(nothing_known)?;
            app.output.note(&format!(
                "the history file ends with `{command}`, whose output is unknown; `sayso hooks install` keeps track"
            ));
            (unfinished(&command), None)
        }
    };
    let occasion = Occasion { output_is_unseen: piped.is_none(), ..Occasion::default() };
    let intent = if description.is_empty() { String::new() } else { format!("fix {description}") };
    let request =
        Request { wish: Wish::Fix(failed), ..Request::new(intent, output.as_deref().map(Attachment::from_text)) };
    request::carry_out(app, options, request, occasion).status
}

/// The part of an output that matters.
pub fn digested(output: &str) -> String {
    let mut digest = Digest::default();
    digest.push(output.as_bytes());
    digest.finish()
}

fn nothing_known() -> Error {
    Error::usage("no earlier command is known").hint("pipe its output into `sayso fix`, or describe the problem")
}
