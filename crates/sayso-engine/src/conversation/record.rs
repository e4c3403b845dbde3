//! A run as the journal may keep it: with every secret taken out.

use sayso_core::{Exchange, Level, Run, StepRun, Undo, Wish};
use sayso_exec::Report;
use sayso_guard::Judged;

use super::{Conversation, Source};
use crate::prompt::{Feedback, Style};
use crate::{Promise, cause};

impl Conversation<'_> {
    /// The entry for a plan that is about to start.
    pub fn journal_entry(&self, judged: &Judged, promise: &Promise, model: Option<String>) -> Run {
        let plan = judged.plan();
        let store = |step: &sayso_core::Step| StepRun {
            command: self.secrets.remove_from(&step.command),
            reason: step.reason.as_deref().map(|reason| self.secrets.remove_from(reason)),
            status: None,
        };
        let steps: Vec<StepRun> = plan.steps.iter().map(store).collect();
        let intent = &self.transcript.request.intent;
        let folder = self.secrets.remove_from(&judged.site().folder.to_string_lossy());
        let reverses = self.transcript.request.reverses;
        Run {
            request: self.on_device.is_some().then(|| self.secrets.remove_from(intent)),
            model: match self.current.as_ref().map(|review| review.source) {
                Some(Source::User | Source::Model) | None => model,
                Some(source) => Some(source.name().into()),
            },
            // The phrasebook is as quick, and looks at the files anew.
            is_whole_answer: self.current.as_ref().is_some_and(|review| review.source != Source::Phrasebook)
                && self.transcript.style != Style::Stepwise
                && !self.transcript.has_untrusted_text()
                && self.transcript.request.wish == Wish::AsWorded
                && !self.is_follow_up()
                && self.transcript.turns.iter().all(|(_, said)| matches!(said, Feedback::Revision(_))),
            redacted: steps.iter().zip(&plan.steps).any(|(stored, step)| stored.command != step.command),
            undo: promise.undo,
            changed_files: promise.method.is_none()
                && judged.level() > Level::Sensitive
                && judged.effects().may_change_files,
            beyond: promise.beyond,
            reverts: reverses,
            is_undo: reverses.is_some(),
            ..Run::new(judged.site().shell, folder, judged.level(), steps)
        }
    }

    /// The request and its answer, for the folder's chat.
    pub fn chat_entry(&self, answer: &str) -> Exchange {
        let [request, reply] = [&self.transcript.request.intent, answer].map(|text| self.secrets.remove_from(text));
        Exchange { request, reply, is_answer: true }
    }

    pub fn holds_secret(&self, command: &str) -> bool {
        self.secrets.remove_from(command) != command
    }

    /// Of the output, only the line that names a failure's cause is kept.
    pub fn complete_entry(&self, run: &mut Run, report: &Report, milliseconds: i64) {
        for (step, &status) in run.steps.iter_mut().zip(&report.step_statuses) {
            step.status = Some(status);
        }
        run.status = Some(report.status);
        run.milliseconds = Some(milliseconds);
        match report.kept.as_ref().map(|kept| &kept.summary) {
            Some(Ok(summary)) => {
                run.changed_files = summary.changed_files() || summary.gap.is_some();
                run.beyond = run.beyond.or(summary.beyond);
                let is_less = summary.gap.is_some() || summary.beyond.is_some();
                run.undo = run.undo.min(if is_less { Undo::Partial } else { Undo::Exact });
                if summary.gap.is_some() && !summary.changed_files() {
                    run.undo = Undo::None;
                }
            }
            Some(Err(_)) => run.changed_files = true,
            None => {}
        }
        run.cause = match report.status {
            0 => None,
            _ if report.interrupted => Some("it was interrupted".into()),
            _ if report.stopped_by_sandbox => Some("the read-only sandbox stopped it".into()),
            status => {
                let output = self.secrets.remove_from(&report.output);
                let failed =
                    run.steps.get(report.step_statuses.len().saturating_sub(1)).map_or("", |step| &step.command);
                let by_rule = self.about_failure(failed, Some(status), Some(&output), sayso_fix::diagnose);
                Some(cause::shorten(
                    &by_rule.map_or_else(|| cause::cause_of_failure(status, &output), |found| found.cause),
                ))
            }
        };
    }
}
