//! Reads one word that holds flags, and takes the values that follow it.

use std::sync::Arc;

use sayso_guard::outline::Word;

use super::{Documented, Meaning, Splitter};

use crate::page::{COUNT, Takes};
use crate::quirks::{COMMAND_FLAGS, FAMILIES, Quirk};

/// With this many flags such as `-name`, a page's other words after one dash are no bundles.
const MIN_WORD_FLAGS: usize = 4;
/// In a longer word, an unknown letter more likely starts a value than stands among flags.
const MAX_BUNDLE_BYTES: usize = 7;

type Definition = (Documented, Takes);

impl Splitter<'_> {
    pub(super) fn flag(&mut self, word: &Word) {
        let text = word.known.as_str();
        let (name, has_value) = text.split_once('=').map_or((text, false), |(name, _)| (name, true));
        let is_whole = has_value || word.literal().is_some();
        if let Some(definition) = self.exact(name, has_value).filter(|_| is_whole && (name.len() > 2 || !has_value)) {
            self.accept(name, definition, has_value);
        } else if text[1..].chars().all(|c| c.is_ascii_digit()) && self.exact(&text[..2], false).is_none() {
            // gzip writes its levels as `-#`.
            match self.exact(COUNT, false).or_else(|| self.exact("-#", false)) {
                Some(definition) => self.accept(name, definition, true),
                None => self.push(Meaning::UnknownFlag { name: name.into() }),
            }
        } else if !text.starts_with("--") {
            self.single_dash(word, name);
        } else if !is_whole {
            self.push(Meaning::UnknownFlag { name: name.into() });
        } else {
            self.inexact_long(name, has_value);
        }
    }

    /// A page may define a name twice, with a value and without.
    fn exact(&self, name: &str, has_value: bool) -> Option<Definition> {
        let first = self.definitions(|spelling| spelling == name).next()?;
        let fits = |(_, takes): &Definition| *takes != Takes::Nothing;
        Some(if has_value { self.definitions(|spelling| spelling == name).find(fits).unwrap_or(first) } else { first })
    }

    fn definitions(&self, wanted: impl Fn(&str) -> bool + Copy) -> impl Iterator<Item = Definition> {
        self.pages.iter().flat_map(move |page| {
            page.flags.iter().enumerate().filter_map(move |(position, flag)| {
                let spelling = flag.spellings.iter().find(|spelling| wanted(&spelling.name))?;
                Some((Documented { page: Arc::clone(page), position }, spelling.takes))
            })
        })
    }

    fn inexact_long(&mut self, name: &str, has_value: bool) {
        let mut longer: Vec<_> = self.definitions(|spelling| spelling.starts_with(name)).take(2).collect();
        // A stand-in repeats the manual's flags, and lists too few to tell what a shortened one means.
        longer.retain(|(documented, _)| documented.is_from_manual());
        let opposite =
            name.strip_prefix("--no-").map_or_else(|| format!("--no-{}", &name[2..]), |on| format!("--{on}"));
        let is_in_family = |family: &str| family.len() > 2 && family.ends_with('-') && name.starts_with(family);
        if let [only] = longer.as_slice() {
            self.accept(name, only.clone(), has_value);
        } else if let Some((documented, _)) = self.exact(&opposite, false).filter(|_| name.starts_with("--no-")) {
            self.accept(name, (documented, Takes::Nothing), true);
        } else if !longer.is_empty()
            || self.definitions(|other| other == opposite || is_in_family(other)).next().is_some()
        {
            self.push(Meaning::UnknownFlag { name: name.into() });
        } else {
            self.reject(name, name);
        }
    }

    fn single_dash(&mut self, word: &Word, name: &str) {
        let text = word.known.as_str();
        if self.has(Quirk::Expression) && !self.is_plain_bundle(text) {
            let family = FAMILIES.iter().find(|(start, _)| name.starts_with(start));
            return match family.and_then(|(_, family)| self.exact(family, false)) {
                Some(definition) => self.accept(name, definition, false),
                None if family.is_some() || word.literal().is_none() => {
                    self.push(Meaning::UnknownFlag { name: name.into() })
                }
                None => self.reject(name, name),
            };
        }
        let is_word = |spelling: &str| spelling.len() > 3 && !spelling.starts_with("--") && spelling != COUNT;
        let has_word_flags = self.definitions(is_word).nth(MIN_WORD_FLAGS - 1).is_some();
        if self.pages.is_empty() || (has_word_flags && !self.is_plain_bundle(text)) {
            return self.push(Meaning::UnknownFlag { name: name.into() });
        }
        let mut may_be_value = false;
        for (at, letter) in text.char_indices().skip(1) {
            let short = format!("-{letter}");
            let is_last = at + letter.len_utf8() == text.len() && word.is_fully_known;
            match self.exact(&short, false) {
                Some(definition) if definition.1 != Takes::Nothing => return self.accept(&short, definition, !is_last),
                Some(definition) => {
                    may_be_value |= definition.0.flag().spellings.iter().any(|other| other.takes != Takes::Nothing);
                    self.accept(&short, definition, true);
                }
                None if may_be_value || !letter.is_ascii_alphabetic() || word.is_pattern => {
                    return self.push(Meaning::UnknownFlag { name: short });
                }
                None if self.stand_ins.is_some() && at > 1 && text.len() <= MAX_BUNDLE_BYTES => {
                    self.push(Meaning::UnknownFlag { name: short });
                }
                None => return self.reject(&short, name),
            }
        }
    }

    /// Whether every letter is a flag, up to one that is shown with its value attached.
    fn is_plain_bundle(&self, text: &str) -> bool {
        let mut letters =
            text.chars().skip(1).map(|letter| self.exact(&format!("-{letter}"), false).map(|found| found.1));
        let first_other = letters.find(|takes| *takes != Some(Takes::Nothing));
        match first_other {
            None | Some(Some(Takes::Attached | Takes::Optional)) => true,
            Some(takes) => takes.is_some() && letters.next().is_none(),
        }
    }

    pub(super) fn dashless_bundle(&mut self, text: &str) {
        let mut values = 0;
        for letter in text.chars() {
            let name = letter.to_string();
            match self.exact(&name, false).or_else(|| self.exact(&format!("-{letter}"), false)) {
                Some((documented, takes)) => {
                    values += takes.words();
                    self.push(Meaning::Flag { name, documented });
                }
                None => self.push(Meaning::UnknownFlag { name }),
            }
        }
        self.take_values(values);
    }

    fn accept(&mut self, name: &str, (documented, takes): Definition, has_value: bool) {
        let is_shown_apart = documented.flag().heading.contains(" [");
        self.push(Meaning::Flag { name: name.into(), documented });
        let rest = &self.words[self.at + 1..];
        if self.has(Quirk::Expression) && COMMAND_FLAGS.contains(&name) {
            let ends = |pair: &[Word]| pair[1].known == ";" || (pair[0].known == "{}" && pair[1].known == "+");
            self.take_values(rest.windows(2).position(ends).map_or(rest.len(), |before| before + 2));
        } else if rest.first().is_some_and(|next| next.known.starts_with(['-', '(']))
            && self.is_switch_by_stand_in(name)
        {
            // A heading such as `-not expr` shows what follows, which is no value.
        } else if !has_value && takes == Takes::Optional && self.stand_ins.is_some() {
            // `make -j 4` and `lsof -i :80` take an optional value from the next word, where it can be nothing else.
            let is_number = |word: &Word| word.known.rsplit(':').next().is_some_and(|end| end.parse::<u32>().is_ok());
            self.take_values(usize::from(is_shown_apart && rest.first().is_some_and(is_number)));
        } else if !has_value {
            // A heading's second word may be a remark, so it never swallows a flag.
            let is_second_flag = rest.get(1).is_some_and(|word| word.known.starts_with('-'));
            self.take_values(if is_second_flag { takes.words().min(1) } else { takes.words() });
        }
    }

    fn is_switch_by_stand_in(&self, name: &str) -> bool {
        let mut stand_ins = self.pages.iter().filter(|page| page.is_stand_in).flat_map(|page| page.spellings());
        stand_ins
            .find(|(_, spelling)| spelling.name == name)
            .is_some_and(|(_, spelling)| spelling.takes == Takes::Nothing)
    }

    fn take_values(&mut self, count: usize) {
        for _ in 0..count.min(self.words.len() - self.at - 1) {
            self.at += 1;
            self.push(Meaning::Value);
        }
    }
}
