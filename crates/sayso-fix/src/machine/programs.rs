//! The programs on the `PATH`.

use std::env;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use super::entries;

pub fn folders() -> Vec<PathBuf> {
    let mut folders: Vec<PathBuf> = Vec::new();
    for folder in env::split_paths(&env::var_os("PATH").unwrap_or_default()) {
        // Windows drives under WSL take seconds to list.
        if folder.is_absolute() && !folder.starts_with("/mnt") && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    folders
}

pub fn is_installed(name: &str) -> bool {
    folders().iter().any(|folder| is_executable(&folder.join(name)))
}

pub fn is_executable(file: &Path) -> bool {
    file.metadata().is_ok_and(|facts| facts.is_file() && facts.permissions().mode() & 0o111 != 0)
}

pub fn all() -> impl Iterator<Item = String> {
    // Where `/bin` is a link to `/usr/bin`, listing it again would double the time.
    let is_copy = |folder: &PathBuf| folder.parent() == Some(Path::new("/")) && folder.is_symlink();
    folders().into_iter().filter(move |folder| !is_copy(folder)).flat_map(|folder| entries(&folder))
}

/// The program that runs another as root.
pub fn elevator() -> &'static str {
    if !is_installed("sudo") && is_installed("doas") { "doas" } else { "sudo" }
}
