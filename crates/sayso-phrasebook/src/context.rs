//! Meanings that words gain or lose by what stands around them.

use std::rc::Rc;

use crate::ground::shape::{self, Shape};
use crate::sentence::Sentence;
use crate::tokens::Token;
use crate::values::{Span, excerpts, records};
use crate::{redundant, selection};

/// Where a concept starts, the concept, and where it ends.
pub type Meaning = (usize, &'static str, usize);

pub fn refine(sentence: &mut Sentence) {
    for at in 0..sentence.tokens.len() {
        if let Some(class) = lost_class(sentence, at) {
            sentence.concepts[at].retain(|(concept, end)| concept != class || *end > at + 1);
        }
    }
    narrow_by_spelling(sentence);
    take_out(sentence);
    // Where there is a folder of that name, the journal is a diary and not the system's log.
    if sentence.says("'journal") && sentence.ground.resolve("journal").is_some() {
        let diaries = sentence.concepts.iter_mut().zip(&sentence.tokens).filter(|(_, token)| token.key == "journal");
        diaries.for_each(|(concepts, _)| concepts.retain(|(concept, _)| !concept.contains(':')));
    }
    if !sentence.says("_foreign") {
        for at in Vec::from_iter((0..sentence.tokens.len()).filter(|&at| sentence.is(at, "_borrowed"))) {
            sentence.concepts[at].retain(|(concept, end)| {
                *end > at + 1
                    || concept.starts_with('=')
                    || concept.starts_with("rewording:")
                    || ["_asking", "_link", "_story"].contains(&concept.as_str())
            });
        }
    }
    let phrases = selection::find(sentence, "a").into_iter().map(|it| (it.start, it.group, it.end));
    let nouns = records::nouns(sentence).into_iter().map(|(start, end)| (start, "_records", end));
    // The Spanish for "to" is an article in English.
    let towards = (1..sentence.tokens.len()).filter(|&at| sentence.is(at, "'a") && sentence.is(0, "_iberian"));
    let words = nouns.chain(towards.map(|at| (at, "to", at + 1)));
    let gained: Vec<_> = phrases
        .chain(echoes(sentence))
        .chain(list_items(sentence))
        .chain(assignments(sentence))
        .chain(column_notes(sentence))
        .chain(motives(sentence))
        .chain(redundant::meanings(sentence))
        .chain(words)
        .collect();
    for (start, concept, end) in gained {
        sentence.concepts[start].push((concept.to_owned(), end));
    }
}

/// Meanings that a word's stem has, but not the word as it was typed.
fn narrow_by_spelling(sentence: &mut Sentence) {
    let is_shouted = sentence.tokens.iter().all(|token| !token.text.contains(char::is_lowercase));
    for (concepts, token) in sentence.concepts.iter_mut().zip(&sentence.tokens) {
        let is_capitals = !is_shouted && token.text.len() > 3 && token.text.chars().all(|c| c.is_ascii_uppercase());
        match () {
            // `VERSION` is the file of that name, and `INFO` is no word to spare.
            () if is_capitals && sentence.ground.locate(&token.text).is_file() => concepts.clear(),
            () if is_capitals => concepts.retain(|(it, _)| !["_asking", "_stated"].contains(&it.as_str())),
            // "The line numbers of" asks for no count.
            () if token.text == "numbers" => {
                concepts.retain(|(it, _)| !["count", "queries:_count"].contains(&it.as_str()))
            }
            () => {}
        }
    }
}

/// "Take the TODO line out of it" deletes that line, unless it is to be put somewhere.
fn take_out(sentence: &mut Sentence) {
    let verb = sentence.skip(0, "_polite");
    let out = (verb + 2..sentence.tokens.len()).find(|&at| sentence.is(at, "'out") && sentence.is(at + 1, "'of"));
    if let Some(out) = out.filter(|_| sentence.is(verb, "'take|'strip") && !sentence.says("_save|'to|'into")) {
        sentence.concepts[verb] = ["delet", "_verb", "'remove"].map(|it| (it.into(), verb + 1)).into();
        sentence.concepts[out] = ["from", "=from", "_glue"].map(|it| (it.into(), out + 2)).into();
    }
}

/// A word that is to spare in one place is a condition in another.
fn lost_class(sentence: &Sentence, at: usize) -> Option<&'static str> {
    let (token, next) = (&sentence.tokens[at], sentence.tokens.get(at + 1));
    let is_before_number = next.is_some_and(|next| next.text.starts_with(|c: char| c.is_ascii_digit()))
        && next.is_some_and(|next| !sentence.ground.exists(&next.text));
    let has_object = next.is_some() && !token.ends_clause && !sentence.is(at + 1, "=in|=total|recursiv|count");
    match token.text.to_lowercase().as_str() {
        "under" | "about" if is_before_number => Some("_glue"),
        "contain" | "contains" | "containing" if has_object => Some("_link"),
        // A name, as in "folders a, b and c".
        "a" if token.ends_clause || next.is_none() || sentence.is(at + 1, "=and|=or|=to|=into") => Some("_article"),
        "spaces" => Some("siz"),
        "get" if token.text == "GET" && at > 0 => Some("show"),
        // "Give Ann a raise".
        "give" if next.is_some_and(|it| it.is_distinctive(at + 1)) && sentence.is(at + 2, "'a|'an") => Some("show"),
        "out" if sentence.follows(at, "=filter|=leav") => Some("_asking"),
        "keep" if sentence.skip(0, "_polite|'only") == at => Some("except"),
        "returned" | "checked" | "viewed" if sentence.follows(at, "'were|'was|'are|'been|'got") => Some("show"),
        _ => None,
    }
}

