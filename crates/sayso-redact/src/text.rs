//! Moving through a text by byte offsets. Offsets stop only next to ASCII, so they are always safe to slice at.

/// The byte at an offset, or a newline outside the text, so that its ends read like ends of lines.
pub fn byte(text: &str, at: usize) -> u8 {
    text.as_bytes().get(at).copied().unwrap_or(b'\n')
}

pub fn byte_before(text: &str, at: usize) -> u8 {
    byte(text, at.wrapping_sub(1))
}

/// The end of the run of bytes that starts at `from`.
pub fn skip(text: &str, from: usize, within: impl Fn(u8) -> bool) -> usize {
    from + text.as_bytes().iter().skip(from).take_while(|&&byte| within(byte)).count()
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

/// Where a slice of the text starts.
pub fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

pub fn is_newline(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

pub fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

pub fn is_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

pub fn is_name(byte: u8) -> bool {
    is_identifier(byte) || matches!(byte, b'-' | b'.')
}

/// Either alphabet of base64, with padding.
pub fn is_base64(byte: u8) -> bool {
    is_identifier(byte) || matches!(byte, b'+' | b'/' | b'=' | b'-')
}

/// Whether the text has `prefix` at an offset, in any case.
pub fn has_at(text: &str, at: usize, prefix: &str) -> bool {
    text.as_bytes().get(at..at + prefix.len()).is_some_and(|part| part.eq_ignore_ascii_case(prefix.as_bytes()))
}

/// Whether a list holds the word, in any case.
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
