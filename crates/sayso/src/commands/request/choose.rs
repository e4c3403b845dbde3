//! `-n`: listing each choice as it comes, while a key can already pick one.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use sayso_core::settings::Provider;
use sayso_core::{Cancel, Error, ErrorKind, Result};
use sayso_engine::{Action, Ending, Review, as_one_command};
use sayso_ui::Terminal;
use sayso_ui::choices::{self, Picked, Picker};
use serde_json::Value;

use super::Driver;

impl Driver<'_> {
    pub fn choose(&mut self, first: Action) -> Result<Action> {
        let app = self.app;
        // The question cannot be asked while keys are read for the list.
        if app.settings.provider == Provider::Custom {
            self.settle_sharing()?;
        }
        let terminal = app.terminal().filter(|_| !app.yes && !self.options.runs_nothing());
        let picker = terminal.as_ref().map(Picker::start).transpose()?;
        let (offered, is_complete) = (AtomicUsize::new(0), AtomicBool::new(false));
        let wait_for_key = |picker: &Picker<'_>| loop {
            match picker.poll(|| offered.load(Relaxed), Cancel::POLL).transpose() {
                Some(picked) => break Some(picked).inspect(|_| app.cancel.set()),
                None if is_complete.load(Relaxed) => break None,
                None => {}
            }
        };
        let (listed, early) = std::thread::scope(|scope| {
            let listener = picker.as_ref().map(|picker| scope.spawn(|| wait_for_key(picker)));
            let listed = self.gather(first, terminal.as_ref(), &offered);
            is_complete.store(true, Relaxed);
            (listed, listener.and_then(|listener| listener.join().ok().flatten()))
        });
        let picked = match (early, &picker) {
            (Some(picked), _) => picked.inspect(|_| app.cancel.clear())?,
            (None, Some(picker)) => {
                listed?;
                picker.ask(offered.load(Relaxed));
                loop {
                    app.cancel.check()?;
                    if let Some(picked) = picker.poll(|| offered.load(Relaxed), Cancel::POLL)? {
                        break picked;
                    }
                }
            }
            (None, None) if self.options.runs_nothing() && !app.json => {
                return listed.map(|()| Action::End(Ending::Shown));
            }
            (None, None) if app.yes || self.options.runs_nothing() => listed.map(|()| Picked::Choice(0))?,
            (None, None) => {
                let error = Error::refused("there is no terminal to choose on")
                    .hint("pass `--yes` to take the first, or `--print`");
                return listed.and(Err(error));
            }
        };
        Ok(match picked {
            Picked::Choice(index) => self.conversation.chosen(index),
            Picked::Nothing => Action::End(Ending::Declined),
        })
    }

    fn gather(&mut self, mut action: Action, terminal: Option<&Terminal>, offered: &AtomicUsize) -> Result<()> {
        loop {
            let next = match action {
                Action::Offer(review) => {
                    self.list(offered.fetch_add(1, Relaxed) + 1, &review, terminal)?;
                    Ok(self.conversation.next_choice())
                }
                // Nobody is to be asked about a download for the sake of a second choice.
                Action::Generate if !self.has_model() => return Ok(()),
                Action::Generate => self.generate(),
                Action::Preview(previewable) => self.preview(&previewable),
                _ => return Ok(()),
            };
            action = match next {
                Err(error) if error.kind != ErrorKind::Interrupted => {
                    self.app.output.warning(&error);
                    return Ok(());
                }
                next => next?,
            };
        }
    }

    fn list(&mut self, number: usize, review: &Review, terminal: Option<&Terminal>) -> Result<()> {
        let (output, explanation) = (self.app.output, self.conversation.explain(review));
        let entry = |look| choices::entry(number, review, &explanation, look);
        if self.app.json {
            let mut object = sayso_ui::json::plan(review);
            object["explanation"] = explanation.as_str().into();
            object["impact"] = choices::impact(review).into();
            object["evidence"] = choices::evidence(review).into();
            let earlier = self.result["choices"].as_array().cloned().unwrap_or_default();
            self.result["choices"] = Value::from_iter(earlier.into_iter().chain([object]));
        }
        match terminal {
            Some(terminal) => terminal.write(&entry(terminal.look)),
            None if self.app.json => {}
            None if self.options.print || self.options.copy => {
                output.exact_line(&as_one_command(review.judged.plan(), review.judged.site().shell))?;
                self.warn(review, &self.checks(review));
            }
            None if self.options.dry_run => output.data(&entry(output.data_look))?,
            None => output.message(&entry(output.message_look)),
        }
        Ok(())
    }
}