/// In "count the orders in orders.csv", the first `orders` only says what the file holds.
fn echoes(sentence: &Sentence) -> Vec<Meaning> {
    let mut meanings = Vec::new();
    let files = sentence.tokens.iter().filter(|it| it.is_path_like() && sentence.ground.resolve(&it.text).is_some());
    // Among lists within lists, the name does not say which are meant.
    let is_flat = |file: &&Token| {
        let located = sentence.ground.resolve(&file.text).map(|(path, _)| sentence.ground.locate(&path));
        let nests =
            |steps: &Vec<String>| steps.iter().filter(|it| *it == "[]").count() > 1 && steps[steps.len() - 1] != "[]";
        let shape = located.filter(|_| file.text.ends_with(".json")).and_then(|it| shape::learn(&it));
        !matches!(shape, Some(Shape::Json { keys }) if keys.iter().any(nests))
    };
    for (stem, ending) in files.filter(is_flat).filter_map(|it| it.text.rsplit_once('.')) {
        let (stem, is_table) =
            (stem.rsplit('/').next().unwrap_or(stem), ["csv", "tsv", "json", "jsonl"].contains(&ending));
        // "Count todo in todo.txt" looks for that word.
        let is_echo = |token: &Token| {
            !token.is_quoted && token.text == stem && (is_table || (ending == "txt" && stem.ends_with('s')))
        };
        for at in (0..sentence.tokens.len()).filter(|&at| {
            is_echo(&sentence.tokens[at]) && !sentence.is(at, "_verb") && !sentence.is(at + 1, "'between")
        }) {
            // A table's records are no lines to search as text.
            let has_text =
                sentence.tokens.iter().enumerate().any(|(at, it)| it.is_distinctive(at) && !it.is_path_like());
            let line = if ending == "json" || (is_table && has_text) { "tables:lin" } else { "lin" };
            meanings.extend([(at, "_asking", at + 1), (at, line, at + 1)]);
            meanings.extend(is_table.then_some([(at, "'rows", at + 1), (at, "=row", at + 1)]).into_iter().flatten());
        }
    }
    meanings
}

/// In a `.txt` file with one short thing on each line, "names" and "items" are its lines.
fn list_items(sentence: &Sentence) -> Vec<Meaning> {
    let nouns = Vec::from_iter((0..sentence.tokens.len()).filter(|&at| sentence.is(at, "_listed")));
    let files = if nouns.is_empty() { Rc::default() } else { sentence.values("file") };
    let lists = files.iter().filter(|file| file.text().ends_with(".txt") && file.cost < 5);
    let read = |file: &Span| shape::read_start(&shape::unless_secret(&sentence.ground.locate(file.text()))?);
    let Some(text) = lists.filter_map(read).next() else { return Vec::new() };
    let is_list =
        text.lines().all(|line| (1..=6).contains(&line.split_whitespace().count()) && !line.contains([',', '\t']));
    let fits = |at: &usize| match () {
        () if sentence.is(*at, "=email|=address") => text.lines().all(|line| line.contains('@') && !line.contains(' ')),
        () => is_list && !sentence.follows(*at, "fil|'by"),
    };
    let meanings = |at: usize| {
        let word =
            if sentence.tokens[at].text.ends_with('s') || sentence.is(at, "'people") { "'lines" } else { "'line" };
        [(at, "lin", at + 1), (at, word, at + 1)]
    };
    nouns.into_iter().filter(fits).flat_map(meanings).collect()
}

