//! The shell really in use: the nearest one among sayso's ancestors, which `SHELL` need not name.

use std::path::PathBuf;

use sayso_core::Shell;

use super::find_program;

/// Enough to see past `sudo`, `time`, a task runner and the like.
const MAX_ANCESTORS: usize = 8;

/// The shell for this request, and its program when that is installed.
pub fn choose(wanted: Option<Shell>) -> (Shell, Option<PathBuf>) {
    let parent = rustix::process::getppid().map(|parent| parent.as_raw_pid());
    let ancestors = std::iter::successors(parent, |&pid| parent_of(pid)).take(MAX_ANCESTORS).filter_map(program_of);
    let login_shell = std::env::var_os("SHELL").map(PathBuf::from);
    let in_use = ancestors
        .chain(login_shell)
        .filter(|program| program.is_file())
        .find_map(|program| Some((Shell::from_program(program.to_str()?)?, program)));
    match (wanted, in_use) {
        (_, Some((shell, program))) if wanted.is_none_or(|wanted| wanted == shell) => (shell, Some(program)),
        (Some(Shell::PowerShell), _) => (Shell::PowerShell, find_program("pwsh")),
        (Some(shell), _) => (shell, find_program(shell.name())),
        (None, _) => find_program("bash").map_or((Shell::Sh, Some("/bin/sh".into())), |bash| (Shell::Bash, Some(bash))),
    }
}

#[cfg(not(target_os = "macos"))]
fn parent_of(pid: i32) -> Option<i32> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/stat")).ok()?;
    // The process's name comes before, in parentheses, and may hold anything.
    status.rsplit_once(')')?.1.split_whitespace().nth(1)?.parse().ok().filter(|&parent| parent > 0)
}

#[cfg(not(target_os = "macos"))]
fn program_of(pid: i32) -> Option<PathBuf> {
    let program = std::fs::read_link(format!("/proc/{pid}/exe")).ok()?;
    match program.to_str()?.trim_end_matches(" (deleted)") {
        busybox if busybox.ends_with("/busybox") => {
            let name = std::fs::read_to_string(format!("/proc/{pid}/comm")).ok()?;
            Shell::from_program(name.trim()).and_then(|_| find_program(name.trim()))
        }
        // After an upgrade, the new program stands where the running one was.
        path => Some(path.into()),
    }
}

#[cfg(target_os = "macos")]
fn parent_of(pid: i32) -> Option<i32> {
    let size = size_of::<libc::proc_bsdinfo>() as i32;
    // SAFETY: all zeroes are a valid `proc_bsdinfo`, and the call writes at most `size` bytes into it.
    unsafe {
        let mut info: libc::proc_bsdinfo = std::mem::zeroed();
        let written = libc::proc_pidinfo(pid, libc::PROC_PIDTBSDINFO, 0, (&raw mut info).cast(), size);
        (written == size && info.pbi_ppid > 0).then_some(info.pbi_ppid as i32)
    }
}

#[cfg(target_os = "macos")]
fn program_of(pid: i32) -> Option<PathBuf> {
    let mut path = vec![0u8; libc::PROC_PIDPATHINFO_MAXSIZE as usize];
    // SAFETY: the call writes at most the given length into the buffer.
    let length = unsafe { libc::proc_pidpath(pid, path.as_mut_ptr().cast(), path.len() as u32) };
    path.truncate(usize::try_from(length).ok()?);
    String::from_utf8(path).ok().map(PathBuf::from)
}
