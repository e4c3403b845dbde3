//! What a plan reads on its standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::process::ChildStdin;
use std::sync::{Arc, Mutex};

use rustix::event::{PollFd, PollFlags};
use tempfile::SpooledTempFile;

const MAX_PEEKED_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, Default)]
pub enum Input {
    /// sayso's own, which it has not touched.
    #[default]
    Inherit,
    /// What sayso has read from its own, and then whatever is still to come. Each plan gets it from the start.
    Replay(Arc<Mutex<SpooledTempFile>>),
    /// sayso has read its own and not kept it, since no plan is to run.
    Consumed,
}

impl Input {
    /// What a preview gets in its place. Nothing is taken from the real input.
    pub(crate) fn for_preview(&self) -> sayso_preview::Input {
        use sayso_preview::Input::{Empty, Terminal, Text, Unknown};
        let start = match self {
            Self::Inherit if io::stdin().is_terminal() => return Terminal,
            Self::Consumed => None,
            Self::Inherit => Some(Vec::new()),
            Self::Replay(saved) => saved.try_lock().ok().filter(|saved| !saved.is_rolled()).and_then(|mut saved| {
                let mut text = Vec::new();
                saved.rewind().and_then(|()| saved.read_to_end(&mut text)).ok().map(|_| text)
            }),
        };
        match start.zip(unread_input()).map(|(start, rest)| [start, rest].concat()) {
            Some(text) if text.is_empty() => Empty,
            Some(text) => Text(text),
            None => Unknown,
        }
    }
}

/// The rest of standard input, where that can be known without taking it.
fn unread_input() -> Option<Vec<u8>> {
    let mut stdin = File::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    let facts = stdin.metadata().ok()?;
    if facts.is_file() {
        let position = stdin.stream_position().ok()?;
        let mut text =
            vec![0; Some(facts.len().saturating_sub(position)).filter(|&rest| rest <= MAX_PEEKED_BYTES)? as usize];
        return stdin.read_exact_at(&mut text, position).ok().map(|()| text);
    }
    let is_null = Path::new("/dev/null").metadata().is_ok_and(|null| null.rdev() == facts.rdev());
    let mut watched = [PollFd::new(&stdin, PollFlags::IN)];
    let has_ended = rustix::event::poll(&mut watched, Some(&Default::default())) == Ok(1)
        && rustix::io::ioctl_fionread(&stdin) == Ok(0);
    (is_null || has_ended).then(Vec::new)
}

/// Ends with the input, or when the plan has closed its end.
pub fn replay(saved: &mut SpooledTempFile, mut plan: ChildStdin) -> io::Result<()> {
    saved.rewind()?;
    io::copy(saved, &mut plan)?;
    let (stdin, mut buffer) = (io::stdin(), vec![0; 64 << 10]);
    loop {
        let mut watched = [PollFd::new(&stdin, PollFlags::IN), PollFd::new(&plan, PollFlags::empty())];
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut watched, None))?;
        let length = if watched[1].revents().is_empty() { rustix::io::read(&stdin, &mut buffer[..])? } else { 0 };
        if length == 0 {
            return Ok(());
        }
        // This plan gets the text even if the next cannot.
        let _ = saved.write_all(&buffer[..length]);
        plan.write_all(&buffer[..length])?;
    }
}
