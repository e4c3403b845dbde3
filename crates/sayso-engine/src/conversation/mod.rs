//! One request from its words to its end, as a state machine: each event returns the next action, and nothing waits.

mod choices;
mod fixing;
mod record;
mod repair;
mod review;

use std::time::Duration;

use choices::Choices;
pub(crate) use fixing::PREVENTION_MARK;
use repair::Repair;
pub use review::{Confidence, Review, Source};
use sayso_core::{Attachment, Error, ErrorKind, Level, Plan, Prompt, Reply, Request, Result, Site, Step, Wish};
use sayso_exec::Report;
use sayso_guard::{Approved, Consent, Doubt, Guard, Policy, Previewable, Refusal};
use sayso_manual::Manual;
use sayso_undo::Store;

use crate::context::{Machine, describe_folder, find_program};
use crate::follow_up::refers_back;
use crate::grounding::Grounding;
use crate::prompt::{Feedback, Style, Transcript};
use crate::reply::{AnswerStream, Expectation, Proposal, Reader};
use crate::script::as_one_command;
use crate::secrets::Secrets;
use crate::words::WORDS;
use crate::{Caller, Foresight, Promise, Technique, Techniques};

const MAX_REVISIONS: usize = 3;
const MAX_STEPWISE_STEPS: usize = 20;
/// Below this, attached text is not what makes a prompt too long.
const MIN_TEXT_TOKENS: usize = 128;

/// What the caller must do next, and which method takes the result.
#[derive(Debug)]
pub enum Action {
    /// Send [`Conversation::prompt`] to the model, then call [`Conversation::replied`].
    Generate,
    /// Preview the plan, then call [`Conversation::previewed`].
    Preview(Previewable),
    /// List the plan as one of several, then call [`Conversation::next_choice`] or [`Conversation::chosen`].
    Offer(Box<Review>),
    /// There are no more choices. Call [`Conversation::chosen`].
    Choose,
    /// Show the plan, then call [`Conversation::decided`].
    Review(Box<Review>),
    /// Run the plan, then call [`Conversation::ran`], or [`Conversation::cannot_keep`] if its undo cannot be started.
    Run(Approved, Promise),
    /// Ask whether output may leave the machine, then call [`Conversation::shared`].
    AskToShare(Sharing),
    End(Ending),
}

/// How a conversation is to go, from the options and settings.
pub struct Setup {
    pub policy: Policy,
    pub style: Style,
    pub window_tokens: u32,
    /// Whether a failure leads to a revised plan. That needs someone to look at it.
    pub offers_revisions: bool,
    /// Plans are only shown.
    pub runs_nothing: bool,
    pub foresight: Foresight,
    /// Where undos are kept, or why none is.
    pub store: Result<Store, &'static str>,
    pub manual: Manual,
    pub checks: bool,
    /// How long after its first plan the model may still be asked for a better one.
    pub repair_time: Duration,
    /// How many plans the user wants to choose from.
    pub choices: usize,
    pub techniques: Techniques,
    pub caller: Caller,
}

/// Why the model should see a command's output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sharing {
    ToRevise,
    ToGoOn,
}

#[derive(Debug)]
pub enum Decision {
    Approve(Consent),
    Edit(Plan),
    Revise(String),
    /// Show the plan again, to be run with no undo.
    WaiveUndo,
    Cancel,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Ending {
    Answered {
        text: String,
        cut_off: bool,
    },
    /// With the status of the last plan that ran.
    Ran(i32),
    /// The caller only wanted to see the plan.
    Shown,
    Declined,
    Refused(Refusal),
    /// The request only asked to look, and the model would change something with this command.
    Rejected(String),
    /// The model proposed what had just been run, which ended with this status.
    Repeated(i32),
    /// What was to be fixed is no failure.
    NothingWrong,
    NoSafeFix,
    /// Going a step at a time did not finish within the limit.
    OutOfSteps,
}

pub struct Conversation<'a> {
    guard: &'a Guard,
    setup: Setup,
    site: Site,
    transcript: Transcript,
    secrets: Secrets,
    grounding: Grounding,
    /// The plan that is being previewed, reviewed or run.
    current: Option<Review>,
    repair: Repair,
    choices: Choices,
    diagnosis: Option<sayso_fix::Diagnosis>,
    /// The current plan was just edited or waived, and the user expects to see its card before it runs.
    must_ask: bool,
    text_tokens: usize,
    /// Absent when the user gave the plan, and no model has been asked.
    on_device: Option<bool>,
    may_share_output: bool,
    runs: usize,
    failures: usize,
    last_status: Option<i32>,
}

