//! A log or any other text as a table of lines, and the conditions that only lines have.

use std::collections::BTreeMap;
use std::path::Path;

use super::conditions::Filter;
use super::test::{Position, Test};
use crate::ground::records::{Column, Table};
use crate::ground::shape;
use crate::sentence::Sentence;
use crate::values::Span;

/// The column of the time of day. No request says this name.
pub const CLOCK: &str = "_clock";
/// The `awk` variable for the first IP address of a line.
pub const ADDRESS: &str = "address";
/// The start of a call of the `awk` function that gives the value after `key=`.
pub const PAIR: &str = "value(";
/// The column of the whole line, which is the first.
const WHOLE: &str = "_line";
const LEVELS: [&str; 9] = ["ERROR", "WARN", "WARNING", "INFO", "DEBUG", "FATAL", "CRITICAL", "TRACE", "NOTICE"];
const LONGEST_PHRASE: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Access,
    Log,
    /// One word or address on each line.
    List,
    Prose,
}

pub struct Text {
    pub kind: Kind,
    start: String,
}

pub fn learn(sentence: &Sentence, path: &Path) -> Option<(Table, Text)> {
    let start = shape::read_lines(&shape::unless_secret(path)?).filter(|start| !start.contains('\0'))?;
    let lines: Vec<Vec<&str>> = start.lines().take(300).map(|line| line.split_whitespace().collect()).collect();
    let mostly = |test: &dyn Fn(&[&str]) -> bool| lines.iter().filter(|it| test(it)).count() * 5 > lines.len() * 4;
    let column = |name: &str, reference: &str, cell: &dyn Fn(&[&str]) -> Option<String>| Column {
        name: name.into(),
        reference: reference.into(),
        cells: lines.iter().filter_map(|words| cell(words)).collect(),
    };
    let part = |at: usize, from: usize, to: usize| move |it: &[&str]| Some(it.get(at)?.get(from..to)?.to_owned());
    let word = |at: usize| move |words: &[&str]| Some(words.get(at)?.trim_matches('"').to_owned());
    let mut columns = vec![column(WHOLE, "$0", &|_| None)];
    let is_request = |it: &[&str]| it.len() > 9 && it[3].starts_with('[') && it[8].parse::<u16>().is_ok();
    let kind = if mostly(&is_request) {
        columns.extend([
            column("ip", "$1", &word(0)),
            column("day", "substr($4, 2, 11)", &part(3, 1, 12)),
            column("hour", "substr($4, 2, 14)", &part(3, 1, 15)),
            column(CLOCK, "substr($4, 14, 8)", &part(3, 13, 21)),
            column("method", "substr($6, 2)", &word(5)),
            column("path", "$7", &word(6)),
            column("status", "$9", &|words| word(8)(words).filter(|_| is_request(words))),
            column("bytes", "$10", &|words| word(9)(words).filter(|it| it.parse::<u64>().is_ok())),
        ]);
        if mostly(&|words| words.len() > 11) {
            columns.extend([column("referrer", "quoted[4]", &|_| None), column("agent", "quoted[6]", &|_| None)]);
        }
        Kind::Access
    } else if path.extension().is_some_and(|it| it == "log") || path.to_string_lossy().contains(".log.") {
        let from = usize::from(start.starts_with('['));
        let stamps = start.lines().take(300).filter_map(|line| line.get(from..from + 19));
        let cells: Vec<_> =
            stamps.filter(|it| Column::is_date(it) && it.as_bytes()[13] == b':').map(Into::into).collect();
        if cells.len() * 5 > lines.len() * 4 {
            columns.push(Column {
                name: "timestamp".into(),
                reference: format!("substr($0, {}, 19)", from + 1),
                cells,
            });
        }
        let is_level = |word: &&str| LEVELS.contains(&word.trim_matches(['[', ']', ':']));
        if let Some(at) = (1..6).find(|at| mostly(&|words| words.get(at - 1).is_some_and(is_level))) {
            columns.push(column("level", &format!("${at}"), &|_| None));
            columns.push(column("message", &format!("substr($0, index($0, ${at}))"), &|_| None));
        }
        if lines
            .iter()
            .flatten()
            .any(|word| word.rsplit('=').next().is_some_and(|it| it.parse::<std::net::Ipv4Addr>().is_ok()))
        {
            columns.push(column("ip", ADDRESS, &|_| None));
        }
        columns.extend(pairs(&lines));
        Kind::Log
    } else if mostly(&|words| words.len() == 1) && !sentence.says("_fieldnoun") {
        Kind::List
    } else {
        Kind::Prose
    };
    Some((Table { name: String::new(), columns }, Text { kind, start }))
}

