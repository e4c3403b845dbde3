//! Moving through a text by byte offsets. Offsets stop only next to ASCII, so they are always safe to slice at.

use crate::spans::Span;

/// The byte at an offset, or a newline outside the text, so that its ends read like ends of lines.
#[inline]
pub fn byte(text: &str, at: usize) -> u8 {
    text.as_bytes().get(at).copied().unwrap_or(b'\n')
}

#[inline]
pub fn byte_before(text: &str, at: usize) -> u8 {
    byte(text, at.wrapping_sub(1))
}

/// The end of the run of bytes that starts at `from`.
pub fn skip(text: &str, from: usize, within: impl Fn(u8) -> bool) -> usize {
    let rest = text.as_bytes().get(from..).unwrap_or_default();
    from + rest.iter().position(|&byte| !within(byte)).unwrap_or(rest.len())
}

/// The start of the run of bytes that ends at `to`.
pub fn skip_back(text: &str, to: usize, within: impl Fn(u8) -> bool) -> usize {
    to - text.as_bytes()[..to].iter().rev().take_while(|&&byte| within(byte)).count()
}

pub fn line_end(text: &str, from: usize) -> usize {
    skip(text, from, |byte| !is_newline(byte))
}

/// Whether nothing but blanks or a comment is left on the line.
pub fn ends_line(text: &str, at: usize) -> bool {
    matches!(byte(text, skip(text, at, is_blank)), b'\n' | b'\r' | b'#')
}

/// Whether no operand follows in this command: only a flag, a redirection or the command's end.
pub fn ends_operands(text: &str, at: usize) -> bool {
    b"\n\r#|;&<>)\"'`-/".contains(&byte(text, skip(text, at, is_blank)))
        || [" and ", " then ", " 2>"].iter().any(|next| has_at(text, at, next))
}

/// Where a slice of the text lies.
pub fn span_of(text: &str, part: &str) -> Span {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

#[inline]
pub fn is_newline(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[inline]
pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// Letters, digits and more, as a table, since every byte of a text is tested several times.
const fn alphanumeric_and(more: &[u8]) -> [bool; 256] {
    let mut class = [false; 256];
    let mut at = 0;
    while at < 256 {
        class[at] |= (at as u8).is_ascii_alphanumeric();
        if at < more.len() {
            class[more[at] as usize] = true;
        }
        at += 1;
    }
    class
}

#[inline]
pub fn is_identifier(byte: u8) -> bool {
    (const { &alphanumeric_and(b"_") })[usize::from(byte)]
}

#[inline]
pub fn is_name(byte: u8) -> bool {
    (const { &alphanumeric_and(b"_-.") })[usize::from(byte)]
}

/// Either alphabet of base64, with padding.
#[inline]
pub fn is_base64(byte: u8) -> bool {
    (const { &alphanumeric_and(b"_-+/=") })[usize::from(byte)]
}

/// Whether the text has `prefix` at an offset, in any case.
#[inline]
pub fn has_at(text: &str, at: usize, prefix: &str) -> bool {
    text.as_bytes().get(at..at + prefix.len()).is_some_and(|part| part.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Whether a list holds the word, in any case.
#[inline]
pub fn is_among(word: &str, list: &[&str]) -> bool {
    list.iter().any(|entry| entry.eq_ignore_ascii_case(word))
}

/// The runs of bytes in a class, each with its offset.
pub fn runs(text: &str, within: impl Fn(u8) -> bool) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = skip(text, end, |byte| !within(byte));
        end = skip(text, start, &within);
        (start < end).then(|| (start, &text[start..end]))
    })
}
