//! The pseudo-terminal that a plan runs on, so that programs see a terminal while sayso sees their output.

use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex, Termios};

use crate::signals;

pub struct Pty {
    pub master: File,
    pub path: PathBuf,
    /// Absent when sayso is a background job, or has no terminal to read.
    pub keyboard: Option<File>,
    usual_modes: Termios,
}

impl Pty {
    /// A copy of the terminal on standard output, and its slave side.
    pub fn open() -> io::Result<(Self, File)> {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY)?;
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC)?;
        pty::grantpt(&master)?;
        pty::unlockpt(&master)?;
        let path = PathBuf::from(OsStr::from_bytes(pty::ptsname(&master, Vec::new())?.as_bytes()));
        let slave = OpenOptions::new().read(true).write(true).custom_flags(libc::O_NOCTTY).open(&path)?;
        let stdin = io::stdin();
        let keyboard = if stdin.is_terminal() {
            stdin.as_fd().try_clone_to_owned().map(File::from)
        } else {
            File::open("/dev/tty")
        };
        let is_ours =
            |keyboard: &File| termios::tcgetpgrp(keyboard).ok().is_none_or(|group| group == rustix::process::getpgrp());
        let keyboard = keyboard.ok().filter(is_ours);
        let usual_modes = termios::tcgetattr(keyboard.as_ref().map_or(io::stdout().as_fd(), File::as_fd))?;
        termios::tcsetattr(&slave, OptionalActions::Now, &usual_modes)?;
        let pty = Self { master: master.into(), path, keyboard, usual_modes };
        pty.copy_size();
        Ok((pty, slave))
    }

    /// A terminal that has no size, or has gone, leaves the old one.
    pub fn copy_size(&self) {
        let _ = termios::tcgetwinsize(io::stdout()).and_then(|size| termios::tcsetwinsize(&self.master, size));
    }

    /// From now on every key, Ctrl+C too, is a byte for the pseudo-terminal to interpret.
    pub fn take_keyboard(&self) {
        let mut raw = self.usual_modes.clone();
        raw.make_raw();
        self.set_modes(&raw);
    }

    pub fn release_keyboard(&self) {
        self.set_modes(&self.usual_modes);
    }

    fn set_modes(&self, modes: &Termios) {
        // This fails only after the terminal has gone.
        let _ = self.keyboard.as_ref().map(|keyboard| termios::tcsetattr(keyboard, OptionalActions::Drain, modes));
    }

    /// Whether these keys interrupt the running program. In an editor, Ctrl+C is an ordinary key.
    pub fn interrupts(&self, keys: &[u8]) -> bool {
        termios::tcgetattr(&self.master).is_ok_and(|modes| {
            modes.local_modes.contains(LocalModes::ISIG) && keys.contains(&modes.special_codes[SpecialCodeIndex::VINTR])
        })
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        self.release_keyboard();
    }
}

/// Makes `command` start as the foreground job of a new session on `slave`, which must stay open until it has started.
///
/// The process that the caller gets is the session's leader, and the shell is its child. Were the shell the leader,
/// Ctrl+Z would be ignored, and its exit would hang up on whatever it had started in the background.
pub fn start_in_session(command: &mut Command, slave: &File) {
    let terminal = slave.as_raw_fd();
    // SAFETY: the closure makes only calls that are safe between fork and exec, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            if libc::setsid() < 0 || libc::ioctl(terminal, libc::TIOCSCTTY as _, 0) < 0 {
                return Err(io::Error::last_os_error());
            }
            libc::signal(libc::SIGTTOU, libc::SIG_IGN);
            match libc::fork() {
                -1 => Err(io::Error::last_os_error()),
                0 => {
                    libc::setpgid(0, 0);
                    libc::tcsetpgrp(terminal, libc::getpid());
                    libc::signal(libc::SIGTTOU, libc::SIG_DFL);
                    Ok(())
                }
                shell => lead_session(shell, terminal),
            }
        });
    }
}

/// Stops when the shell stops, and ends with its status.
///
/// # Safety
/// Only for a freshly forked process: it closes every descriptor and never returns.
unsafe fn lead_session(shell: libc::pid_t, terminal: RawFd) -> ! {
    // SAFETY: plain system calls on this process's own state.
    unsafe {
        for signal in signals::ENDING.into_iter().chain([libc::SIGCHLD, libc::SIGWINCH]) {
            libc::signal(signal, libc::SIG_DFL);
        }
        // Among them is the pipe whose closing tells the parent that the start succeeded.
        libc::dup2(terminal, 0);
        #[cfg(target_os = "linux")]
        let all_closed = libc::syscall(libc::SYS_close_range, 1, u32::MAX, 0) == 0;
        #[cfg(not(target_os = "linux"))]
        let all_closed = false;
        for descriptor in (1..1024).take_while(|_| !all_closed) {
            libc::close(descriptor);
        }
        let mut status = 0;
        while libc::waitpid(shell, &mut status, libc::WUNTRACED) == shell && libc::WIFSTOPPED(status) {
            libc::raise(libc::SIGSTOP);
        }
        libc::tcsetpgrp(0, libc::getpid());
        libc::_exit(shell_status(status))
    }
}

/// A wait status as shells report it.
pub fn shell_status(status: libc::c_int) -> i32 {
    if libc::WIFSIGNALED(status) { 128 + libc::WTERMSIG(status) } else { libc::WEXITSTATUS(status) }
}