/// A column for each `key=value` that many lines have.
fn pairs(lines: &[Vec<&str>]) -> Vec<Column> {
    let mut values = BTreeMap::<&str, Vec<&str>>::new();
    for (key, value) in lines.iter().flatten().filter_map(|word| word.split_once('=')) {
        values.entry(key).or_default().push(value);
    }
    let is_plain = |key: &str| key.len() > 1 && key.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    values.retain(|key, cells| {
        is_plain(key) && *key != "ip" && cells.len() * 5 > lines.len() && !cells.iter().any(|it| it.starts_with('"'))
    });
    let column = |(key, cells): (&str, Vec<&str>)| {
        // `awk` reads `812ms` as 812.
        let numbers = cells.iter().map(|cell| cell.trim_end_matches("ms").to_owned()).collect();
        let column = Column { name: key.into(), reference: format!("({PAIR}\"{key}\") + 0)"), cells: numbers };
        let is_everywhere = cells.len() == lines.len();
        if column.is_numeric() && is_everywhere {
            return Some(column);
        }
        let text = Column {
            name: key.into(),
            reference: format!("{PAIR}\"{key}\")"),
            cells: cells.into_iter().map(Into::into).collect(),
        };
        (!column.is_numeric()).then_some(text)
    };
    values.into_iter().filter_map(column).collect()
}

pub fn filters(sentence: &Sentence, table: &Table, text: &Text) -> Vec<Filter> {
    let (mut found, lowered) = (Vec::new(), text.start.to_lowercase());
    let any_case = sentence.says("ignorecas");
    for at in 0..sentence.tokens.len() {
        let request = if text.kind == Kind::Access { of_request(sentence, table, at) } else { None };
        if let Some(filter) = request {
            found.push(filter);
            continue;
        }
        let holds = |end, text: &str, any_case| Filter::new(at, end, 0, Test::text(Position::Within, text, any_case));
        let token = &sentence.tokens[at];
        if text.kind == Kind::Log && sentence.is(at, "queries:_level") {
            let level = token.text.to_uppercase();
            let level = level.trim_end_matches('S').trim_end_matches("ING");
            found.push(Filter { is_level: true, ..holds(at + 1, level, !text.start.contains(level)) });
        } else if token.is_quoted && !token.text.is_empty() && !sentence.ground.exists(&token.text) {
            found.push(holds(at + 1, &token.text, any_case));
        } else if let Some((end, words)) = written(sentence, text, &lowered, at) {
            found.push(holds(end, &words, any_case || !token.is_distinctive(at) || !text.start.contains(&words)));
        }
    }
    let positions = [("queries:_holding", Position::Within), ("queries:_starting", Position::Start)];
    for (class, position) in positions.into_iter().chain([("queries:_ending", Position::End)]) {
        for at in 0..sentence.tokens.len() {
            let Some(next) = sentence.end(at, class).map(|end| sentence.skip(end, "_article")) else { continue };
            let texts = sentence.values("text");
            let is_literal = |start| !sentence.is(start, "text:describ|queries:_level");
            let said = texts.iter().find(|it| it.start == next && is_literal(it.start));
            let said = said.filter(|it| !found.iter().any(|other: &Filter| other.start == next && other.end > it.end));
            found.extend(said.map(|it| Filter::new(at, it.end, 0, Test::text(position, it.text(), any_case))));
        }
    }
    found
}

