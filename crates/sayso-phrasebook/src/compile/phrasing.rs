//! Turns a phrasing into elements: `concept|concept`, `lead~{slot}` or `marker>{slot}`, after `?` when optional.

use std::collections::{BTreeMap, BTreeSet};

use super::source::Topic;
use super::stem::key;

const SLOT_TYPES: &str = "namesakes qualifier namepart collection skipped excludes unzipped pruned ending period \
    versioned author possessor revision tag lost holder album series sequence program \
    path paths file folder new news target files text term words name user branch process \
    package packages arithmetic variable destination filename anytext host url n nth port range size age date mode column key ext kinds glob \
    source dbtable field filter setting listed digest sumlist checklist task mentioned assigned valuefile yamlblock flag unshaped constant label pointed";

#[derive(Default)]
pub struct Lexicon {
    /// The concepts that each key may stand for. A topic's own concepts are `topic:head`.
    pub meanings: BTreeMap<String, BTreeSet<String>>,
    pub kinds: BTreeSet<String>,
    heads: BTreeSet<String>,
}

impl Lexicon {
    pub fn add(&mut self, topic: &Topic) {
        for (head, others) in &topic.words {
            let concept = if topic.is_shared() { concept(head) } else { format!("{}:{}", topic.name, concept(head)) };
            // A head such as `_glue` names a class, and is not itself a word.
            for word in others.iter().chain([head]).filter(|word| !word.starts_with('_')) {
                self.meanings.entry(key(word)).or_default().insert(concept.clone());
            }
            self.heads.insert(concept);
        }
        self.kinds.extend(topic.kinds.iter().map(|(kind, _)| kind.clone()));
    }

    fn is(&self, word: &str, class: &str) -> bool {
        self.meanings.get(&key(word)).is_some_and(|meanings| meanings.contains(class))
    }

    /// The one shared head that `words` is another way to say.
    fn head_of(&self, words: &str) -> Option<&str> {
        let mut heads =
            self.meanings.get(&key(words))?.iter().filter(|head| !head.contains(':') && !head.starts_with('_'));
        heads.next().filter(|_| heads.next().is_none()).map(String::as_str)
    }

    pub fn concepts(&self, alternatives: &str, topic: &str) -> String {
        let mut concepts = Vec::new();
        for word in alternatives.split('|') {
            if word.starts_with('\'') {
                concepts.push(word.to_owned());
                continue;
            }
            if let Some(literal) = word.strip_prefix('=') {
                concepts.push(format!("={}", concept(literal)));
                continue;
            }
            let (own, local) = (concept(word), format!("{topic}:{}", concept(word)));
            if self.heads.contains(&local) {
                concepts.extend([local, own]);
            } else {
                concepts.push(self.head_of(word).filter(|_| !self.heads.contains(&own)).map_or(own, str::to_owned));
            }
        }
        concepts.join("|")
    }

    pub fn is_slot(&self, name: &str) -> bool {
        let kind = name.trim_end_matches(|c: char| c.is_ascii_digit());
        SLOT_TYPES.split(' ').any(|known| known == kind) || self.kinds.contains(kind.trim_start_matches("new-"))
    }

    /// A condition is `in_order`, and keeps the small words that a phrasing drops.
    pub fn compile(&self, phrasing: &str, topic: &str, looks: bool, in_order: bool) -> Result<Vec<String>, String> {
        let words = self.words(phrasing, in_order);
        let (mut elements, mut lead, mut is_marked) = (Vec::new(), String::new(), false);
        for (at, (word, is_optional)) in words.iter().enumerate() {
            let optional = if *is_optional { "?" } else { "" };
            if let Some(barred) = word.strip_prefix('!') {
                elements.push(format!("?!{}", self.concepts(barred, topic)));
                continue;
            }
            if let Some(slot) = word.strip_prefix('{') {
                if !slot.strip_suffix('}').is_some_and(|slot| self.is_slot(slot)) {
                    return Err(format!("unknown slot `{word}`"));
                }
                elements.push(format!("{optional}{lead}{}{word}", if is_marked { '>' } else { '~' }));
                (lead, is_marked) = (String::new(), false);
                continue;
            }
            let mut concepts = self.concepts(word.trim_start_matches('+').trim_end_matches('>'), topic);
            // A change's verb such as `fetch` must not come to mean every way to say `show`.
            if !looks && !in_order && at == 0 && concepts.split('|').any(|concept| concept == "show") {
                let own = |it: &str| if self.head_of(it) == Some("show") { format!("={it}") } else { it.to_owned() };
                concepts = self.concepts(&word.split('|').map(own).collect::<Vec<_>>().join("|"), topic);
            }
            let all_are = |class| word.split('|').all(|word| self.is(word, class));
            let next = words.get(at + 1).filter(|next| next.0.starts_with('{') && next.0 != "{files}");
            let binds = word.ends_with('>') || word.split('|').next().is_some_and(|word| self.is(word, "_marker"));
            is_marked = !in_order && binds && next.is_some_and(|next| next.1 == *is_optional);
            let is_implied =
                !word.starts_with(['+', '=', '\'']) && (all_are("_glue") || (looks && at == 0 && all_are("show")));
            if in_order || !(is_marked || is_implied) {
                elements.push(format!("{optional}{concepts}"));
            }
            // Bare text may follow any of a run of optional words, or the word before them.
            let extends = *is_optional && !is_marked && !lead.is_empty();
            if !all_are("_article") {
                lead = if extends { format!("{lead}|{concepts}") } else { concepts };
            }
        }
        Ok(elements)
    }

    /// Each word with whether it is in brackets. A run that the lexicon knows, such as `how many`, becomes one word.
    fn words(&self, phrasing: &str, in_order: bool) -> Vec<(String, bool)> {
        let parts: Vec<&str> = phrasing.split_whitespace().collect();
        let (mut words, mut in_brackets, mut at) = (Vec::new(), false, 0);
        while at < parts.len() {
            let is_known = |length: &usize| {
                parts.get(at..at + length).is_some_and(|run| !in_order && self.head_of(&run.join(" ")).is_some())
            };
            let length = (2..=4).rev().find(is_known).unwrap_or(1);
            let word = parts[at..at + length].join("-");
            in_brackets |= word.starts_with('[');
            words.push((word.trim_matches(['[', ']']).to_owned(), in_brackets));
            in_brackets &= !word.ends_with(']');
            at += length;
        }
        words
    }
}

/// A word as a concept, which has no spaces.
pub fn concept(word: &str) -> String {
    if word.starts_with('_') { word.to_owned() } else { key(word).replace(' ', "-") }
}
