//! Cuts a manual's passage, or any other text, to the length of a meaning.

const MAX_CHARACTERS: usize = 200;
/// Of a user's text that is quoted inside a meaning.
const MAX_QUOTED_CHARACTERS: usize = 40;
const ABBREVIATIONS: [&str; 6] = ["e.g.", "i.e.", "etc.", "vs.", "cf.", "..."];

/// A passage that starts so gives the background or a restriction before it says what the flag does.
const BACKGROUND: [&str; 4] = ["Usually", "Normally", "By default", "Ordinarily"];
const RESTRICTION: &str = "This option is only valid";
const SELF_REFERENCES: [&str; 3] = ["this option", "this flag", "this switch"];

pub fn opens_with_background(passage: &str) -> bool {
    BACKGROUND.iter().any(|word| passage.starts_with(word))
}

/// As `opening`, from the sentence that says what the flag does.
pub fn on_flag(passage: &str, name: &str) -> String {
    let is_about_flag = |sentence: &&str| {
        let lower = sentence.to_lowercase();
        SELF_REFERENCES.iter().any(|words| lower.contains(words)) || sentence.split([' ', ',']).any(|word| word == name)
    };
    let mut all = passage.lines().flat_map(sentences);
    let telling = if passage.starts_with(RESTRICTION) {
        all.nth(1)
    } else {
        all.find(is_about_flag).filter(|_| opens_with_background(passage))
    };
    let start = telling.and_then(|sentence| passage.find(sentence)).unwrap_or(0);
    let from_start = opening(passage);
    if start == 0 || telling.is_some_and(|sentence| from_start.contains(sentence) && !passage.starts_with(RESTRICTION))
    {
        return from_start;
    }
    opening(&passage[start..])
}

/// The first sentence, and the second where it fits.
pub fn opening(passage: &str) -> String {
    // tmux starts each command's passage with its other name.
    let passage =
        passage.strip_prefix("(alias: ").and_then(|rest| rest.split_once(')')).map_or(passage, |split| split.1);
    let mut paragraphs = passage.lines().map(str::trim).filter(|line| !line.is_empty());
    let mut text = paragraphs.next().unwrap_or_default().to_owned();
    // A paragraph that ends in a colon says little without what it announces.
    if text.ends_with(':') {
        text.extend(paragraphs.take(4).flat_map(|paragraph| [" ", paragraph]));
    }
    let mut sentences = sentences(&text);
    let first = as_sentence(sentences.next().unwrap_or_default());
    fit(&followed_by(first, &as_sentence(sentences.next().unwrap_or_default())))
}

pub fn sentences(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let is_end = |&end: &usize| {
            let last_word = text[..end].rsplit([' ', '(']).next().unwrap_or_default();
            last_word.len() > 1 && !ABBREVIATIONS.contains(&last_word)
        };
        let end = text.match_indices(". ").map(|(at, _)| at + 1).find(is_end).unwrap_or(text.len());
        let (sentence, rest) = text.split_at(end);
        text = rest.trim_start();
        (!sentence.is_empty()).then_some(sentence)
    })
}

/// GNU pages write fragments, with no capital and no full stop.
fn as_sentence(text: &str) -> String {
    let mut sentence = text.trim_end_matches([':', ';', ',', ' ']).to_owned();
    let is_word = text.split(' ').next().is_some_and(|word| !word.contains(['(', '_', '=', '.']));
    if let Some(initial) = sentence.get_mut(..1).filter(|_| is_word) {
        initial.make_ascii_uppercase();
    }
    if !sentence.is_empty() && !sentence.trim_end_matches([')', '"']).ends_with(['.', '?', '!']) {
        sentence.push('.');
    }
    sentence
}

/// Both sentences if there is room, or else the first.
pub fn followed_by(first: String, second: &str) -> String {
    let fits = first.chars().count() + second.chars().count() < MAX_CHARACTERS;
    if fits { format!("{first} {second}").trim().into() } else { first }
}

/// On one line, without control characters, and cut at a word where it is too long.
pub fn fit(text: &str) -> String {
    let line: String = text.chars().take(MAX_CHARACTERS + 1).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if line.chars().count() <= MAX_CHARACTERS {
        return line;
    }
    let kept: String = line.chars().take(MAX_CHARACTERS - 1).collect();
    format!("{}…", kept.rsplit_once(' ').map_or(kept.as_str(), |(words, _)| words).trim_end_matches([',', ';', ':']))
}

pub fn quoted(text: &str) -> String {
    format!("`{}`", sayso_core::text::clip(text, MAX_QUOTED_CHARACTERS))
}

/// `a`, `a and b`, or `a, b and c`.
pub fn list<T: AsRef<str>>(items: &[T], joint: &str) -> String {
    let items: Vec<_> = items.iter().map(AsRef::as_ref).collect();
    match items.split_last() {
        Some((last, before)) if !before.is_empty() => format!("{} {joint} {last}", before.join(", ")),
        _ => items.concat(),
    }
}
