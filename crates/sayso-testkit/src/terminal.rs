//! A program on a pseudo-terminal of 80 by 24, with the screen that a person would see.

use std::ffi::OsStr;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::num::NonZeroU16;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, Winsize};

use crate::eventually;

/// Written after the program has ended. Once it shows, so has all that came before.
const END_MARK: &[u8] = b"\x1b]2;ended\x07";

pub struct Terminal {
    child: Child,
    master: File,
    slave: File,
    display: Arc<Mutex<Display>>,
    modes_at_start: String,
}

struct Display {
    screen: vt100::Parser,
    bytes: Vec<u8>,
}

impl Terminal {
    /// `command` must come from [`crate::Home`], which gives it a session of its own.
    pub fn start(mut command: Command) -> Self {
        let master = File::from(pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap());
        pty::unlockpt(&master).unwrap();
        let path = pty::ptsname(&master, Vec::new()).unwrap();
        let slave = OpenOptions::new()
            .read(true)
            .write(true)
            .custom_flags(libc::O_NOCTTY)
            .open(OsStr::from_bytes(path.as_bytes()))
            .unwrap();
        termios::tcsetwinsize(&master, size(24, 80)).unwrap();
        let modes_at_start = modes(&slave);
        command.stdin(slave.try_clone().unwrap()).stdout(slave.try_clone().unwrap()).stderr(slave.try_clone().unwrap());
        // SAFETY: the call is safe between fork and exec.
        unsafe { command.pre_exec(|| Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)) };
        let child = command.spawn().unwrap();

        let display =
            Arc::new(Mutex::new(Display { screen: vt100::Parser::new(cells(24), cells(80), 0), bytes: Vec::new() }));
        let (mut reader, shared) = (master.try_clone().unwrap(), Arc::clone(&display));
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let mut display = shared.lock().unwrap();
                display.screen.process(&buffer[..length]);
                display.bytes.extend(&buffer[..length]);
                // Line editors ask where the cursor is, and wait for the answer.
                let (row, column) = display.screen.screen().cursor_position();
                for _ in buffer[..length].windows(4).filter(|bytes| bytes == b"\x1b[6n") {
                    let _ = write!(reader, "\x1b[{};{}R", row + 1, column + 1);
                }
                // fish also asks what kind of terminal it is.
                for _ in buffer[..length].windows(4).filter(|bytes| bytes == b"\x1b[0c") {
                    let _ = write!(reader, "\x1b[?62c");
                }
            }
        });
        Self { child, master, slave, display, modes_at_start }
    }

    pub fn screen(&self) -> String {
        let display = self.display.lock().unwrap();
        let rows: Vec<String> =
            display.screen.screen().contents().lines().map(|row| row.trim_end().to_owned()).collect();
        rows.join("\n")
    }

    /// Everything that was written, escape codes included.
    pub fn raw(&self) -> String {
        String::from_utf8_lossy(&self.display.lock().unwrap().bytes).replace(str::from_utf8(END_MARK).unwrap(), "")
    }

    #[track_caller]
    pub fn expect(&mut self, text: &str) -> &mut Self {
        self.expect_times(text, 1)
    }

    #[track_caller]
    pub fn expect_times(&mut self, text: &str, times: usize) -> &mut Self {
        assert!(
            eventually(|| self.screen().matches(text).count() >= times),
            "no {text:?} (×{times}) on:\n{}",
            self.screen()
        );
        self
    }

    #[track_caller]
    pub fn expect_gone(&mut self, text: &str) -> &mut Self {
        assert!(eventually(|| !self.screen().contains(text)), "{text:?} stays on:\n{}", self.screen());
        self
    }

    /// What stands before the cursor on its row.
    pub fn before_cursor(&self) -> String {
        let display = self.display.lock().unwrap();
        let (row, column) = display.screen.screen().cursor_position();
        display.screen.screen().contents_between(row, 0, row, column)
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.master.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, rows: u16, columns: u16) -> &mut Self {
        self.display.lock().unwrap().screen.set_size(cells(rows), cells(columns));
        termios::tcsetwinsize(&self.master, size(rows, columns)).unwrap();
        self
    }

    /// Waits for the program to end, checks that it left the terminal's modes as they were, and returns its status.
    #[track_caller]
    pub fn status(&mut self) -> i32 {
        assert!(eventually(|| self.child.try_wait().unwrap().is_some()), "still running, with:\n{}", self.screen());
        self.slave.write_all(END_MARK).unwrap();
        assert!(eventually(|| self
            .display
            .lock()
            .unwrap()
            .bytes
            .windows(END_MARK.len())
            .any(|bytes| bytes == END_MARK)));
        assert_eq!(modes(&self.slave), self.modes_at_start, "the terminal's modes were not restored");
        self.child.wait().unwrap().code().unwrap_or(-1)
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = rustix::process::kill_process_group(
                rustix::process::Pid::from_child(&self.child),
                rustix::process::Signal::KILL,
            );
            let _ = self.child.wait();
        }
    }
}

fn cells(count: u16) -> NonZeroU16 {
    NonZeroU16::new(count).unwrap()
}

fn size(rows: u16, columns: u16) -> Winsize {
    Winsize { ws_row: rows, ws_col: columns, ws_xpixel: 0, ws_ypixel: 0 }
}

fn modes(terminal: &File) -> String {
    format!("{:?}", termios::tcgetattr(terminal).unwrap())
}