impl<'a> Conversation<'a> {
    pub fn new(guard: &'a Guard, setup: Setup, site: Site, machine: Machine, request: Request) -> Self {
        let expectation = Expectation::of(&request, &site.folder);
        Self {
            guard,
            secrets: Secrets::default(),
            grounding: Grounding::new(&request, expectation, site.clone(), machine),
            transcript: Transcript {
                expectation,
                request,
                shell: site.shell,
                place: describe_folder(&site.folder),
                example: None,
                shapes: String::new(),
                style: setup.style,
                turns: Vec::new(),
            },
            site,
            current: None,
            repair: Repair::default(),
            choices: Choices::default(),
            diagnosis: None,
            must_ask: false,
            text_tokens: setup.window_tokens as usize / 2,
            on_device: None,
            // With both, the user has said yes to the only way in which it can work.
            may_share_output: setup.policy.yes && setup.style == Style::Stepwise,
            runs: 0,
            failures: 0,
            last_status: None,
            setup,
        }
    }

    pub fn request(&self) -> &Request {
        &self.transcript.request
    }

    pub fn caller(&self) -> Caller {
        self.setup.caller
    }

    /// Takes a plan from the user instead of from a model.
    pub fn propose(&mut self, plan: Plan) -> Action {
        self.consider(plan, Source::User, None)
    }

    /// Answers without a model where that can be done. `remembered` is what the user last accepted for these words.
    pub fn look_up(&mut self, remembered: Option<Plan>) -> Action {
        self.on_device = Some(true);
        let request = &self.transcript.request;
        let stands_alone = request.attachment.is_none() && request.wish == Wish::AsWorded;
        if self.setup.style == Style::Stepwise || !stands_alone {
            return Action::Generate;
        }
        let is_follow_up = self.is_follow_up();
        // Read as one with earlier requests, a follow-up must not do their part again.
        let is_one_look = |plan: &Plan| {
            plan.steps.len() == 1 && self.guard.judge(plan.clone(), self.site.clone()).level() == Level::Read
        };
        let still_fits =
            |plan: &Plan| !is_follow_up && self.vetting().is_none_or(|vetting| vetting.problems(plan).is_empty());
        let mut known = Vec::from_iter(remembered.filter(still_fits).map(|plan| (plan, Source::Memory)));
        if self.setup.techniques.has(Technique::Instant) && known.len() < self.setup.choices {
            known.extend(
                self.grounding
                    .answers()
                    .into_iter()
                    .filter(|plan| !is_follow_up || is_one_look(plan))
                    .map(|plan| (plan, Source::Phrasebook)),
            );
        }
        self.choices.known = known.into();
        self.next_choice()
    }

    pub fn prompt(&mut self, on_device: bool) -> Prompt {
        self.on_device = Some(on_device);
        // They slow the on-device model, which also copies from them.
        if on_device && !self.is_follow_up() && self.transcript.request.wish != Wish::Answer {
            self.transcript.request.earlier.clear();
        }
        let (techniques, grounding) = (&self.setup.techniques, &self.grounding);
        // With no checks, a server is asked at once. The on-device model cannot do without its example.
        let looks_up = on_device || self.setup.checks;
        let has_example = looks_up && !self.is_follow_up() && techniques.has(Technique::Example);
        self.transcript.example = has_example.then(|| grounding.facts().example.clone()).flatten();
        // They cost the on-device model time, and made it no more often right.
        self.transcript.shapes = if looks_up && !on_device { grounding.shapes() } else { String::new() };
        let hidden = (!on_device).then(|| self.secrets.hide_in(&self.transcript));
        let transcript = hidden.as_ref().unwrap_or(&self.transcript);
        let prompt = match techniques.has(Technique::Prompt) {
            true => transcript.prompt(&grounding.machine, self.text_tokens),
            false => transcript.plain_prompt(),
        };
        Prompt { drafts: techniques.has(Technique::Drafts), ..prompt }
    }

