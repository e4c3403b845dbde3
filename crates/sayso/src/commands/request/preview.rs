//! Waiting for a preview, with the start of the card on the screen once that takes a noticeable time.

use std::time::{Duration, Instant};

use sayso_core::Result;
use sayso_engine::{Action, Ending};
use sayso_exec::{Obstacle, Rehearsal};
use sayso_guard::{Gate, Previewable};
use sayso_ui::{StatusLine, Waited, Waiting, card};

use super::Driver;

/// A card that is whole within this time appears in one piece.
const UNNOTICED: Duration = Duration::from_millis(60);
/// A plan that fails within this time is mended unseen.
const WHILE_REPLACEABLE: Duration = Duration::from_millis(250);
const KEY_DELAY: Duration = Duration::from_millis(20);

impl Driver<'_> {
    pub fn preview(&mut self, previewable: &Previewable) -> Result<Action> {
        let Some(program) = &self.context.shell_program else {
            return Ok(self
                .conversation
                .previewed(Some(Obstacle::Unavailable("its shell is not installed".into()).into())));
        };
        let (app, started) = (self.app, Instant::now());
        let time_limit = Duration::from_secs(app.settings.preview_seconds.into());
        let rehearsal = Rehearsal {
            program,
            input: &self.occasion.input,
            exports: &self.exports,
            folders: &app.folders,
            time_limit,
        };
        let previewing = sayso_exec::preview(previewable, &rehearsal);
        let mut previewed =
            previewing.wait(if self.conversation.may_be_replaced() { WHILE_REPLACEABLE } else { UNNOTICED });

        let will_ask = self.conversation.pending_gate().is_some_and(|gate| self.asks(gate));
        let mut status = StatusLine::new(app.output);
        let waiting = match self.terminal.as_ref().filter(|_| will_ask) {
            _ if previewed.is_some() => None,
            Some(terminal) => {
                self.conversation.keep_this_plan();
                self.shown_level = Some(previewable.judged().level());
                Some(Waiting::start(terminal, &card::head(previewable.judged(), terminal.look))?)
            }
            None => {
                status.show("previewing…");
                None
            }
        };
        while previewed.is_none() {
            app.cancel.check()?;
            match waiting.as_ref().map(Waiting::poll).transpose()?.flatten() {
                Some(Waited::Skip) => break,
                Some(Waited::Quit) => return Ok(Action::End(Ending::Declined)),
                None => previewed = previewing.wait(KEY_DELAY),
            }
        }
        drop((waiting, status, previewing));
        self.timing.previewing += started.elapsed();
        Ok(self.conversation.previewed(previewed))
    }

    /// Whether a plan with this gate is put to the user, if there is a terminal.
    pub fn asks(&self, gate: Gate) -> bool {
        !self.only_shows(gate) && gate != Gate::Open && (!self.app.yes || gate == Gate::Key)
    }
}
