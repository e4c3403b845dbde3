//! Tokens that their own shape gives away.

use crate::judge;
use crate::shapes::{Body, SHAPES, Shape};
use crate::spans::Span;
use crate::text::{byte, byte_before, is_base64, is_identifier, runs, skip};

const fn bucket(first: u8, second: u8) -> (usize, u64) {
    (first as usize, 1 << (second % 64))
}

/// For each first byte, a filter of the second bytes that a prefix has.
static STARTS: [u64; 256] = {
    let mut starts = [0; 256];
    let mut shapes = SHAPES;
    while let [shape, rest @ ..] = shapes {
        let (index, bit) = bucket(shape.prefix.as_bytes()[0], shape.prefix.as_bytes()[1]);
        starts[index] |= bit;
        shapes = rest;
    }
    starts
};

pub fn find(text: &str, found: &mut Vec<Span>) {
    let mut at = 0;
    while at < text.len() {
        let (index, bit) = bucket(byte(text, at), byte(text, at + 1));
        let shape = (STARTS[index] & bit != 0 && starts_word(text, at)).then(|| shape_at(&text.as_bytes()[at..]));
        at = shape.flatten().map_or(at + 1, |shape| take(text, at, shape, found));
    }
    find_bot_tokens(text, found);
}

fn shape_at(rest: &[u8]) -> Option<&'static Shape> {
    // Comparing one byte first spares a call to `memcmp` for nearly every shape.
    let fits = |prefix: &[u8]| prefix.first() == rest.first() && rest.starts_with(prefix);
    SHAPES.iter().filter(|shape| fits(shape.prefix.as_bytes())).max_by_key(|shape| shape.prefix.len())
}

/// A word also starts after `\n`, `%3D` or a colour code.
fn starts_word(text: &str, at: usize) -> bool {
    let back = |distance: usize| byte(text, at.wrapping_sub(distance));
    !back(1).is_ascii_alphanumeric()
        || back(2) == b'\\'
        || back(3) == b'%'
        || back(1) == b'm' && (back(2).is_ascii_digit() || back(2) == b'[')
}

/// Returns where to go on searching.
fn take(text: &str, start: usize, shape: &Shape, found: &mut Vec<Span>) -> usize {
    let body_start = start + shape.prefix.len();
    let end = skip(text, body_start, |byte| shape.body.allows(byte));
    let body = text[body_start..end].trim_end_matches(['.', ',']);
    let is_filler =
        body.bytes().all(|byte| byte == body.as_bytes()[0]) || body.contains("xxxxxx") || body.contains("XXXXXX");
    // `sk-learn-is-a-long-name-2` is made of short pieces, and a token never is.
    let has_long_piece = body.split(['-', '_', '.', '/']).any(|piece| piece.len() >= 8 && !judge::is_wordy(piece));
    let is_certain = body.len() > judge::LONGEST_HARMLESS || matches!(shape.body, Body::Upper | Body::Hex);
    if body.len() < shape.shortest || is_filler || !(is_certain || has_long_piece) || body.ends_with("EXAMPLE") {
        return if body.len() > judge::LONGEST_HARMLESS { end } else { body_start };
    }
    let keeps_prefix = shape.body == Body::Path;
    found.push(if keeps_prefix { body_start } else { start }..body_start + body.len());
    end
}

/// The bot tokens of Telegram and Discord start with the bot's number, not with a fixed prefix.
fn find_bot_tokens(text: &str, found: &mut Vec<Span>) {
    let is_url_safe = |byte| is_identifier(byte) || byte == b'-';
    for (start, word) in runs(text, is_url_safe) {
        let end = start + word.len();
        let number = word.strip_prefix("bot").unwrap_or(word);
        if (8..=12).contains(&number.len()) && byte(text, end) == b':' && number.parse::<u64>().is_ok() {
            let key_end = skip(text, end + 1, is_url_safe);
            if (34..=36).contains(&(key_end - end - 1)) && judge::is_random(&text[end + 1..key_end]) {
                found.push(end - number.len()..key_end);
            }
        } else if (23..=28).contains(&word.len()) && byte(text, end) == b'.' && byte(text, end + 7) == b'.' {
            let key_end = skip(text, end + 8, is_url_safe);
            let stands_alone = !is_base64(byte_before(text, start)) || byte_before(text, start) == b'=';
            if stands_alone && key_end >= end + 8 + 27 && judge::is_random(&text[start..key_end]) {
                found.push(start..key_end);
            }
        }
    }
}
