//! From a plan to all that the user is told about it: its verdict, its problems, its changes and its undo.

use sayso_core::{Level, Plan, Undo};
use sayso_exec::Previewed;
use sayso_guard::{Doubt, Gate, Judged};
use serde::Serialize;

use super::{Action, Conversation};
use crate::own_shell::own_shell_steps;
use crate::vetting::Vetting;
use crate::{Caller, Forecast, Foresight, Promise, Technique, secrets};

#[derive(Clone, Debug)]
pub struct Review {
    pub judged: Judged,
    pub gate: Gate,
    pub source: Source,
    /// What is surely wrong with its text. Absent when it was not checked.
    pub problems: Option<Vec<String>>,
    /// Absent when nobody would see it.
    pub forecast: Option<Forecast>,
    pub promise: Promise,
    /// This many of its last steps are left to the user's own shell.
    pub own_shell_steps: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    User,
    Memory,
    Phrasebook,
    /// One of those for fixing.
    Rule {
        is_sure: bool,
    },
    Model,
}

impl Source {
    pub fn name(self) -> &'static str {
        match self {
            Self::User => "user",
            Self::Memory => "memory",
            Self::Phrasebook => "phrasebook",
            Self::Rule { .. } => "rule",
            Self::Model => "model",
        }
    }
}

/// How likely a plan is to be right, by the evidence for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// It has a problem, or failed its trial.
    None,
    /// A model wrote it, and no trial showed it doing anything.
    Low,
    /// A model wrote it, and its trial printed or changed something.
    Medium,
    /// It matched the phrasebook, or the user has accepted it before.
    High,
}

impl Review {
    pub(super) fn new(judged: Judged, source: Source) -> Self {
        let promise = Promise::none(None);
        Self { judged, gate: Gate::Key, source, problems: None, forecast: None, promise, own_shell_steps: 0 }
    }

    pub fn confidence(&self) -> Confidence {
        match &self.forecast {
            _ if self.problems.as_ref().is_some_and(|problems| !problems.is_empty()) => Confidence::None,
            Some(Forecast::Previewed { failure: Some(_), .. }) => Confidence::None,
            _ if self.source == (Source::Rule { is_sure: false }) => Confidence::Medium,
            _ if self.source != Source::Model => Confidence::High,
            Some(Forecast::Previewed { changes, prints_nothing, .. }) if !prints_nothing || !changes.is_empty() => {
                Confidence::Medium
            }
            _ => Confidence::Low,
        }
    }
}

