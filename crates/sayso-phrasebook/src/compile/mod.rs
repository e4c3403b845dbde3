//! Compiles the data files into sorted records. The build script and the checker share this.
//!
//! | Key | Record |
//! |---|---|
//! | `w KEY` | The concepts that a word may stand for |
//! | `k KIND` | The endings of a kind of file |
//! | `p CONCEPT` | A line of entry number and elements for each phrasing whose rarest concept this is |
//! | `n CONCEPT` | The numbers of the entries that use the concept |
//! | `e NUMBER` | An entry's header, then its options, its vocabulary, its commands and its phrasings |
//! | `i ID` | An entry's number |
//! | `c` | A line for each condition on files |
//! | `a` | The same for each `@phrase` |
//! | `s` | The words whose slips are mended, as they are spelled |

pub mod phrasing;
pub mod source;
pub mod stem;

use std::collections::{BTreeMap, BTreeSet};

use phrasing::Lexicon;
use source::{Entry, Topic};

type Records = BTreeMap<String, String>;

/// The records as one text, and for each the offsets of its key, its value and its end.
pub fn pack(topics: &[Topic]) -> Result<(String, Vec<[u32; 3]>), String> {
    let (mut packed, mut index) = (String::new(), Vec::new());
    for (key, value) in records(topics)? {
        let start = packed.len();
        packed.extend([key.as_str(), &value]);
        index.push([start, start + key.len(), packed.len()].map(|offset| offset as u32));
    }
    Ok((packed, index))
}

fn records(topics: &[Topic]) -> Result<Records, String> {
    let mut lexicon = Lexicon::default();
    topics.iter().for_each(|topic| lexicon.add(topic));
    let (mut records, mut ids, mut phrasings) = (Records::new(), BTreeSet::new(), Vec::new());
    for topic in topics {
        let at = |line: usize| move |problem: String| format!("{}.txt:{line}: {problem}", topic.name);
        for (kind, endings) in &topic.kinds {
            records.entry(format!("k {}", phrasing::concept(kind))).or_default().extend([endings, " "]);
        }
        for (_, words) in topic.words.iter().filter(|(head, _)| head == "_spelled") {
            records.insert("s".into(), words.join(" "));
        }
        for (line, condition) in &topic.conditions {
            *records.entry("c".into()).or_default() += &condition_lines(condition, &lexicon).map_err(at(*line))?;
        }
        for (line, phrase) in &topic.phrases {
            let (head, phrasings) =
                phrase.split_once(" = ").ok_or_else(|| at(*line)("expected `HEAD = ...`".into()))?;
            let condition = format!("{}: {phrasings} => ", phrasing::concept(head));
            *records.entry("a".into()).or_default() += &condition_lines(&condition, &lexicon).map_err(at(*line))?;
        }
        for entry in &topic.entries {
            let number = ids.len();
            if !ids.insert(&entry.id) {
                return Err(at(entry.line)(format!("`{}` is already an entry", entry.id)));
            }
            let (record, compiled) = entry_record(entry, topic, &lexicon).map_err(at(entry.line))?;
            records.insert(format!("e {number}"), record);
            records.insert(format!("i {}", entry.id), number.to_string());
            phrasings.extend(compiled.into_iter().map(|elements| (number, elements)));
        }
    }
    index_phrasings(&phrasings, &mut records);
    for (word, meanings) in lexicon.meanings {
        records.insert(format!("w {word}"), Vec::from_iter(meanings).join(" "));
    }
    Ok(records)
}

fn condition_lines(condition: &str, lexicon: &Lexicon) -> Result<String, String> {
    let parts = condition.split_once(": ").and_then(|(group, rest)| Some((group, rest.split_once(" => ")?)));
    let (group, (phrasings, tests)) =
        parts.ok_or("expected `@when GROUP: phrasings => find's test => PowerShell's`")?;
    let (find, powershell) = tests.split_once(" => ").unwrap_or((tests, ""));
    let line = |phrasing| {
        Ok(format!("{}\t{group}\t{find}\t{powershell}\n", lexicon.compile(phrasing, "", false, true)?.join(" ")))
    };
    phrasings.split(" / ").map(line).collect()
}

