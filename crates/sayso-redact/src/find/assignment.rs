//! Values given to a telling name: variables, JSON, YAML, TOML, INI, query strings, headers and source code.

use super::header;
use crate::judge::{self, LONGEST_HARMLESS};
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::{
    byte, byte_before, ends_line, has_at, is_among, is_base64, is_blank, is_name, is_newline, is_quote, line_end, skip,
    skip_back,
};
use crate::value::{self, Value};

/// Names that tell only in a query string, and only for a random value.
const QUERY_HINTS: &[&str] = &["code", "appid", "ticket"];
/// Names that are as sure as a token's in a query string.
const QUERY_CREDENTIALS: &[&str] = &["sig", "signature", "hmac", "auth", "sid", "sessionid", "jsessionid"];

struct Assignment<'a> {
    name: &'a str,
    name_start: usize,
    value_start: usize,
    /// `name=value`, which prose never looks like.
    tight: bool,
}

pub fn find(text: &str, found: &mut Vec<Span>) {
    let mut at = 0;
    // The name from `name: DB_PASSWORD`, which waits for `value: …`.
    let mut announced = None;
    loop {
        at = skip(text, at, |byte| !matches!(byte, b'=' | b':'));
        if at >= text.len() {
            return;
        }
        let Some(assignment) = parse(text, at) else {
            at += 1;
            continue;
        };
        let Assignment { name, value_start, .. } = assignment;
        let mut sign = assignment.query_sign(text).or_else(|| name::sign(name)).or_else(|| name::inner_sign(name));
        let mut signed = name;
        if is_among(name, &["name", "key", "ParameterKey"]) {
            announced = Some(short_word(text, value_start));
        } else if is_among(name, &["value", "ParameterValue", "default"]) {
            signed = announced.take().unwrap_or_default();
            sign = name::sign(signed);
        }
        let resume = match sign {
            _ if name::ends_with(name, "cookie") => header::cookies(text, value_start, found),
            _ if name::ends_with(name, "authorization") => header::credentials(text, value_start, found),
            Some(sign) => assignment.take(text, sign, assignment.is_certain(text, signed), found),
            None => value_start,
        };
        at = resume.max(at + 1);
    }
}

fn parse(text: &str, separator: usize) -> Option<Assignment<'_>> {
    let operator_end = match (byte(text, separator), byte(text, separator + 1)) {
        (b':', b':') => return None,
        (b':', b'/') if byte(text, separator + 2) == b'/' => return None,
        (b'=', b'>' | b'=') | (b':', b'=') => separator + 2,
        _ => separator + 1,
    };
    // Dots pad names in aligned reports.
    let padded = skip_back(text, separator, |byte| is_blank(byte) || matches!(byte, b'.' | b'?'));
    let name_end = skip_back(text, padded, |byte| is_quote(byte) || matches!(byte, b'\\' | b']' | b'*'));
    let mut name_start = skip_back(text, name_end, is_name);
    if byte_before(text, name_start) == b'\\' && name_start < name_end && byte(text, name_start) == b'n' {
        name_start += 1;
    }
    // `${TOKEN:?}` reads a variable, and `/etc/passwd:` starts a line of grep's output.
    let before = byte_before(text, name_start);
    // `/pass:…` is a switch on Windows.
    let is_path = before == b'/' && !is_blank(byte(text, name_start.wrapping_sub(2)));
    if byte(text, separator) == b':' && (is_path || before == b'{' && matches!(byte(text, separator + 1), b'?' | b'+'))
    {
        return None;
    }
    let name = &text[name_start..name_end];
    let default = byte(text, separator) == b':' && before == b'{' && byte(text, operator_end) == b'-';
    // In JSON, the value may be on the next line.
    let is_json = byte(text, separator) == b':' && byte_before(text, separator) == b'"';
    let value_start =
        skip(text, operator_end + usize::from(default), |byte| is_blank(byte) || is_json && is_newline(byte));
    let is_equals = byte(text, separator) == b'=' && padded == separator;
    // In `TOKEN= make`, the value is empty.
    let empty =
        is_equals && value_start > operator_end && operator_end == separator + 1 && !ends_soon(text, value_start);
    // `-passin pass:…`, `/pass:…` and `-H X-Api-Key:…` are as tight as an assignment.
    let is_switch = (name == "pass" || has_at(name, 0, "x-")) && b" /=\"'".contains(&before);
    (!name.is_empty() && !empty).then_some(Assignment {
        name,
        name_start,
        value_start,
        tight: (is_equals || is_switch) && value_start == separator + 1,
    })
}

