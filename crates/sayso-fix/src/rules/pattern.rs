//! Patterns for output: literal text, in which each `{}` stands for one word.

use memchr::memmem;

use crate::output::Output;

const MAX_TRIES: usize = 20;

pub struct Match {
    /// Where it starts in the output.
    pub at: usize,
    /// Without their quotes. None is empty, or starts with a dash.
    pub words: Vec<String>,
}

/// `pattern` is in lower case, and starts with literal text.
pub fn find(output: &Output, pattern: &str) -> Option<Match> {
    let mut literals = pattern.split("{}");
    let start = literals.next()?;
    memmem::find_iter(output.lower.as_bytes(), start).take(MAX_TRIES).find_map(|at| {
        let (mut end, mut words) = (at + start.len(), Vec::new());
        for literal in literals.clone() {
            let rest = &output.lower[end..];
            let longest = rest.find(char::is_whitespace).unwrap_or(rest.len()).min(300);
            let ends_word = |&length: &usize| rest.get(length..).is_some_and(|after| after.starts_with(literal));
            let length =
                if literal.is_empty() { rest.floor_char_boundary(longest) } else { (1..=longest).find(ends_word)? };
            let word = output.text[end..end + length].trim_end_matches(['.', ',', ';', ':']).trim_matches('\'');
            words.push(Some(word.to_owned()).filter(|word| !word.is_empty() && !word.starts_with('-'))?);
            end += length + literal.len();
        }
        Some(Match { at, words })
    })
}

/// The first word of the first match.
pub fn capture(output: &Output, pattern: &str) -> Option<String> {
    find(output, pattern)?.words.into_iter().next()
}
