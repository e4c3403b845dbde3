//! Matching of `*`, `?` and `[...]`, without recursion.

/// A bracket is taken to match any one character, which errs towards a match.
pub fn matches(pattern: &(impl AsRef<[u8]> + ?Sized), text: &str) -> bool {
    let (pattern, text) = (pattern.as_ref(), text.as_bytes());
    let (mut in_pattern, mut in_text, mut retry) = (0, 0, None);
    while in_text < text.len() {
        let width = match pattern.get(in_pattern) {
            Some(b'*') => {
                in_pattern += 1;
                retry = Some((in_pattern, in_text));
                continue;
            }
            Some(b'[') => pattern[in_pattern..].iter().take(64).position(|&byte| byte == b']').map(|end| end + 1),
            Some(&byte) if byte == b'?' || byte == text[in_text] => Some(1),
            _ => None,
        };
        match (width, retry) {
            (Some(width), _) => (in_pattern, in_text) = (in_pattern + width, in_text + 1),
            (None, Some((after_star, from))) => {
                (in_pattern, in_text) = (after_star, from + 1);
                retry = Some((in_pattern, in_text));
            }
            (None, None) => return false,
        }
    }
    pattern[in_pattern..].iter().all(|&byte| byte == b'*')
}

pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?']) || text.split_once('[').is_some_and(|(_, rest)| rest.contains(']'))
}

pub fn any(patterns: &[impl AsRef<[u8]>], text: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, text))
}
