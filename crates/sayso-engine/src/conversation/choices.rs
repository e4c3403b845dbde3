//! Gathering several distinct plans for the user to choose from, the best evidenced first.

use std::collections::{BTreeSet, VecDeque};

use sayso_core::{Plan, Shell};
use sayso_guard::outline::{Call, outline};

use super::{Action, Confidence, Conversation, Review, Source};
use crate::Caller;
use crate::prompt::Feedback;

/// How often the model may give a plan that is no new choice.
const SPARE_TRIES: usize = 2;

#[derive(Default)]
pub struct Choices {
    /// Plans that need no model, and have yet to be considered.
    pub known: VecDeque<(Plan, Source)>,
    offered: Vec<Review>,
    tries: usize,
    /// The offer that the user's edit will replace.
    edited: Option<usize>,
    is_closed: bool,
}

impl Choices {
    pub fn has_any(&self) -> bool {
        !self.offered.is_empty()
    }
}

impl Conversation<'_> {
    pub fn next_choice(&mut self) -> Action {
        if self.choices.offered.len() >= self.setup.choices {
            return self.stop_gathering();
        }
        if let Some((plan, source)) = self.choices.known.pop_front() {
            return self.consider(plan, source, None);
        }
        self.choices.tries += 1;
        if self.choices.tries > self.setup.choices + SPARE_TRIES {
            return self.stop_gathering();
        }
        Action::Generate
    }

    /// `index` counts the offers from zero.
    pub fn chosen(&mut self, index: usize) -> Action {
        self.stop_gathering();
        self.keep_this_plan();
        let review = std::mem::take(&mut self.choices.offered).swap_remove(index);
        self.show(review)
    }

    /// Looks for a choice beyond those that were offered.
    pub fn one_more(&mut self) -> Action {
        self.setup.choices = self.choices.offered.len() + 1;
        self.reopen();
        self.choices.tries = self.choices.offered.len();
        self.next_choice()
    }

    /// Judges the user's edit of an offer anew, and offers it in that one's place.
    pub fn edited(&mut self, index: usize, plan: Plan) -> Action {
        self.setup.choices = self.choices.offered.len();
        self.reopen();
        self.choices.edited = Some(index);
        self.consider(plan, Source::User, None)
    }

    /// Also after the caller has dropped an action.
    fn reopen(&mut self) {
        self.keep_this_plan();
        (self.choices.is_closed, self.choices.edited) = (false, None);
        let turn = |review: &Review| (review.judged.plan().clone(), Feedback::Another);
        self.transcript.turns = self.choices.offered.iter().map(turn).collect();
    }

    /// What a plan does, in a few words.
    pub fn explain(&self, review: &Review) -> String {
        let plan = review.judged.plan();
        let summary = |name: &String| Some(format!("{name}: {}", self.vetting()?.manual.page(name)?.summary));
        let programs =
            || review.judged.effects().programs.iter().filter_map(summary).take(2).collect::<Vec<_>>().join("; ");
        let verdict = || {
            review
                .judged
                .verdicts()
                .iter()
                .flat_map(|verdict| &verdict.reasons)
                .next()
                .map(|reason| reason.text.clone())
        };
        let reasons = plan.steps.iter().filter_map(|step| step.reason.as_deref()).collect::<Vec<_>>().join(", then ");
        Some(reasons)
            .filter(|text| !text.is_empty())
            .or_else(|| Some(programs()).filter(|text| !text.is_empty()))
            .or_else(verdict)
            .unwrap_or_default()
    }

    pub(super) fn was_chosen(&self) -> bool {
        self.choices.is_closed
    }

    pub(super) fn is_gathering(&self) -> bool {
        (self.setup.choices > 1 || self.setup.caller == Caller::Panel) && !self.choices.is_closed
    }

    pub(super) fn offer(&mut self, review: Review) -> Action {
        if let Some(index) = self.choices.edited.take() {
            self.choices.offered[index] = review.clone();
            return Action::Offer(Box::new(review));
        }
        let (plan, shell) = (review.judged.plan(), self.site.shell);
        let is_new =
            self.choices.offered.iter().all(|other| approach(other.judged.plan(), shell) != approach(plan, shell));
        self.transcript.turns.push((plan.clone(), Feedback::Another));
        // Kept from its first answer, a small model copies an unrelated example, whose trial then finds nothing.
        let is_small_models = review.source == Source::Model && self.on_device == Some(true);
        let least = if is_small_models { Confidence::Medium } else { Confidence::Low };
        if !is_new || review.confidence() < least && self.choices.has_any() {
            return self.next_choice();
        }
        self.choices.offered.push(review.clone());
        Action::Offer(Box::new(review))
    }

    pub(super) fn stop_gathering(&mut self) -> Action {
        self.choices.is_closed = true;
        self.transcript.turns.clear();
        Action::Choose
    }
}

/// Each program with its flags. Plans that differ only in their quotes or spelling of a path are one approach.
fn approach(plan: &Plan, shell: Shell) -> BTreeSet<(String, BTreeSet<char>)> {
    let calls = plan
        .steps
        .iter()
        .flat_map(|step| outline(&step.command, shell).map(|outline| outline.calls).unwrap_or_default());
    let describe = |call: Call| {
        let words = call.words.iter().map(|word| word.known.trim_start_matches("./").trim_end_matches('/'));
        let is_subcommand = |word: &&str| word.chars().all(|character| character.is_ascii_lowercase());
        let name = words
            .clone()
            .take(1)
            .chain(words.clone().skip(1).take(1).filter(is_subcommand))
            .collect::<Vec<_>>()
            .join(" ");
        (name, words.filter(|word| word.starts_with('-')).flat_map(str::chars).collect())
    };
    calls.map(describe).collect()
}
