//! The ways in which a phrasing can account for the words at one place in a request.

use std::rc::Rc;

use super::{COUNTED, OUTPUT, Progress};
use crate::book::{Element, Entry, slot_type};
use crate::selection::{self, Condition};
use crate::sentence::Sentence;
use crate::values::{Nature, Span, paths};

const MAX_ELEMENTS: usize = 64;

#[derive(Clone, Copy)]
pub enum Step<'s, 'a> {
    /// `options` has a bit for each option that is one of the element's alternatives, and was the one said.
    Word {
        index: usize,
        options: u64,
    },
    Value {
        index: usize,
        span: &'s Span,
    },
    Condition(&'s Condition<'a>),
    /// Words that any request may have to spare.
    Spare,
    /// A remark that changes nothing, such as "leaving the others alone".
    Aside,
    /// A word from the entry's explanation or its other phrasings, which says again what the entry does.
    Restated,
}

/// A phrasing with its entry's options, and the request's values for its slots.
pub struct Pattern<'s, 'a> {
    pub sentence: &'s Sentence<'a>,
    pub entry: Entry<'a>,
    pub elements: Vec<Element<'a>>,
    values: Vec<Rc<[Span]>>,
    selects: bool,
    /// For an example, which may rest on guesses.
    is_loose: bool,
    vocabulary: &'a str,
}

impl<'s, 'a> Pattern<'s, 'a> {
    pub fn new(sentence: &'s Sentence<'a>, entry: Entry<'a>, mut elements: Vec<Element<'a>>, is_loose: bool) -> Self {
        let optional = |concepts, option| Element { concepts, option, is_optional: true, ..Element::default() };
        for (name, concepts) in entry.lines("option") {
            match elements.iter_mut().find(|element| element.slot.is_none() && element.concepts == concepts) {
                Some(written) => written.option = Some(name),
                None => elements.push(optional(concepts, Some(name))),
            }
        }
        if entry.lists {
            elements.push(optional("count", Some(COUNTED)));
        }
        if entry.looks && sentence.says("_save") {
            elements.extend([
                optional("_save", Some(OUTPUT)),
                Element { slot: Some(OUTPUT), is_marked: true, ..optional("to|_within|as", None) },
            ]);
        }
        elements.truncate(MAX_ELEMENTS);
        let spans = |element: &Element| match element.slot.map(slot_type) {
            None | Some("files") => Rc::default(),
            Some("file") if entry.reads_text => sentence.values("textfile"),
            Some("text" | "words") if is_loose => sentence.values("anytext"),
            Some(slot_type) => sentence.values(slot_type),
        };
        let spans = |element: &Element| match element.slot.map(slot_type) {
            Some("path" | "paths" | "file" | "target") if is_loose => {
                [&*spans(element), &sentence.values("absent")].concat().into()
            }
            _ => spans(element),
        };
        let selects = elements.iter().any(|element| element.slot == Some("files"));
        let vocabulary = entry.lines("vocabulary").next().unwrap_or_default().0;
        Self { sentence, entry, values: elements.iter().map(spans).collect(), elements, selects, is_loose, vocabulary }
    }

    /// Each step that starts at a token, and where it ends.
    pub fn steps(&self, at: usize) -> Vec<(Step<'_, 'a>, usize)> {
        let (sentence, looks) = (self.sentence, self.entry.looks);
        let may_guess = looks || self.is_loose;
        let mut steps: Vec<_> = sentence.ends(at, self.spare()).map(|end| (Step::Spare, end)).collect();
        steps.extend(sentence.ends(at, "_aside").map(|end| (Step::Aside, end)));
        for (index, element) in self.elements.iter().enumerate().filter(|(_, element)| element.slot.is_none()) {
            let word = |end| (Step::Word { index, options: self.options_within(element, at, end) }, end);
            steps.extend(sentence.ends(at, element.concepts).map(word));
        }
        if steps.is_empty() && may_guess && !sentence.is(at, "_weighty") && !sentence.orders(at) {
            steps.extend(sentence.ends(at, self.vocabulary).max().map(|end| (Step::Restated, end)));
        }
        for (index, spans) in self.values.iter().enumerate() {
            let fitting = spans.iter().filter(|span| (may_guess || !span.is_guess) && self.starts(at, index, span));
            steps.extend(fitting.map(|span| (Step::Value { index, span }, span.end)));
        }
        if self.selects {
            let here =
                selection::conditions(sentence).iter().filter(|it| it.start == at && (may_guess || !it.is_guess));
            let here = here.filter(|it| self.is_loose || it.group != "hint");
            steps.extend(here.map(|condition| (Step::Condition(condition), condition.end)));
        }
        steps
    }