impl Conversation<'_> {
    pub(super) fn consider(&mut self, plan: Plan, source: Source, doubt: Option<Doubt>) -> Action {
        let mut plan = self.in_style(plan);
        let vetting = self.vetting();
        let may_mend = source == Source::Model && self.runs == 0 && self.setup.techniques.has(Technique::Rules);
        if let Some(vetting) = vetting.as_ref().filter(|_| may_mend) {
            plan = vetting.mend(plan, &self.grounding);
        }
        let problems =
            vetting.map(|vetting| vetting.problems(&plan).into_iter().map(|(_, problem)| problem.message).collect());
        let own_shell_steps =
            if self.setup.caller == Caller::Hook { own_shell_steps(&plan, self.site.shell) } else { 0 };
        // The phrasebook means the standard programs, and an alias may stand for one with other flags.
        let is_bare = source == Source::Phrasebook && own_shell_steps == 0 && self.setup.caller != Caller::Panel;
        let bare_guard = is_bare.then(|| self.guard.for_bare_shell());
        let judged = bare_guard.as_ref().unwrap_or(self.guard).judge(plan, self.site.clone());
        let judged = doubt.or(self.is_guess().then_some(Doubt::Guess)).into_iter().fold(judged, Judged::doubted);
        // Told its error, the on-device model took twice as long and was no more often right.
        self.repair.begin(source == Source::Model && self.on_device == Some(false));
        self.look_ahead(Review { problems, own_shell_steps, ..Review::new(judged, source) })
    }

    pub(super) fn look_ahead(&mut self, mut review: Review) -> Action {
        // The request or one step may name as a secret what another step uses bare.
        secrets::texts(&mut self.transcript).into_iter().for_each(|text| self.secrets.learn(text));
        self.secrets.learn(&review.judged.plan().commands());
        self.setup.policy.untrusted_context |= self.transcript.has_untrusted_text();
        let (judged, foresight) = (&review.judged, self.setup.foresight);
        review.gate = judged.gate(self.setup.policy);
        // A model's plan is tried even when no card shows the result, since it may yet be mended.
        let is_wanted = match (foresight, judged.level()) {
            (Foresight::Nothing, _) => false,
            (Foresight::Trial | Foresight::Preview, _) if review.source == Source::Model => true,
            (Foresight::Trial, _) => false,
            (_, level) => level > Level::Read || self.is_seen(review.gate),
        };
        let why = match (foresight, judged.previewable(), Forecast::hindrance(judged)) {
            _ if !is_wanted => return self.weigh(review),
            (_, None, _) => "it is blocked".into(),
            (Foresight::Estimate(why), ..) => why.into(),
            (_, _, Some(why)) => why,
            (_, Some(previewable), None) => {
                self.current = Some(review);
                return Action::Preview(previewable);
            }
        };
        let forecast = Forecast::estimated(judged, why, self.is_seen(review.gate));
        self.promise(review, forecast)
    }

    /// `previewed` is absent when the user did not wait for it.
    pub fn previewed(&mut self, previewed: Option<Previewed>) -> Action {
        let mut review = self.current.take().expect("a preview follows a plan");
        let forecast = match previewed {
            None => Forecast::estimated(&review.judged, "you skipped it", true),
            Some(previewed) => {
                review.judged = review.judged.previewed(&previewed.changes);
                Forecast::from_preview(&review.judged, previewed, &self.secrets, self.is_seen(review.gate))
            }
        };
        self.promise(review, forecast)
    }

    /// Of the plan that is about to run.
    pub fn own_shell_steps(&self) -> usize {
        self.current.as_ref().map_or(0, |review| review.own_shell_steps)
    }

    /// The gate of the plan that is being previewed, as far as its text tells. Nothing while choices are gathered.
    pub fn pending_gate(&self) -> Option<Gate> {
        self.current.as_ref().filter(|_| !self.is_gathering()).map(|review| review.gate)
    }

    pub(super) fn show(&mut self, mut review: Review) -> Action {
        if self.is_gathering() {
            return self.offer(review);
        }
        if review.promise.is_short_of_room {
            review.judged = review.judged.doubted(Doubt::Unsaved);
        }
        // The user's own shell is not confined.
        self.must_ask |= review.own_shell_steps > 0 && !self.setup.policy.yes;
        // Nobody has asked for this very command.
        self.must_ask |= self.is_fixing() && !self.was_chosen() && !self.setup.policy.yes;
        review.gate = match (review.judged.gate(self.setup.policy), std::mem::take(&mut self.must_ask)) {
            (Gate::Open, true) => Gate::Key,
            (gate, _) => gate,
        };
        Action::Review(Box::new(self.current.insert(review).clone()))
    }

    pub(super) fn vetting(&self) -> Option<Vetting<'_>> {
        let (guard, site) = (self.guard, &self.site);
        self.setup.checks.then_some(Vetting { manual: &self.setup.manual, guard, site, trusts_programs: self.runs > 0 })
    }

    /// Whether the card is shown.
    fn is_seen(&self, gate: Gate) -> bool {
        let is_only_printed = self.setup.foresight == Foresight::Trial;
        !is_only_printed && (gate != Gate::Open || self.setup.runs_nothing || self.must_ask || self.is_gathering())
    }

    fn promise(&mut self, review: Review, forecast: Forecast) -> Action {
        let is_all_left = review.own_shell_steps == review.judged.plan().steps.len();
        let store = match &self.setup.store {
            _ if is_all_left || self.setup.caller == Caller::Panel => Err("your own shell runs it"),
            store => store.as_ref().map_err(|reason| *reason),
        };
        let mut promise = Promise::new(&review.judged, &forecast, store);
        if review.own_shell_steps > 0 && promise.undo == Undo::Exact {
            (promise.undo, promise.caveat) = (Undo::Partial, Some("your own shell runs its last step".into()));
        }
        self.weigh(Review { forecast: Some(forecast), promise, ..review })
    }
}
