//! Running an approved plan, with its entry in the journal and the cause of its failure.

use std::time::{Instant, SystemTime};

use sayso_core::{Error, Result, Run};
use sayso_engine::Action;
use sayso_exec::{Options, Report};
use sayso_guard::Approved;
use sayso_store::Journal;
use sayso_ui::{Tone, card};

use super::Driver;

impl Driver<'_> {
    pub fn run(&mut self, approved: Approved) -> Result<Action> {
        self.app.cancel.check()?;
        let output = self.app.output;
        let judged = approved.judged().clone();
        let steps = &judged.plan().steps;
        let announce = |(step, number)| card::announcement(step, Some((number, steps.len())), output.message_look);
        let announcements: Vec<String> = steps.iter().zip(1..).filter(|_| steps.len() > 1).map(announce).collect();

        let now = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as i64);
        let mut entry = self.conversation.journal_entry(&judged, self.model.as_ref().map(|model| model.name()), now);
        // A full disk must not keep the user from the command that would free it.
        let journal = Journal::open(&self.app.folders.data).and_then(|journal| {
            entry.id = journal.begin(&entry)?;
            Ok(journal)
        });
        let unrecorded =
            |error: Error| output.warning(&Error { message: format!("this run is not recorded: {error}"), ..error });
        let journal = journal.map_err(unrecorded).ok();

        let started = Instant::now();
        let options = Options {
            program: self.context.shell_program.as_deref().expect("a plan is reviewed only for an installed shell"),
            input: &self.input,
            exports: &mut self.exports,
            announcements: &announcements,
            followed: self.options.no_plan,
            output_to_stderr: self.app.json,
        };
        let report = sayso_exec::run(approved, options)?;
        self.timing.running += started.elapsed();
        self.conversation.complete_entry(&mut entry, &report, started.elapsed().as_millis() as i64);
        journal.map_or(Ok(()), |journal| journal.finish(&entry)).unwrap_or_else(unrecorded);
        self.report(&entry, &report);
        Ok(self.conversation.ran(self.last_report.insert(report)))
    }

    fn report(&mut self, entry: &Run, report: &Report) {
        for (index, &status) in report.step_statuses.iter().enumerate().take(entry.steps.len()) {
            self.result["steps"][index]["status"] = status.into();
        }
        self.result["ran"] = true.into();
        self.result["status"] = report.status.into();
        self.result["output"] = report.output.as_str().into();
        self.result["cause"] = entry.cause.as_deref().into();

        let output = self.app.output;
        let reader_left = report.status == 128 + rustix::process::Signal::PIPE.as_raw();
        if report.stopped_by_sandbox {
            output.labelled(
                "stopped",
                Tone::Warning,
                "this was taken for a read, and tried more than the read-only sandbox allows",
            );
        } else if let Some(cause) = entry.cause.as_ref().filter(|_| !report.interrupted && !reader_left) {
            let step =
                if entry.steps.len() > 1 { format!("step {} ", report.step_statuses.len()) } else { String::new() };
            output.labelled(&format!("{step}failed with status {}", report.status), Tone::Alarm, cause);
        }
    }
}
