//! Tests with a manual of their own, whose pages were written for them. No command is run.

mod parts;
mod properties;
mod questions;

use std::fs;

use sayso_core::Shell;
use sayso_explain::{Part, explain};
use sayso_manual::Manual;

const PAGES: [(&str, &str); 3] = [
    ("pack", include_str!("pages/pack.1")),
    ("depot", include_str!("pages/depot.1")),
    ("depot-send", include_str!("pages/depot-send.1")),
];

struct Machine {
    manual: Manual,
    _folder: tempfile::TempDir,
}

impl Machine {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("man1")).unwrap();
        for (name, source) in PAGES {
            fs::write(folder.path().join(format!("man1/{name}.1")), source).unwrap();
        }
        Self {
            manual: Manual::new(Vec::new(), vec![folder.path().into()], &folder.path().join("cache")),
            _folder: folder,
        }
    }

    fn parts(&self, command: &str, shell: Shell) -> Vec<Part> {
        explain(command, shell, &self.manual).unwrap()
    }
}
