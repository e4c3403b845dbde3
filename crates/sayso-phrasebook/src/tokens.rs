//! Splits a request into words, keeping quoted text whole.

use crate::compile::stem;

const QUOTES: [(char, char); 5] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’')];
const PUNCTUATION: [char; 7] = [',', '.', '?', '!', ';', ':', ')'];
/// Symbols that the lexicon may have as words.
const SYMBOLS: [&str; 8] = [">", "<", ">=", "<=", "=", "==", "->", "=>"];
/// What a number may be joined to with a hyphen, as in `12-character`.
const COUNTED: [&str; 6] = ["character", "char", "digit", "letter", "line", "word"];

#[derive(Clone, Debug)]
pub struct Token {
    /// Without its quotes, or the sentence's punctuation.
    pub text: String,
    /// As typed, since a file's name may hold punctuation.
    pub typed: String,
    /// Its stem. Empty for what cannot be a word, such as quoted text or a path.
    pub key: String,
    pub is_quoted: bool,
    pub ends_clause: bool,
}

impl Token {
    /// Looks like a name or a piece of data rather than like English. A sentence's first capital says nothing.
    pub fn is_distinctive(&self, at: usize) -> bool {
        !self.key.starts_with(char::is_alphanumeric)
            || self.text.chars().skip(usize::from(at == 0)).any(|c| c.is_uppercase() || c.is_numeric())
    }

    pub fn is_inflected(&self) -> bool {
        self.text.ends_with("ed") || self.text.ends_with("ing")
    }

    pub fn is_plural(&self) -> bool {
        (self.text.len() > 2
            && self.text.ends_with('s')
            && !["ss", "us", "'s"].iter().any(|it| self.text.ends_with(it)))
            || self.text == "people"
    }

    pub fn is_path_like(&self) -> bool {
        self.text.contains(['/', '.', '~']) && self.text.parse::<f64>().is_err() && !self.text.contains("://")
    }

    pub fn is_pattern(&self) -> bool {
        self.text.contains(['*', '?'])
    }
}

pub fn split(request: &str) -> Vec<Token> {
    let (mut tokens, mut rest) = (Vec::<Token>::new(), request.trim());
    while !rest.is_empty() {
        let quoted = quoted(rest);
        let from = quoted.map_or(0, |(_, end)| end);
        let end = rest[from..].find(char::is_whitespace).map_or(rest.len(), |length| from + length);
        let typed = &rest[..end];
        let text = quoted.map_or_else(|| bare(typed), |(text, _)| text);
        let is_word = quoted.is_none()
            && text.starts_with(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || "-'’".contains(c));
        let key = if is_word {
            stem::key(text)
        } else if typed == "&" {
            "and".into()
        } else if SYMBOLS.contains(&typed) {
            typed.replace('-', "=")
        } else {
            String::new()
        };
        let ends_clause =
            typed.ends_with([',', ';']) || (typed.ends_with(['.', '?']) && text != typed && end < rest.len());
        let is_number = |text: &str| text.parse::<f64>().is_ok();
        let is_minus = text == "-" && tokens.last().is_some_and(|last| is_number(&last.text));
        if let Some((folder, pattern)) = pattern_in_folder(text).filter(|_| quoted.is_none()) {
            tokens.extend([split(pattern), split("directly in"), split(&format!("{folder}/"))].concat());
        } else if let Some(negated) = typed.strip_prefix("non-") {
            tokens.extend([split("non"), split(negated)].concat());
        } else if let Some((one, other)) = two_words(typed, &rest[end..]) {
            tokens.extend([split(one), split(other)].concat());
        } else if quoted.is_some() || is_minus || !["", "-", "–", "—"].contains(&text) {
            tokens.push(Token {
                text: text.into(),
                typed: typed.into(),
                key,
                is_quoted: quoted.is_some(),
                ends_clause,
            });
        } else if let Some(last) = tokens.last_mut().filter(|_| !text.is_empty()) {
            // A dash parts clauses as a comma does.
            last.ends_clause = true;
        }
        rest = rest[end..].trim_start();
    }
    tokens
}

/// `12-character`, `>10mb` and the `15%` of `15% of 80` are each two words.
fn two_words<'t>(typed: &'t str, after: &str) -> Option<(&'t str, &'t str)> {
    let is_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok();
    let counted = typed.split_once('-').filter(|(number, unit)| is_number(number) && COUNTED.contains(unit));
    let share = typed.strip_suffix('%').filter(|number| is_number(number) && after.starts_with(" of "));
    let bound = typed.strip_prefix(['>', '<']).filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    counted.or(share.map(|number| (number, "percent"))).or(bound.map(|rest| (&typed[..1], rest)))
}

/// `logs/*.gz` says the same as `*.gz directly in logs`.
fn pattern_in_folder(text: &str) -> Option<(&str, &str)> {
    text.rsplit_once('/').filter(|(folder, name)| name.contains('*') && !folder.contains(['*', '?', ':']))
}

/// The text inside the quotes that `rest` starts with, and where they end. An apostrophe inside a word closes nothing.
fn quoted(rest: &str) -> Option<(&str, usize)> {
    let start = rest.strip_prefix('(').unwrap_or(rest);
    let (inside, close) = QUOTES.iter().find_map(|&(open, close)| Some((start.strip_prefix(open)?, close)))?;
    inside.match_indices(close).find_map(|(at, mark)| {
        let after = &inside[at + mark.len()..];
        let ends_word = after.trim_start_matches(PUNCTUATION).chars().next().is_none_or(char::is_whitespace);
        ends_word.then_some((&inside[..at], rest.len() - after.len()))
    })
}

fn bare(typed: &str) -> &str {
    let dots = typed.trim_end_matches([',', '?']);
    if dots == "." || dots == ".." || dots.ends_with("/..") {
        return dots;
    }
    let text = typed.trim_start_matches('(');
    let text = text.trim_end_matches(|c| PUNCTUATION.contains(&c) && (c != ')' || !text.contains('(')));
    text.strip_suffix("'s").filter(|owner| owner.contains('.')).unwrap_or(text)
}