/// "Change DEBUG to 0" sets a value where the file has a line that assigns `DEBUG`, and does not replace the word.
fn assignments(sentence: &Sentence) -> Vec<Meaning> {
    let is_ordered =
        sentence.says("'change|'set|'update|'switch") && sentence.says("'to") && !sentence.says("_every|'everywhere");
    let text = if is_ordered { excerpts::contents(sentence) } else { return Vec::new() };
    let is_config = !sentence.values("settingsfile").is_empty();
    let assigns = |line: &str, name: &str| {
        let line = ["export ", "const ", "let ", "var "]
            .iter()
            .fold(line.trim_start(), |it, word| it.trim_start_matches(word));
        line.strip_prefix(name)
            .is_some_and(|rest| rest.trim_start().starts_with('=') || (is_config && rest.starts_with([':', ' '])))
    };
    let is_key = |at: &usize| {
        sentence.follows(*at, "chang") && text.lines().any(|line| assigns(line, &sentence.tokens[*at].text))
    };
    (0..sentence.tokens.len()).filter(is_key).map(|at| (at, "_assigned", at + 1)).collect()
}

/// "Price is the third column" and "the columns are id and price" add nothing when the header agrees.
fn column_notes(sentence: &Sentence) -> Vec<Meaning> {
    if !sentence.says("_fieldnoun") || !sentence.says("'is|'are") {
        return Vec::new();
    }
    let (columns, mut notes) = (sentence.values("column"), Vec::new());
    for name in columns.iter().filter(|name| sentence.is(name.end, "'is")) {
        let start = sentence.skip(name.end + 1, "_article|=in");
        let places = columns.iter().filter(|place| place.start == start && place.text() == name.text());
        notes.extend(places.map(|place| (name.start, "_aside", place.end)));
    }
    for noun in (0..sentence.tokens.len()).filter(|&at| sentence.is(at, "'columns|'fields")) {
        let verb = if sentence.is(noun + 1, "=of|=in") { noun + 3 } else { noun + 1 };
        let mut end = sentence.skip(verb + 1, "_named");
        while let Some(next) = columns.iter().find(|it| it.start == sentence.skip(end, "=and")) {
            end = next.end;
            if sentence.tokens[end - 1].typed.ends_with(['.', ')']) {
                break;
            }
        }
        if sentence.is(verb, "'are") && end > verb + 2 {
            notes.extend([(noun, "_aside", noun + 1), (verb, "_aside", end)]);
        }
    }
    notes
}

/// "So I can email it" and "my laptop is slow, ..." say why, and name nothing.
fn motives(sentence: &Sentence) -> Vec<Meaning> {
    let length = sentence.tokens.len();
    let is_plain = |at: usize| {
        let token = &sentence.tokens[at];
        (!token.is_distinctive(at) || token.text.starts_with('I')) && !sentence.is(at, "_then|_clause|except|=and")
    };
    let clause_end =
        |start: usize| (start..length).find(|&at| sentence.tokens[at].ends_clause).map_or(length, |at| at + 1);
    let names = |start: usize, end: usize| {
        ["path", "kinds"].iter().any(|it| sentence.values(it).iter().any(|span| (start..end).contains(&span.start)))
    };
    // A message's words are its own.
    let reasons = (1..length)
        .take_while(|&at| !sentence.is(at, "'message") || sentence.tokens.get(at + 1).is_some_and(|it| it.is_quoted))
        .filter(|&at| sentence.is(at, "_because") && (at..clause_end(at)).all(is_plain) && !names(at, clause_end(at)));
    let mut meanings: Vec<Meaning> = reasons.map(|at| (at, "_aside", clause_end(at))).collect();
    let end = clause_end(0);
    if end < length
        && sentence.is(0, "_story")
        && !(end..length).any(|at| sentence.is(at, "'it|'them|'those|'ones|'there"))
    {
        let is_idle = (0..end).all(is_plain) && !names(0, end);
        meanings.extend(is_idle.then_some((0, "_asking", end)));
    }
    meanings
}