    /// Whether words that the model says now are for the user, and not a failed try at a better plan.
    pub fn may_answer(&self) -> bool {
        !self.repair.is_under_way() && !self.choices.has_any()
    }

    pub fn answer_stream(&self) -> AnswerStream {
        AnswerStream::new(self.reader())
    }

    /// Puts back the secrets that the model saw only as placeholders.
    pub fn reveal(&self, text: &str) -> String {
        self.secrets.reveal_text(text)
    }

    /// Whether this answer leaves the request undone, so that a script must not go on as if it were done.
    pub fn is_unmet_by(&self, answer: &str) -> bool {
        WORDS.refusal_starts.starts(&answer.replace('’', "'"))
            || self.transcript.expectation == Expectation::Command && self.runs == 0
    }

    pub fn replied(&mut self, reply: Result<Reply>) -> Result<Action> {
        let may_answer = self.may_answer();
        match self.read_reply(reply) {
            Err(error) if may_answer || error.kind == ErrorKind::Interrupted => Err(error),
            Err(_) | Ok(Action::End(Ending::Answered { .. })) if !may_answer => Ok(self.make_do()),
            action => action,
        }
    }

    fn read_reply(&mut self, reply: Result<Reply>) -> Result<Action> {
        let reply = match reply {
            // Token counts are estimates until the model has seen the text.
            Err(Error { kind: ErrorKind::TooLong, .. })
                if self.transcript.has_untrusted_text() && self.text_tokens > MIN_TEXT_TOKENS =>
            {
                self.text_tokens /= 2;
                return Ok(Action::Generate);
            }
            other => other?,
        };
        let (plan, unsure) = match self.reader().read(&reply.text, reply.finish)? {
            Proposal::Answer { text, cut_off } => {
                return Ok(Action::End(Ending::Answered { text: self.reveal(&text), cut_off }));
            }
            Proposal::Plan { plan, unsure } => (self.secrets.reveal_plan(plan, self.site.shell)?, unsure),
        };
        let mut plan = self.in_style(plan);
        if self.is_fixing() {
            self.learn_from_fix(&mut plan);
        }
        // A small model may hand back the very command that it was to reverse.
        if self.is_guess() && self.transcript.request.intent.ends_with(&format!(": {}", plan.commands())) {
            return Err(Error::failed("the model knows no reverse of this run").hint("pass your own to `--exec`"));
        }
        Ok(match (self.transcript.turns.last(), self.last_status) {
            (Some((before, Feedback::Failure { .. } | Feedback::Output { .. })), Some(status))
                if before.commands() == plan.commands() =>
            {
                Action::End(Ending::Repeated(status))
            }
            _ => self.consider(plan, Source::Model, unsure.then_some(Doubt::UnclearReply)),
        })
    }

    pub fn decided(&mut self, decision: Decision) -> Action {
        let review = self.current.take().expect("a decision follows a review");
        match decision {
            Decision::Approve(consent) => match review.judged.approve(self.setup.policy, consent) {
                Ok(approved) => Action::Run(approved, self.current.insert(review).promise.clone()),
                Err(refusal) => Action::End(Ending::Refused(refusal)),
            },
            Decision::Edit(plan) => {
                self.must_ask = true;
                self.propose(plan)
            }
            Decision::WaiveUndo => {
                self.must_ask = true;
                let promise = Promise { beyond: review.promise.beyond, ..Promise::none(Some("you chose so".into())) };
                self.show(Review { promise, ..review })
            }
            Decision::Revise(words) => {
                self.transcript.turns.push((review.judged.plan().clone(), Feedback::Revision(words)));
                Action::Generate
            }
            Decision::Cancel => {
                Action::End(self.last_status.filter(|&status| status != 0).map_or(Ending::Declined, Ending::Ran))
            }
        }
    }

