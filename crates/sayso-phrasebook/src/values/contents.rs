//! Values that are borne out by what a file holds.

use super::{Nature, Span};
use crate::compile::stem;
use crate::ground::shape;
use crate::sentence::Sentence;

/// Each costs a read.
const MAX_FILES: usize = 30;
const LONGEST_TASK: usize = 5;
const BOXES: [&str; 3] = ["[ ] ", "[x] ", "[X] "];

pub fn text_of(sentence: &Sentence, path: &str) -> Option<String> {
    shape::read_start(&shape::unless_secret(&sentence.ground.locate(path))?).filter(|text| !text.contains('\0'))
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.match_indices(word).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphanumeric) && !text[at + word.len()..].starts_with(char::is_alphanumeric)
    })
}

fn is_task(line: &str) -> bool {
    BOXES.iter().any(|mark| line.trim_start_matches(['-', '*', ' ']).starts_with(mark))
}

/// Files with lines such as `[ ] call Jo`.
pub fn checklists(sentence: &Sentence) -> Vec<Span> {
    let has_tasks = |file: &&Span| text_of(sentence, file.text()).is_some_and(|text| text.lines().any(is_task));
    sentence.values("called-note").iter().filter(has_tasks).cloned().collect()
}

/// Files of one short word, such as `VERSION` or `app.pid`.
pub fn one_value(sentence: &Sentence) -> Vec<Span> {
    let is_single = |text: String| text.split_whitespace().count() == 1 && text.len() < 40 && !text.contains('=');
    let fits = |file: &&Span| !file.is_guess && text_of(sentence, file.text()).is_some_and(is_single);
    sentence.values("textfile").iter().filter(fits).cloned().collect()
}

/// A key of a YAML file, at the start of its line, whose value is the lines below it.
pub fn blocks(sentence: &Sentence) -> Vec<Span> {
    let files = sentence.values("yaml");
    let text = files.iter().min_by_key(|it| it.cost).and_then(|it| text_of(sentence, it.text())).unwrap_or_default();
    let keys = Vec::from_iter(text.lines().filter_map(|line| line.trim_end().strip_suffix(':')));
    let read = |at: usize| {
        let is_said = |key: &&&str| key.chars().all(char::is_alphanumeric) && stem::key(key) == sentence.tokens[at].key;
        Some(Span::new(at, at + 1, keys.iter().find(is_said).filter(|it| !it.is_empty())?, Nature::Inert))
    };
    (0..sentence.tokens.len()).filter_map(read).collect()
}

/// A name to which one line of a source file gives a number.
pub fn constants(sentence: &Sentence) -> Vec<Span> {
    let text = super::excerpts::contents(sentence);
    let read = |at: usize| {
        let name = &sentence.tokens[at].text;
        let assigned = text.lines().filter_map(|line| line.split_once('=')).filter(|(left, _)| has_word(left, name));
        let [(left, right)] = Vec::from_iter(assigned)[..] else { return None };
        let is_number = right.trim().trim_end_matches(';').parse::<u64>().is_ok();
        let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        (is_name && is_number && left.trim_end().ends_with(&format!(" {name}")))
            .then(|| Span { cost: 2, ..Span::new(at, at + 1, name, Nature::Inert) })
    };
    (0..sentence.tokens.len()).filter(|&at| sentence.is(at, "_assigned")).filter_map(read).collect()
}

/// The first word of a note's line such as `router: 192.0.2.1` or `plumber 180`.
pub fn labels(sentence: &Sentence) -> Vec<Span> {
    let notes = sentence.values("called-note");
    let text = notes.iter().min_by_key(|it| it.cost).and_then(|it| text_of(sentence, it.text())).unwrap_or_default();
    let is_label = |word: &str| {
        let mut rests = text.lines().filter_map(|line| line.to_lowercase().strip_prefix(word).map(str::to_owned));
        rests.any(|rest| rest.starts_with(": ") || (rest.starts_with(' ') && rest.trim().parse::<f64>().is_ok()))
    };
    let read = |at: usize| {
        let word = sentence.tokens[at].text.to_lowercase();
        (word.len() > 2 && word.chars().all(char::is_alphabetic) && !sentence.is(at, "_weighty") && is_label(&word))
            .then(|| Span { cost: 3, ..Span::new(at, at + 1, word, Nature::Text) })
    };
    (0..sentence.tokens.len()).filter_map(read).collect()
}

