//! Carries output, keys and signals between the user and a running shell until it ends.

use std::fs::File;
use std::io::{self, ErrorKind, IsTerminal, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use libc::pid_t;
use rustix::event::{PollFd, PollFlags, Timespec};

use crate::pty::{self, Pty};
use crate::signals::{self, Signals};
use crate::tail::Tail;

pub const BUFFER_BYTES: usize = 256 << 10;
/// More than a pipe holds, so that all the shell wrote is read, while a busy background job cannot keep sayso.
const FINAL_READS: usize = 64;
/// Keys stay with the user's shell for this long, since a command that ends sooner was not meant to read them.
const TYPED_AHEAD: Duration = Duration::from_millis(150);
/// How soon an observer's remark is shown while the plan is silent.
const REMARK_DELAY: Duration = Duration::from_millis(100);
const MAX_REPORT_BYTES: usize = 4 << 20;

/// Sees a plan's output after the user does, and may add lines of its own. It must never wait.
pub trait Observer {
    fn see(&mut self, bytes: &[u8]);

    /// Whole lines for standard error. Asked for only between two lines of the output.
    fn remarks(&mut self) -> String;
}

/// One of the shell's outputs and where it goes. With nowhere to go, it is the driver's report.
pub struct Channel {
    pub from: File,
    pub to: Option<File>,
}

pub struct Relay {
    /// The shell, or on a pseudo-terminal the leader of its session.
    pub child: pid_t,
    pub pty: Option<Pty>,
    pub channels: Vec<Channel>,
    pub signals: Signals,
}

#[derive(Default)]
pub struct Relayed {
    pub status: i32,
    /// The signal with which the user or the system ended the plan.
    pub ended_by: Option<i32>,
    pub tail: Tail,
    pub report: Vec<u8>,
}

enum Flow {
    More,
    Empty,
    Closed,
}

impl Relay {
    pub fn until_exit(mut self, mut observer: Option<&mut dyn Observer>) -> io::Result<Relayed> {
        let mut relayed = Relayed::default();
        let mut buffer = vec![0; BUFFER_BYTES];
        let mut unsent_keys = Vec::new();
        let (mut keyboard_open, started) = (true, Instant::now());
        self.channels.iter().try_for_each(|channel| rustix::io::ioctl_fionbio(&channel.from, true))?;
        self.pty.iter().for_each(Pty::take_keyboard);
        loop {
            let delay = TYPED_AHEAD.checked_sub(started.elapsed()).filter(|_| self.pty.is_some());
            let patience = delay.or(observer.as_ref().map(|_| REMARK_DELAY));
            let (signalled, keys_came) =
                self.wait(keyboard_open && delay.is_none(), !unsent_keys.is_empty(), patience)?;
            self.channels
                .retain_mut(|channel| !matches!(channel.pump(&mut buffer, &mut relayed, &mut observer), Flow::Closed));
            if let Some(observer) = observer.as_mut().filter(|_| relayed.tail.ends_line()) {
                self.remark(&observer.remarks());
            }
            if let Some(pty @ Pty { keyboard: Some(keyboard), .. }) = &self.pty {
                if keys_came {
                    let length = (&*keyboard).read(&mut buffer).unwrap_or(0);
                    keyboard_open = length > 0;
                    relayed.ended_by = relayed.ended_by.or(pty.interrupts(&buffer[..length]).then_some(libc::SIGINT));
                    unsent_keys.extend(&buffer[..length]);
                }
                // A long paste must not block here, or the program's echo of it could never be read.
                match (&pty.master).write(&unsent_keys) {
                    Ok(length) => drop(unsent_keys.drain(..length)),
                    Err(error) if error.kind() == ErrorKind::WouldBlock => {}
                    Err(_) => unsent_keys.clear(),
                }
            }
            if signalled && let Some(status) = self.handle_signals(&mut relayed) {
                relayed.status = status;
                break;
            }
        }
        for channel in self.channels.drain(..) {
            channel.finish(&mut buffer, &mut relayed, &mut observer);
        }
        Ok(relayed)
    }

    fn remark(&self, lines: &str) {
        if !lines.is_empty() {
            let is_raw = self.pty.as_ref().is_some_and(|pty| pty.keyboard.is_some()) && io::stderr().is_terminal();
            let _ =
                write_waiting(io::stderr().as_fd(), lines.replace('\n', if is_raw { "\r\n" } else { "\n" }).as_bytes());
        }
    }

    /// Returns whether a signal came, and whether keys did.
    fn wait(&self, keyboard_open: bool, has_unsent_keys: bool, patience: Option<Duration>) -> io::Result<(bool, bool)> {
        let readable = |descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN);
        let keyboard =
            self.pty.as_ref().and_then(|pty| pty.keyboard.as_ref()).filter(|_| keyboard_open && !has_unsent_keys);
        let mut watched = vec![readable(self.signals.descriptor().as_fd())];
        watched.extend(keyboard.map(File::as_fd).map(readable));
        watched.extend(self.channels.iter().map(|channel| readable(channel.from.as_fd())));
        watched.extend(self.pty.iter().filter(|_| has_unsent_keys).map(|pty| PollFd::new(&pty.master, PollFlags::OUT)));
        let patience = patience.and_then(|patience| Timespec::try_from(patience).ok());
        rustix::io::retry_on_intr(|| rustix::event::poll(&mut watched, patience.as_ref()))?;
        Ok((!watched[0].revents().is_empty(), keyboard.is_some() && !watched[1].revents().is_empty()))
    }

    /// Returns the shell's status once it has ended.
    fn handle_signals(&mut self, relayed: &mut Relayed) -> Option<i32> {
        for received in self.signals.take() {
            if received.signal == libc::SIGWINCH {
                self.pty.iter().for_each(Pty::copy_size);
            } else if received.signal != libc::SIGCHLD {
                relayed.ended_by = Some(received.signal);
                // Without a pseudo-terminal the plan shares sayso's process group, and has the terminal's keys already.
                if self.pty.is_some() || !received.from_terminal || received.signal == libc::SIGHUP {
                    self.signal_plan(received.signal);
                }
            }
        }
        let mut status = 0;
        // While a plan is watched, its orphans become sayso's children, and must be reaped too.
        loop {
            // SAFETY: `status` outlives the call.
            match unsafe { libc::waitpid(-1, &mut status, libc::WNOHANG | libc::WUNTRACED) } {
                ..=0 => return None,
                ended if ended == self.child => break,
                _ => {}
            }
        }
        if libc::WIFSTOPPED(status) {
            self.suspend();
            return None;
        }
        Some(pty::shell_status(status))
    }

    fn signal_plan(&self, signal: i32) {
        match self.pty.as_ref().map(|pty| rustix::termios::tcgetpgrp(&pty.master)) {
            Some(Ok(foreground)) => signals::send(-foreground.as_raw_pid(), signal),
            _ => signals::family(self.child).into_iter().for_each(|member| signals::send(member, signal)),
        }
    }

    /// Ctrl+Z stopped the plan on its pseudo-terminal, so sayso stops too, and both go on after `fg`.
    fn suspend(&self) {
        let Some(pty) = &self.pty else { return };
        pty.release_keyboard();
        signals::send(0, libc::SIGTSTP);
        pty.take_keyboard();
        pty.copy_size();
        self.signal_plan(libc::SIGCONT);
        signals::send(self.child, libc::SIGCONT);
    }
}