    /// The reading after a step, with its old score. `None` when what it has taken rules the step out.
    pub fn take<'p>(&self, at: usize, step: Step<'p, 'a>, before: &Progress<'p, 'a>) -> Option<Progress<'p, 'a>> {
        let is_allowed = match step {
            Step::Word { index, .. } => self.may_say(at, index, before),
            Step::Value { index, span } => !before.has(index) && self.is_in_order(index, span, before),
            Step::Condition(condition) => before.conditions.iter().all(|other| condition.may_join(other)),
            Step::Spare | Step::Aside | Step::Restated => true,
        };
        let mut next = is_allowed.then(|| before.clone())?;
        match step {
            Step::Word { index, options } => next.found |= 1 << index | options,
            Step::Value { index, span } => {
                next.found |= 1 << index;
                next.slots.push((index, span));
            }
            Step::Condition(condition) => next.conditions.push(condition),
            Step::Restated => next.restated += 1,
            Step::Spare | Step::Aside => {}
        }
        Some(next)
    }

    fn spare(&self) -> &'static str {
        match (self.entry.looks, self.selects) {
            (true, true) => "_glue|_article|_filler|_link|_here|show|_asking|_stated|_finding",
            (true, false) => "_glue|_article|_filler|_link|_here|show|_asking|_stated",
            (false, true) => "_glue|_article|_filler|_link|_here|_finding",
            (false, false) => "_glue|_article|_filler|_link|_here",
        }
    }

    fn options_within(&self, element: &Element, at: usize, end: usize) -> u64 {
        let is_said = |option: &Element| {
            option.option.is_some_and(|name| !name.starts_with('_'))
                && option.concepts.split('|').all(|concept| element.concepts.split('|').any(|it| it == concept))
                && self.sentence.ends(at, option.concepts).any(|it| it == end)
        };
        self.elements.iter().enumerate().filter(|(_, option)| is_said(option)).map(|(index, _)| 1 << index).sum()
    }

    /// "Deleted files" orders nothing. A second verb or negation is another task or condition.
    fn may_say(&self, at: usize, index: usize, before: &Progress) -> bool {
        let (sentence, is_repeat) = (self.sentence, before.has(index));
        let is_verb = !self.entry.looks && index == 0;
        // Nor does "I'm cleaning up", though "would you mind cleaning up" does.
        let is_told = sentence.tokens[at].text.ends_with("ed")
            || (sentence.tokens[at].text.ends_with("ing") && sentence.follows(at, "=im|=am|=was|=wer|=been|=are|=is"));
        // "With counts" asks for one beside each thing.
        let is_tally = self.elements[index].option == Some(COUNTED) && sentence.is(at, "'counts");
        !(is_tally
            || (is_verb && ((is_repeat && !sentence.is(at, "'new")) || is_told))
            || (is_repeat && sentence.is(at, "not|except")))
    }

    /// Whether a slot's value, with its marker if it needs one, starts at a token.
    fn starts(&self, at: usize, index: usize, span: &Span) -> bool {
        let (sentence, element) = (self.sentence, self.elements[index]);
        if element.is_marked {
            let is_vague = element.slot == Some(OUTPUT) && !paths::is_output(sentence, span);
            let reaches = |end| (end..=sentence.skip(end, "_article|_link")).contains(&span.start);
            return span.start > at && !is_vague && sentence.ends(at, element.concepts).any(reaches);
        }
        span.start == at
            && (!span.needs_lead || sentence.follows(at, element.concepts) || self.follows_field(at, index))
            && (self.entry.looks || !self.is_place(index, span))
    }

    /// In "with status open", the field leads to its value.
    fn follows_field(&self, at: usize, index: usize) -> bool {
        index > 0
            && self.elements[index].concepts.is_empty()
            && matches!(self.elements[index - 1].slot.map(slot_type), Some("key" | "column"))
            && self.values[index - 1].iter().any(|field| field.end == at)
    }

    /// "Delete all in logs" does not delete `logs`, nor "delete users from Staff" the user `Staff`.
    fn is_place(&self, index: usize, span: &Span) -> bool {
        let (element, verb) = (self.elements[index], self.elements[0].concepts);
        let follows = |words| self.sentence.follows(span.start, words);
        let is_object = index == 1 && element.concepts == verb;
        match element.slot.map(slot_type) {
            Some("path" | "paths") if element.concepts != "in" && !follows(verb) => {
                follows(if is_object { "_within|=from|=of|=with|=aus|=de|=из" } else { "_within" })
            }
            Some("user" | "package" | "packages") => follows("_within|=from") && !follows(element.concepts),
            _ => false,
        }
    }

    fn is_in_order(&self, index: usize, span: &Span, before: &Progress) -> bool {
        let slot = |index: usize| self.elements[index].slot.map(slot_type);
        // With no preposition to tell two like slots apart, their order does.
        let is_late = before.slots.iter().any(|&(other, taken)| {
            let is_alike =
                slot(other) == slot(index) || (taken.value.nature, span.value.nature) == (Nature::Path, Nature::Path);
            other > index && !self.elements[other].is_marked && is_alike
        });
        // In "go install", the name before the verb is the program to run.
        let is_subject = !self.entry.looks && !before.has(0) && matches!(slot(index), Some("package" | "packages"));
        let is_again = |&(other, taken): &(usize, &Span)| {
            let is_named =
                span.value.nature == Nature::Path || matches!(slot(index), Some("column" | "field" | "filter"));
            is_named
                && taken.value.items == span.value.items
                && (slot(other) == slot(index) || taken.value.nature == Nature::Path)
        };
        // Filters are all joined by "and", so they fill their slots in order.
        let is_early =
            slot(index) == Some("filter") && index > 0 && slot(index - 1) == slot(index) && !before.has(index - 1);
        !is_early && (self.elements[index].is_marked || !(is_late || is_subject)) && !before.slots.iter().any(is_again)
    }
}