fn entry_record(entry: &Entry, topic: &Topic, lexicon: &Lexicon) -> Result<(String, Vec<Vec<String>>), String> {
    let input = if topic.reads_text { "text" } else { "" };
    let mut record = format!("{}\t{}\t{}\t{input}\n", entry.id, entry.effect, entry.explanation);
    let options: BTreeSet<&str> = entry.commands.iter().flat_map(|(_, template)| options(template)).collect();
    // A name such as `video` is a slot only in an entry that has that slot.
    let is_slot = |name: &str| entry.phrasings.iter().any(|phrasing| phrasing.contains(&format!("{{{name}}}")));
    for option in options.into_iter().filter(|option| !is_slot(option)) {
        record += &format!("option\t{option}\t{}\n", lexicon.concepts(option, &topic.name));
    }
    for (tag, template) in &entry.commands {
        let mut names = template.split('{').skip(1).filter_map(|rest| rest.split_once('}')?.0.split(['.', '=']).next());
        if let Some(name) = names.find(|name| lexicon.is_slot(name) && !is_slot(name)) {
            return Err(format!("no phrasing has the slot `{{{name}}}`"));
        }
        record += &format!("command\t{tag}\t{template}\n");
    }
    let compile = |phrasing: &String| lexicon.compile(phrasing, &topic.name, entry.effect != "change", false);
    let compiled = entry.phrasings.iter().map(compile).collect::<Result<Vec<_>, _>>()?;
    for (elements, written) in compiled.iter().zip(&entry.phrasings) {
        if elements.iter().all(|element| element.starts_with('?')) {
            return Err(format!("`{written}` requires no word"));
        }
        if bars_itself(elements) {
            return Err(format!("`{written}` bars a word that it requires; write `!=word` to bar no synonyms"));
        }
        record += &format!("phrasing\t{}\t{written}\n", elements.join(" "));
    }
    record += &format!("vocabulary\t{}\n", vocabulary(&entry.explanation, &topic.spare, &compiled));
    Ok((record, compiled))
}

fn bars_itself(elements: &[String]) -> bool {
    let barred: Vec<&str> =
        elements.iter().filter_map(|it| it.strip_prefix("?!")).flat_map(|it| it.split('|')).collect();
    elements.iter().any(|element| element.split('|').all(|concept| barred.contains(&concept)))
}

/// The concepts with which an entry says what it does.
fn vocabulary(explanation: &str, spare: &[String], phrasings: &[Vec<String>]) -> String {
    let explained = explanation
        .split([' ', ','])
        .chain(spare.iter().map(String::as_str))
        .map(|word| format!("={}", phrasing::concept(word)));
    let words = phrasings.iter().flatten().filter(|element| !element.starts_with("?!") && !element.ends_with('}'));
    let phrased = words.flat_map(|element| element.trim_start_matches('?').split('|')).map(str::to_owned);
    Vec::from_iter(BTreeSet::from_iter(explained.chain(phrased))).join("|")
}

/// The names in a template's `{name?...}`.
fn options(template: &str) -> impl Iterator<Item = &str> {
    let names = template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('?')?.0));
    names.filter(|name| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))
}

fn index_phrasings(phrasings: &[(usize, Vec<String>)], records: &mut Records) {
    let is_required_word = |element: &&String| !element.starts_with('?') && !element.ends_with('}');
    let mut users = BTreeMap::<&str, BTreeSet<usize>>::new();
    for (number, elements) in phrasings {
        for concept in elements.iter().filter(is_required_word).flat_map(|element| element.split('|')) {
            users.entry(concept).or_default().insert(*number);
        }
    }
    for (number, elements) in phrasings {
        let uses = |element: &&String| element.split('|').map(|concept| users[concept].len()).sum::<usize>();
        let rarest = elements.iter().filter(is_required_word).min_by_key(uses).map_or("", String::as_str);
        for concept in rarest.split('|') {
            *records.entry(format!("p {concept}")).or_default() += &format!("{number}\t{}\n", elements.join(" "));
        }
    }
    for (concept, numbers) in users {
        records.insert(format!("n {concept}"), numbers.iter().map(|number| format!("{number} ")).collect());
    }
}
