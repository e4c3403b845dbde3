//! Reading a model's reply, whichever model it is: a plan, an answer in words, or nothing that can be offered.

mod fences;
mod prose;
mod steps;
mod stream;
#[cfg(test)]
mod tests;

pub use prose::leading_program;
use sayso_core::{Error, Finish, Plan, Request, Result, Shell, Step};
pub use stream::AnswerStream;

use crate::words::WORDS;

pub const ANSWER_MARK: &str = "ANSWER:";
const MAX_STEPS: usize = 50;
/// Linux passes at most 128 KiB in one environment variable.
const MAX_COMMAND_BYTES: usize = 64 << 10;

/// What the request's own words suggest that the reply should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expectation {
    Command,
    Either,
    Answer,
}

impl Expectation {
    pub fn of(request: &Request) -> Self {
        let intent = request.intent.trim();
        let asks_meaning =
            intent.to_lowercase().starts_with("what do") && intent.trim_end_matches('?').ends_with(" mean");
        if asks_meaning || WORDS.explanation_starts.starts(intent) || WORDS.explanation_phrases.occurs_in(intent) {
            Self::Answer
        } else if request.attachment.is_some() || intent.ends_with(['?', '？']) || WORDS.question_starts.starts(intent)
        {
            Self::Either
        } else {
            Self::Command
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Proposal {
    Plan(Plan),
    Answer { text: String, cut_off: bool },
}

#[derive(Clone, Copy)]
pub struct Reader {
    pub shell: Shell,
    pub expectation: Expectation,
    pub is_installed: fn(&str) -> bool,
}

impl Reader {
    pub fn read(&self, reply: &str, finish: Finish) -> Result<Proposal> {
        let reply = reply.replace("\r\n", "\n");
        let cut_off =
            || Error::failed("the model's reply was cut off, so nothing is proposed").hint("ask again, in other words");
        let text = without_reasoning(&reply).ok_or_else(cut_off)?.trim();
        let answer = marked_answer(text);
        let steps = if answer.is_some() { Vec::new() } else { self.steps(text)? };
        let words = answer.unwrap_or(text);
        let has_words =
            words.lines().any(|line| !line.starts_with(['#', '`', '~']) && line.contains(char::is_alphanumeric));
        match (steps.is_empty(), finish) {
            (false, Finish::Complete) => Ok(Proposal::Plan(Plan { steps })),
            (true, _) if has_words => {
                Ok(Proposal::Answer { text: words.to_owned(), cut_off: finish == Finish::CutOff })
            }
            (_, Finish::CutOff) => Err(cut_off()),
            (true, Finish::Complete) => {
                Err(Error::failed("the model's reply was empty").hint("ask again, in other words"))
            }
        }
    }

    fn steps(&self, text: &str) -> Result<Vec<Step>> {
        let text = fences::unwrap_inline(text);
        let starts_with_command = text.lines().find(|line| !is_comment(line)).is_some_and(|line| self.is_command(line));
        let starts_with_fence = text.starts_with("```") || text.starts_with("~~~");
        let scripts = if starts_with_command {
            vec![self.script(text, true)?]
        } else if self.expectation == Expectation::Answer && !starts_with_fence {
            Vec::new()
        } else if let Some(blocks) = fences::commands(text) {
            blocks.iter().map(|block| self.script(block, false)).collect::<Result<_>>()?
        } else {
            self.command_in_prose(text).map(|found| self.script(found, true)).into_iter().collect::<Result<_>>()?
        };
        let steps: Vec<Step> = scripts.into_iter().flatten().collect();
        if steps.len() > MAX_STEPS {
            return Err(too_large());
        }
        Ok(steps)
    }
}

fn too_large() -> Error {
    Error::failed(format!("the model's plan is past the limit of {MAX_STEPS} steps, or 64 KiB or 2,000 lines in all"))
        .hint("ask for a smaller part of the task")
}

/// Blank lines count, as they say nothing either.
fn is_comment(line: &str) -> bool {
    line.trim().is_empty() || line.trim_start().starts_with('#')
}

/// What follows the model's reasoning, or nothing while that is unfinished.
fn without_reasoning(reply: &str) -> Option<&str> {
    let mut rest = reply.trim_start_matches(|character: char| character.is_whitespace() || character == '\u{feff}');
    while let Some(tag) = WORDS.reasoning_tags.0.iter().find(|tag| rest.starts_with(&format!("<{tag}>"))) {
        rest = rest.split_once(&format!("</{tag}>"))?.1.trim_start();
    }
    // Some chat templates open the block themselves. A tag inside a command is followed by a quote or an argument.
    let closed = WORDS.reasoning_tags.0.iter().filter(|tag| !rest.contains(&format!("<{tag}>")));
    Some(closed.filter_map(|tag| rest.split_once(&format!("</{tag}>\n"))).next().map_or(rest, |(_, after)| after))
}

fn marked_answer(text: &str) -> Option<&str> {
    let unstyled = text.trim_start_matches('*');
    let (mark, rest) = unstyled.split_at_checked(ANSWER_MARK.len())?;
    mark.eq_ignore_ascii_case(ANSWER_MARK).then(|| rest.strip_prefix("**").unwrap_or(rest).trim_start())
}
