//! `sayso REQUEST`: carries out each action of the engine's conversation until it ends.

mod choose;
mod ending;
mod generate;
mod pipe;
mod preview;
mod review;
mod running;
pub mod setup;
mod state;
mod timing;
mod title;

use std::io::{self, IsTerminal};
use std::path::Path;

use sayso_core::settings::Provider;
use sayso_core::{Attachment, Error, ErrorKind, Exchange, Level, Model, Plan, Request, Result, Run, Site};
use sayso_engine::{Action, Context, Conversation, Machine, Thread};
use sayso_exec::{Exports, Input, Report};
use sayso_guard::{Doubt, Guard};
use sayso_store::Journal;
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
    /// The start of the card is on the screen already, with this level.
    shown_level: Option<Level>,
    last_doubt: Option<Doubt>,
    last_report: Option<Report>,
    /// What a later turn is to know of this one, and whether that is what ran last.
    exchange: Option<(Exchange, bool)>,
}

pub fn run(options: &Options, intent: String, output: &mut Output) -> Result<i32> {
    let mut timing = Timing::start();
    title::hide_arguments();
    let app = App::load(&options.common, options.overrides(), output)?;
    sayso_exec::cancel_on_interrupt(&app.cancel);
    if intent.is_empty() && options.exec.is_none() && !options.runs_nothing() && !app.json && io::stdin().is_terminal()
    {
        return super::repl::run(app, options);
    }
    let (request, input, piped_intent) = timed(&mut timing.waiting, || read_request(&app, options, intent))?;
    let context = Context::here(app.settings.shell, &app.folders)?;
    let guard = rules::guard_for(&app, &context)?;
    let mut driver = Driver::new(&app, options, &guard, context, request, piped_intent)?;
    (driver.input, driver.timing) = (input, timing);
    driver.drive(options.exec.as_deref().map(Plan::single))
}

/// One request of a REPL, which is added to its `thread`.
pub fn turn(app: &App, options: &Options, request: Request, plan: Option<Plan>, thread: &mut Thread) -> Result<i32> {
    check_length(&request)?;
    let context = Context::here(app.settings.shell, &app.folders)?;
    let guard = rules::guard_for(app, &context)?;
    let mut driver = Driver::new(app, options, &guard, context, request, false)?;
    let status = driver.drive(plan);
    if let Some((exchange, has_run)) = driver.exchange {
        let report = driver.last_report.as_ref().filter(|_| has_run);
        thread.push(exchange, report.map(|report| (report.output.as_str(), report.status)));
    }
    status
}

/// What needs no model comes first, unless the user has named who is to answer.
pub fn first_action(app: &App, conversation: &mut Conversation<'_>, context: &Context) -> Action {
    if app.settings.provider != Provider::Auto || app.names_model {
        return Action::Generate;
    }
    // A journal that cannot be read is reported when something runs.
    let journal = Journal::open_existing(&app.folders.data).ok().flatten();
    let remembered = journal.and_then(|journal| journal.recall(&conversation.request().intent, &context.site).ok()?);
    conversation.look_up(remembered)
}

/// How every plan's environment differs from sayso's.
pub fn exports() -> Exports {
    let mut exports = Exports::default();
    exports.withhold(sayso_providers::API_KEY_VARIABLE);
    exports
}

/// Puts a command to the user that may reverse what `run` did beyond files. Without a `plan`, the model is asked.
pub fn reverse(app: &App, run: &Run, plan: Option<Plan>) -> Result<i32> {
    let mut context = Context::here(Some(run.shell), &app.folders)?;
    if Path::new(&run.folder).is_dir() {
        context.site = Site { folder: run.folder.clone().into(), ..context.site };
    }
    let (guard, options) = (rules::load_guard(&app.folders)?, Options::default());
    Driver::new(app, &options, &guard, context, sayso_engine::reversal(run), false)?.drive(plan)
}

impl<'a> Driver<'a> {
    fn new(
        app: &'a App,
        options: &'a Options,
        guard: &'a Guard,
        context: Context,
        request: Request,
        piped_intent: bool,
    ) -> Result<Self> {
        let terminal = app.terminal();
        let setup = setup::read(app, options, &context, terminal.is_some(), piped_intent)?;
        let conversation =
            Conversation::new(guard, setup, context.site.clone(), Machine::load(&app.folders.cache), request);
        Ok(Self {
            app,
            options,
            guard,
            context,
            conversation,
            terminal,
            model: None,
            input: Input::Inherit,
            exports: exports(),
            timing: Timing::start(),
            result: json!({}),
            streamed: false,
            shown_level: None,
            last_doubt: None,
            last_report: None,
            exchange: None,
        })
    }
}

/// Also returns the plan's input, and whether the request itself came from the pipe.
fn read_request(app: &App, options: &Options, intent: String) -> Result<(Request, Input, bool)> {
    match (&options.exec, intent.is_empty()) {
        (Some(command), _) if command.trim().is_empty() => return Err(Error::usage("`--exec` needs a command")),
        (Some(_), false) => {
            return Err(Error::usage("`--exec` takes one argument").hint("put the whole command in quotes"));
        }
        (Some(_), true) => {
            return Ok((Request::new("run this command", None), Input::Inherit, false));
        }
        (None, _) => {}
    }
    let (attachment, input) = pipe::read(app, !options.runs_nothing())?;
    let (request, input, piped_intent) = match (intent.is_empty(), attachment) {
        (false, attachment) => (Request::new(intent, attachment), input, false),
        (true, Some(Attachment { start, .. })) => (Request::new(start.trim(), None), Input::Inherit, true),
        (true, None) => {
            return Err(
                Error::usage("there is no request").hint("try `sayso show the largest files here`, or `sayso --help`")
            );
        }
    };
    check_length(&request).map(|()| (request, input, piped_intent))
}

fn check_length(request: &Request) -> Result<()> {
    if request.intent.len() > MAX_INTENT_BYTES {
        return Err(Error::usage("the request is longer than 64 KiB")
            .hint("pipe the text in, and say what to do with it as arguments"));
    }
    Ok(())
}

impl Driver<'_> {
    /// Without a `plan`, one is looked for.
    fn drive(&mut self, plan: Option<Plan>) -> Result<i32> {
        let status = match (self.converse(plan), self.last_status()) {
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

    fn converse(&mut self, plan: Option<Plan>) -> Result<i32> {
        let mut action = match plan {
            Some(plan) => self.conversation.propose(plan),
            None if self.conversation.is_guess() => Action::Generate,
            None => first_action(self.app, &mut self.conversation, &self.context),
        };
        loop {
            action = match action {
                Action::Generate => self.generate()?,
                Action::Preview(previewable) => self.preview(&previewable)?,
                Action::Offer(_) | Action::Choose => self.choose(action)?,
                Action::Review(review) => self.review(&review)?,
                Action::Run(approved, promise) => self.run(approved, &promise)?,
                Action::AskToShare(sharing) => self.ask_to_share(sharing)?,
                Action::End(ending) => return self.end(ending),
            };
        }
    }
}