/// Words that the file has, as in "database timeouts". In prose they must be said to be lines: "the import lines".
fn written(sentence: &Sentence, text: &Text, lowered: &str, start: usize) -> Option<(usize, String)> {
    const OTHER: &str = "queries:_idle|queries:_leading|queries:_logged|queries:_row|text:describ";
    let is_spelled = sentence.values("file").iter().any(|file| sentence.tokens[file.start].is_path_like());
    let may_border = |at: usize| {
        let token = &sentence.tokens[at];
        let is_keyword = sentence.concepts[at].iter().any(|(it, _)| {
            it.starts_with("queries:")
                && !it.contains('-')
                && ![
                    "queries:_failed",
                    "queries:_serving",
                    "queries:_format",
                    "queries:_unit",
                    "queries:_deal",
                    "queries:_work",
                ]
                .contains(&it.as_str())
        });
        let is_name = token.is_distinctive(at) && token.text.contains(char::is_alphabetic) && token.text.len() > 1;
        let is_word = token.text.len() > 2 && !token.key.is_empty() && !token.text.contains(char::is_numeric);
        let is_address = token.text.parse::<std::net::Ipv4Addr>().is_ok();
        let is_file = |file: &Span| file.start == at && !file.is_guess && (token.is_path_like() || !is_spelled);
        // "How many users" does not count the lines that say `user`.
        let is_column = (sentence.is(at, "queries:_person|queries:_like-ip") && token.is_plural())
            || text.start.contains(&format!(" {}=", token.text.trim_end_matches('s')));
        let is_common = sentence.is_common(at) && !sentence.is(at, "'backup|'backups");
        let is_free = is_word && !(is_common || is_keyword || sentence.is(at, OTHER));
        (is_name || is_address || is_free)
            && !(token.is_quoted || is_column || sentence.values("file").iter().any(is_file))
    };
    let occurs = |words: &str| {
        let words = words.to_lowercase();
        let mut places = lowered.match_indices(&words).map(|(at, _)| (&lowered[..at], &lowered[at + words.len()..]));
        // `10.0.0.1` is also the start of `10.0.0.12`.
        let goes_on = |(_, after): (&str, &str)| after.starts_with(char::is_numeric);
        !(words.ends_with(char::is_numeric) && places.clone().any(goes_on))
            && places.any(|(before, _)| !before.ends_with(char::is_alphanumeric))
    };
    let ends = (start + 1..=sentence.tokens.len().min(start + LONGEST_PHRASE)).rev();
    // A common word may start a phrase, as in "permission denied".
    let may_lead =
        !sentence.is(start, "_glue|_article|_filler|_link|_marker|_weighty|show|queries:_level|queries:_idle");
    let ends = ends.filter(|end| may_border(start) || (may_lead && *end > start + 1 && may_border(end - 1)));
    let is_called_line = |end: &usize| match text.kind {
        Kind::Prose => sentence.is(*end, "'lines|'line|'statements|'entries|'items"),
        Kind::List => sentence.is(*end, "queries:_row|queries:_like-email|'addresses"),
        Kind::Log | Kind::Access => true,
    };
    let may_end = |end: &usize| may_border(end - 1) || sentence.is(end - 1, "'in|'out|'found");
    ends.filter(may_end).filter(is_called_line).find_map(|end| {
        let words = sentence.text(start, end);
        let singulars = ["ies", "s", "es"].into_iter().filter_map(|ending| words.strip_suffix(ending));
        singulars.filter(|it| it.len() > 3).chain([words.as_str()]).find(|it| occurs(it)).map(|it| (end, it.to_owned()))
    })
}

/// `404s`, `5xx`, `server errors`, an address or a path.
fn of_request(sentence: &Sentence, table: &Table, at: usize) -> Option<Filter> {
    let word = sentence.tokens[at].text.as_str();
    let filter =
        |end, name: &str, test| Some(Filter::new(at, end, table.columns.iter().position(|it| it.name == name)?, test));
    let class = |digit: &str| Test::text(Position::Start, digit, false);
    let end = sentence.skip(at + 1, "=error|queries:_like-status");
    let is_amount = at > 0 && sentence.is(at - 1, "=top|=first|=last|'than|'over|'under|'above|'below");
    if let Some(code) = word.trim_end_matches('s').parse().ok().filter(|code: &u16| (200..600).contains(code)) {
        return filter(end, "status", Test::Number("==", code.to_string())).filter(|_| !is_amount);
    }
    if let Some(digit) = word.to_lowercase().strip_suffix("xx").filter(|it| ["2", "3", "4", "5"].contains(it)) {
        return filter(end, "status", class(digit));
    }
    for (words, digit) in [("queries:_servererror", "5"), ("queries:_clienterror", "4")] {
        if let Some(end) = sentence.end(at, words) {
            return filter(end, "status", class(digit));
        }
    }
    match () {
        () if sentence.is(at, "queries:_failed") => filter(at + 1, "status", Test::Number(">=", "400".into())),
        () if ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"].contains(&word) => {
            filter(at + 1, "method", Test::Is(word.into()))
        }
        () if word.parse::<std::net::IpAddr>().is_ok() => filter(at + 1, "ip", Test::Is(word.into())),
        () if word.starts_with('/') && !sentence.ground.locate(word).is_file() => {
            // A path that is only ever the start of others, such as `/api`, means those.
            let paths = table.columns.iter().find(|it| it.name == "path")?;
            let is_whole =
                paths.filled().any(|it| it == word) && !paths.filled().any(|it| it.starts_with(&format!("{word}?")));
            let is_whole = is_whole && !sentence.follows(at, "'under|queries:_starting");
            filter(
                at + 1,
                "path",
                if is_whole { Test::Is(word.into()) } else { Test::text(Position::Start, word, false) },
            )
        }
        () => None,
    }
}