    /// The plan has not run, and goes back to the user with no undo.
    pub fn cannot_keep(&mut self, reason: String) -> Action {
        let review = self.current.take().expect("a run follows a review");
        let promise = Promise { beyond: review.promise.beyond, is_short_of_room: true, ..Promise::none(Some(reason)) };
        self.show(Review { promise, ..review })
    }

    pub fn ran(&mut self, report: &Report) -> Action {
        let Review { judged, source, .. } = self.current.take().expect("a run follows a review");
        self.last_status = Some(report.status);
        let end = Action::End(Ending::Ran(report.status));
        if report.interrupted {
            return end;
        }
        if report.stopped_by_sandbox {
            self.repair.give_up();
            return self.look_ahead(Review::new(judged.doubted(Doubt::StoppedBySandbox), source));
        }
        self.site.folder = report.folder.clone().unwrap_or_else(|| self.site.folder.clone());
        self.runs += 1;
        self.failures += usize::from(report.status != 0);
        let (status, output) = (report.status, Attachment::from_text(&report.output));
        // Status 1 with no output is how `grep`, `test` and `diff -q` say no.
        let is_plain_no = status == 1 && report.output.trim().is_empty() && judged.level() == Level::Read;
        let (feedback, sharing) = match self.transcript.style {
            _ if self.failures > MAX_REVISIONS => return end,
            Style::Stepwise if self.runs == MAX_STEPWISE_STEPS => return Action::End(Ending::OutOfSteps),
            Style::Stepwise => (Feedback::Output { status, output }, Sharing::ToGoOn),
            _ if status == 0 || is_plain_no || !self.setup.offers_revisions || self.on_device.is_none() => return end,
            _ => {
                let failed = judged.plan().steps.get(report.step_statuses.len().saturating_sub(1));
                let command = failed.map(|step| step.command.clone()).unwrap_or_default();
                (Feedback::Failure { command, status, output }, Sharing::ToRevise)
            }
        };
        self.transcript.turns.push((judged.plan().clone(), feedback));
        // An earlier yes does not cover the output of a command that prints secrets.
        let may_share = self.may_share_output && (self.setup.policy.yes || judged.level() != Level::Sensitive);
        if self.on_device == Some(true) || may_share { Action::Generate } else { Action::AskToShare(sharing) }
    }

    pub fn shared(&mut self, agreed: bool) -> Action {
        self.may_share_output = agreed && self.transcript.style == Style::Stepwise;
        match self.last_status {
            _ if agreed => Action::Generate,
            Some(status @ 1..) => Action::End(Ending::Ran(status)),
            _ => Action::End(Ending::Declined),
        }
    }

    /// Whether the plans are meant to reverse an earlier run.
    pub fn is_guess(&self) -> bool {
        self.transcript.request.reverses.is_some()
    }

    fn is_follow_up(&self) -> bool {
        !self.transcript.request.earlier.is_empty() && refers_back(&self.transcript.request.intent)
    }

    fn in_style(&self, mut plan: Plan) -> Plan {
        match self.transcript.style {
            Style::Stepwise => plan.steps.truncate(1),
            Style::Single if plan.steps.len() > 1 => {
                let risk_hint = plan.steps.iter().filter_map(|step| step.risk_hint).max();
                plan.steps = vec![Step { risk_hint, ..Step::new(as_one_command(&plan, self.site.shell)) }];
            }
            _ => {}
        }
        plan
    }

    fn reader(&self) -> Reader {
        Reader {
            shell: self.site.shell,
            expectation: self.transcript.expectation,
            is_installed: |name| find_program(name).is_some(),
        }
    }
}
