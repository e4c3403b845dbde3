//! Turns what was written to a terminal into the text that it showed.

use std::borrow::Cow;

use memchr::memrchr;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 7;

pub fn text(raw: &[u8]) -> String {
    raw.split(|&byte| byte == b'\n').map(|each| line(last_drawn(each))).collect::<Vec<_>>().join("\n")
}

/// What is left of a line after its carriage returns: a progress bar's earlier states are drawn over.
pub fn last_drawn(line: &[u8]) -> &[u8] {
    let line = &line[..line.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1)];
    &line[memrchr(b'\r', line).map_or(0, |at| at + 1)..]
}

/// One line without escape sequences or control characters, apart from tabs.
pub fn line(raw: &[u8]) -> Cow<'_, str> {
    // A fold has no early exit, so it is vectorised.
    if raw.iter().fold(true, |is_plain, byte| is_plain & (b' '..=b'~').contains(byte)) {
        return str::from_utf8(raw).unwrap_or_default().into();
    }
    let (mut kept, mut rest) = (Vec::with_capacity(raw.len()), raw);
    while let Some(at) = memchr::memchr(ESCAPE, rest) {
        kept.extend_from_slice(&rest[..at]);
        rest = after_sequence(&rest[at + 1..]);
    }
    kept.extend_from_slice(rest);
    let mut text = String::from_utf8_lossy(&kept).into_owned();
    text.retain(|c| c == '\t' || !c.is_control());
    text.into()
}

/// Skips the sequence whose escape byte came just before `bytes`.
fn after_sequence(bytes: &[u8]) -> &[u8] {
    let past = |from: usize, is_last: fn(&u8) -> bool| {
        bytes[from..].iter().position(is_last).map_or(bytes.len(), |at| from + at + 1)
    };
    let length = match bytes.first() {
        Some(b'[') => past(1, |byte| (b'@'..=b'~').contains(byte)),
        // A title or a link ends at a bell, or at the next escape, which is a sequence of its own.
        Some(b']' | b'P' | b'_' | b'^') => memchr::memchr2(BELL, ESCAPE, bytes).unwrap_or(bytes.len()),
        _ => past(0, |byte| !(b' '..=b'/').contains(byte)),
    };
    &bytes[length..]
}
