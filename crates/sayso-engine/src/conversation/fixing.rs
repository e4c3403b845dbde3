//! Fixing a failed command: by the rules first, and with a model's fixes held to the same standard.

use sayso_core::{Attachment, Plan, Step, Wish};
use sayso_fix::{Diagnosis, Failed};

use super::{Action, Confidence, Conversation, Ending, Review, Source};
use crate::Caller;

/// In a model's comment, this parts the cause from the advice.
pub const PREVENTION_MARK: &str = "prevent:";

impl Conversation<'_> {
    pub fn is_fixing(&self) -> bool {
        matches!(self.transcript.request.wish, Wish::Fix(_))
    }

    /// Why it failed and how to prevent that, by the rules or else by the model.
    pub fn diagnosis(&self) -> Option<&Diagnosis> {
        self.diagnosis.as_ref()
    }

    /// The user would rather not let the model see the output.
    pub fn hold_back_output(&mut self) {
        self.transcript.request.attachment = None;
    }

    /// With `always_ask`, the model is asked even when the rules know a fix.
    pub fn start_fix(&mut self, always_ask: bool) -> Action {
        self.on_device = Some(true);
        if self.about_request(sayso_fix::is_nothing_wrong) == Some(true) {
            return Action::End(Ending::NothingWrong);
        }
        self.diagnosis = self.about_request(sayso_fix::diagnose).flatten();
        let fixes = self.diagnosis.iter().flat_map(|diagnosis| &diagnosis.fixes).map(|fix| {
            let step = Step { reason: Some(fix.reason.clone()), ..Step::new(&fix.command) };
            (Plan { steps: vec![step] }, Source::Rule { is_sure: fix.is_sure })
        });
        self.choices.known = fixes.collect();
        if self.choices.known.is_empty() && !always_ask {
            self.choices.known.extend(self.grounding.answers().into_iter().map(|plan| (plan, Source::Phrasebook)));
        }
        match self.choices.known.len() {
            _ if always_ask => {
                self.choices.known.truncate(self.setup.choices - usize::from(self.setup.caller != Caller::Panel))
            }
            // The on-device model's further tries are slow, and seldom differ.
            known => self.setup.choices = self.setup.choices.min(known.max(1)),
        }
        self.next_choice()
    }

    /// Takes the cause and the advice out of a model's comment.
    pub(super) fn learn_from_fix(&mut self, plan: &mut Plan) {
        let Some(reason) = plan.steps.first_mut().and_then(|step| step.reason.as_mut()) else { return };
        let (cause, prevention) = reason.split_once(PREVENTION_MARK).unwrap_or((reason, ""));
        let cause = cause.trim_start_matches("cause:").trim().trim_end_matches([';', '.']).to_owned();
        let prevention = Some(prevention.trim().to_owned()).filter(|text| !text.is_empty());
        reason.clone_from(&cause);
        self.diagnosis.get_or_insert(Diagnosis { cause, fixes: Vec::new(), prevention });
    }

    /// It repeats the failure, overrides a refusal, or is the on-device model's and is known not to work.
    pub(super) fn is_no_fix(&self, review: &Review) -> bool {
        let text = review.judged.plan().commands();
        let is_unfit =
            |failed: &Failed<'_>| text.trim() == failed.command.trim() || sayso_fix::is_forceful(&text, failed);
        let is_dud = self.on_device == Some(true) && review.confidence() == Confidence::None;
        review.source == Source::Model && self.about_request(|failed| is_dud || is_unfit(failed)) == Some(true)
    }

    /// A description with no command and no output may be a pasted error.
    fn about_request<T>(&self, ask: impl FnOnce(&Failed<'_>) -> T) -> Option<T> {
        let request = &self.transcript.request;
        let Wish::Fix(failed) = &request.wish else { return None };
        let described = failed.command.is_empty().then(|| request.intent.trim_start_matches("fix ").to_owned());
        let output =
            request.attachment.as_ref().map(|Attachment { start, end, .. }| format!("{start}{end}")).or(described);
        Some(self.about_failure(&failed.command, failed.status, output.as_deref(), ask))
    }

    pub(super) fn about_failure<T>(
        &self,
        command: &str,
        status: Option<i32>,
        output: Option<&str>,
        ask: impl FnOnce(&Failed<'_>) -> T,
    ) -> T {
        let names: Vec<String> = self.guard.user_names().map(String::from).collect();
        ask(&Failed { command, status, output, site: &self.site, names: &names, manual: &self.setup.manual })
    }
}
