//! Asking the model: choosing it, showing that it works, and passing on an answer as it comes.

use sayso_core::{Error, Progress, Result};
use sayso_engine::{Action, Ending, Sharing};
use sayso_ui::{Markdown, StatusLine, Terminal, escape, escape_line};

use super::Driver;
use super::timing::timed;
use crate::models;

impl Driver<'_> {
    pub fn generate(&mut self) -> Result<Action> {
        let app = self.app;
        // Where the rules know the cause, a fix is not worth a download.
        if self.conversation.diagnosis().is_some() && !self.has_model() {
            return Ok(Action::End(Ending::NoSafeFix));
        }
        self.settle_sharing()?;
        let model = match &mut self.model {
            Some(model) => model,
            unopened => unopened.insert(timed(&mut self.timing.waiting, || models::open(app))?),
        };
        self.result["model"] = model.name().into();
        let prompt = self.conversation.prompt(model.is_on_device());
        let mut stream = (!app.json && !self.options.print && !self.options.copy && self.conversation.may_answer())
            .then(|| self.conversation.answer_stream());
        let (mut markdown, look) = (Markdown::default(), app.output.data_look);
        let mut show = |text: &str| {
            let text = self.conversation.reveal(&text.replace('\r', ""));
            app.output.data(&if look.colour { markdown.push(&text, look) } else { escape(&text).into_owned() })
        };
        let mut status = StatusLine::new(app.output);
        status.show("thinking…");
        let mut unwritable = None;
        let mut on_progress = |progress: Progress<'_>| match (progress, &mut stream) {
            (Progress::Loading, _) => status.show("loading the model…"),
            (Progress::Text(piece), Some(stream)) => {
                let text = stream.push(piece);
                if !text.is_empty() {
                    status.clear();
                    // Nobody reads the rest, so there is no point in writing it.
                    unwritable = show(text).err().inspect(|_| app.cancel.set());
                }
            }
            (Progress::Text(_), None) => {}
        };
        let watch = self.terminal.as_ref().and_then(Terminal::watch_focus);
        let reply = timed(&mut self.timing.model, || model.generate(&prompt, &app.cancel, &mut on_progress));
        drop(watch);
        status.clear();
        unwritable.map_or(Ok(()), Err)?;
        let held_back = stream.as_ref().and_then(|stream| stream.finish());
        self.streamed = held_back.is_some();
        held_back.map_or(Ok(()), |rest| show(&format!("{rest}\n")))?;
        self.timing.usage = reply.as_ref().ok().map(|reply| reply.usage);
        self.timing.model_calls += 1;
        self.conversation.replied(reply)
    }

    /// Output that the user has not handed over goes to a hosted model only after a yes.
    pub fn settle_sharing(&mut self) -> Result<()> {
        let is_unseen =
            std::mem::take(&mut self.occasion.output_is_unseen) && self.conversation.request().attachment.is_some();
        let Some(responder) =
            is_unseen.then(|| models::responder(self.app)).filter(|responder| responder.is_hosted && !self.app.yes)
        else {
            return Ok(());
        };
        let question = format!("send the last command's output to {}?", escape_line(&responder.name));
        if !timed(&mut self.timing.waiting, || {
            self.terminal.as_ref().map_or(Ok(false), |terminal| terminal.confirm(&question))
        })? {
            self.conversation.hold_back_output();
        }
        Ok(())
    }

    /// Whether one can be asked without a download.
    pub fn has_model(&self) -> bool {
        self.model.is_some() || models::open_without_download(self.app).is_ok()
    }

    pub fn ask_to_share(&mut self, sharing: Sharing) -> Result<Action> {
        let model = self.model.as_ref().map(|model| model.name()).unwrap_or_default();
        let question = match sharing {
            Sharing::ToRevise => format!("send the output to {} for a revised plan?", escape_line(&model)),
            Sharing::ToGoOn => format!("send the steps' output to {} to choose each next one?", escape_line(&model)),
        };
        let terminal = self.terminal.as_ref().ok_or_else(|| {
            Error::refused(format!("there is no terminal to ask whether output may go to {model}"))
                .hint("pass `--yes` to agree")
        })?;
        let agreed = timed(&mut self.timing.waiting, || terminal.confirm(&question))?;
        Ok(self.conversation.shared(agreed))
    }
}
