//! The `{files}` slot: conditions that compose, found anywhere in a request and written as one search.
//!
//! The conditions are in `data/selection.txt`.

mod preview;
mod search;
mod setting;

pub use search::write;

use crate::book::{Element, fields, slot_type};
use crate::fill::Slots;
use crate::matcher;
use crate::sentence::Sentence;

/// Groups that say where to look or at what, rather than test a file. They cannot be negated.
const FRAME: [&str; 6] = ["root", "deep", "depth", "type", "noun", "all"];
/// A folder's name as a noun for its files, as in "recipes that mention eggs".
const MEMBERS: &str = "members";
/// A folder's name before a noun, as in "the Rome pictures".
const OWNER: &str = "owner";
/// The same where the folder's files are known to be such things, as in "the newest backup".
const COLLECTION: &str = "collection";
/// Several folders to look in.
const ROOTS: &str = "roots";
/// "What", as a noun for whatever passes a test.
const WHATEVER: &str = "whatever";
/// In a phrasing, `['^]` is the start of the request and `['$]` the end of a clause.
const ANCHORS: [&str; 2] = ["'^", "'$"];
const BETWEEN: &str = "_article|_filler|_link";

#[derive(Clone, Debug)]
pub struct Condition<'a> {
    pub start: usize,
    pub end: usize,
    pub group: &'a str,
    pub cost: i32,
    pub is_guess: bool,
    find: &'a str,
    powershell: &'a str,
    slots: Slots<'a>,
    is_negated: bool,
}

pub fn conditions<'s, 'a>(sentence: &'s Sentence<'a>) -> &'s [Condition<'a>] {
    sentence.conditions.get_or_init(|| {
        let mut found = find(sentence, "c");
        let nouns: Vec<_> = found.iter().filter(|it| it.is_noun() || it.group == "called").map(|it| it.start).collect();
        found.retain(|it| setting::allows(sentence, it, &nouns));
        for condition in found
            .clone()
            .into_iter()
            .filter(|condition| !FRAME.contains(&condition.group) && !condition.group.starts_with("skip"))
        {
            let reaches = |end| {
                (end..=sentence.skip(end, "_article|_filler|_link|_pronoun|=fil|=with")).contains(&condition.start)
            };
            let starts = (0..condition.start).filter(|&start| sentence.ends(start, "not|except").any(reaches));
            found.extend(starts.map(|start| Condition {
                start,
                is_negated: true,
                cost: condition.cost + 1,
                ..condition.clone()
            }));
        }
        found
    })
}

/// Each place where the request says one of a record's ordered phrasings.
pub fn find<'a>(sentence: &Sentence<'a>, record: &str) -> Vec<Condition<'a>> {
    let mut found = Vec::new();
    for [elements, group, find, powershell] in sentence.book.record(record).lines().map(fields) {
        let elements: Vec<_> = elements.split(' ').map(Element::parse).collect();
        if !matcher::has_words(sentence, &elements) {
            continue;
        }
        for start in 0..sentence.tokens.len() {
            let (slots, is_negated) = (Vec::new(), false);
            // How long ago "recently" reaches is a guess, so no change acts on it.
            let is_guess = ["recent", "name-like"].contains(&group)
                || find == ROOTS
                || [MEMBERS, WHATEVER].contains(&find)
                || (find == OWNER && !sentence.tokens[start].is_distinctive(start) && sentence.is(start + 1, "'files"));
            // Any other reading of these words is likelier.
            let cost = if group == "dated" || find == WHATEVER { 3 } else { 0 };
            let empty = Condition { start, end: start, group, cost, is_guess, find, powershell, slots, is_negated };
            extend(sentence, &elements, empty, &mut found);
        }
    }
    found
}

/// A condition's words come in order.
fn extend<'a>(
    sentence: &Sentence<'a>,
    elements: &[Element<'a>],
    so_far: Condition<'a>,
    found: &mut Vec<Condition<'a>>,
) {
    let Some((element, rest)) = elements.split_first() else {
        return found.extend((so_far.end > so_far.start).then_some(so_far));
    };
    if let Some(anchor) = ANCHORS.iter().position(|anchor| *anchor == element.concepts && element.slot.is_none()) {
        let at = so_far.end;
        let ends_clause =
            at > 0 && (sentence.tokens[at - 1].ends_clause || sentence.skip(at, "_filler") == sentence.tokens.len());
        if [at <= sentence.skip(0, "_polite"), ends_clause][anchor] {
            extend(sentence, rest, so_far, found);
        }
        return;
    }
    let last = if so_far.end == so_far.start { so_far.end } else { sentence.skip(so_far.end, BETWEEN) };
    for at in so_far.end..=last {
        let Some(slot) = element.slot else {
            sentence
                .ends(at, element.concepts)
                .for_each(|end| extend(sentence, rest, Condition { end, ..so_far.clone() }, found));
            continue;
        };
        for span in sentence.values(slot_type(slot)).iter().filter(|span| span.start == at) {
            if !span.needs_lead || so_far.end > so_far.start {
                let mut longer = Condition { end: span.end, cost: so_far.cost + span.cost, ..so_far.clone() };
                longer.is_guess |= span.is_guess;
                longer.slots.push((slot, span.value.clone()));
                extend(sentence, rest, longer, found);
            }
        }
    }
    if element.is_optional {
        extend(sentence, rest, so_far, found);
    }
}

