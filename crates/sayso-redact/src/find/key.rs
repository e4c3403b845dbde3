//! The bodies of private keys: whole, cut off at either end, or with their newlines escaped.

use crate::judge;
use crate::spans::Span;
use crate::text::{byte, has_at, is_base64, is_blank, skip, skip_back, span_of};

const ARMOUR_HEADERS: &[&str] = &["Proc-Type:", "DEK-Info:", "Version:", "Comment:"];
/// Base64 lines at least this long are key material whatever they spell.
const FULL_LINE: usize = 40;

pub fn find(text: &str, found: &mut Vec<Span>) {
    let mut searched = 0;
    for (at, _) in text.match_indices('-') {
        if at < searched {
            continue;
        }
        let label_start = skip(text, at + 1, is_blank);
        let begins = has_at(text, label_start, "BEGIN ");
        if begins || has_at(text, label_start, "END ") {
            let label_end = skip(text, label_start, |byte| byte.is_ascii_alphanumeric() || byte == b' ');
            let label = &text[label_start..label_end];
            let mut end = skip(text, label_end, |byte| byte == b'-');
            if ["PRIVATE KEY", "SECRET KEY", "Static key"].iter().any(|kind| label.contains(kind)) {
                let body = if begins { body_after(text, end) } else { body_before(text, searched, at) };
                end = end.max(body.end);
                found.push(body);
            }
            searched = end;
        } else if has_at(text, at, "-Lines:") && text[..at].ends_with("Private") {
            // PuTTY's format.
            let body =
                body_after(text, skip(text, at + "-Lines:".len(), |byte| is_blank(byte) || byte.is_ascii_digit()));
            searched = body.end;
            found.push(body);
        }
    }
}

fn is_material(byte: u8) -> bool {
    is_base64(byte) && !matches!(byte, b'-' | b'_')
}

/// Passes line breaks, real or escaped, and what quoting, diffs and comments put around them.
fn skip_gap(text: &str, mut at: usize) -> usize {
    while at < text.len() {
        at += match (byte(text, at), byte(text, at + 1)) {
            (b'\\', b'n' | b'r') => 2,
            (b'\n', b'-') if byte(text, at + 2) != b'-' => 2,
            (b'+', b' ' | b'\n') => 1,
            (other, _) if other.is_ascii_whitespace() || b"\\\"',>#|".contains(&other) => 1,
            _ => break,
        };
    }
    at
}

fn body_after(text: &str, marker_end: usize) -> Span {
    let mut start = skip_gap(text, marker_end);
    while ARMOUR_HEADERS.iter().any(|header| has_at(text, start, header)) {
        let end = skip(text, start, |byte| !matches!(byte, b'\n' | b'\\'));
        start = skip_gap(text, end);
    }
    let (mut at, mut sure_end, mut end) = (start, start, start);
    // Short words belong to the key only if its end marker or more material follows.
    loop {
        let piece_end = skip(text, at, is_material);
        if piece_end == at {
            let closed = has_at(text, skip(text, at, |byte| matches!(byte, b'-' | b'+' | b' ')), "END ");
            return start..if closed { end } else { sure_end };
        }
        let piece = &text[at..piece_end];
        if piece.len() >= FULL_LINE || piece.ends_with('=') || judge::is_unusual(piece) {
            sure_end = piece_end;
        } else if end > sure_end && !piece.bytes().all(|byte| byte.is_ascii_digit()) {
            break;
        }
        end = piece_end;
        at = skip_gap(text, piece_end);
    }
    start..sure_end
}

/// The lines before an end marker whose beginning is out of sight, as `tail` leaves them.
fn body_before(text: &str, floor: usize, marker: usize) -> Span {
    let before = &text[floor..marker];
    let before = &before[..skip_back(before, before.len(), |byte| byte == b'-')];
    let lines = before.rsplit('\n').flat_map(|line| line.rsplit("\\n")).map(str::trim).filter(|line| !line.is_empty());
    let mut body = 0..0;
    for line in lines {
        let piece = &line[skip_back(line, line.len(), is_material)..];
        if piece.len() < FULL_LINE && (piece.len() < line.len() || !body.is_empty() && judge::is_wordy(piece)) {
            break;
        }
        let piece = span_of(text, piece);
        body = piece.start..body.end.max(piece.end);
    }
    body
}
