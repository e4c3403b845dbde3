//! Chooses the flags of a page that best fit a question.

use std::collections::{BTreeSet, HashSet};

use sayso_core::Shell;
use sayso_core::text::clip;
use sayso_manual::{Flag, Page};

use crate::descriptions;
use crate::passages::MAX_PASSAGE_CHARACTERS;
use crate::prose::is_flag;
use crate::table::{WORDS, is_among};

const MAX_FLAGS: usize = 6;
/// Words that agree this far count as one: `compress` and `compression`.
const STEM_LENGTH: usize = 6;
/// A flag with a built-in description is one that people use, and so one that they ask about.
const COMMON_FLAG_WEIGHT: f64 = 2.0;

/// Those that the question spells, and then those that share its rarer words. `name` is such as `git log`.
pub fn fitting_flags<'a>(name: &str, page: &'a Page, words: &[&str]) -> Vec<&'a Flag> {
    let mut chosen: Vec<&Flag> = Vec::new();
    for word in words.iter().filter(|word| is_flag(word)).filter_map(|word| word.split('=').next()) {
        let letters = || word.chars().skip(1).map(|letter| page.flag(&format!("-{letter}"))).collect::<Option<_>>();
        chosen.extend(page.flag(word).map(|flag| vec![flag]).or_else(letters).unwrap_or_default());
    }
    chosen.extend(ranked(name, page, words));
    let mut seen = HashSet::new();
    chosen.retain(|flag| seen.insert(&flag.heading));
    chosen.truncate(MAX_FLAGS);
    chosen
}

fn ranked<'a>(name: &str, page: &'a Page, words: &[&str]) -> Vec<&'a Flag> {
    let is_topic = |word: &String| {
        !is_flag(word) && !is_among(name, word) && !WORDS.lists("grammar", word) && !WORDS.lists("vague", word)
    };
    let topics: BTreeSet<_> =
        words.iter().map(|word| word.to_lowercase()).filter(is_topic).flat_map(|word| stems(&word)).collect();
    let description = descriptions::find(&name.replace(' ', "/"), Shell::Bash);
    let evidence = |flag: &Flag| -> Vec<f64> {
        let item = description.and_then(|found| flag.spellings.iter().find_map(|spelling| found.item(&spelling.name)));
        let (weight, plain_words) = item.map_or((1.0, ""), |item| (COMMON_FLAG_WEIGHT, item.meaning));
        let text = stems(&format!("{} {plain_words}", clip(&flag.passage, MAX_PASSAGE_CHARACTERS)));
        let for_topic = |topic: &String| {
            let names = || flag.spellings.iter().map(|spelling| &spelling.name);
            let is_in_name = names().any(|name| name.contains(topic));
            let is_whole_name = is_in_name && names().any(|name| stems(name) == [topic.as_str()]);
            weight * (f64::from(text.contains(topic)) + f64::from(is_in_name) + f64::from(is_whole_name))
        };
        topics.iter().map(for_topic).collect()
    };
    let rows: Vec<_> = page.flags.iter().map(evidence).collect();
    let rarity = |topic: usize| {
        (1.0 + rows.len() as f64 / rows.iter().filter(|row| row[topic] > 0.0).count().max(1) as f64).ln()
    };
    let rarities: Vec<_> = (0..topics.len()).map(rarity).collect();
    let score = |row: &Vec<f64>| row.iter().zip(&rarities).map(|(found, rarity)| found * rarity).sum::<f64>();
    let mut scored: Vec<_> = rows.iter().map(score).zip(&page.flags).collect();
    scored.sort_by(|left, right| right.0.total_cmp(&left.0));
    let best = scored.first().map_or(0.0, |(score, _)| *score);
    scored.into_iter().filter(|(score, _)| *score > best / 3.0).map(|(_, flag)| flag).collect()
}

fn stems(text: &str) -> Vec<String> {
    let stem = |word: &str| {
        let word = word.to_lowercase();
        let without = |ending: &&str| word.strip_suffix(*ending).filter(|root| root.len() > 2);
        ["ing", "ed", "es", "s", "e"].iter().find_map(without).unwrap_or(&word).chars().take(STEM_LENGTH).collect()
    };
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 2).map(stem).collect()
}
