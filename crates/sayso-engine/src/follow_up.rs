//! The turns of a REPL, and what the next request gets to see of them.

use sayso_core::{Attachment, Exchange, Failed, Request, Wish};

use crate::words::WORDS;

/// A model sees no more than these.
pub const MAX_EXCHANGES: usize = 6;

#[derive(Clone, Debug, Default)]
pub struct Thread {
    exchanges: Vec<Exchange>,
    /// The last commands that ran, what they printed, and their status.
    last_run: Option<(String, String, i32)>,
}

impl Thread {
    pub fn last_plan(&self) -> Option<&str> {
        self.exchanges.iter().rfind(|exchange| !exchange.is_answer).map(|exchange| exchange.reply.as_str())
    }

    /// `ran` is the output and status of the commands in `exchange`.
    pub fn push(&mut self, exchange: Exchange, ran: Option<(&str, i32)>) {
        if let Some((output, status)) = ran {
            self.last_run = Some((exchange.reply.clone(), output.trim_end().into(), status));
        }
        self.exchanges.push(exchange);
    }

    /// The last output is attached only to a question about it, and to a follow-up to a failure.
    pub fn request(&self, intent: &str) -> Request {
        if let Some((command, output, status)) = self.last_run.as_ref().filter(|_| asks_to_fix(intent)) {
            let wish = Wish::Fix(Failed { command: command.clone(), status: Some(*status) });
            return Request { wish, ..Request::new(intent, Some(Attachment::from_text(output))) };
        }
        let transcript = |(command, output, status): &(String, String, i32)| {
            format!("$ {command}\n{output}\n(it ended with status {status})")
        };
        let is_question = WORDS.output_starts.starts(intent);
        let run = self.last_run.as_ref().filter(|(_, _, status)| refers_back(intent) && (is_question || *status != 0));
        Request {
            wish: if run.is_some() && is_question { Wish::Answer } else { Wish::AsWorded },
            earlier: self.exchanges[self.exchanges.len().saturating_sub(MAX_EXCHANGES)..].to_vec(),
            ..Request::new(intent, run.map(|run| Attachment::from_text(&transcript(run))))
        }
    }
}

/// Whether the words make sense only after what was said before.
pub fn refers_back(intent: &str) -> bool {
    let words: Vec<String> =
        intent.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase).collect();
    // In "files that mention x", it follows a noun and refers to that.
    let is_relative = |index: usize| words[index] == "that" && index >= 2 && index + 2 < words.len();
    // In "find the logs and count them", it refers to the first part.
    let first_part =
        words.iter().skip(2).position(|word| word == "and" || word == "then").map_or(words.len(), |at| at + 2);
    WORDS.follow_up_starts.starts(intent)
        || (0..first_part).any(|index| WORDS.follow_up_words.has(&words[index]) && !is_relative(index))
}

/// A follow-up joined to the requests that it leans on, which the phrasebook may read as one.
pub fn whole_wish(request: &Request) -> String {
    let (mut parts, mut earlier) = (vec![request.intent.as_str()], request.earlier.iter().rev());
    while let Some(exchange) = earlier.next().filter(|_| refers_back(parts[0])) {
        parts.insert(0, &exchange.request);
    }
    parts.join(", ")
}

pub fn asks_to_undo(intent: &str) -> bool {
    WORDS.undo_requests.has(&bare_words(intent))
}

pub fn asks_to_fix(intent: &str) -> bool {
    intent.len() < 40 && intent.to_lowercase().contains("fix") && WORDS.fix_requests.has(&bare_words(intent))
}

pub fn asks_why_it_failed(intent: &str) -> bool {
    WORDS.why_requests.has(&bare_words(intent))
}

fn bare_words(intent: &str) -> String {
    let words = intent.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_filler = |word: &&str| {
        ["please", "no", "oops", "now", "actually"].iter().any(|filler| word.eq_ignore_ascii_case(filler))
    };
    words.filter(|word| !is_filler(word)).collect::<Vec<_>>().join(" ")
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
        for fresh in ["list files that mention tax", "find the logs and count them", "undo my last commit"] {
            assert!(!refers_back(fresh), "{fresh}");
        }
        assert!(asks_to_undo("Oops, undo that!") && !asks_to_undo("undo my last commit"));
    }
}
