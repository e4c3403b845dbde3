//! Reading piped text of any size in bounded memory, without hanging on a pipe that stays silent.

use std::io::{self, IsTerminal, Write};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec};
use sayso_core::{Attachment, Cancel, Context, Error, Result};
use sayso_exec::Input;

use crate::app::App;

/// Of each end. That is more than half of most models' windows.
const KEPT_BYTES: usize = 256 << 10;
const IN_MEMORY_BYTES: usize = 4 << 20;
const MAX_BYTES: u64 = 4 << 30;
/// A program that has started to write is more likely to go on than one that has not.
const PATIENCE_FACTOR: u32 = 4;

/// The text for the model, and with `keep_whole` all of it for the plan's standard input.
pub fn read(app: &App, keep_whole: bool) -> Result<(Option<Attachment>, Input)> {
    let mut ends = Ends::default();
    // The temporary folder is often in memory, and the cache is not.
    let mut whole = tempfile::spooled_tempfile_in(IN_MEMORY_BYTES, &app.folders.cache);
    each_piece(app, false, |piece| {
        ends.push(piece);
        if ends.bytes > MAX_BYTES {
            return Err(
                Error::usage("the piped text is longer than 4 GiB").hint("name its file in the request instead")
            );
        }
        // A short text is kept for a trial too.
        if keep_whole || ends.bytes <= KEPT_BYTES as u64 {
            if !whole.is_rolled() && ends.bytes > IN_MEMORY_BYTES as u64 {
                sayso_core::create_private_folder(&app.folders.cache)?;
            }
            let kept =
                whole.write_all(piece).cannot(format_args!("keep the piped text in `{}`", app.folders.cache.display()));
            kept.map_err(|error| error.hint("free some space, or name its file in the request instead"))?;
        }
        Ok(())
    })?;
    let input = match ends.bytes {
        0 => Input::Inherit,
        bytes if keep_whole || bytes <= KEPT_BYTES as u64 => Input::Replay(Arc::new(Mutex::new(whole))),
        _ => Input::Consumed,
    };
    Ok((ends.into_attachment(), input))
}

/// Reads the pipe, if there is one, until it ends, or falls silent unless `waits_for_end`.
pub fn each_piece(app: &App, waits_for_end: bool, mut take: impl FnMut(&[u8]) -> Result<()>) -> Result<()> {
    let stdin = io::stdin();
    if stdin.is_terminal() {
        return Ok(());
    }
    let (mut buffer, mut has_started) = (vec![0; KEPT_BYTES], false);
    loop {
        let seconds = app.settings.pipe_wait_seconds * if has_started { PATIENCE_FACTOR } else { 1 };
        if !wait_for_input(if waits_for_end { 0 } else { seconds }, &app.cancel)? {
            let rest = if has_started { "with what came so far; a command gets the rest too" } else { "without it" };
            app.output.note(&format!(
                "the pipe was silent for {seconds} s, so sayso goes on {rest} (setting: pipe_wait_seconds)"
            ));
            return Ok(());
        }
        match rustix::io::retry_on_intr(|| rustix::io::read(&stdin, &mut buffer[..])) {
            // `nohup` leaves a standard input that can only be written.
            Ok(0) | Err(rustix::io::Errno::BADF) => return Ok(()),
            length => take(&buffer[..length.cannot("read the piped text")?])?,
        }
        has_started = true;
    }
}

/// Zero seconds is no limit.
fn wait_for_input(seconds: u32, cancel: &Cancel) -> Result<bool> {
    let (since, stdin) = (Instant::now(), io::stdin());
    while seconds == 0 || since.elapsed() < Duration::from_secs(seconds.into()) {
        cancel.check()?;
        if rustix::event::poll(
            &mut [PollFd::new(&stdin, PollFlags::IN)],
            Timespec::try_from(Cancel::POLL).ok().as_ref(),
        ) == Ok(1)
        {
            return Ok(true);
        }
    }
    Ok(false)
}

#[derive(Default)]
struct Ends {
    start: Vec<u8>,
    end: Vec<u8>,
    bytes: u64,
    line_breaks: u64,
}

impl Ends {
    fn push(&mut self, piece: &[u8]) {
        self.bytes += piece.len() as u64;
        self.line_breaks += memchr::memchr_iter(b'\n', piece).count() as u64;
        let (first, rest) = piece.split_at(piece.len().min(KEPT_BYTES - self.start.len()));
        self.start.extend(first);
        if self.end.len() > 8 * KEPT_BYTES {
            self.end.drain(..self.end.len() - KEPT_BYTES);
        }
        self.end.extend(rest);
    }

    /// Nothing for a pipe that held only blanks.
    fn into_attachment(mut self) -> Option<Attachment> {
        let unfinished_line = self.end.last().or(self.start.last()) != Some(&b'\n');
        if self.bytes <= 2 * KEPT_BYTES as u64 {
            self.start.append(&mut self.end);
        }
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
        let (start, end) = (text(&self.start), text(&self.end[self.end.len().saturating_sub(KEPT_BYTES)..]));
        let total_lines = self.line_breaks + u64::from(unfinished_line);
        (!start.trim().is_empty() || !end.is_empty()).then_some(Attachment {
            start,
            end,
            total_bytes: self.bytes,
            total_lines,
        })
    }
}
