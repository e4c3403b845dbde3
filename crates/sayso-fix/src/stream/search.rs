//! Searches whole buffers for errors and warnings. Only a line with a telling fragment is ever looked at.

use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::packed::{Config, Searcher};
use memchr::{memchr, memchr2_iter, memrchr};

use super::marks::{self, Severity};
use super::plain;

/// No more of a line is read or reported.
pub const MAX_LINE_BYTES: usize = 2048;
const STRETCH_BYTES: usize = 4096;
const MAX_WORD_BYTES: usize = 24;

/// `None` on a processor without vector instructions, where every line is looked at.
static FRAGMENTS: LazyLock<Option<Searcher>> =
    LazyLock::new(|| Config::new().heuristic_pattern_limits(false).builder().extend(marks::fragments()).build());

/// Reports each error and warning among whole lines, with the place of its raw line.
pub fn each_finding(lines: &[u8], found: &mut dyn FnMut(Severity, &str, Range<usize>)) {
    let mut from = 0;
    while let Some(hit) = lines.get(from..).and_then(first_fragment).map(|at| from + at) {
        let start = memrchr(b'\n', &lines[from..hit]).map_or(from, |at| from + at + 1);
        let end = memchr(b'\n', &lines[hit..]).map_or(lines.len(), |at| hit + at);
        let drawn = plain::last_drawn(&lines[start..end]);
        let drawn = &drawn[..drawn.len().min(MAX_LINE_BYTES)];
        // A fragment in a lost part must not count, since a line that came in pieces no longer has that part.
        if drawn.len() == end - start || first_fragment(drawn).is_some() {
            let text = plain::line(drawn);
            if let Some(severity) = marks::severity(text.trim()) {
                found(severity, text.trim_end(), start..end);
            }
        }
        from = end + 1;
    }
}

fn first_fragment(bytes: &[u8]) -> Option<usize> {
    let Some(searcher) = &*FRAGMENTS else { return (!bytes.is_empty()).then_some(0) };
    // Stretch by stretch, or each of many short marks would repeat the search of all that follows it.
    (0..bytes.len()).step_by(STRETCH_BYTES).find_map(|start| {
        let end = bytes.len().min(start + STRETCH_BYTES);
        let stretch = &bytes[start..bytes.len().min(end + MAX_WORD_BYTES)];
        let mut places = searcher.find_iter(stretch).map(|found| start + found.start()).take_while(|&at| at < end);
        let long = places.find(|&at| !is_inside_name(&bytes[..at]));
        // apt's `E: ` and `W: ` are too short for the vector search.
        let mut letters = memchr2_iter(b'E', b'W', &bytes[start..long.unwrap_or(end)]).map(|at| start + at);
        letters.find(|&at| bytes[at + 1..].starts_with(b": ")).or(long)
    })
}

/// Builds repeat `-Werror` and `src/error.rs` on every line, so these are dismissed before the line is cleaned.
fn is_inside_name(before: &[u8]) -> bool {
    let mut recent = before.iter().rev().take(MAX_WORD_BYTES);
    recent.find(|byte| !byte.is_ascii_alphabetic()).is_some_and(|byte| b"-/_".contains(byte))
}
