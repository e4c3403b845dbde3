//! Where a value ends, in text whose syntax is not known.

use crate::spans::Span;
use crate::text::{byte, byte_before, has_at, is_name, is_newline, is_quote, skip, skip_back};

pub struct Value<'a> {
    pub text: &'a str,
    /// Without the quotes.
    pub span: Span,
    pub quoted: bool,
}

impl Value<'_> {
    /// The offset after the closing quote.
    pub fn end(&self) -> usize {
        self.span.end + usize::from(self.quoted)
    }
}

/// Reads the quoted string or the bare word at an offset.
pub fn read(text: &str, at: usize) -> Value<'_> {
    let at = at.min(text.len());
    let quoted = read_quoted(text, at);
    let span = quoted.clone().unwrap_or_else(|| at..bare_end(text, at));
    Value { text: &text[span.clone()], span, quoted: quoted.is_some() }
}

fn read_quoted(text: &str, at: usize) -> Option<Span> {
    for (open, close) in [("“", "”"), ("‘", "’"), ("&quot;", "&quot;"), ("<![CDATA[", "]]>")] {
        if has_at(text, at, open) {
            return Some(up_to(text, at + open.len(), |end| has_at(text, end, close)));
        }
    }
    // `b'…'`, `N'…'` and `$'…'` are strings too, and JSON inside JSON has its quotes escaped.
    let prefixed = b"bruNE$".contains(&byte(text, at)) && matches!(byte(text, at + 1), b'"' | b'\'');
    let open = if prefixed { at + 1 } else { skip(text, at, |byte| byte == b'\\') };
    let quote = byte(text, open);
    if !is_quote(quote) {
        return None;
    }
    let escapes = if prefixed { 0 } else { open - at };
    let tripled = byte(text, open + 1) == quote && byte(text, open + 2) == quote;
    let start = open + if tripled { 3 } else { 1 };
    let closes = |end: usize| {
        let doubled =
            quote == b'\'' && end > start && (byte(text, end + 1) == quote) != (byte_before(text, end) == quote);
        let backslashes = || end - skip_back(text, end, |byte| byte == b'\\');
        byte(text, end) == quote && (tripled || !doubled) && backslashes() % (2 * escapes + 2) == escapes
    };
    let span = up_to(text, start, closes);
    let closed = byte(text, span.end) == quote;
    Some(start..if closed { span.end - escapes } else { span.end })
}

/// An unclosed string runs to the end of its line, since output is often cut off.
fn up_to(text: &str, start: usize, closes: impl Fn(usize) -> bool) -> Span {
    start..(start..text.len()).find(|&at| is_newline(byte(text, at)) || closes(at)).unwrap_or(text.len())
}

/// Punctuation may be part of a password, so it ends the word only when what follows looks like the next item.
fn bare_end(text: &str, start: usize) -> usize {
    let mut depth = 0_usize;
    for at in start..text.len() {
        let next = byte(text, at + 1);
        let at_break = next.is_ascii_whitespace() || is_quote(next) || b",;)]}".contains(&next);
        let ends = match byte(text, at) {
            b'(' | b'[' | b'{' => {
                depth += 1;
                false
            }
            b')' | b']' | b'}' if depth > 0 => {
                depth -= 1;
                false
            }
            b')' | b']' | b'}' => at_break || matches!(next, b'.' | b':'),
            b'"' | b'\'' | b'`' => !next.is_ascii_alphanumeric() || depth > 0,
            b',' | b';' | b'&' | b'|' => at_break || next == byte(text, at) || starts_pair(text, at + 1),
            b'\\' => is_quote(next) || matches!(next, b'n' | b'r') && follows_escaped_line(text, at + 2),
            b'<' => next == b'/',
            b' ' if at > start && byte_before(text, at) == b'\\' => false,
            other => other.is_ascii_whitespace() || other.is_ascii_control(),
        };
        if ends {
            return at;
        }
    }
    text.len()
}

fn starts_pair(text: &str, at: usize) -> bool {
    let name = text.as_bytes().iter().skip(at).take(40).take_while(|&&byte| is_name(byte) || byte == b' ').count();
    name > 0 && matches!(byte(text, at + name), b'=' | b':')
}

fn follows_escaped_line(text: &str, at: usize) -> bool {
    !byte(text, at).is_ascii_alphanumeric() || starts_pair(text, at)
}
