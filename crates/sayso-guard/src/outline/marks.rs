//! The tokens between a line's words: operators, keywords and comments.

use std::ops::Range;

use sayso_core::Shell;

/// Longest first, since the first that fits is taken.
const OPERATORS: [&str; 15] = [";;&", ";;", ";&", "&&", "||", "|&", "&|", "&!", "()", ";", "&", "|", "(", ")", "`"];
const REDIRECTIONS: [&str; 15] =
    ["&>>", "<<<", "<<-", ">>!", "&>", "<<", "<>", "<&", ">>", ">|", ">&", ">!", ">?", "<", ">"];

pub enum Token {
    Blank,
    Redirection,
    Mark,
}

/// The token that `gap` starts with, and its length.
pub fn token(gap: &str) -> Option<(Token, usize)> {
    let is_blank = |c: char| c.is_whitespace() || c == '\\';
    let length_until = |ends: &dyn Fn(char) -> bool| gap.find(ends).unwrap_or(gap.len());
    let first = gap.chars().next()?;
    Some(if is_blank(first) {
        (Token::Blank, length_until(&|c| !is_blank(c)))
    } else if first == '#' {
        (Token::Mark, length_until(&|c| c == '\n'))
    } else if let Some(length) = redirection_length(gap) {
        let is_copy = gap[..length].ends_with('&');
        let descriptor = gap[length..].bytes().take_while(|byte| is_copy && (byte.is_ascii_digit() || *byte == b'-'));
        (Token::Redirection, length + descriptor.count())
    } else if let Some(operator) = OPERATORS.iter().find(|operator| gap.starts_with(**operator)) {
        (Token::Mark, operator.len())
    } else {
        (Token::Mark, length_until(&|c| is_blank(c) || ";&|<>()`".contains(c)))
    })
}

/// The length of the operator that `text` starts with, with the descriptor before it.
pub fn redirection_length(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let operator = REDIRECTIONS.iter().find(|operator| rest.starts_with(**operator))?;
    Some(text.len() - rest.len() + operator.len())
}

/// What opens the substitution whose first word follows `before`.
pub fn last_opening(before: &str, shell: Shell) -> Option<Range<usize>> {
    before.rmatch_indices(['(', '`']).find_map(|(at, bracket)| {
        let signs: &[char] = if shell == Shell::Fish { &['$'] } else { &['$', '<', '>', '='] };
        let has_sign = bracket == "(" && before[..at].ends_with(signs);
        (has_sign || bracket == "`" || shell == Shell::Fish).then(|| at - usize::from(has_sign)..at + 1)
    })
}
