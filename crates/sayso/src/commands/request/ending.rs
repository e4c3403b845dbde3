//! The last words of a request, and its exit status.

use sayso_core::{Error, Result};
use sayso_engine::Ending;
use sayso_guard::{Doubt, Refusal};
use sayso_ui::{Tone, escape};

use super::Driver;

impl Driver<'_> {
    pub fn end(&mut self, ending: Ending) -> Result<i32> {
        match ending {
            Ending::Answered { text, .. } if self.conversation.is_fixing() => {
                if !self.streamed && !self.app.json {
                    self.app.output.labelled("model", Tone::Dim, &text);
                }
                self.result["answer"] = text.into();
                self.end(Ending::NoSafeFix)
            }
            Ending::Answered { text, cut_off } => self.answer(&text, cut_off),
            Ending::NothingWrong => {
                self.app.output.note("there is nothing to fix");
                Ok(0)
            }
            Ending::NoSafeFix => {
                Err(Error::failed("there is no safe fix that sayso knows").hint("describe what you wanted to do"))
            }
            Ending::Shown => Ok(self.last_status()),
            Ending::Ran(status) => Ok(status),
            Ending::Repeated(status) => {
                self.app.output.note("the model has nothing else to propose");
                Ok(status)
            }
            Ending::Declined => {
                self.app.output.note("cancelled");
                Ok(126)
            }
            Ending::Refused(refusal) => Err(self.refusal(refusal)),
            Ending::Rejected(command) => Err(Error::refused(format!(
                "the request only asks to look, and the model proposed a change: `{}`",
                sayso_core::text::clip(&command, 400)
            ))
            .hint("ask again in other words, or say what should change")),
            Ending::OutOfSteps => {
                Err(Error::failed("the request is not done after 20 steps").hint("ask for a smaller part of it"))
            }
        }
    }

    fn answer(&mut self, text: &str, cut_off: bool) -> Result<i32> {
        self.result["answer"] = text.into();
        self.exchange.get_or_insert_with(|| self.conversation.chat_entry(text));
        let for_a_script = self.options.print || self.options.copy;
        if (for_a_script || self.app.yes) && self.conversation.is_unmet_by(text) {
            let said = if self.streamed { String::new() } else { format!(": {}", sayso_core::text::clip(text, 400)) };
            return Err(Error::failed(format!("the model gave no command{said}")).hint("ask again, in other words"));
        }
        if !self.app.json && !self.streamed {
            // What `--print` prints may be run, so words become comments.
            let margin = if for_a_script { "# " } else { "" };
            self.app.output.data(&escape(text).lines().map(|line| format!("{margin}{line}\n")).collect::<String>())?;
        }
        if cut_off {
            return Err(Error::failed("the answer was cut off").hint("ask for less at a time"));
        }
        Ok(self.last_status())
    }

    fn refusal(&self, refusal: Refusal) -> Error {
        let (message, hint) = match refusal {
            Refusal::Blocked => ("this command is blocked, and sayso never runs it", "ask for something narrower"),
            Refusal::PlanMode => ("nothing runs in `plan` mode", "pass `--mode auto` to run it"),
            Refusal::TooGraveForYes => {
                ("`--yes` does not cover a `danger` command", "run it on a terminal without `--yes`")
            }
            Refusal::NoConsent => (
                "this command needs approval, and there is no terminal to ask on",
                match self.result["level"].as_str() {
                    Some("danger") => "run it on a terminal",
                    _ if self.last_doubt == Some(Doubt::StoppedBySandbox) => {
                        "pass `--yes --mode ask` to run it outside the sandbox"
                    }
                    _ if self.last_doubt == Some(Doubt::Unsaved) => {
                        "pass `--yes --no-undo` to run it with nothing saved"
                    }
                    _ if self.conversation.is_guess() => {
                        "run `sayso undo` on a terminal, or pass the command to `--exec`"
                    }
                    _ if self.app.yes => "ask again with `--single`, or run it on a terminal",
                    _ => "pass `--yes` to approve it, or `--print` to only print it",
                },
            ),
        };
        Error::refused(message).hint(hint)
    }
}
