//! The secrets of one conversation: hidden from hosted models, put back into their plans, and kept out of the journal.

use sayso_core::{Attachment, Plan, Request, Result, Shell, Wish};
use sayso_redact::{Vault, redact};

use crate::prompt::{Feedback, Transcript};

#[derive(Default)]
pub struct Secrets {
    vault: Vault,
    /// Until a model has seen placeholders, a word that looks like one is just a word.
    placeholders_sent: bool,
}

impl Secrets {
    /// Remembers the secrets in `text`, so that they are known where nothing marks them as such.
    pub fn learn(&mut self, text: &str) {
        self.vault.hide(text);
    }

    /// The transcript as a hosted model may see it. Long text is hidden before it is cut, which could split a secret.
    pub fn hide_in(&mut self, transcript: &Transcript) -> Transcript {
        self.placeholders_sent = true;
        let mut hidden = transcript.clone();
        // The first pass learns every secret, since a later text may name as one what an earlier text only holds.
        for text in texts(&mut hidden) {
            self.learn(text);
        }
        for text in texts(&mut hidden) {
            *text = self.vault.hide(text).into_owned();
        }
        hidden
    }

    pub fn reveal_plan(&self, mut plan: Plan, shell: Shell) -> Result<Plan> {
        for step in plan.steps.iter_mut().filter(|_| self.placeholders_sent) {
            step.command = self.vault.restore(&step.command, shell)?;
            step.reason = step.reason.as_deref().map(|reason| self.reveal_text(reason));
        }
        Ok(plan)
    }

    pub fn reveal_text(&self, text: &str) -> String {
        if self.placeholders_sent { self.vault.restore_text(text).into_owned() } else { text.to_owned() }
    }

    pub fn remove_from(&self, text: &str) -> String {
        redact(&self.vault.conceal(text)).into_owned()
    }
}

/// Every text of a transcript that did not come with sayso.
pub fn texts(transcript: &mut Transcript) -> Vec<&mut String> {
    fn both_ends(attachment: &mut Attachment) -> [&mut String; 2] {
        [&mut attachment.start, &mut attachment.end]
    }
    let Transcript {
        request: Request { intent, attachment, wish, sources, earlier, reverses: _ },
        place,
        example,
        shapes,
        turns,
        shell: _,
        style: _,
        expectation: _,
    } = transcript;
    let mut texts = vec![intent, place, shapes];
    if let Wish::Fix(failed) = wish {
        texts.push(&mut failed.command);
    }
    texts.extend(earlier.iter_mut().flat_map(|exchange| [&mut exchange.request, &mut exchange.reply]));
    texts.extend(example.iter_mut().flat_map(|(request, command)| [request, command]));
    texts.extend(attachment.iter_mut().chain(sources.iter_mut().map(|(_, text)| text)).flat_map(both_ends));
    for (plan, feedback) in turns {
        texts.extend(plan.steps.iter_mut().flat_map(|step| step.reason.iter_mut().chain([&mut step.command])));
        match feedback {
            Feedback::Revision(words) | Feedback::Fault(words) => texts.push(words),
            Feedback::Another => {}
            Feedback::Failure { command, output, .. } => texts.extend(both_ends(output).into_iter().chain([command])),
            Feedback::Output { output, .. } => texts.extend(both_ends(output)),
        }
    }
    texts
}