fn ends_soon(text: &str, at: usize) -> bool {
    let word = short_word(text, at);
    is_quote(byte(text, at)) || judge::is_unusual(word) && byte(text, at + word.len()) != b'='
}

/// The name-like word at an offset, after any quote.
fn short_word(text: &str, at: usize) -> &str {
    let start = skip(text, at, |byte| is_quote(byte) || byte == b'\\');
    text.get(start..skip(text, start, is_name)).unwrap_or_default()
}

impl Assignment<'_> {
    fn in_query(&self, text: &str) -> bool {
        self.tight && matches!(byte_before(text, self.name_start), b'?' | b'&')
    }

    fn query_sign(&self, text: &str) -> Option<Sign> {
        match self.name {
            _ if !self.in_query(text) => None,
            name if is_among(name, QUERY_CREDENTIALS) => Some(Sign::Token),
            name => is_among(name, QUERY_HINTS).then_some(Sign::Weak),
        }
    }

    fn starts_line(&self, text: &str) -> bool {
        is_newline(byte_before(text, skip_back(text, self.name_start, is_blank)))
    }

    /// Whether the position alone proves the value a credential. `signed` is the name that describes the value.
    fn is_certain(&self, text: &str, signed: &str) -> bool {
        // `PASS: name` is a test result.
        let is_setting =
            || self.tight || is_quote(byte_before(text, self.name_start)) || signed != "PASS" && self.starts_line(text);
        name::is_certain(signed) || self.in_query(text) || name::is_lone(signed) && is_setting()
    }

    /// Takes the value if it is a secret, and returns where to go on searching.
    fn take(&self, text: &str, sign: Sign, certain: bool, found: &mut Vec<Span>) -> usize {
        let start = skip_annotation(text, self.value_start);
        if sign == Sign::Weak {
            return self.take_random(text, start, found);
        }
        if matches!(byte(text, start), b'|' | b'>')
            && ends_line(text, skip(text, start + 1, |byte| b"+-".contains(&byte)))
        {
            return self.take_block(text, if certain { Sign::Password } else { sign }, found);
        }
        if let Some(phrase) = self.phrase(text, sign) {
            found.push(phrase.clone());
            return phrase.end;
        }
        let value = value::read(text, start);
        if !self.holds_secret(text, &value, sign, certain) {
            return self.value_start;
        }
        let ends_sentence = !value.quoted && !self.tight && value.text.ends_with('.');
        found.push(value.span.start..value.span.end - usize::from(ends_sentence));
        value.span.end
    }

    fn take_random(&self, text: &str, at: usize, found: &mut Vec<Span>) -> usize {
        let start = skip(text, at, |byte| is_quote(byte) || byte == b'\\');
        let end = skip(text, start, |byte| is_base64(byte) || b".:%~".contains(&byte));
        let word = text.get(start..end).unwrap_or_default().trim_end_matches(['.', ':']);
        if judge::is_secret(word, Sign::Weak)
            || self.in_query(text) && judge::is_random(word)
            || self.is_variable() && name::ends_with(self.name, "key") && judge::is_uuid(word)
        {
            found.push(start..start + word.len());
        }
        if word.len() > LONGEST_HARMLESS { end } else { at }
    }

    /// An environment variable, whose value is never code or prose.
    fn is_variable(&self) -> bool {
        self.tight && !self.name.contains(char::is_lowercase)
    }

    fn holds_secret(&self, text: &str, value: &Value, sign: Sign, certain: bool) -> bool {
        if value.text.len() > LONGEST_HARMLESS {
            return true;
        }
        let is_variable = self.is_variable();
        let is_pin = name::ends_with(self.name, "pin") && value.text.len() > 3 && value.text.parse::<u32>().is_ok();
        let sign = if is_pin || is_variable && value.text.len() >= 8 { Sign::Password } else { sign };
        if value.quoted {
            // In `input("Password: ")`, the quote closes a string and opens none.
            let closes = value.text.starts_with([' ', ')', ',', ';']);
            let substitutes = byte(text, value.span.end) == b'`' && value.text.contains(' ');
            let is_label = judge::is_wordy(value.text) && value.text.starts_with("Password");
            return !closes
                && !substitutes
                && !is_label
                && (judge::is_secret(value.text, sign) || certain && judge::is_credential(value.text));
        }
        let word = value.text.trim_end_matches(['.', ':']);
        let repeats_name = !is_variable && name::ends_with(self.name, word);
        let opens_structure = word.starts_with(['{', '[']) && !judge::is_unusual(word);
        // In `user:password:reset`, the name is one of several fields.
        let is_field = byte_before(text, self.name_start) == b':' && byte_before(text, self.value_start) == b':';
        let stands_alone =
            ends_line(text, value.end()) || matches!(byte(text, value.end()), b',' | b'}' | b'"' | b'\'');
        let is_word = !judge::is_unusual(word) || sign == Sign::Token && judge::is_numbered_word(word);
        let is_prose = !self.tight && is_word && (is_field || !stands_alone || judge::is_message(word));
        let is_code = judge::is_code(word) && !(is_variable && judge::is_wordy(word));
        // In a list of arguments or fields, a bare word is a variable or a type.
        let is_listed = byte(text, value.end()) == b')'
            || byte(text, value.end()) == b',' && byte(text, value.end() + 1).is_ascii_whitespace();
        let is_secret = judge::is_secret(word, sign) || certain && !is_listed && judge::is_credential(word);
        !repeats_name && !opens_structure && !is_prose && !is_code && is_secret
    }

    /// Several unquoted words that fill the line, as in `passphrase: four plain small words`.
    fn phrase(&self, text: &str, sign: Sign) -> Option<Span> {
        // After `PASSWORD=x`, more words are the command that it is set for.
        let expected = ["phrase", "mnemonic"].iter().any(|ending| name::ends_with(self.name, ending));
        if sign != Sign::Password || !(expected || self.starts_line(text) && !self.tight) {
            return None;
        }
        let end = skip(text, self.value_start, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
        let words = text.get(self.value_start..end)?.trim_end();
        let is_phrase = words.split(' ').count() > 2 && ends_line(text, end) && !judge::is_message(words);
        is_phrase.then(|| self.value_start..self.value_start + words.len())
    }

    /// The indented lines of a YAML block.
    fn take_block(&self, text: &str, sign: Sign, found: &mut Vec<Span>) -> usize {
        let depth = self.name_start - skip_back(text, self.name_start, |byte| is_blank(byte) || byte == b'-');
        let mut end = line_end(text, self.value_start);
        loop {
            let line = skip(text, end, is_newline);
            let start = skip(text, line, is_blank);
            if start - line <= depth {
                return end;
            }
            end = line_end(text, start);
            if !has_at(text, start, "-----") && judge::is_secret(&text[start..end], sign) {
                found.push(start..end);
            }
        }
    }
}

/// Passes the type in `password: str = "…"`, the wrapper in `Some("…")`, and the bracket of a list of strings.
fn skip_annotation(text: &str, at: usize) -> usize {
    if byte(text, at) == b'[' && is_quote(byte(text, at + 1)) {
        return at + 1;
    }
    if has_at(text, at, "Some(\"") {
        return at + "Some(".len();
    }
    let type_end = skip(text, at, |byte| byte.is_ascii_alphabetic() || byte == b'&');
    if has_at(text, type_end, " = ") && is_quote(byte(text, type_end + 3)) { type_end + 3 } else { at }
}
