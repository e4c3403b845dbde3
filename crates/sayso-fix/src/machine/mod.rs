//! What this machine's files say: its programs, its packages, the repository and the project.

pub mod git;
pub mod packages;
pub mod programs;
pub mod project;

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 256 << 10;
const MAX_ENTRIES: usize = 5000;

/// Only a regular file is read, since opening a pipe would wait for ever.
pub fn first_bytes(file: &Path, count: u64) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    file.is_file().then(|| File::open(file).ok())??.take(count).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}

/// Empty when the file cannot be read.
pub fn text(file: &Path) -> String {
    String::from_utf8_lossy(&first_bytes(file, MAX_FILE_BYTES).unwrap_or_default()).into_owned()
}

pub fn entries(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_ENTRIES);
    entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
}

/// The nearest entry called `name`, in `folder` or above it.
pub fn upwards(folder: &Path, name: &str) -> Option<PathBuf> {
    folder.ancestors().map(|folder| folder.join(name)).find(|path| path.exists())
}

/// The one visible subfolder of `folder` that holds `name`.
pub fn only_subfolder_with(folder: &Path, name: &str) -> Option<String> {
    let visible = entries(folder).into_iter().filter(|entry| !entry.starts_with('.') && entry != "node_modules");
    let mut holders = visible.take(300).filter(|entry| folder.join(entry).join(name).exists());
    holders.next().filter(|_| holders.next().is_none())
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}