impl Condition<'_> {
    fn is_noun(&self) -> bool {
        [MEMBERS, COLLECTION].contains(&self.find)
            || (!self.is_negated
                && (["type", "noun", "kind", "glob"].contains(&self.group) || self.has_slot("namesakes")))
    }

    pub fn is_plural(&self, sentence: &Sentence) -> bool {
        let last = &sentence.tokens[self.end - 1];
        // The `s` of `js` or `.css` is no plural.
        let is_ending = self.group == "kind"
            && self.slots.iter().any(|(_, value)| value.items.iter().any(|item| item.ends_with(&last.text)));
        self.is_noun()
            && (last.is_pattern()
                || sentence.is(self.end, "'names|'filenames")
                || (last.text.ends_with('s') && !is_ending))
    }

    fn says(&self, sentence: &Sentence, words: &str) -> bool {
        (self.start..self.end).any(|at| sentence.is(at, words))
    }

    pub fn has_slot(&self, name: &str) -> bool {
        self.slots.iter().any(|(slot, _)| *slot == name)
    }

    /// Two of a group, such as two kinds, would be joined by "and" where the request may have meant "or".
    pub fn may_join(&self, other: &Self) -> bool {
        let is_repeat = self.find == other.find && self.slots == other.slots && self.is_negated == other.is_negated;
        let are =
            |one, another| [self.group, other.group] == [one, another] || [other.group, self.group] == [one, another];
        // "Bank statements" have both words in their names.
        let are_stacked = self.group == "called" && (self.has_slot("qualifier") || other.has_slot("qualifier"));
        let is_clash = !are_stacked
            && self.group == other.group
            && !self.is_negated
            && !other.is_negated
            && !self.group.starts_with("skip");
        // A name has one ending, so "txt files, no extension" and "gzipped logs" mean something else.
        let is_kind = |it: &Self| it.group == "kind" && !it.is_negated;
        let is_clash = is_clash
            || ((are("kind", "dotted") || are("kind", "packed")) && (is_kind(self) || is_kind(other)))
                && [self, other].iter().all(|it| !it.is_negated);
        is_repeat || !(is_clash || (are("deep", "depth") && [self, other].iter().any(|it| it.find == "-maxdepth 1")))
    }
}

/// Whether the conditions name some files at all. For a change, "the file" must not come to mean every file.
pub fn is_whole(sentence: &Sentence, chosen: &[&Condition], looks: bool) -> bool {
    let nouns = || chosen.iter().filter(|it| it.is_noun());
    let is_narrowed = chosen.iter().any(|it| !["type", "noun", "deep", "all"].contains(&it.group));
    // "The size of the file" is about one file that the request does not name.
    let is_unnamed = matches!(chosen, [only] if only.start > 0
        && only.end == sentence.tokens.len()
        && ["type", "kind"].contains(&only.group)
        && !only.is_plural(sentence)
        && sentence.is(only.start - 1, "'the|'that|'my|'a")
        && !sentence.says("_every|each"));
    // Only a kind is matched in any case without being told.
    let has = |groups: &[&str]| chosen.iter().any(|it| groups.contains(&it.group));
    let minds_case = chosen.iter().any(|it| it.find == "any-case")
        && (!has(&["kind"]) || has(&["glob", "name", "start", "end", "content", "hint"]));
    let has_test = chosen.iter().any(|it| !FRAME.contains(&it.group) && !it.is_noun() && !it.group.starts_with("skip"));
    let is_only_folder = chosen.iter().any(|it| it.find == MEMBERS) && (!has_test || nouns().count() > 1);
    // "Delete the backups" and "sort docs" may mean the folder, but only its files can be ranked or counted.
    let is_spread = sentence.says("newest|oldest|largest|smallest|'concatenate|'combine|'join")
        || (looks && sentence.says("count|'each|'every|'last|'random|averag"));
    let is_bare_collection = !has_test && !is_spread && chosen.iter().any(|it| it.find == COLLECTION);
    let is_bare_question =
        chosen.iter().any(|it| it.find == WHATEVER) && (!has_test || has(&["dated"]) || nouns().count() > 1);
    let is_vague = chosen
        .iter()
        .any(|it| it.group == "all" && ["size", "size-below", "older", "newer"].contains(&it.find) && !has(&[it.find]));
    // In "remove the 777 permissions from the files", what stands before `from` is taken away and selects nothing.
    let first_noun = nouns().map(|noun| noun.start).min().unwrap_or(0);
    let is_taken_away =
        |it: &&Condition| !FRAME.contains(&it.group) && (it.end..first_noun).any(|at| sentence.is(at, "'from"));
    // "I need a folder for 2026" asks for a new one.
    let is_wanted = nouns().any(|it| {
        it.group == "type"
            && it.start > 1
            && sentence.is(it.start - 1, "'a")
            && sentence.is(it.start - 2, "'need|'want|'like")
    });
    nouns().next().is_some()
        && !is_wanted
        && (looks || !chosen.iter().any(is_taken_away))
        && !is_unnamed
        && !is_only_folder
        && !is_vague
        && !is_bare_collection
        && !is_bare_question
        && !minds_case
        && (looks || (is_narrowed && (sentence.says("_every") || nouns().any(|noun| noun.is_plural(sentence)))))
}
