//! Numbers, ordinals, ranges, sizes, ages, dates and modes.

use super::{Nature, Span};
use crate::quote::is_number;
use crate::sentence::Sentence;

const NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve";
const ORDINALS: &str = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth";
const LARGER: [(&str, u8); 9] = [
    ("fourteen", 14),
    ("fifteen", 15),
    ("twenty", 20),
    ("thirty", 30),
    ("forty", 40),
    ("fifty", 50),
    ("sixty", 60),
    ("ninety", 90),
    ("hundred", 100),
];
const BYTES: [(&str, u64); 5] = [
    ("b byte bytes", 1),
    ("k kb kib kbs kilobyte kilobytes kibibyte kibibytes", 1 << 10),
    ("m mb mib mbs meg megs megabyte megabytes mebibyte mebibytes", 1 << 20),
    ("g gb gib gbs gig gigs gigabyte gigabytes gibibyte gibibytes", 1 << 30),
    ("t tb tib terabyte terabytes", 1 << 40),
];
const DAY: u64 = 86_400;
const SECONDS: [(&str, u64); 7] = [
    ("s sec secs second seconds", 1),
    ("min mins minute minutes", 60),
    ("h hr hrs hour hours", 3600),
    ("d day days", DAY),
    ("w wk wks week weeks", 7 * DAY),
    ("mo mos month months", 30 * DAY),
    ("y yr yrs year years", 365 * DAY),
];

pub fn read(sentence: &Sentence, slot_type: &str, at: usize) -> Option<Span> {
    let word = sentence.tokens[at].text.to_lowercase();
    let single = |text: String| Span::new(at, at + 1, text, Nature::Inert);
    match slot_type {
        "n" => match whole(&word) {
            Some(n) => Some(counted(single(n.to_string()), n)),
            None => is_number(&word).then(|| single(word)),
        },
        "nth" => ordinal(&word).map(|n| counted(single(n.to_string()), n)),
        "port" => word.trim_start_matches(':').parse::<u16>().ok().map(|port| single(port.to_string())),
        "mode" => is_mode(&word).then(|| single(sentence.tokens[at].text.clone())),
        "date" => is_date(&word).then(|| single(word)),
        "range" => range(sentence, at, &word),
        "size" => {
            let (bytes, end) = measure(sentence, at, &BYTES)?;
            let unit =
                [("G", 30), ("M", 20), ("k", 10)].into_iter().find(|(_, bits)| bytes > 0 && bytes % (1 << bits) == 0);
            let short = unit.map(|(unit, bits)| format!("{}{unit}", bytes >> bits));
            let span = Span::new(at, end, short.clone().unwrap_or(bytes.to_string()).to_uppercase(), Nature::Inert);
            Some(span.with("bytes", bytes).with("find", short.unwrap_or(format!("{bytes}c"))))
        }
        _ => measure(sentence, at, &SECONDS).map(|(seconds, end)| age(at, end, seconds)),
    }
}

fn counted(span: Span, n: u64) -> Span {
    span.with("next", n.saturating_add(1)).with("previous", n.saturating_sub(1))
}

pub fn whole(word: &str) -> Option<u64> {
    let named = NUMBERS.split(' ').position(|name| name == word).map(|n| n as u64);
    let larger = || LARGER.iter().find(|(name, _)| *name == word).map(|&(_, n)| n.into());
    let is_grouped = word.split(',').skip(1).all(|group| group.len() == 3) && !word.starts_with('+');
    named.or_else(larger).or_else(|| word.replace(',', "").parse().ok().filter(|_| is_grouped))
}

pub fn ordinal(word: &str) -> Option<u64> {
    let named = ORDINALS.split(' ').position(|name| name == word).map(|n| n as u64);
    named.or_else(|| ["st", "nd", "rd", "th"].iter().find_map(|ending| word.strip_suffix(ending)?.parse().ok()))
}

fn range(sentence: &Sentence, at: usize, word: &str) -> Option<Span> {
    let (from, to, end) = match word.split_once(['-', '–']).or(word.split_once("..")) {
        Some((from, to)) => (whole(from)?, whole(to)?, at + 1),
        None => {
            let joiners = if sentence.follows(at, "between") { "and" } else { "=to|through" };
            let last = sentence.skip(sentence.end(at + 1, joiners)?, "=lin");
            (whole(word)?, whole(&sentence.tokens.get(last)?.text)?, last + 1)
        }
    };
    (from <= to).then(|| Span::new(at, end, format!("{from}-{to}"), Nature::Inert).with("from", from).with("to", to))
}

/// `10MB`, `10 MB`, `a week`, or the `week` of `the last week`.
fn measure(sentence: &Sentence, at: usize, units: &[(&str, u64)]) -> Option<(u64, usize)> {
    let unit =
        |word: &str| units.iter().find(|(names, _)| names.split(' ').any(|name| name == word)).map(|unit| unit.1);
    let word = sentence.tokens[at].text.to_lowercase();
    let digits = word.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(word.len());
    let (amount, unit, end) = if let Some(unit) = unit(word[digits..].trim_start_matches('-')) {
        let is_one = digits == 0 && word.len() > 2 && !word.ends_with('s') && sentence.follows(at, "=last|=past");
        (if is_one { 1.0 } else { word[..digits].parse().ok()? }, unit, at + 1)
    } else if word == "half" && sentence.is(at + 1, "'a|'an") {
        (0.5, unit(&sentence.tokens.get(at + 2)?.text.to_lowercase())?, at + 3)
    } else {
        let amount = if word == "a" || word == "an" { Some(1.0) } else { whole(&word).map(|n| n as f64) };
        let amount = amount.or_else(|| word.parse().ok().filter(|_| digits == word.len()))?;
        (amount, unit(&sentence.tokens.get(at + 1)?.text.to_lowercase())?, at + 2)
    };
    Some(((amount * unit as f64) as u64, end))
}

fn age(start: usize, end: usize, seconds: u64) -> Span {
    let mut span = Span::new(start, end, seconds, Nature::Inert).with("seconds", seconds);
    for (form, unit) in [("minutes", 60), ("hours", 3600), ("days", DAY)] {
        if seconds.is_multiple_of(unit) {
            span = span.with(form, seconds / unit);
        }
    }
    // `-mtime +1` means two days or more, which is too far from one.
    match seconds {
        _ if seconds > DAY && seconds.is_multiple_of(DAY) => span.with("unit", "time").with("amount", seconds / DAY),
        _ if seconds.is_multiple_of(60) => span.with("unit", "min").with("amount", seconds / 60),
        _ => span,
    }
}

fn is_mode(word: &str) -> bool {
    let is_symbolic = |clause: &str| {
        clause.split_once(['+', '-', '=']).is_some_and(|(who, what)| {
            who.chars().all(|c| "ugoa".contains(c)) && !what.is_empty() && what.chars().all(|c| "rwxst".contains(c))
        })
    };
    let is_octal = (3..=4).contains(&word.len()) && word.chars().all(|c| c.is_digit(8));
    is_octal || (!word.starts_with('-') && word.split(',').all(is_symbolic))
}

fn is_date(word: &str) -> bool {
    word.len() == 10
        && word.char_indices().all(|(at, c)| if at == 4 || at == 7 { c == '-' } else { c.is_ascii_digit() })
}
