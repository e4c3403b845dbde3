//! Running an approved plan, with its entry in the journal and the cause of its failure.

use std::time::Instant;

use sayso_core::{Error, ErrorKind, Result, Run, Undo};
use sayso_engine::{Action, Caller, Promise};
use sayso_exec::{Keeper, Kept, Observer, Options, Report};
use sayso_guard::Approved;
use sayso_snapshot::{Snapshot, Snapshots};
use sayso_store::Journal;
use sayso_ui::{Tone, card};

use super::Driver;
use crate::commands::narrate::Narrator;

impl Driver<'_> {
    pub fn run(&mut self, approved: Approved, promise: &Promise) -> Result<Action> {
        self.app.cancel.check()?;
        let output = self.app.output;
        let judged = approved.judged().clone();
        let steps = &judged.plan().steps;
        let announce = |(step, number)| card::announcement(step, Some((number, steps.len())), output.message_look);
        let announcements: Vec<String> = steps.iter().zip(1..).filter(|_| steps.len() > 1).map(announce).collect();

        let take_snapshot = || Snapshot::take(&judged.site().folder, &self.app.folders, &self.app.cancel);
        let before = self.options.snapshot.then(take_snapshot).transpose()?;
        let mut entry =
            self.conversation.journal_entry(&judged, promise, self.model.as_ref().map(|model| model.name()));
        entry.request.take_if(|_| self.app.is_private);
        let store = self.app.undo_store();
        store.make_room();
        let journal = Journal::open(&self.app.folders.data).and_then(|journal| {
            entry.id = journal.begin(&entry)?;
            Ok(journal)
        });
        let begin_keeping = |method| {
            let journal = journal.as_ref().map_err(Error::clone)?;
            let (targets, strictness) = (&judged.effects().targets, promise.strictness());
            Keeper::begin(&store, entry.id, method, targets, strictness, &self.app.cancel)
                .inspect_err(|_| drop(journal.forget(entry.id)))
        };
        let keeper = match promise.method.map(begin_keeping).transpose() {
            Err(error) if error.kind != ErrorKind::Interrupted => {
                return Ok(self.conversation.cannot_keep(error.message));
            }
            keeper => keeper?,
        };
        // A full disk must not keep the user from the command that would free it.
        let unrecorded =
            |error: Error| output.warning(&Error { message: format!("this run is not recorded: {error}"), ..error });
        let journal = journal.map_err(unrecorded).ok();

        let sums_up = self.may_sum_up(&judged);
        let mut narrator = self.occasion.narrates.then(|| Narrator::new(self.app, &judged.plan().commands(), sums_up));
        let started = Instant::now();
        let options = Options {
            program: self.context.shell_program.as_deref().expect("a plan is reviewed only for an installed shell"),
            input: &self.occasion.input,
            exports: &mut self.exports,
            announcements: &announcements,
            followed: self.options.no_plan || sums_up,
            observer: narrator.as_mut().map(|narrator| narrator as &mut dyn Observer),
            keeps_state: self.conversation.caller() != Caller::Other,
            own_shell_steps: self.conversation.own_shell_steps(),
            output_to_stderr: self.app.json,
        };
        let report = sayso_exec::run(approved, options, keeper)?;
        self.timing.running += started.elapsed();
        let (remarks, errors) =
            narrator.map(|narrator| narrator.finish(report.status, started.elapsed())).unwrap_or_default();
        output.message(&remarks);
        self.conversation.complete_entry(&mut entry, &report, started.elapsed().as_millis() as i64);
        let finish = |journal: &Journal| {
            journal.finish(&entry)?;
            entry
                .reverts
                .filter(|_| report.status == 0)
                .map_or(Ok(()), |reverted| journal.mark_reverted(reverted, entry.id))
        };
        // The run may have filled the disk.
        let finish_with_room = |journal| finish(&journal).or_else(|_| (store.make_room(), finish(&journal)).1);
        journal.map_or(Ok(()), finish_with_room).unwrap_or_else(unrecorded);
        self.report(&entry, &report);
        self.carry_over(&judged, &report).unwrap_or_else(|error| output.warning(&error));
        self.exchange = Some(self.exchange_of(&judged));
        if let Some(kept) = &report.kept {
            self.report_undo(promise, kept);
            store.prune();
        }
        if let Some(before) = before {
            self.compare(&before, entry.id).unwrap_or_else(|error| output.warning(&error));
        }
        if sums_up && !report.interrupted && !report.stopped_by_sandbox {
            self.sum_up(&judged, &report, &errors);
        }
        Ok(self.conversation.ran(self.last_report.insert(report)))
    }

    /// Says where the card's word did not hold, and what keeping it has cost.
    fn report_undo(&self, promise: &Promise, kept: &Kept) {
        let output = self.app.output;
        if let Some(hindrance) = &kept.hindrance {
            output.warning(
                &Error::failed(format!("it {hindrance}")).hint("`--no-undo` runs it unwatched, with nothing saved"),
            );
        }
        let shortfall = match &kept.summary {
            Ok(summary) => summary.gap.clone().or(summary.beyond.map(|beyond| format!("it {}", beyond.text()))),
            Err(cause) => Some(format!("its record is unfinished: {cause}")),
        };
        if let Some(why) = shortfall.filter(|_| promise.undo == Undo::Exact) {
            output.labelled("undo", Tone::Warning, &format!("partial: {why}"));
        }
    }

    /// Takes the snapshot after a run, keeps both, and shows their difference.
    fn compare(&mut self, before: &Snapshot, run: i64) -> Result<()> {
        let (app, folder) = (self.app, &before.summary.folder);
        let (snapshots, after) = (Snapshots::new(&app.folders), Snapshot::take(folder, &app.folders, &app.cancel)?);
        let diff = sayso_snapshot::diff(before, &after);
        self.result["snapshot"] = sayso_ui::snapshot::diff_json(&diff);
        app.output.message(&sayso_ui::snapshot::diff(&diff, folder, false, app.output.message_look));
        let save = |moment: &str, snapshot| {
            let name = format!("run-{run}-{moment}");
            snapshots.save(snapshots.check_new_name(&name).is_ok().then_some(&name), snapshot)
        };
        let names = [save("before", before)?, save("after", &after)?];
        app.output.note(&format!("`sayso snapshot diff {}` shows every change", names.join(" ")));
        self.result["snapshot"]["names"] = names.into();
        Ok(())
    }

    fn report(&mut self, entry: &Run, report: &Report) {
        let listed_steps = self.result["steps"].as_array().map_or(0, Vec::len);
        for (index, &status) in report.step_statuses.iter().enumerate().take(listed_steps) {
            self.result["steps"][index]["status"] = status.into();
        }
        self.result["ran"] = true.into();
        self.result["run"] = entry.id.into();
        self.result["undo"] = entry.undo.name().into();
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
