//! The turns of a REPL, and what the next request gets to see of them.

use sayso_core::{Attachment, Exchange, Request, Wish};

use crate::words::WORDS;

/// A model sees no more than these.
pub const MAX_EXCHANGES: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Thread {
    exchanges: Vec<Exchange>,
    /// The last commands that ran, with what they printed and their status.
    last_run: Option<(String, i32)>,
}

impl Thread {
    pub fn last_plan(&self) -> Option<&str> {
        self.exchanges.iter().rfind(|exchange| !exchange.is_answer).map(|exchange| exchange.reply.as_str())
    }

    /// `ran` is the output and status of the commands in `exchange`.
    pub fn push(&mut self, exchange: Exchange, ran: Option<(&str, i32)>) {
        if let Some((output, status)) = ran {
            let text = format!("$ {}\n{}\n(it ended with status {status})", exchange.reply, output.trim_end());
            self.last_run = Some((text, status));
        }
        self.exchanges.push(exchange);
    }

    /// The last output is attached only to a question about it, and to a follow-up to a failure.
    pub fn request(&self, intent: &str) -> Request {
        let is_question = WORDS.output_starts.starts(intent);
        let run = self.last_run.as_ref().filter(|(_, status)| refers_back(intent) && (is_question || *status != 0));
        Request {
            wish: if run.is_some() && is_question { Wish::Answer } else { Wish::AsWorded },
            earlier: self.exchanges[self.exchanges.len().saturating_sub(MAX_EXCHANGES)..].to_vec(),
            ..Request::new(intent, run.map(|(text, _)| Attachment::from_text(text)))
        }
    }
}

/// Whether the words make sense only after what was said before.
pub fn refers_back(intent: &str) -> bool {
    let words: Vec<String> =
        intent.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    // In "files that mention x", it follows a noun and refers to that.
    let is_relative = |index: usize| words[index] == "that" && index >= 2 && index + 2 < words.len();
    WORDS.follow_up_starts.starts(intent)
        || words.iter().enumerate().any(|(index, word)| WORDS.follow_up_words.has(word) && !is_relative(index))
}

pub fn asks_to_undo(intent: &str) -> bool {
    let words = intent.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_filler = |word: &&str| {
        ["please", "no", "oops", "now", "actually"].iter().any(|filler| word.eq_ignore_ascii_case(filler))
    };
    WORDS.undo_requests.has(&words.filter(|word| !is_filler(word)).collect::<Vec<_>>().join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn follow_ups_are_told_from_fresh_requests() {
        for follow_up in
            ["now sort them by size", "why did that fail?", "only the big ones", "zip those", "do that for src"]
        {
            assert!(refers_back(follow_up), "{follow_up}");
        }
        for fresh in ["list files that mention tax", "show disk usage", "undo my last commit"] {
            assert!(!refers_back(fresh), "{fresh}");
        }
        assert!(asks_to_undo("Oops, undo that!") && !asks_to_undo("undo my last commit"));
    }
}
