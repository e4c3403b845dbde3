//! Decides whether a line of plain text is an error or a warning.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::data::{self, is_among};

const MARKS: &str = include_str!("../../data/marks.txt");

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Warning,
    Error,
}

/// Where a mark has to stand. The data file describes each.
#[derive(Clone, Copy)]
enum Place {
    Label,
    Anywhere,
    Start,
    End,
    TypeName,
}

const SECTIONS: [(&str, Severity, Place); 8] = [
    ("error-labels", Severity::Error, Place::Label),
    ("error-phrases", Severity::Error, Place::Anywhere),
    ("error-starts", Severity::Error, Place::Start),
    ("error-endings", Severity::Error, Place::End),
    ("warning-labels", Severity::Warning, Place::Label),
    ("warning-phrases", Severity::Warning, Place::Anywhere),
    ("warning-starts", Severity::Warning, Place::Start),
    ("error-types", Severity::Error, Place::TypeName),
];

struct Marks {
    searcher: AhoCorasick,
    meanings: Vec<(Severity, Place)>,
}

static ALL: LazyLock<Marks> = LazyLock::new(|| {
    let of_section = |(name, severity, place)| entries(name).map(move |text| (text, (severity, place)));
    let (texts, meanings): (Vec<_>, _) = SECTIONS.into_iter().flat_map(of_section).unzip();
    let searcher =
        AhoCorasick::builder().ascii_case_insensitive(true).match_kind(MatchKind::LeftmostLongest).build(texts);
    Marks { searcher: searcher.expect("the marks are few and short"), meanings }
});

pub fn fragments() -> impl Iterator<Item = &'static str> {
    entries("fragments")
}

fn entries(section: &str) -> impl Iterator<Item = &'static str> + use<> {
    data::section(MARKS, section).flat_map(|line| line.split(" | ")).map(|entry| entry.trim_matches('"'))
}

/// The first mark decides, so that a warning about an error stays a warning.
pub fn severity(line: &str) -> Option<Severity> {
    if line.ends_with("... ok") || line.starts_with(['✓', '✔']) || line.starts_with("ok ") || line.contains("PASSED")
    {
        return None;
    }
    ALL.searcher.find_iter(line).find_map(|found| {
        let (severity, place) = ALL.meanings[found.pattern().as_usize()];
        let (before, mark, after) = (&line[..found.start()], &line[found.range()], &line[found.end()..]);
        let is_word = is_whole_word(before, after) && !counts_none(before, after);
        let fits = match place {
            Place::Start => before.is_empty(),
            Place::End => after.is_empty() && before.ends_with(": "),
            Place::Anywhere => is_word,
            Place::Label => (is_word && is_label(before, mark, after)) || ends_type_name(before, mark, after),
            Place::TypeName => ends_type_name(before, mark, after),
        };
        fits.then_some(severity)
    })
}

fn is_whole_word(before: &str, after: &str) -> bool {
    let joins = |c: char| c.is_alphanumeric() || "-_/\\".contains(c);
    let ends_name = before.ends_with(joins) || before.ends_with("::") || before.ends_with('$');
    let is_field = before.strip_suffix('.').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    let starts_name = after.strip_prefix('.').unwrap_or(after).starts_with(joins) || after.starts_with("::");
    !ends_name && !is_field && !starts_name && !after.starts_with('(')
}

/// `0 errors`, `no warnings`, `Failures: 0`, `"error": null`.
fn counts_none(before: &str, after: &str) -> bool {
    let value = after
        .trim_start_matches('"')
        .strip_prefix([':', '='])
        .map(|value| value.trim_start().split([' ', ',', ';', ')', '}', '\t']).next().unwrap_or_default());
    is_among("0 no No zero without", last_word(before)) || value.is_some_and(|it| is_among("0 null none nil false", it))
}

/// Tells `error: x`, `[error] x` and `2 errors` from prose such as `add error handling`.
fn is_label(before: &str, mark: &str, after: &str) -> bool {
    let previous = last_word(before);
    let is_counted = !previous.is_empty() && previous.bytes().all(|byte| byte.is_ascii_digit());
    let is_level = ["level=", "level\":\"", "level\": \""].iter().any(|key| before.ends_with(key));
    let opens = before.is_empty() || before.ends_with(": ") || before.ends_with("] ") || before == "npm ";
    after.starts_with([':', '[', ']', '!'])
        || mark.bytes().all(|byte| !byte.is_ascii_lowercase())
        || is_counted
        || is_level
        || before.ends_with("  ")
        || before.ends_with(" - ")
        || (opens && (after.is_empty() || after.starts_with(' ')))
}

/// `KeyError: 'x'`, `java.io.IOException`.
fn ends_type_name(before: &str, mark: &str, after: &str) -> bool {
    let is_thrown = after.is_empty() && !before.contains(' ');
    before.ends_with(char::is_alphabetic)
        && mark.starts_with(char::is_uppercase)
        && (after.starts_with(": ") || after.starts_with(" [") || is_thrown)
}

fn last_word(before: &str) -> &str {
    before.strip_suffix(' ').and_then(|rest| rest.rsplit([' ', '(', '\t']).next()).unwrap_or_default()
}
