//! The private temporary folder, and the variables that keep programs from writing elsewhere.

use std::env;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Holds no folder when none could be made: most reads need none, and `df` is wanted most when the disk is full.
pub struct Scratch(Option<PathBuf>);

impl Scratch {
    pub fn new() -> Self {
        Self::in_first_usable(&[env::temp_dir(), "/tmp".into(), "/var/tmp".into(), "/dev/shm".into()])
    }

    pub fn in_first_usable(parents: &[PathBuf]) -> Self {
        Self(parents.iter().find_map(|parent| {
            // Seatbelt compares resolved paths, and the usual parents are links on macOS.
            let parent = parent.canonicalize().ok()?;
            let folder = tempfile::Builder::new().prefix("sayso-").permissions(owner_only()).tempdir_in(parent);
            Some(folder.ok()?.keep())
        }))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    pub fn redirect_writes(&self, command: &mut Command) {
        command.envs([("GIT_OPTIONAL_LOCKS", "0"), ("LESSHISTFILE", "-"), ("PYTHONDONTWRITEBYTECODE", "1")]);
        if let Some(folder) = self.path() {
            command.env("TMPDIR", folder).env("TMPPREFIX", folder.join("zsh"));
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let Some(folder) = self.path() else { return };
        if fs::remove_dir(folder).or_else(|_| fs::remove_dir_all(folder)).is_err() {
            // A folder made without the right to list it stops `remove_dir_all`, even when it is empty.
            remove_closed_folders(folder);
            let _ = fs::remove_dir_all(folder);
        }
    }
}

fn owner_only() -> Permissions {
    Permissions::from_mode(0o700)
}

/// Changes no modes: a process that lingers could swap a folder for a link to something outside.
fn remove_closed_folders(root: &Path) {
    use rustix::fs::{AtFlags, CWD, Dir, Mode, OFlags, openat, unlinkat};

    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let mut pending: Vec<_> = openat(CWD, root, flags, Mode::empty()).into_iter().collect();
    while let Some(folder) = pending.pop() {
        for entry in Dir::read_from(&folder).into_iter().flatten().map_while(Result::ok) {
            let name = entry.file_name();
            if name != c"." && name != c".." && unlinkat(&folder, name, AtFlags::REMOVEDIR).is_err() {
                pending.extend(openat(&folder, name, flags, Mode::empty()));
            }
        }
    }
}
