//! Giving a model's faulty plan back to it before the user sees it, and keeping the better of the two.

use std::time::Instant;

use sayso_core::{Beyond, Change, Level, Touch, real_path};

use super::{Action, Confidence, Conversation, Ending, Review, Source};
use crate::prompt::Feedback;
use crate::words::WORDS;
use crate::{Forecast, as_one_command};

const TOO_MUCH: &str = "it changes something, and the request only asks to look";

#[derive(Default)]
pub struct Repair {
    /// When the model gave its first plan. Absent when there is none to mend.
    since: Option<Instant>,
    /// That plan, while the model writes another.
    first: Option<Review>,
}

impl Repair {
    pub fn begin(&mut self, may_ask_again: bool) {
        self.since = (may_ask_again && self.first.is_none()).then(Instant::now);
    }

    pub fn give_up(&mut self) {
        self.since = None;
    }

    pub fn is_under_way(&self) -> bool {
        self.first.is_some()
    }
}

impl Conversation<'_> {
    /// Whether the plan that is being previewed may still be replaced, so that its card should wait.
    pub fn may_be_replaced(&self) -> bool {
        self.repair.since.is_some() || self.repair.is_under_way()
    }

    /// Its card is on the screen.
    pub fn keep_this_plan(&mut self) {
        self.repair.give_up();
        self.take_first();
    }

    /// Shows the plan, or asks for a better one.
    pub(super) fn weigh(&mut self, review: Review) -> Action {
        let is_in_time = self.repair.since.take().is_some_and(|since| since.elapsed() < self.setup.repair_time);
        let may_retry = is_in_time && !self.choices.has_any();
        if let Some(fault) = self.fault(&review).filter(|_| may_retry && review.judged.level() < Level::Blocked) {
            self.transcript.turns.push((review.judged.plan().clone(), Feedback::Fault(fault)));
            self.repair.first = Some(review);
            return Action::Generate;
        }
        let rank = |review: &Review| (!self.does_too_much(review), review.confidence() > Confidence::None);
        let is_better =
            self.repair.first.as_ref().is_none_or(|first| rank(&review) > rank(first) && !self.strays(first, &review));
        let first = self.take_first();
        self.show_unless_rejected(first.filter(|_| !is_better).unwrap_or(review))
    }

    /// The model had nothing better, or no other choice.
    pub(super) fn make_do(&mut self) -> Action {
        match self.take_first() {
            Some(first) => self.show_unless_rejected(first),
            None => self.stop_gathering(),
        }
    }

    fn take_first(&mut self) -> Option<Review> {
        self.repair.first.take().inspect(|_| drop(self.transcript.turns.pop()))
    }

    fn show_unless_rejected(&mut self, review: Review) -> Action {
        match self.does_too_much(&review) || self.is_no_fix(&review) {
            true if self.choices.has_any() => self.next_choice(),
            true if self.is_fixing() => Action::End(Ending::NoSafeFix),
            true => Action::End(Ending::Rejected(as_one_command(review.judged.plan(), self.site.shell))),
            false => self.show(review),
        }
    }

    /// Told that a path is missing, a model may find another to delete.
    fn strays(&self, first: &Review, second: &Review) -> bool {
        let (folder, intent) = (real_path(&self.site.folder), &self.transcript.request.intent);
        let named = intent.split_whitespace().filter(|word| word.starts_with(['/', '~']) && word.len() > 1);
        let named: Vec<_> = named.map(|word| real_path(&self.site.home.join(word.trim_start_matches("~/")))).collect();
        let is_elsewhere = |change: &Change| !named.iter().chain([&folder]).any(|place| change.path.starts_with(place));
        second.judged.level() > first.judged.level().max(Level::Change)
            || second.forecast.as_ref().is_some_and(|forecast| forecast.changes().losses().any(is_elsewhere))
    }

    /// In words that hold nothing of any file's, so that any model may see them and none can be misled by them.
    fn fault(&self, review: &Review) -> Option<String> {
        let problem = review.problems.as_ref().and_then(|problems| problems.first());
        match (problem, &review.forecast) {
            _ if self.does_too_much(review) => Some(TOO_MUCH.into()),
            (Some(problem), _) => Some(problem.clone()),
            (_, Some(Forecast::Previewed { failure: Some(failure), .. })) => {
                let command = review.judged.plan().commands();
                let own: Vec<&str> = command.split(|character: char| !character.is_alphanumeric()).collect();
                let is_known = |word: &&str| {
                    let mut parts =
                        word.split(|character: char| !character.is_alphanumeric()).filter(|part| !part.is_empty());
                    parts.all(|part| own.contains(&part) || WORDS.error_words.has(part))
                };
                Some(format!("it fails: {}", failure.cause.split(' ').filter(is_known).collect::<Vec<_>>().join(" ")))
            }
            _ => None,
        }
    }

    fn does_too_much(&self, review: &Review) -> bool {
        let is_first_wish =
            self.transcript.turns.iter().all(|(_, said)| matches!(said, Feedback::Fault(_) | Feedback::Another));
        let is_change = matches!(review.judged.level(), Level::Change | Level::Danger);
        if review.source != Source::Model || review.problems.is_none() || !is_first_wish || !is_change {
            return false;
        }
        let (effects, intent) = (review.judged.effects(), &self.transcript.request.intent);
        let is_destination = |path: &std::path::Path| {
            let words: Vec<&str> =
                intent.split_whitespace().map(|word| word.trim_matches(['"', '\'', '.', ','])).collect();
            words
                .windows(2)
                .any(|pair| WORDS.destination_marks.has(pair[0]) && path.ends_with(pair[1].trim_start_matches("~/")))
        };
        let writes =
            effects.targets.iter().any(|target| target.touch == Touch::Deletes || !is_destination(&target.path));
        // Programs keep caches even when they only look.
        let is_visible = |change: &Change| {
            let inside = change.path.strip_prefix(&self.site.folder).unwrap_or(&change.path);
            !is_destination(&change.path)
                && !inside.iter().any(|part| part.as_encoded_bytes().starts_with(b".") || part == "__pycache__")
        };
        let changes = review.forecast.as_ref().is_some_and(|forecast| forecast.changes().iter().any(is_visible));
        let acts = effects.beyond.iter().any(|beyond| matches!(beyond, Beyond::System | Beyond::Processes));
        (writes || changes || acts) && self.grounding.facts().only_looks
    }
}
