//! Secrets that do not follow their name: "use X as the password", and `login("ana", "X")`.

use super::sentence;
use crate::judge;
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::{byte, is_among, is_blank, is_name, is_quote, runs, skip, span_of};
use crate::value;

/// How far the secret may be from its name, in bytes.
const REACH: usize = 240;

pub fn find(text: &str, found: &mut Vec<Span>) {
    for (start, word) in runs(text, is_name) {
        let end = start + word.len();
        let word = word.trim_end_matches('.');
        if name::may_sign(word)
            && let Some(sign) = name::sign(word)
        {
            found.extend(named_afterwards(text, start, sign));
        }
        let parenthesis = end + usize::from(byte(text, end) == b'=');
        if byte(text, parenthesis) == b'('
            && ["auth", "login", "credential"].iter().any(|call| name::ends_with(word, call))
        {
            found.extend(second_argument(&text[..text.floor_char_boundary(end + REACH)], parenthesis + 1));
        }
    }
}

fn named_afterwards(text: &str, name_start: usize, sign: Sign) -> Option<Span> {
    let before = text[text.ceil_char_boundary(name_start.saturating_sub(REACH))..name_start].strip_suffix(' ')?;
    let mut words = before.rsplit([' ', '\n']);
    // "as the new password" has two words between the link and the name.
    words.by_ref().take(3).find(|word| is_among(word, &["as", "is"]))?;
    let word = words.next()?.trim_matches(['"', '\'', '`']);
    let sign = if before.ends_with("api") { Sign::Token } else { sign };
    let fits = match sign {
        Sign::Password => {
            let is_used = words.next().is_some_and(|verb| is_among(verb, &["use", "using", "with"]));
            judge::is_unusual(word)
                || is_used
                    && judge::is_credential(word)
                    && word.chars().all(char::is_alphabetic)
                    && !sentence::describes(word)
        }
        Sign::Token => judge::is_secret(word, Sign::Weak),
        Sign::Weak => false,
    };
    fits.then(|| span_of(text, word))
}

fn second_argument(text: &str, first: usize) -> Option<Span> {
    let comma = value::read(text, first).end();
    let second = skip(text, comma + 1, is_blank);
    let password = (byte(text, comma) == b',' && is_quote(byte(text, second))).then(|| value::read(text, second))?;
    judge::is_secret(password.text, Sign::Password).then_some(password.span)
}
