//! The values of the HTTP headers that have a syntax of their own. Each function returns where it stopped.

use crate::judge;
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::{byte, ends_operands, is_among, is_blank, is_name, is_quote, skip};
use crate::value;

const COOKIE_ATTRIBUTES: &[&str] = &["path", "domain", "expires", "max-age", "samesite"];

fn after_quotes(text: &str, at: usize) -> usize {
    skip(text, at, |byte| is_quote(byte) || byte == b'\\' || byte == b'[')
}

/// `Bearer x`, any other scheme, or credentials without one.
pub fn credentials(text: &str, at: usize, found: &mut Vec<Span>) -> usize {
    if text.get(at..).is_none_or(|rest| rest.starts_with(crate::REDACTED)) {
        return at;
    }
    let first = after_quotes(text, at);
    let scheme_end = skip(text, first, is_name);
    let has_scheme = is_blank(byte(text, scheme_end)) && scheme_end - first <= 16;
    let start = if has_scheme { skip(text, scheme_end, is_blank) } else { at };
    let value = value::read(text, start);
    let is_parameter = value.text.split_once('=').is_some_and(|(name, _)| judge::is_wordy(name));
    let is_long = value.text.len() > judge::LONGEST_HARMLESS;
    // In `"Basic " + encode(…)`, the quote closes a string.
    let is_built = value.quoted && value.text.starts_with(' ');
    // Only a known scheme tells `Token x` from a message such as `header absent`.
    let is_certain =
        if has_scheme { is_among(&text[first..scheme_end], judge::SCHEMES) } else { ends_operands(text, value.end()) };
    let is_secret = judge::is_secret(value.text, Sign::Token) || is_certain && judge::is_credential(value.text);
    if !is_long && (is_parameter || is_built || judge::is_code(value.text) || !is_secret) {
        return at;
    }
    found.push(value.span.clone());
    value.span.end
}

/// Takes the cookies that could identify a session, and leaves preferences such as `theme=dark`.
pub fn cookies(text: &str, at: usize, found: &mut Vec<Span>) -> usize {
    let mut start = after_quotes(text, at);
    loop {
        let name_end = skip(text, start, is_name);
        let Some(name) = text.get(start..name_end) else { return at };
        if byte(text, name_end) != b'=' {
            if judge::is_secret(name, Sign::Weak) {
                found.push(start..name_end);
            }
            return start;
        }
        let value_start = skip(text, name_end + 1, |byte| byte == b'"');
        let end = skip(text, value_start, |byte| byte.is_ascii_graphic() && !b";\"'\\,".contains(&byte));
        let value = &text[value_start..end];
        let identifies = match name::sign(name) {
            Some(_) => judge::is_credential(value),
            None => value.len() >= 16 && judge::is_secret(value, Sign::Token),
        };
        if identifies && !is_among(name, COOKIE_ATTRIBUTES) {
            found.push(value_start..end);
        }
        let separator = skip(text, end, |byte| byte == b'"');
        if byte(text, separator) != b';' {
            return end;
        }
        start = skip(text, separator + 1, is_blank);
    }
}
