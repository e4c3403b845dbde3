//! The settings of an INI, TOML, YAML or environment file that a request names.

use super::fields::mentions;
use super::naming::listed;
use super::{Nature, Span};
use crate::ground::shape;
use crate::sentence::Sentence;

#[derive(Default)]
struct Setting<'t> {
    section: &'t str,
    key: &'t str,
    value: &'t str,
    /// Its section is a YAML key.
    is_nested: bool,
    /// Only spaces part it from its value.
    is_spaced: bool,
}

/// The form `before` is a pattern for what precedes the value, and `range` is the section as `sed`'s address.
pub fn find(sentence: &Sentence) -> Vec<Span> {
    let files = sentence.values("settingsfile");
    let Some(file) = files.iter().min_by_key(|file| file.cost) else { return Vec::new() };
    let located = sentence.ground.locate(file.text());
    let Some(text) = shape::unless_secret(&located).and_then(|real| shape::read_start(&real)) else {
        return variables(sentence);
    };
    let (mut settings, mut spans) = (parse(&text, file.text()), Vec::new());
    // A program's settings are its constants, and Python's `False` is not `false`.
    if [".py", ".sh", "rc"].iter().any(|ending| file.text().ends_with(ending)) {
        let is_lowered = sentence.tokens.iter().any(|token| ["true", "false"].contains(&token.text.as_str()));
        settings.retain(|it| {
            is_variable(it.key) && !it.value.contains('(') && !(is_lowered && ["True", "False"].contains(&it.value))
        });
    }
    for setting in settings.iter().filter(|setting| !setting.value.trim().is_empty()) {
        let namesakes = || settings.iter().filter(|other| other.key == setting.key);
        let mut runs = if namesakes().count() == 1 { mentions(sentence, setting.key) } else { Vec::new() };
        if !setting.section.is_empty() && namesakes().filter(|it| it.section == setting.section).count() == 1 {
            runs.extend(with_section(sentence, setting));
        }
        spans.extend(runs.into_iter().map(|(start, end)| span(start, end, setting)));
    }
    spans
}

/// Configuration files with no ending, such as `sshd_config`. A `crontab` has their comments, but no settings.
pub fn bare_files(sentence: &Sentence, slot_type: &str) -> Vec<Span> {
    let is_bare = |file: &&Span| {
        let name = file.text().rsplit('/').next().unwrap_or_default();
        let is_hashed = slot_type == "hashed" && listed(sentence, "hashed-names").any(|it| it == name);
        is_hashed || (!file.is_guess && !name.contains('.') && name.len() > "config".len() && name.ends_with("config"))
    };
    sentence.values("file").iter().filter(is_bare).map(|file| Span { cost: file.cost - 1, ..file.clone() }).collect()
}

/// A common word that is a usual value of a setting, as in "set the level to info".
pub fn assigned(sentence: &Sentence, at: usize) -> Option<Span> {
    let text = &sentence.tokens[at].text;
    let is_usual = listed(sentence, "usual-values").any(|it| it == text);
    (is_usual && sentence.is_common(at)).then(|| Span { cost: 5, ..Span::new(at, at + 1, text, Nature::Text) })
}

fn span(start: usize, end: usize, setting: &Setting) -> Span {
    let (section, key) = (setting.section.replace('.', r"\."), setting.key.replace('.', r"\."));
    let range = match () {
        () if section.is_empty() => section,
        () if setting.is_nested => format!("/^{section}:/,/^[^ #]/"),
        () => format!(r"/^\[{section}\]/,/^\[/"),
    };
    // A YAML section ends with the next key that is not indented, which must not be taken for this one.
    let indent = if setting.is_nested {
        "  *"
    } else if is_variable(setting.key) {
        r" *\(export \)*"
    } else {
        " *"
    };
    let sign = if setting.is_spaced { "  *" } else { " *[=:] *" };
    let span = Span { cost: -1, ..Span::new(start, end, setting.key, Nature::Text) };
    let span = span.with("range", range).with("before", format!("^{indent}{key}{sign}"));
    let span = if ["true", "false"].contains(&setting.value) { span.with("flag", "") } else { span };
    // Replacing the rest of the line would lose a comment, or break a value that goes on below.
    if setting.value.contains(['#', ';', '[', '{', '|', '>', '\\', '\r']) {
        return span;
    }
    span.with("whole", "").with(
        "quote",
        setting.value.matches(['"', '\'']).next().filter(|it| setting.value.starts_with(it)).unwrap_or(""),
    )
}

fn is_variable(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_uppercase())
        && text.len() > 1
        && text.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_')
}

/// A secret file is not read, so only a name in capitals can be one of its settings.
fn variables(sentence: &Sentence) -> Vec<Span> {
    let tokens = sentence.tokens.iter().enumerate().filter(|(_, token)| is_variable(&token.text));
    tokens
        .map(|(at, token)| {
            span(at, at + 1, &Setting { key: &token.text, value: "?", ..Setting::default() }).with("unseen", "")
        })
        .collect()
}

/// "Mail port", "mail.port" and "port in the mail section".
fn with_section(sentence: &Sentence, setting: &Setting) -> Vec<(usize, usize)> {
    let mut runs = mentions(sentence, &format!("{} {}", setting.section, setting.key));
    for (start, end) in mentions(sentence, setting.key) {
        let at = sentence.skip(sentence.skip(end, "=in|=under|=of|=for|=from"), "_article|'section");
        let name = sentence.tokens.get(at).filter(|_| at > end).map(|it| it.text.trim_matches(['[', ']']));
        if name.is_some_and(|name| name.eq_ignore_ascii_case(setting.section)) {
            runs.push((start, sentence.skip(at + 1, "'section")));
        }
    }
    runs
}

fn parse<'t>(text: &'t str, path: &str) -> Vec<Setting<'t>> {
    let is_plain = |name: &str| name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    let is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
    let (mut section, mut settings) = ("", Vec::new());
    for line in text.split('\n') {
        if is_yaml && line.starts_with(char::is_alphanumeric) {
            section = line.trim_end().strip_suffix(':').filter(|name| is_plain(name)).unwrap_or_default();
        }
        if let Some(heading) = line.strip_prefix('[') {
            section = heading.trim_end().strip_suffix(']').filter(|name| is_plain(name)).unwrap_or_default();
            continue;
        }
        let line = line.trim_start_matches(' ').trim_start_matches("export ");
        let assigned = line.split_once(['=', ':']).filter(|(key, _)| is_plain(key.trim_end()));
        let spaced = line
            .split_once(' ')
            .filter(|(key, _)| (path.ends_with(".conf") || path.ends_with("config")) && is_plain(key));
        if let Some((key, value)) = assigned.or(spaced) {
            let (key, value, is_nested) = (key.trim_end(), value.trim_matches(' '), is_yaml && !section.is_empty());
            settings.push(Setting { section, key, value, is_nested, is_spaced: assigned.is_none() });
        }
    }
    settings
}
