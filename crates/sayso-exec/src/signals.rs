//! The signals that sayso gets while a plan runs, and passing them on to the plan's processes.

use std::io;
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use libc::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH, c_int, pid_t};
use sayso_core::Cancel;
use signal_hook::iterator::backend::SignalDelivery;
use signal_hook::iterator::exfiltrator::WithRawSiginfo;

pub const ENDING: [c_int; 4] = [SIGINT, SIGTERM, SIGHUP, SIGQUIT];

/// A handler cannot be removed, so between runs this flag makes the signals end sayso as they did before.
/// Ctrl+C is the caller's to handle.
static BETWEEN_RUNS: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(true));
    for signal in ENDING.into_iter().filter(|&signal| signal != SIGINT && !is_ignored(signal)) {
        signal_hook::flag::register_conditional_default(signal, Arc::clone(&flag))
            .expect("these signals may be handled");
    }
    flag
});

/// From now on Ctrl+C sets `cancel` instead of ending the process, unless it was being ignored.
pub fn cancel_on_interrupt(cancel: &Cancel) {
    if !is_ignored(SIGINT) {
        signal_hook::flag::register(SIGINT, cancel.flag()).expect("this signal may be handled");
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
        LazyLock::force(&BETWEEN_RUNS);
        let delivery = SignalDelivery::with_pipe(reader, writer, WithRawSiginfo, wanted)?;
        BETWEEN_RUNS.store(false, Ordering::SeqCst);
        Ok(Self(delivery))
    }

    /// Readable when a signal has come.
    pub fn descriptor(&self) -> &UnixStream {
        self.0.get_read()
    }

    pub fn take(&mut self) -> Vec<Received> {
        // SAFETY: the sender's field is plain data, and is zero when the kernel sent the signal.
        let received =
            |info: libc::siginfo_t| Received { signal: info.si_signo, from_terminal: unsafe { info.si_pid() } == 0 };
        self.0.pending().map(received).collect()
    }
}

impl Drop for Signals {
    fn drop(&mut self) {
        BETWEEN_RUNS.store(true, Ordering::SeqCst);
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
