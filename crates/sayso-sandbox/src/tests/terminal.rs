//! Commands on a pseudo-terminal: pagers and job control work, and typing into it does not.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::fs::{OpenOptionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;

use rustix::pty::{self, OpenptFlags};

use super::fixture::{Fixture, fixtures, python};
use crate::reach::Reach;

/// Presses `q` once the screen shows the fixture's file. Returns the success and all that was shown.
fn on_terminal(fixture: &Fixture, script: &str) -> (bool, String) {
    let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC).unwrap();
    pty::unlockpt(&master).unwrap();
    let path = PathBuf::from(pty::ptsname(&master, Vec::new()).unwrap().into_string().unwrap());
    chown(&path, fixture.user, None).unwrap();
    let open = || File::options().read(true).write(true).custom_flags(libc::O_NOCTTY).open(&path).unwrap();
    let sandbox = fixture.sandbox(Reach::of(&[]), Some(&path));
    let mut command = fixture.bash(&sandbox, script);
    command.stdin(open()).stdout(open()).stderr(open());
    let lead_session = || {
        rustix::process::setsid()?;
        Ok(rustix::process::ioctl_tiocsctty(rustix::stdio::stdin())?)
    };
    // SAFETY: the hook only makes two system calls.
    unsafe { command.pre_exec(lead_session) };
    let mut child = command.spawn().unwrap();
    drop(command);
    let (mut master, mut screen, mut bytes) = (File::from(master), String::new(), [0; 4096]);
    while let Ok(count @ 1..) = master.read(&mut bytes) {
        let was_shown = screen.contains("kept");
        screen += &String::from_utf8_lossy(&bytes[..count]);
        if !was_shown && screen.contains("kept") {
            master.write_all(b"q").unwrap();
        }
    }
    let succeeded = child.wait().unwrap().success();
    assert_eq!(sandbox.stopped_something(&screen, succeeded), !succeeded, "{script}: {screen}");
    (succeeded, screen)
}

#[test]
fn pagers_take_keys() {
    for fixture in fixtures() {
        for script in ["less file", "MANPAGER=less man -l file"] {
            let (succeeded, screen) = on_terminal(&fixture, script);
            assert!(succeeded && screen.contains("kept"), "{script}: {screen}");
        }
    }
}

#[test]
fn the_terminal_is_writable_by_every_name() {
    for fixture in fixtures() {
        let shown = on_terminal(&fixture, "echo a > /dev/tty; echo b > $(tty); echo c > /dev/stderr");
        assert_eq!(shown, (true, "a\r\nb\r\nc\r\n".into()));
    }
}

#[test]
fn nothing_can_be_typed() {
    for fixture in fixtures() {
        let typing = python(r##"import fcntl, termios; fcntl.ioctl(0, termios.TIOCSTI, b"#")"##);
        let (succeeded, screen) = on_terminal(&fixture, &typing);
        assert!(!succeeded && screen.contains("not permitted"), "{screen}");
    }
}

#[test]
fn a_session_leader_can_stop_and_continue_its_job() {
    let leader = python(
        "import signal; job = os.fork()\n\
         if job == 0: os.setpgid(0, 0); signal.raise_signal(signal.SIGSTOP); os._exit(7)\n\
         os.waitpid(job, os.WUNTRACED); os.tcsetpgrp(0, job); os.closerange(3, 99)\n\
         os.kill(-job, signal.SIGCONT); print(os.waitpid(job, 0)[1] >> 8)",
    );
    for fixture in fixtures() {
        assert_eq!(on_terminal(&fixture, &format!("exec {leader}")), (true, "7\r\n".into()));
    }
}
