//! Stretches of the calendar: `2025`, `March`, `5 March 2025`, `last year` and `Monday`.

use std::time::{SystemTime, UNIX_EPOCH};

use super::{Nature, Span, amounts};
use crate::sentence::Sentence;

const MONTHS: &str = "january february march april may june july august september october november december";
const WEEKDAYS: &str = "monday tuesday wednesday thursday friday saturday sunday";
const YEARS: std::ops::RangeInclusive<u64> = 1990..=2039;

/// The value is the second before it starts, and the form `last` is its last second. A whole year also has `year`.
pub fn read(sentence: &Sentence, at: usize) -> Option<Span> {
    let word = |at: usize| sentence.tokens.get(at).map(|token| token.text.to_lowercase()).unwrap_or_default();
    let year_at = |at: usize| word(at).parse().ok().filter(|year| YEARS.contains(year));
    let day_at = |at: usize| word(at).parse().ok().or(amounts::ordinal(&word(at))).filter(|day| (1..=31).contains(day));
    let span = |end: usize, from: (u64, u64, u64), until: (u64, u64, u64)| {
        Span::new(at, end, eve(from), Nature::Inert).with("last", eve(until))
    };
    let (this_year, this_month) = today()?;
    // "The last year" is the past twelve months.
    let is_last_year = sentence.is(at, "=last-year") && (at == 0 || !sentence.is(at - 1, "'the"));
    if let Some(year) = year_at(at).or(is_last_year.then_some(this_year - 1)) {
        return Some(span(at + 1 + usize::from(is_last_year), (year, 1, 1), (year + 1, 1, 1)).with("year", year));
    }
    let named = at + usize::from(word(at) == "last");
    if WEEKDAYS.split(' ').any(|day| day == word(named)) {
        let day = format!("last {} 00:00", word(named));
        return Some(Span::new(at, named + 1, day, Nature::Inert));
    }
    let name = if day_at(at).is_some() { sentence.skip(at + 1, "'of") } else { at };
    let is_month = |month: &str| {
        month == word(name) || (month[..3] == word(name)) || (month, &*word(name)) == ("september", "sept")
    };
    let month = MONTHS.split(' ').position(is_month)? as u64 + 1;
    let (day, end) = match (day_at(at), day_at(name + 1)) {
        (None, Some(day)) => (Some(day), name + 2),
        (day, _) => (day, name + 1),
    };
    let year = year_at(end).unwrap_or(this_year - u64::from(month > this_month));
    let (end, next_month) = (end + usize::from(year_at(end).is_some()), (year + month / 12, month % 12 + 1, 1));
    match day {
        Some(day) if day < length(year, month) => Some(span(end, (year, month, day), (year, month, day + 1))),
        Some(day) => (day == length(year, month)).then(|| span(end, (year, month, day), next_month)),
        None => Some(span(end, (year, month, 1), next_month)),
    }
}

/// Whether a year stands in a name, alone or at the start of a date such as `20250301`.
pub fn has_year(name: &str) -> bool {
    let mut numbers = name.split(|c: char| !c.is_ascii_digit()).filter(|digits| [4, 6, 8, 14].contains(&digits.len()));
    numbers.any(|digits| digits[..4].parse().is_ok_and(|year| YEARS.contains(&year)))
}

/// The last second before a day.
fn eve((year, month, day): (u64, u64, u64)) -> String {
    let (year, month, day) = match (month, day) {
        (1, 1) => (year - 1, 12, 31),
        (_, 1) => (year, month - 1, length(year, month - 1)),
        _ => (year, month, day - 1),
    };
    format!("{year}-{month:02}-{day:02} 23:59:59")
}

fn length(year: u64, month: u64) -> u64 {
    match month {
        2 => 28 + u64::from(year.is_multiple_of(4)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// The year and the month, in UTC.
fn today() -> Option<(u64, u64)> {
    let mut days = SystemTime::now().duration_since(UNIX_EPOCH).ok()?.as_secs() / 86_400;
    (1970..).flat_map(|year| (1..=12).map(move |month| (year, month))).find(|&(year, month)| {
        let is_now = days < length(year, month);
        days = days.saturating_sub(length(year, month));
        is_now
    })
}