impl Channel {
    fn pump(&mut self, buffer: &mut [u8], relayed: &mut Relayed, observer: &mut Option<&mut dyn Observer>) -> Flow {
        let passed = self.pass_uncopied(buffer.len());
        let wanted = passed.unwrap_or(buffer.len());
        let bytes = match self.from.read(&mut buffer[..wanted]) {
            Ok(length @ 1..) => &buffer[..length],
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return Flow::Empty,
            _ => return Flow::Closed,
        };
        let Some(to) = &self.to else {
            relayed.report.extend(bytes);
            return if relayed.report.len() > MAX_REPORT_BYTES { Flow::Closed } else { Flow::More };
        };
        relayed.tail.push(bytes);
        // When the reader has left, closing our end tells the program, as it would have been told without sayso.
        let flow = if passed.is_some() || write_waiting(to.as_fd(), bytes).is_ok() { Flow::More } else { Flow::Closed };
        observer.iter_mut().for_each(|observer| observer.see(bytes));
        flow
    }

    /// From one pipe to another, the kernel hands on what is waiting and leaves it to be read. Returns its length.
    #[cfg(target_os = "linux")]
    fn pass_uncopied(&self, most: usize) -> Option<usize> {
        let flags = rustix::pipe::SpliceFlags::NONBLOCK;
        rustix::pipe::tee(&self.from, self.to.as_ref()?, most, flags).ok().filter(|&length| length > 0)
    }

    #[cfg(not(target_os = "linux"))]
    fn pass_uncopied(&self, _: usize) -> Option<usize> {
        None
    }

    fn finish(mut self, buffer: &mut [u8], relayed: &mut Relayed, observer: &mut Option<&mut dyn Observer>) {
        for _ in 0..FINAL_READS {
            match self.pump(buffer, relayed, observer) {
                Flow::More => {}
                Flow::Empty => break,
                Flow::Closed => return,
            }
        }
        // A background job still holds the other end, and would die at its next write if nobody went on reading.
        if let (Some(to), Ok(())) = (self.to, rustix::io::ioctl_fionbio(&self.from, false)) {
            let _ = Command::new("cat").current_dir("/").stdin(self.from).stdout(to).stderr(Stdio::null()).spawn();
        }
    }
}

/// Writes everything, also to a descriptor that another program has made non-blocking.
fn write_waiting(to: BorrowedFd<'_>, mut bytes: &[u8]) -> rustix::io::Result<()> {
    while !bytes.is_empty() {
        match rustix::io::write(to, bytes) {
            Ok(length) => bytes = &bytes[length..],
            Err(rustix::io::Errno::INTR | rustix::io::Errno::AGAIN) => {
                let _ = rustix::event::poll(&mut [PollFd::new(&to, PollFlags::OUT)], None);
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}
