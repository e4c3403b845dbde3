//! Flags errors and warnings in a stream as it passes.

use memchr::{memchr, memrchr};

use super::marks::Severity;
use super::plain;
use super::search::{MAX_LINE_BYTES, each_finding};

/// Reports the same lines however the stream is cut. A line is reported when its newline comes, so push one at the end.
#[derive(Default)]
pub struct Scanner {
    /// The start of what was last drawn on the unfinished line.
    unfinished: Vec<u8>,
    /// The last byte was a carriage return, so any further text draws over the line.
    has_returned: bool,
}

impl Scanner {
    pub fn push(&mut self, bytes: &[u8], found: &mut dyn FnMut(Severity, &str)) {
        let Some((first, last)) = memchr(b'\n', bytes).zip(memrchr(b'\n', bytes)) else { return self.extend(bytes) };
        let mut report = |severity, text: &str, _| found(severity, text);
        self.extend(&bytes[..first]);
        each_finding(&self.unfinished, &mut report);
        each_finding(&bytes[first..last], &mut report);
        self.unfinished.clear();
        self.extend(&bytes[last + 1..]);
    }

    fn extend(&mut self, piece: &[u8]) {
        let Some(&last) = piece.last() else { return };
        let drawn = plain::last_drawn(piece);
        let returns_at_end = piece.iter().rev().take_while(|&&byte| byte == b'\r').count();
        if !drawn.is_empty() && (self.has_returned || drawn.len() + returns_at_end < piece.len()) {
            self.unfinished.clear();
        }
        let room = MAX_LINE_BYTES - self.unfinished.len();
        self.unfinished.extend_from_slice(&drawn[..drawn.len().min(room)]);
        self.has_returned = last == b'\r';
    }
}
