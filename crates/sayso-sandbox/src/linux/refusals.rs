//! The record of what the sandbox refused, and whether any of it mattered to the command.
//!
//! Neither source is enough alone. Output can merely quote an error, and many programs try to write a cache and
//! carry on without it. So a refusal counts when it really happened and the command's end bears it out.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MOST_NAMES: usize = 64;
const REFUSAL_WORDS: [&str; 4] = ["permission denied", "is denied", "operation not permitted", "read-only"];
const SOCKET_WORDS: [&str; 4] = ["socket", "connect", "dial", "netlink"];

/// Parts of the paths that programs write in passing.
const HOUSEKEEPING: [&str; 9] = [
    "/.cache/",
    "/cache/",
    "/__pycache__/",
    "/index.lock/",
    "/.local/state/",
    "/_logs/",
    "/hsperfdata_",
    "/dev/log/",
    "/systemd/journal/",
];

/// Folders that programs make on their way to those paths, in a fresh home.
const BASE_FOLDERS: [&str; 3] = [".config", ".local", ".local/share"];

#[derive(Default)]
pub struct Refusals(Mutex<Record>);

#[derive(Default)]
struct Record {
    /// Something other than housekeeping was refused.
    change: bool,
    socket_probe: bool,
    /// Something may have been refused that only the output can confirm, as when a process hides its memory.
    unclear: bool,
    file_names: BTreeSet<String>,
}

impl Refusals {
    pub fn note_call(&self) {
        self.record().change = true;
    }

    pub fn note_socket_probe(&self) {
        self.record().socket_probe = true;
    }

    pub fn note_unclear(&self) {
        self.record().unclear = true;
    }

    pub fn note_path(&self, path: &Path) {
        let text = format!("{}/", path.display());
        let mut record = self.record();
        record.change |= !HOUSEKEEPING.iter().any(|part| text.contains(part))
            && !BASE_FOLDERS.iter().any(|folder| path.ends_with(folder));
        if record.file_names.len() < MOST_NAMES {
            record.file_names.extend(path.file_name().map(|name| name.to_string_lossy().to_ascii_lowercase()));
        }
    }

    pub fn mattered(&self, output_tail: &str, succeeded: bool) -> bool {
        let record = self.record();
        let output = output_tail.to_ascii_lowercase();
        let mut complaints = output.lines().filter(|line| speaks_of_refusal(line));
        if record.change {
            return !succeeded || complaints.next().is_some();
        }
        // `ss` and `ip` say this and still succeed.
        if record.socket_probe && output.contains("netlink socket: operation not permitted") {
            return true;
        }
        let is_borne_out = |line: &str| {
            record.unclear
                || record.file_names.iter().any(|name| line.contains(name))
                || (record.socket_probe && SOCKET_WORDS.iter().any(|word| line.contains(word)))
        };
        // The kernel refuses a missing capability out of the supervisor's sight, and root is otherwise never refused.
        let lacked_capability = rustix::process::geteuid().is_root()
            && output.trim_end().lines().next_back().is_some_and(|line| line.contains("operation not permitted"));
        !succeeded && (lacked_capability || complaints.any(is_borne_out))
    }

    fn record(&self) -> MutexGuard<'_, Record> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn speaks_of_refusal(output: &str) -> bool {
    let output = output.to_ascii_lowercase();
    REFUSAL_WORDS.iter().any(|words| output.contains(words))
}
