//! What a plan reads on its standard input.

use std::io::{self, Seek, Write};
use std::process::ChildStdin;
use std::sync::{Arc, Mutex};

use rustix::event::{PollFd, PollFlags};
use tempfile::SpooledTempFile;

#[derive(Clone, Debug)]
pub enum Input {
    /// sayso's own, which it has not touched.
    Inherit,
    /// What sayso has read from its own, and then whatever is still to come. Each plan gets it from the start.
    Replay(Arc<Mutex<SpooledTempFile>>),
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
