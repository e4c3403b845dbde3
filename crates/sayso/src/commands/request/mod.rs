//! `sayso REQUEST`: carries out each action of the engine's conversation until it ends.

mod ending;
mod generate;
mod pipe;
mod review;
mod running;
mod timing;
mod title;

use sayso_core::{Attachment, Error, ErrorKind, Model, Plan, Request, Result};
use sayso_engine::{Action, Context, Conversation, Style};
use sayso_exec::{Exports, Input, Report};
use sayso_guard::{Guard, Policy};
use sayso_ui::{Output, Terminal};
use serde_json::{Value, json};
use timing::{Timing, timed};

use crate::app::App;
use crate::args::Options;
use crate::rules;

/// Longer text is a document to ask about, not a request.
const MAX_INTENT_BYTES: usize = 64 << 10;

struct Driver<'a> {
    app: &'a App,
    options: &'a Options,
    guard: &'a Guard,
    context: Context,
    conversation: Conversation<'a>,
    terminal: Option<Terminal>,
    /// Opened when first needed.
    model: Option<Box<dyn Model>>,
    input: Input,
    exports: Exports,
    timing: Timing,
    /// The object that `--json` prints, as far as the conversation has come.
    result: Value,
    /// The last reply is on the screen already.
    streamed: bool,
    last_report: Option<Report>,
}

pub fn run(options: &Options, intent: String, output: &mut Output) -> Result<i32> {
    let mut timing = Timing::start();
    title::hide_arguments();
    let app = App::load(&options.common, options.overrides(), output)?;
    sayso_exec::cancel_on_interrupt(&app.cancel);
    let (request, input, piped_intent) = timed(&mut timing.waiting, || read_request(&app, options, intent))?;
    let context = Context::here(app.settings.shell, &app.folders)?;
    let guard = rules::load_guard(&app.folders)?;
    let terminal = app.terminal();

    let policy = Policy {
        mode: app.settings.mode,
        yes: app.yes,
        untrusted_context: piped_intent,
        can_confine: sayso_exec::can_confine(),
    };
    let style = match (options.single, options.no_plan) {
        (true, _) => Style::Single,
        (_, true) => Style::Stepwise,
        _ => Style::Plan,
    };
    let mut conversation =
        Conversation::new(&guard, policy, context.site.clone(), request, style, app.settings.window_tokens);
    if terminal.is_some() && !app.yes {
        conversation.offer_revisions();
    }
    let mut exports = Exports::default();
    exports.withhold(sayso_providers::API_KEY_VARIABLE);
    let (model, result, streamed, last_report) = (None, json!({}), false, None);
    let guard = &guard;
    Driver {
        app: &app,
        options,
        guard,
        context,
        conversation,
        terminal,
        model,
        input,
        exports,
        timing,
        result,
        streamed,
        last_report,
    }
    .drive()
}

/// Also returns the plan's input, and whether the request itself came from the pipe.
fn read_request(app: &App, options: &Options, intent: String) -> Result<(Request, Input, bool)> {
    match (&options.exec, intent.is_empty()) {
        (Some(command), _) if command.trim().is_empty() => return Err(Error::usage("`--exec` needs a command")),
        (Some(_), false) => {
            return Err(Error::usage("`--exec` takes one argument").hint("put the whole command in quotes"));
        }
        (Some(_), true) => {
            return Ok((Request { intent: "run this command".into(), attachment: None }, Input::Inherit, false));
        }
        (None, _) => {}
    }
    let (attachment, input) = pipe::read(app, !options.runs_nothing())?;
    let (request, input, piped_intent) = match (intent.is_empty(), attachment) {
        (false, attachment) => (Request { intent, attachment }, input, false),
        (true, Some(Attachment { start, .. })) => {
            (Request { intent: start.trim().into(), attachment: None }, Input::Inherit, true)
        }
        (true, None) => {
            return Err(
                Error::usage("there is no request").hint("try `sayso show the largest files here`, or `sayso --help`")
            );
        }
    };
    if request.intent.len() > MAX_INTENT_BYTES {
        return Err(Error::usage("the request is longer than 64 KiB")
            .hint("pipe the text in, and say what to do with it as arguments"));
    }
    Ok((request, input, piped_intent))
}

impl Driver<'_> {
    fn drive(mut self) -> Result<i32> {
        let status = match (self.converse(), self.last_status()) {
            // Once a command has failed, its status says more than that no better plan was found.
            (Err(error), status @ 1..) if matches!(error.kind, ErrorKind::Failed | ErrorKind::TooLong) => {
                self.app.output.warning(&error);
                Ok(status)
            }
            (outcome, _) => outcome,
        };
        if self.options.timing {
            self.result["timing"] = self.timing.json();
            self.app.output.note(&self.timing.text());
        }
        if self.app.json {
            if let Err(error) = &status {
                self.result["error"] = json!(error);
            }
            // A reader that left must not turn a failure into a success.
            self.app.output.json(&self.result).or_else(|error| if status == Ok(0) { Err(error) } else { Ok(()) })?;
        }
        status
    }

    /// Of the last plan that ran, and zero before any has.
    fn last_status(&self) -> i32 {
        self.last_report.as_ref().map_or(0, |report| report.status)
    }

    fn converse(&mut self) -> Result<i32> {
        let mut action = match &self.options.exec {
            Some(command) => self.conversation.propose(Plan::single(command)),
            None => Action::Generate,
        };
        loop {
            action = match action {
                Action::Generate => self.generate()?,
                Action::Review(judged, gate) => self.review(&judged, gate)?,
                Action::Run(approved) => self.run(approved)?,
                Action::AskToShare(sharing) => self.ask_to_share(sharing)?,
                Action::End(ending) => return self.end(ending),
            };
        }
    }
}