/// "The panic" and "the cleanup job" are texts where the request's file has that word.
pub fn pointed(sentence: &Sentence) -> Vec<Span> {
    let is_free = |at: &usize| {
        let token = &sentence.tokens[*at];
        sentence.is(at - 1, "'the")
            && !(token.is_distinctive(*at)
                || (token.is_plural() && !token.text.contains('-'))
                || token.text.ends_with("est")
                || sentence.is_common(*at))
            && !sentence.is(*at, "_weighty|text:describ|'next|'previous|'middle|'title|'heading|'shebang")
            && ["nth", "path"].iter().all(|slot| sentence.values(slot).iter().all(|it| it.start != *at))
    };
    let places = Vec::from_iter((1..sentence.tokens.len()).filter(is_free));
    let text = if places.is_empty() { String::new() } else { super::excerpts::contents(sentence) };
    let read = |at: usize| {
        let (word, needs_lead) = (&sentence.tokens[at].text, !sentence.is(at + 1, "'line|'job|'entry"));
        has_word(&text, word).then(|| Span { cost: 5, needs_lead, ..Span::new(at, at + 1, word, Nature::Text) })
    };
    places.into_iter().filter_map(read).collect()
}

/// Words that one line of a checklist alone has, as "the dentist" for `[ ] book the dentist`. The value is that line.
pub fn tasks(sentence: &Sentence) -> Vec<Span> {
    let lists = sentence.values("checklist");
    let list =
        lists.iter().min_by_key(|it| it.cost).filter(|it| shape::is_read_whole(&sentence.ground.locate(it.text())));
    let text = list.and_then(|it| text_of(sentence, it.text())).unwrap_or_default();
    let length = sentence.tokens.len();
    let runs =
        (1..length).flat_map(|start| (start + 1..=length.min(start + LONGEST_TASK)).map(move |end| (start, end)));
    let read = |(start, end)| {
        let words = sentence.text(start, end).to_lowercase();
        let says_much = (start..end).any(|at| {
            !sentence.is_common(at) && (sentence.tokens[at].text.len() > 2 || sentence.tokens[at].is_distinctive(at))
        });
        let [line] = Vec::from_iter(text.split('\n').filter(|it| has_word(&it.to_lowercase(), &words)))[..] else {
            return None;
        };
        (says_much && is_task(line)).then(|| Span { cost: 1, ..Span::new(start, end, line, Nature::Text) })
    };
    runs.filter(|(start, _)| !sentence.is(*start, "_weighty|_every")).filter_map(read).collect()
}

/// A word that some file of a named folder has, which tells "recipes that need flour" from "that need checking".
pub fn mentioned(sentence: &Sentence) -> Vec<Span> {
    let folders = [&*sentence.values("folder"), &sentence.values("collection")].concat();
    let Some(folder) = folders.iter().filter(|it| it.text() != ".").min_by_key(|it| it.cost) else { return Vec::new() };
    let files = sentence.ground.under(folder.text()).unwrap_or_default();
    let texts = files.iter().filter(|it| !it.is_folder).take(MAX_FILES).filter_map(|it| text_of(sentence, &it.path));
    let texts = Vec::from_iter(texts.map(|text| text.to_lowercase()));
    let read = |at: usize| {
        let token = &sentence.tokens[at];
        let is_free = !sentence.is_common(at) && !token.is_inflected() && !sentence.is(at, "text:describ|_weighty");
        let is_held = || texts.iter().any(|text| has_word(text, &token.text.to_lowercase()));
        (is_free && token.text.len() > 2 && is_held()).then(|| Span {
            cost: 3,
            needs_lead: true,
            ..Span::new(at, at + 1, &token.text, Nature::Text)
        })
    };
    (0..sentence.tokens.len()).filter_map(read).collect()
}

/// A plain word as the request's file spells it, where it has only `ACTION` for "action" or "actions".
pub fn respelled(sentence: &Sentence, texts: Vec<Span>) -> Vec<Span> {
    let is_plain = |span: &Span| {
        let token = &sentence.tokens[span.start];
        span.needs_lead && !token.is_distinctive(span.start) && !sentence.follows(span.start, "_textnoun")
    };
    let file = if texts.iter().any(is_plain) { super::excerpts::contents(sentence) } else { return texts };
    let read = |span: Span| {
        let word = span.text();
        if file.is_empty() || !is_plain(&span) || file.contains(word) {
            return vec![span];
        }
        let stems = [Some(word), word.strip_suffix('s').filter(|it| it.len() > 3)];
        let lowered = file.to_ascii_lowercase();
        let Some(stem) = stems.into_iter().flatten().find(|it| has_word(&lowered, it)) else { return vec![span] };
        let mut spellings = Vec::from_iter(lowered.match_indices(stem).map(|(at, _)| &file[at..at + stem.len()]));
        spellings.dedup();
        match spellings[..] {
            [spelling] => {
                let value = Span::new(0, 0, spelling, Nature::Text).value;
                vec![Span { value, cost: span.cost - 1, is_guess: true, ..span.clone() }, span]
            }
            // As it was typed, it would be found nowhere.
            _ if !sentence.says("ignorecas") => Vec::new(),
            _ => vec![span],
        }
    };
    texts.into_iter().flat_map(read).collect()
}
