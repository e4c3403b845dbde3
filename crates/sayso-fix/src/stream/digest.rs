//! Keeps the few kilobytes of a log that say why it failed.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hasher};
use std::ops::Range;

use memchr::memrchr;

use super::marks::Severity;
use super::plain;
use super::search::each_finding;

const WHOLE_BYTES: usize = 6000;
/// The log is searched whenever this much has gathered, so the result does not depend on how it was cut.
const WINDOW_BYTES: usize = 256 << 10;
/// The end of the window waits for the next round: it is the context of what came before, and perhaps the tail.
const HELD_BYTES: usize = 32 << 10;
const CONTEXT_BYTES: usize = 2 << 10;
const LINE_BYTES: usize = 240;
const FIRST_ERRORS: usize = 6;
const LAST_ERRORS: usize = 6;
const GAP: &str = "[...]\n";

/// The result has the first errors in their context, then the last errors, then the tail. Its first 1.5 KB hold the
/// first error, and its last 1 KB the last error and the end of the log.
#[derive(Default)]
pub struct Digest {
    window: Vec<u8>,
    /// The window's bytes before this were searched already.
    searched: usize,
    /// How the log began, once that has left the window.
    head: Option<String>,
    first: Vec<Excerpt>,
    last: VecDeque<Excerpt>,
}

struct Excerpt {
    /// The same for errors that differ only in their numbers, so that a noisy one cannot crowd out the others.
    shape: u64,
    text: String,
}

impl Digest {
    pub fn push(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let (taken, rest) = bytes.split_at(bytes.len().min(WINDOW_BYTES - self.window.len()));
            self.window.extend_from_slice(taken);
            bytes = rest;
            if self.window.len() == WINDOW_BYTES {
                self.advance();
            }
        }
    }

    pub fn finish(mut self) -> String {
        let text = plain::text(&self.window);
        if self.head.is_none() && text.len() <= WHOLE_BYTES {
            return text;
        }
        self.search(self.window.len());
        let lines = || text.trim_end().lines();
        if self.first.is_empty() {
            let head = self.head.unwrap_or_else(|| within(lines(), 1400).concat());
            return format!("{head}{GAP}{}", tail(lines(), 4000));
        }
        let mut digest = String::new();
        for excerpt in &self.first {
            if digest.len() + excerpt.text.len() <= 3500 {
                digest += &excerpt.text;
            } else {
                break;
            }
            digest += GAP;
        }
        let end = tail(lines(), 700);
        let newest = self.last.back().map(|error| error.shape);
        // The newest is repeated, for a reader who sees only the two ends of the digest.
        let is_wanted = |error: &&Excerpt| {
            !end.contains(&error.text) && (Some(error.shape) == newest || !digest.contains(&error.text))
        };
        let later: String = self.last.iter().filter(is_wanted).map(|error| error.text.as_str()).collect();
        if later.is_empty() { digest + &tail(lines(), 2000) } else { format!("{digest}{later}{GAP}{end}") }
    }

    fn advance(&mut self) {
        self.head.get_or_insert_with(|| within(plain::text(&self.window[..HELD_BYTES]).lines(), 1400).concat());
        let limit = WINDOW_BYTES - HELD_BYTES;
        // A line longer than what is held is cut, or the window would never move.
        let from = limit - HELD_BYTES;
        let end = memrchr(b'\n', &self.window[from..limit]).map_or(limit, |at| from + at + 1);
        self.search(end);
        self.window.drain(..end - CONTEXT_BYTES);
        self.searched = CONTEXT_BYTES;
    }

    fn search(&mut self, end: usize) {
        let Self { window, searched, first, last, .. } = self;
        each_finding(&window[*searched..end], &mut |severity, text, line| {
            if severity != Severity::Error {
                return;
            }
            let shape = shape(text);
            if first.len() < FIRST_ERRORS && first.iter().all(|known| known.shape != shape) {
                let is_shown = first.last().is_some_and(|previous| previous.text.contains(&clipped(text)));
                if !is_shown {
                    let line = line.start + *searched..line.end + *searched;
                    first.push(Excerpt { shape, text: in_context(window, line, text) });
                }
            }
            last.retain(|known| known.shape != shape);
            if last.len() == LAST_ERRORS {
                last.pop_front();
            }
            last.push_back(Excerpt { shape, text: clipped(text) });
        });
    }
}

fn shape(line: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    line.as_bytes().split(u8::is_ascii_digit).for_each(|piece| hasher.write(piece));
    hasher.finish()
}

fn in_context(window: &[u8], line: Range<usize>, text: &str) -> String {
    let before = plain::text(&window[line.start.saturating_sub(CONTEXT_BYTES)..line.start]);
    let after = plain::text(&window[line.end..window.len().min(line.end + CONTEXT_BYTES)]);
    let before: Vec<_> = before.lines().rev().take(2).collect();
    let after = within(after.lines().skip(1).take(8), 700).concat();
    tail(before.into_iter().rev(), 400) + &clipped(text) + &after
}

fn tail<'a>(lines: impl DoubleEndedIterator<Item = &'a str>, bytes: usize) -> String {
    within(lines.rev(), bytes).into_iter().rev().collect()
}

/// As many of the first lines as fit, each with its newline.
fn within<'a>(lines: impl Iterator<Item = &'a str>, bytes: usize) -> Vec<String> {
    let mut used = 0;
    let fits = |line: &String| {
        used += line.len();
        used <= bytes
    };
    lines.map(clipped).take_while(fits).collect()
}

fn clipped(line: &str) -> String {
    let line = line.trim_end();
    let kept = &line[..line.floor_char_boundary(LINE_BYTES)];
    [kept, if kept.len() < line.len() { "…\n" } else { "\n" }].concat()
}
