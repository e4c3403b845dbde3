//! `sayso REQUEST`: carries out each action of the engine's conversation until it ends.

mod choose;
mod diagnosis;
mod ending;
mod generate;
pub mod pipe;
mod preview;
mod review;
mod running;
pub mod setup;
mod state;
mod summary;
mod timing;
mod title;

use std::io::{self, IsTerminal};
use std::path::Path;

use sayso_core::settings::Provider;
use sayso_core::{Attachment, Error, ErrorKind, Exchange, Level, Model, Plan, Request, Result, Run, Site, Wish};
use sayso_engine::{Action, Context, Conversation, Machine};
use sayso_exec::{Exports, Input, Report};
use sayso_guard::{Doubt, Guard};
use sayso_store::Journal;
use sayso_ui::{Output, Terminal};
use serde_json::{Value, json};
use timing::{Timing, timed};

use crate::app::App;
use crate::args::{Options, Undo};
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
    occasion: Occasion,
    exports: Exports,
    timing: Timing,
    /// The object that `--json` prints, as far as the conversation has come.
    result: Value,
    /// The last reply is on the screen already.
    streamed: bool,
    /// The start of the card is on the screen already, with this level.
    shown_level: Option<Level>,
    has_told_diagnosis: bool,
    last_doubt: Option<Doubt>,
    last_report: Option<Report>,
    exchange: Option<Exchange>,
}

/// How a request came about, and what is to go with it.
#[derive(Default)]
pub struct Occasion {
    /// The user's own, in place of one that is looked for.
    pub plan: Option<Plan>,
    pub input: Input,
    /// The request's words came from a pipe.
    pub is_piped: bool,
    /// The attachment was read from the screen, so a hosted model gets it only after a yes.
    pub output_is_unseen: bool,
    pub narrates: bool,
    /// The model explains the result.
    pub sums_up: bool,
    pub timing: Option<Timing>,
}

pub struct Outcome {
    pub status: Result<i32>,
    /// What a later request may know of this one.
    pub exchange: Option<Exchange>,
    /// Of the last plan that ran.
    pub report: Option<Report>,
}

pub fn start(options: &Options, output: &mut Output) -> Result<App> {
    let app = App::load(&options.common, options.overrides(), output)?;
    title::hide_arguments();
    sayso_exec::cancel_on_interrupt(&app.cancel);
    Ok(app)
}

pub fn run(options: &Options, intent: String, output: &mut Output) -> Result<i32> {
    let mut timing = Timing::start();
    let app = start(options, output)?;
    let is_alone = intent.is_empty() && options.exec.is_none() && !options.runs_nothing() && !app.json;
    if is_alone && io::stdin().is_terminal() {
        return super::repl::run(app, options);
    }
    // A sentence at the prompt arrives as one argument.
    if app.hook.is_some() && (sayso_engine::asks_to_fix(&intent) || sayso_engine::asks_why_it_failed(&intent)) {
        return super::fix::run(&app, options, "");
    } else if app.hook.is_some() && !options.runs_nothing() && sayso_engine::asks_to_undo(&intent) {
        return super::undo::run(&app, &Undo::default());
    }
    let (request, input, is_piped) = timed(&mut timing.waiting, || read_request(&app, options, intent))?;
    let occasion = Occasion {
        plan: options.exec.as_deref().map(Plan::single),
        input,
        is_piped,
        timing: Some(timing),
        ..Occasion::default()
    };
    carry_out(&app, options, request, occasion).status
}

pub fn carry_out(app: &App, options: &Options, request: Request, occasion: Occasion) -> Outcome {
    let prepare = || {
        check_length(&request)?;
        let context = Context::here(app.settings.shell, &app.folders)?;
        Ok((rules::guard_for(app, &context)?, context))
    };
    let outcome = prepare()
        .and_then(|(guard, context)| Ok(Driver::new(app, options, &guard, context, request, occasion)?.finish()));
    outcome.unwrap_or_else(|error| Outcome { status: Err(error), exchange: None, report: None })
}

/// What needs no model comes first, unless the user has named who is to answer.
pub fn first_action(app: &App, conversation: &mut Conversation<'_>, context: &Context) -> Action {
    let is_named = app.settings.provider != Provider::Auto || app.names_model;
    if conversation.is_fixing() {
        return conversation.start_fix(is_named);
    } else if is_named || conversation.request().wish == Wish::Answer {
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
    Driver::new(app, &options, &guard, context, sayso_engine::reversal(run), Occasion { plan, ..Occasion::default() })?
        .finish()
        .status
}

impl<'a> Driver<'a> {
    fn new(
        app: &'a App,
        options: &'a Options,
        guard: &'a Guard,
        context: Context,
        request: Request,
        mut occasion: Occasion,
    ) -> Result<Self> {
        let terminal = app.terminal();
        let mut setup = setup::read(app, options, &context, terminal.is_some(), occasion.is_piped)?;
        let takes_first = app.yes || options.print && !app.json || options.copy;
        if matches!(request.wish, Wish::Fix(_)) && options.choices.is_none() && !takes_first {
            setup.choices = app.settings.choices as usize;
        }
        occasion.sums_up |= app.settings.explain_results && io::stderr().is_terminal() && !app.json;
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
            exports: exports(),
            timing: occasion.timing.take().unwrap_or_else(Timing::start),
            occasion,
            result: json!({}),
            streamed: false,
            shown_level: None,
            has_told_diagnosis: false,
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
    Ok((request, input, piped_intent))
}

fn check_length(request: &Request) -> Result<()> {
    if request.intent.len() > MAX_INTENT_BYTES {
        return Err(Error::usage("the request is longer than 64 KiB")
            .hint("pipe the text in, and say what to do with it as arguments"));
    }
    Ok(())
}

impl Driver<'_> {
    fn finish(mut self) -> Outcome {
        Outcome { status: self.drive(), exchange: self.exchange, report: self.last_report }
    }

    fn drive(&mut self) -> Result<i32> {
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
            self.add_diagnosis();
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
        let mut action = match self.occasion.plan.take() {
            Some(plan) => self.conversation.propose(plan),
            None if self.conversation.is_guess() => Action::Generate,
            None => first_action(self.app, &mut self.conversation, &self.context),
        };
        loop {
            self.tell_diagnosis(&action);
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
