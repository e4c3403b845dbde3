//! A request with every meaning that its words may have. Choosing among them is left to the matcher.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use crate::compile::stem;
use crate::ground::Ground;
use crate::rewording::spelling;
use crate::selection::Condition;
use crate::tokens::Token;
use crate::values::records::Source;
use crate::values::{self, Span};
use crate::{Phrasebook, Place, context};

const LONGEST_PHRASE: usize = 7;
/// Classes whose words may still be names.
const OPEN_CLASSES: [&str; 13] = [
    "_tag",
    "_someone",
    "_occasion",
    "_listed",
    "_deed",
    "_weighty",
    "_packed",
    "_delimited",
    "_typed",
    "_stated",
    "_solenoun",
    "_money",
    "_summed",
];

pub struct Sentence<'a> {
    pub book: &'a Phrasebook,
    pub place: &'a Place<'a>,
    pub ground: Rc<Ground<'a>>,
    pub tokens: Vec<Token>,
    /// For each token, the concepts that start at it and where each ends.
    pub concepts: Vec<Vec<(String, usize)>>,
    pub conditions: OnceCell<Vec<Condition<'a>>>,
    pub source: OnceCell<Option<Source>>,
    values: RefCell<HashMap<String, Rc<[Span]>>>,
}

impl<'a> Sentence<'a> {
    pub fn new(book: &'a Phrasebook, place: &'a Place<'a>, ground: Rc<Ground<'a>>, tokens: Vec<Token>) -> Self {
        let concepts = (0..tokens.len()).map(|start| concepts_at(book, &tokens, start)).collect();
        let mut sentence = Self {
            book,
            place,
            ground,
            tokens,
            concepts,
            conditions: OnceCell::new(),
            source: OnceCell::new(),
            values: RefCell::default(),
        };
        context::refine(&mut sentence);
        // Values that were read meanwhile did not know the new meanings.
        sentence.values.take();
        sentence
    }

    /// Where each of `alternatives` that starts at a token ends.
    pub fn ends<'s>(&'s self, at: usize, alternatives: &'s str) -> impl Iterator<Item = usize> + 's {
        let here = self.concepts.get(at).map_or(&[][..], Vec::as_slice);
        let ends =
            move |wanted: &'s [u8]| here.iter().filter(move |(it, _)| it.as_bytes() == wanted).map(|(_, end)| *end);
        alternatives.as_bytes().split(|byte| *byte == b'|').flat_map(ends)
    }

    pub fn end(&self, at: usize, alternatives: &str) -> Option<usize> {
        self.ends(at, alternatives).max()
    }

    pub fn is(&self, at: usize, alternatives: &str) -> bool {
        self.ends(at, alternatives).next().is_some()
    }

    pub fn says(&self, alternatives: &str) -> bool {
        let mut wanted = alternatives.as_bytes().split(|byte| *byte == b'|');
        wanted.any(|wanted| self.concepts.iter().flatten().any(|(concept, _)| concept.as_bytes() == wanted))
    }

    pub fn is_question(&self) -> bool {
        let opens = |at: usize| self.tokens[at - 1].ends_clause && self.tokens[at - 1].typed.ends_with(['.', '?']);
        self.is(self.skip(0, "_polite"), "_question")
            || (1..self.tokens.len()).any(|at| opens(at) && self.is(self.skip(at, "_polite"), "_question"))
    }

    /// Whether the token is a verb that orders a change, at the start of a clause.
    pub fn orders(&self, at: usize) -> bool {
        self.is(at, "_verb|_deed")
            && !self.tokens[at].is_inflected()
            && (at == 0 || self.tokens[at - 1].ends_clause || self.follows(at, "_polite|_then|=and"))
    }

    pub fn clause_start(&self, at: usize) -> usize {
        (0..at).rfind(|&before| self.tokens[before].ends_clause).map_or(0, |before| before + 1)
    }

    /// The first token from `at` on that is not of `classes`.
    pub fn skip(&self, mut at: usize, classes: &str) -> usize {
        while let Some(end) = self.end(at, classes) {
            at = end;
        }
        at
    }

    /// Whether only articles lie between one of `alternatives` and the token.
    pub fn follows(&self, at: usize, alternatives: &str) -> bool {
        (at.saturating_sub(LONGEST_PHRASE + 2)..at)
            .any(|start| self.ends(start, alternatives).any(|end| end == at || self.skip(end, "_article") == at))
    }

    /// Whether the shared lexicon has the word. Such a word is seldom a name.
    pub fn is_common(&self, at: usize) -> bool {
        let meanings = self.book.record(&format!("w {}", self.tokens[at].key));
        meanings.split_whitespace().any(|meaning| !meaning.contains(':') && !OPEN_CLASSES.contains(&meaning))
    }

    /// Whether any topic has the word.
    pub fn is_known(&self, at: usize) -> bool {
        let is_used = |(concept, _): &(String, usize)| !self.book.record(&format!("n {concept}")).is_empty();
        !self.book.record(&format!("w {}", self.tokens[at].key)).is_empty() || self.concepts[at].iter().any(is_used)
    }

    /// Every run of words that could fill a slot of this type.
    pub fn values(&self, slot_type: &str) -> Rc<[Span]> {
        if let Some(spans) = self.values.borrow().get(slot_type) {
            return spans.clone();
        }
        let spans: Rc<[Span]> = values::find(self, slot_type).into();
        self.values.borrow_mut().insert(slot_type.to_owned(), spans.clone());
        spans
    }

    /// Tokens as they were typed, without the punctuation around them.
    pub fn text(&self, start: usize, end: usize) -> String {
        let word = |at: usize| if at + 1 == end { self.tokens[at].text.as_str() } else { &self.tokens[at].typed };
        (start..end).map(word).collect::<Vec<_>>().join(" ")
    }
}

fn concepts_at(book: &Phrasebook, tokens: &[Token], start: usize) -> Vec<(String, usize)> {
    let (mut concepts, mut key) = (Vec::new(), String::from("w"));
    let words = tokens[start..].iter().take(LONGEST_PHRASE).take_while(|token| !token.key.is_empty());
    for (token, end) in words.zip(start + 1..) {
        key.extend([" ", &token.key]);
        concepts.extend(book.record(&key).split_whitespace().map(|concept| (concept.to_owned(), end)));
        if end <= start + 3 {
            let own = key[2..].replace(' ', "-");
            concepts.extend([(format!("={own}"), end), (own, end)]);
        }
    }
    if !tokens[start].key.is_empty() {
        let token = &tokens[start];
        let is_mended = token.text.starts_with(char::is_alphabetic) && token.key != stem::key(&token.text);
        let word = is_mended.then(|| spelling::meant(book, token)).flatten().unwrap_or(&token.text);
        concepts.push((format!("'{}", word.to_lowercase()), start + 1));
    }
    concepts.sort();
    concepts.dedup();
    concepts
}
