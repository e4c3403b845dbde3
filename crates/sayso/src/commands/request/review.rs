//! What becomes of a judged plan: it is printed, copied, run unasked, or put to the user.

use sayso_core::{Error, Exchange, Level, Result};
use sayso_engine::{Action, Decision, Ending, Review, as_one_command};
use sayso_guard::{Consent, Doubt, Gate, Judged, Refusal, Shape};
use sayso_store::Journal;
use sayso_ui::card::{self, Row};
use sayso_ui::{Choice, Extras, Tone};

use super::Driver;
use super::timing::timed;
use crate::commands::explain;
use crate::rules;

impl Driver<'_> {
    pub fn review(&mut self, review: &Review) -> Result<Action> {
        let (judged, gate) = (&review.judged, review.gate);
        let rows = self.checks(review);
        self.describe(review, &rows);
        // A revised plan that is turned down must not hide the run that failed.
        if self.last_report.is_none() {
            self.exchange = Some(self.exchange_of(judged));
        }
        if self.only_shows(gate) {
            return self.show(review, &rows, self.options.copy);
        }
        self.check_can_run(judged)?;
        let decision = match (gate, &self.terminal) {
            (Gate::Open, _) => {
                if let [step] = &judged.plan().steps[..] {
                    self.app.output.message(&(card::announcement(step, None, self.app.output.message_look) + "\n"));
                }
                Decision::Approve(Consent::Unasked)
            }
            (_, Some(terminal)) if self.asks(gate) => {
                let card = card::rest(judged, self.shown_level.take(), &rows, terminal.look);
                let shape = self.shape_to_allow(judged, gate);
                let shown_shape = shape.as_ref().map(Shape::to_string);
                let (app, columns) = (self.app, Some(terminal.columns()).filter(|&columns| columns > 0));
                let explanation = || match explain::parts(app, judged) {
                    Ok(parts) => sayso_ui::explanation::text(&parts, judged, terminal.look, columns),
                    Err(error) => format!("{}\n", sayso_ui::escape(&error.message)),
                };
                let has_model = !self.occasion.sums_up && self.has_model();
                let extras = Extras { shape: shown_shape.as_deref(), explanation: &explanation, has_model };
                match timed(&mut self.timing.waiting, || sayso_ui::review(terminal, review, card, &extras))? {
                    Choice::RunAndSumUp => {
                        self.occasion.sums_up = true;
                        Decision::Approve(Consent::Key)
                    }
                    Choice::Run(consent) => Decision::Approve(consent),
                    Choice::AllowAlways => {
                        rules::change_allowed(&self.app.folders, |shapes| {
                            shapes.extend(shape.filter(|shape| !shapes.contains(shape)));
                            Ok(())
                        })?;
                        Decision::Approve(Consent::Key)
                    }
                    Choice::Edit(plan) => Decision::Edit(plan),
                    Choice::Revise(words) => Decision::Revise(words),
                    Choice::WaiveUndo => Decision::WaiveUndo,
                    Choice::Copy => return self.show(review, &rows, true),
                    Choice::Cancel => Decision::Cancel,
                }
            }
            // The guard refuses, and says why.
            _ => {
                self.app.output.message(&card::full(judged, &rows, self.app.output.message_look));
                Decision::Approve(Consent::Unasked)
            }
        };
        Ok(self.conversation.decided(decision))
    }

    pub fn exchange_of(&self, judged: &Judged) -> Exchange {
        let reply = as_one_command(judged.plan(), judged.site().shell);
        Exchange { request: self.conversation.request().intent.clone(), reply, is_answer: false }
    }

    pub fn only_shows(&self, gate: Gate) -> bool {
        self.options.runs_nothing() || gate == Gate::Closed(Refusal::PlanMode) && !self.app.yes
    }

    /// The card's rows after the verdict.
    pub fn checks(&self, review: &Review) -> Vec<Row> {
        let (judged, mut rows) = (&review.judged, Vec::new());
        let folder = &judged.site().folder;
        if *folder != self.context.site.folder {
            rows.push(Row { label: "folder", text: folder.display().to_string() });
        }
        if self.conversation.is_fixing() {
            rows.push(Row::new("fix", sayso_ui::choices::confidence(review)));
        }
        if self.conversation.is_guess() {
            rows.push(Row::new("guess", "this may not reverse the run, since what was there before is not known"));
        }
        if judged.doubt() == Some(Doubt::UnclearReply) {
            rows.push(Row { label: "problem", text: "the model may have meant these as choices, not as steps".into() });
        }
        rows.extend(review.problems.iter().flatten().map(|problem| Row::new("problem", problem)));
        rows.extend(sayso_ui::outlook::rows(review));
        rows
    }

    /// Starts the `--json` object anew for this plan.
    fn describe(&mut self, review: &Review, rows: &[Row]) {
        self.last_doubt = review.judged.doubt();
        if !self.app.json {
            self.result["level"] = review.judged.level().name().into();
            return;
        }
        let [model, choices] = ["model", "choices"].map(|key| self.result[key].take());
        self.result = sayso_ui::json::plan(review);
        self.result["model"] = model;
        if !choices.is_null() {
            self.result["choices"] = choices;
        }
        self.result["problems"] = problems(rows).collect();
        self.result["ran"] = false.into();
    }

    fn show(&self, review: &Review, rows: &[Row], copy: bool) -> Result<Action> {
        let (output, judged) = (self.app.output, &review.judged);
        let command = as_one_command(judged.plan(), judged.site().shell);
        if copy {
            output.note(sayso_ui::clipboard::copy(&command, self.terminal.as_ref()));
        }
        if self.app.json {
            return Ok(Action::End(Ending::Shown));
        }
        if self.options.print || copy {
            output.exact_line(&command)?;
            self.warn(review, rows);
        } else {
            output.data(
                &(card::full(judged, rows, output.data_look) + &sayso_ui::outlook::appendix(review, output.data_look)),
            )?;
        }
        Ok(Action::End(Ending::Shown))
    }

    /// What must be said of a command that is printed without its card.
    pub fn warn(&self, review: &Review, rows: &[Row]) {
        let gravest = card::reasons(&review.judged).into_iter().find(|(level, _)| *level >= Level::Danger);
        gravest.iter().for_each(|(level, reason)| self.app.output.labelled(level.name(), Tone::Alarm, reason));
        // A problem says more than the failure that it causes.
        let label = if problems(rows).next().is_some() { "problem" } else { "fails" };
        let faults = rows.iter().filter(|row| row.label == label);
        faults.for_each(|row| self.app.output.labelled(row.label, Tone::Warning, &row.text));
    }

    fn check_can_run(&self, judged: &Judged) -> Result<()> {
        if self.context.shell_program.is_none() {
            let shell = judged.site().shell;
            self.app.output.message(&card::full(judged, &[], self.app.output.message_look));
            return Err(Error::failed(format!("cannot run this, since {shell} is not installed"))
                .hint("add `--print` to only print it"));
        }
        for step in judged.plan().steps.iter().filter(|step| step.command.contains(sayso_redact::REDACTED)) {
            if Journal::open_existing(&self.app.folders.data)?
                .map_or(Ok(false), |journal| journal.holds_redacted(&step.command))?
            {
                return Err(Error::refused("this command is from the history, where its secret was removed")
                    .hint(format!("put the secret in place of `{}`", sayso_redact::REDACTED)));
            }
        }
        Ok(())
    }

    /// A shape is stored as it stands, so none is offered for a command with a secret.
    fn shape_to_allow(&self, judged: &Judged, gate: Gate) -> Option<Shape> {
        let ([step], [verdict], Gate::Key) = (&judged.plan().steps[..], judged.verdicts(), gate) else { return None };
        let would_help =
            !verdict.allowed && judged.doubt().is_none() && self.app.settings.mode == sayso_core::Mode::Auto;
        self.guard
            .allow_shape(&step.command, judged.site())
            .filter(|_| would_help && !self.conversation.holds_secret(&step.command))
    }
}

fn problems(rows: &[Row]) -> impl Iterator<Item = &str> {
    rows.iter().filter(|row| row.label == "problem").map(|row| row.text.as_str())
}
