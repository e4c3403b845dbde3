//! Backslash escapes, as `$'...'` and `printf` read them.

pub fn decode(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        decoded.push_str(plain);
        let (character, length) = match escape.as_bytes().first() {
            Some(b'n') => ('\n', 1),
            Some(b't') => ('\t', 1),
            Some(b'r') => ('\r', 1),
            Some(b'e' | b'E') => ('\x1b', 1),
            Some(&byte @ (b'\\' | b'\'' | b'"')) => (char::from(byte), 1),
            Some(b'x') => number(escape, 1, 2, 16),
            Some(b'u') => number(escape, 1, 4, 16),
            Some(b'U') => number(escape, 1, 8, 16),
            _ => number(escape, 0, 3, 8),
        };
        decoded.push(character);
        rest = &escape[length..];
    }
    decoded + rest
}

/// The character that the digits after `skip` name and the bytes that they take, or else the backslash itself.
fn number(escape: &str, skip: usize, most: usize, radix: u32) -> (char, usize) {
    let end = skip + escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
    let code = u32::from_str_radix(&escape[skip..end], radix).ok();
    code.and_then(char::from_u32).map_or(('\\', 0), |character| (character, end))
}
