//! Passing on an answer while it is still being written, and never the start of a command.

use super::{ANSWER_MARK, Expectation, Reader, marked_answer, without_reasoning};

/// Past this, a reply that has not shown itself to be an answer is left until it is whole.
const UNDECIDED_BYTES: usize = 2048;

pub struct AnswerStream {
    reader: Reader,
    reply: String,
    /// Where the part of the answer that was not yet passed on starts.
    next: Option<usize>,
    is_reasoning: bool,
}

impl AnswerStream {
    pub(crate) fn new(reader: Reader) -> Self {
        Self { reader, reply: String::new(), next: None, is_reasoning: false }
    }

    /// Takes the next piece of the reply, and returns what can be shown now.
    pub fn push(&mut self, piece: &str) -> &str {
        self.reply.push_str(piece);
        // Reasoning can only end with a tag, and is long enough that reading it for every piece would show.
        if self.next.is_none() && (!self.is_reasoning || piece.contains('>')) {
            let visible = without_reasoning(&self.reply).map(str::trim_start);
            self.is_reasoning = visible.is_none_or(|text| text.len() > UNDECIDED_BYTES + piece.len());
            let answer = visible.filter(|_| !self.is_reasoning).and_then(|text| self.answer_in(text));
            self.next = answer.filter(|answer| answer.len() > 1).map(|answer| self.reply.len() - answer.len());
        }
        let Some(start) = self.next else { return "" };
        // A word is passed on whole, as it may be the placeholder of a secret; space is held in case it ends the reply.
        let end = start + self.reply[start..].trim_end_matches(is_placeholder_character).trim_end().len();
        self.next = Some(end);
        &self.reply[start..end]
    }

    /// What is still held back, if any of the reply was shown.
    pub fn finish(&self) -> Option<&str> {
        self.next.map(|start| self.reply[start..].trim_end())
    }

    fn answer_in<'a>(&self, text: &'a str) -> Option<&'a str> {
        marked_answer(text).or_else(|| match self.reader.expectation {
            Expectation::Command | Expectation::Lookup => None,
            // Anything shorter may yet turn out to be the mark, or a reasoning tag.
            Expectation::Answer => (text.len() > ANSWER_MARK.len() + 4).then_some(text),
            Expectation::Either => self.starts_with_sentence(text).then_some(text),
        })
    }

    /// A few words may still be a command, and a line that ends in a colon may introduce one.
    fn starts_with_sentence(&self, text: &str) -> bool {
        let ends = [(". ", 1), (".\n", 1), ("。", "。".len())];
        let end = ends.iter().filter_map(|(mark, length)| Some(text.find(mark)? + length)).min();
        end.map(|end| &text[..end]).is_some_and(|sentence| {
            let is_long_enough = sentence.contains(' ') || sentence.ends_with('。');
            let is_prose = sentence.starts_with(|first: char| first.is_alphabetic() && !first.is_ascii_lowercase());
            is_long_enough && is_prose && !sentence.contains('\n') && !self.reader.is_command(sentence)
        })
    }
}

fn is_placeholder_character(character: char) -> bool {
    character.is_ascii_uppercase() || character.is_ascii_digit() || character == '_'
}
