//! Trying a `read` in the read-only sandbox, which is quicker than a preview, needs no namespaces, and sees the real
//! processes.

use std::io::{self, Read, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use sayso_core::{Beyond, ChangeSet, Level};
use sayso_guard::Judged;
use sayso_preview::{Input, Obstacle};
use sayso_sandbox::Sandbox;

use crate::state::Records;
use crate::tail::Tail;
use crate::{Previewed, Rehearsal, driver, pty, signals};

/// A trial gets this fraction of a preview's time, since a read that is wrong fails at once.
const TIME_DIVISOR: u32 = 30;
const MAX_OUTPUT_BYTES: usize = 1 << 20;

pub fn is_tried_confined(judged: &Judged) -> bool {
    judged.level() == Level::Read && sayso_sandbox::is_available()
}

pub fn trial(judged: &Judged, rehearsal: &Rehearsal<'_>) -> Previewed {
    let unavailable = |error: io::Error| Obstacle::Unavailable(error.to_string()).into();
    attempt(judged, rehearsal).unwrap_or_else(unavailable)
}

fn attempt(judged: &Judged, rehearsal: &Rehearsal<'_>) -> io::Result<Previewed> {
    let sandbox = Sandbox::new(&judged.access().grants, None).map_err(io::Error::other)?;
    let mut command = sandbox.command(rehearsal.program);
    rehearsal.exports.apply(&mut command);
    driver::load(&mut command, judged, driver::Extras::default()).map_err(io::Error::other)?;
    let input = rehearsal.input.for_preview();
    command.stdin(match &input {
        Input::Text(text) => {
            let mut file = tempfile::tempfile()?;
            file.write_all(text).and_then(|()| file.rewind()).map(|()| file.into())?
        }
        _ => Stdio::null(),
    });
    let ((output, printer), (errors, complainer)) = (io::pipe()?, io::pipe()?);
    let report = driver::open_report(&mut command)?;
    // SAFETY: the call is safe between fork and exec. Without a terminal, nothing can ask the user anything.
    unsafe { command.pre_exec(|| Ok(rustix::process::setsid().map(drop)?)) };
    let mut shell = command.stdout(printer).stderr(complainer).spawn()?;
    drop(command);
    let collected = collect([output.into(), errors.into(), report.into()], rehearsal.time_limit / TIME_DIVISOR);
    if !matches!(collected, Ok((_, true))) {
        signals::send(-(shell.id() as i32), libc::SIGKILL);
    }
    let status = pty::shell_status(std::os::unix::process::ExitStatusExt::into_raw(shell.wait()?));
    let ([output, errors, report], has_ended) = collected?;
    let [output, errors] = [output, errors].map(|bytes| Tail::of(&bytes).text());
    if sandbox.stopped_something(&errors, status == 0) {
        return Ok(Obstacle::Limit("needs more than the read-only sandbox allows".into()).into());
    }
    let step_statuses = match (has_ended, output.is_empty()) {
        (true, true) if matches!(input, Input::Unknown) => return Ok(Obstacle::Beyond(Beyond::Terminal).into()),
        (true, _) => Records::parse(&report, judged.plan().steps.len(), status).statuses,
        (false, true) => return Ok(Obstacle::Time.into()),
        (false, false) => Vec::new(),
    };
    Ok(Previewed { changes: ChangeSet::default(), obstacle: None, step_statuses, output, errors: Some(errors) })
}

/// Also returns whether they all ended within the bounds.
fn collect(pipes: [OwnedFd; 3], patience: Duration) -> io::Result<([Vec<u8>; 3], bool)> {
    let deadline = Instant::now() + patience;
    let mut open: Vec<_> = pipes.into_iter().map(std::fs::File::from).enumerate().collect();
    let (mut collected, mut buffer) = (<[Vec<u8>; 3]>::default(), [0; 16 << 10]);
    while !open.is_empty() {
        let left = deadline.checked_duration_since(Instant::now());
        let Some(left) = left.filter(|_| collected.iter().all(|bytes| bytes.len() < MAX_OUTPUT_BYTES)) else { break };
        let mut waits: Vec<_> =
            open.iter().map(|(_, pipe)| PollFd::from_borrowed_fd(pipe.as_fd(), PollFlags::IN)).collect();
        rustix::io::retry_on_intr(|| poll(&mut waits, Timespec::try_from(left).ok().as_ref()))?;
        let Some(ready) = waits.iter().position(|wait| !wait.revents().is_empty()) else { continue };
        match open[ready].1.read(&mut buffer)? {
            0 => drop(open.remove(ready)),
            length => collected[open[ready].0].extend(&buffer[..length]),
        }
    }
    Ok((collected, open.is_empty()))
}
