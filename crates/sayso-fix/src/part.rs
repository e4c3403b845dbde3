//! One call of the failed command: what its words are, and the edits that keep the rest of the line as it was.

use std::ops::Range;

use sayso_guard::outline::{Call, Word};

use crate::case::Case;
use crate::data::{self, is_among};
use crate::quote;

/// Its call has at least one word.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub case: &'a Case<'a>,
    pub call: &'a Call,
}

impl<'a> Part<'a> {
    /// Without its folder.
    pub fn program(self) -> &'a str {
        self.word(0).rsplit('/').next().unwrap_or_default()
    }

    pub fn len(self) -> usize {
        self.call.words.len()
    }

    /// Empty when the word is absent, or only running would show it.
    pub fn word(self, at: usize) -> &'a str {
        self.call.words.get(at).and_then(Word::literal).unwrap_or_default()
    }

    /// The words as they were typed, with their quotes.
    pub fn text(self, words: Range<usize>) -> &'a str {
        self.case.command.get(self.span(words)).unwrap_or_default()
    }

    pub fn has(self, words: &str) -> bool {
        (1..self.len()).any(|at| is_among(words, self.word(at)))
    }

    /// Whether one of `letters` is given as a short flag, alone or in a bundle.
    pub fn has_letter(self, letters: &str) -> bool {
        let mut bundles = (1..self.len()).filter_map(|at| self.word(at).strip_prefix('-'));
        bundles.any(|bundle| !bundle.starts_with('-') && bundle.contains(|c| letters.contains(c)))
    }

    /// The positions of the words that are not flags. The value of a flag counts too.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = usize> {
        (1..self.len()).filter(move |&at| !self.call.words[at].known.starts_with('-'))
    }

    /// Whether the call starts with these words, each of which may be a choice: `git checkout/switch`.
    pub fn starts_with(self, words: &str) -> bool {
        words.split(' ').enumerate().all(|(at, choices)| {
            let word = if at == 0 { self.program() } else { self.word(at) };
            choices.split('/').any(|choice| choice == word)
        })
    }

    /// Whether the call starts like a line of a list in `words.txt`.
    pub fn is_listed(self, list: &str) -> bool {
        data::groups(list).any(|start| self.starts_with(start))
    }

    pub fn is_elevated(self) -> bool {
        self.call.wrappers.iter().any(|wrapper| is_among("sudo doas", wrapper))
    }

    pub fn destroys(self) -> bool {
        let has_word = (1..self.len()).any(|at| data::is_listed("destructive-words", self.word(at)));
        data::is_listed("destructive-programs", self.program())
            || (has_word && (!self.call.only_reads || self.starts_with("find")))
            || (self.starts_with("sed/perl") && (self.has_letter("i") || self.has("--in-place")))
            || (self.starts_with("git branch/tag/push") && self.has_letter("dDfM"))
            || (self.starts_with("git checkout") && (self.has("-- .") || self.has_letter("fB")))
    }

    /// The path that a word names, with `~/` expanded.
    pub fn path_of(self, word: &Word) -> Option<String> {
        if let Some(literal) = word.literal() {
            return Some(literal.to_owned()).filter(|path| !path.is_empty());
        }
        let rest = self.case.command.get(word.span.clone())?.strip_prefix("~/")?;
        let home = self.case.failed.site.home.to_str()?;
        (rest.is_empty() || self.case.quoted(rest) == rest).then(|| format!("{home}/{rest}"))
    }

    pub fn path(self, at: usize) -> Option<String> {
        self.path_of(self.call.words.get(at)?)
    }

    /// `path` as a word, which starts with `~/` if `like` does.
    pub fn path_like(self, path: &str, like: &Word) -> String {
        let has_tilde = self.case.command.get(like.span.clone()).is_some_and(|text| text.starts_with("~/"));
        let home = self.case.failed.site.home.to_str().filter(|_| has_tilde);
        match home.and_then(|home| path.strip_prefix(home)?.strip_prefix('/')) {
            Some(rest) => format!("~/{}", self.case.quoted(rest)),
            None => quote::path(path, self.case.shell),
        }
    }

    pub fn replace(self, at: usize, text: &str) -> String {
        self.replace_all(at..at + 1, text)
    }

    pub fn replace_all(self, words: Range<usize>, text: &str) -> String {
        self.case.splice(self.span(words), text)
    }

    pub fn insert_after(self, at: usize, text: &str) -> String {
        let end = self.span(at..at + 1).end;
        self.case.splice(end..end, &format!(" {text}"))
    }

    pub fn insert_before(self, at: usize, text: &str) -> String {
        self.replace(at, &format!("{text} {}", self.text(at..at + 1)))
    }

    /// Removes a word other than the first.
    pub fn remove(self, at: usize) -> String {
        self.replace_all(at - 1..at + 1, self.text(at - 1..at))
    }

    /// Empty, at the end of the call, when there are no such words.
    fn span(self, words: Range<usize>) -> Range<usize> {
        match self.call.words.get(words) {
            Some(words @ [first, ..]) => first.span.start..words[words.len() - 1].span.end,
            _ => self.call.words.last().map_or(0..0, |last| last.span.end..last.span.end),
        }
    }
}
