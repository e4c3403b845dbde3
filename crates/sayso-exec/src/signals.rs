//! The signals that sayso gets while a plan runs, and passing them on to the plan's processes.

use std::io;
use std::os::unix::net::UnixStream;

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH, c_int, pid_t};
use sayso_core::Cancel;
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

pub const ENDING: [c_int; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];

/// From now on the signals that would end the process set `cancel`, so that the terminal is restored on the way out.
/// Those that were being ignored still are.
pub fn cancel_on_interrupt(cancel: &Cancel) {
    for signal in ENDING.into_iter().filter(|&signal| !is_ignored(signal)) {
        // A second one ends a wait that does not look at the flag. Ctrl+C may be meant for the running program.
        let repeated =
            (signal != SIGINT).then(|| signal_hook::flag::register_conditional_default(signal, cancel.flag()));
        repeated
            .transpose()
            .and(signal_hook::flag::register(signal, cancel.flag()))
            .expect("these signals may be handled");
    }
}

pub struct Signals(SignalDelivery<UnixStream, WithRawSiginfo>);

pub struct Received {
    pub signal: c_int,
    /// A terminal signals a whole process group; a process may have signalled only sayso.
    pub from_terminal: bool,
}

impl Signals {
    pub fn watch() -> io::Result<Self> {
        // What `nohup` ignores must stay ignored, also for the plan.
        let wanted: Vec<_> =
            ENDING.into_iter().filter(|&signal| !is_ignored(signal)).chain([SIGCHLD, SIGWINCH]).collect();
        let (reader, writer) = UnixStream::pair()?;
        SignalDelivery::with_pipe(reader, writer, WithRawSiginfo, wanted).map(Self)
    }

    /// Readable when a signal has come.
    pub fn descriptor(&self) -> &UnixStream {
        self.0.get_read()
    }

    pub fn take(&mut self) -> Vec<Received> {
        let received = |info: libc::siginfo_t| {
            // SAFETY: the sender's field is plain data, and is zero when the kernel sent the signal.
            let sender = unsafe { info.si_pid() };
            Received { signal: info.si_signo, from_terminal: sender == 0 }
        };
        self.0.pending().map(received).collect()
    }
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeroes are a valid `sigaction`, and with no new action the call only reads.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// `root` and, where the system lists them, its descendants, parents first.
pub fn family(root: pid_t) -> Vec<pid_t> {
    let mut members = vec![root];
    let mut next = 0;
    while let Some(&parent) = members.get(next) {
        for thread in std::fs::read_dir(format!("/proc/{parent}/task")).into_iter().flatten().flatten() {
            let children = std::fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            members.extend(children.split_whitespace().filter_map(|child| child.parse::<pid_t>().ok()));
        }
        next += 1;
    }
    members
}

/// A negative `target` is a process group, and zero is sayso's own. One that has ended needs no signal.
pub fn send(target: pid_t, signal: c_int) {
    // SAFETY: no memory is involved.
    unsafe { libc::kill(target, signal) };
}
