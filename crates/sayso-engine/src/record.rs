//! A run as the journal may keep it: with every secret taken out.

use sayso_core::{Run, StepRun};
use sayso_exec::Report;
use sayso_guard::Judged;

use crate::{Conversation, cause};

impl Conversation<'_> {
    /// The entry for a plan that is about to start.
    pub fn journal_entry(&self, judged: &Judged, model: Option<String>, started: i64) -> Run {
        let plan = judged.plan();
        let store = |step: &sayso_core::Step| StepRun {
            command: self.secrets.remove_from(&step.command),
            reason: step.reason.as_deref().map(|reason| self.secrets.remove_from(reason)),
            status: None,
        };
        let steps: Vec<StepRun> = plan.steps.iter().map(store).collect();
        let intent = &self.transcript.request.intent;
        Run {
            id: 0,
            started,
            request: model.is_some().then(|| self.secrets.remove_from(intent)),
            model,
            shell: judged.site().shell,
            folder: self.secrets.remove_from(&judged.site().folder.to_string_lossy()),
            level: judged.level(),
            redacted: steps.iter().zip(&plan.steps).any(|(stored, step)| stored.command != step.command),
            steps,
            status: None,
            milliseconds: None,
            cause: None,
        }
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
        run.cause = match report.status {
            0 => None,
            _ if report.interrupted => Some("it was interrupted".into()),
            _ if report.stopped_by_sandbox => Some("the read-only sandbox stopped it".into()),
            status => Some(cause::shorten(&cause::cause_of_failure(status, &self.secrets.remove_from(&report.output)))),
        };
    }
}
