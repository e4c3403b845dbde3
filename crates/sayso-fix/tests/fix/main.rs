//! The crate's behaviour, through its public interface.

mod corpora;
mod limits;
mod streams;

use std::path::Path;

use sayso_core::{Shell, Site};
use sayso_fix::Failed;
use sayso_manual::Manual;
use tempfile::TempDir;

/// An empty working folder and home, on a machine without manual pages.
struct Place {
    site: Site,
    manual: Manual,
    _root: TempDir,
}

impl Place {
    fn new() -> Self {
        let root = tempfile::tempdir().unwrap();
        let site = Site { shell: Shell::Bash, folder: root.path().join("project"), home: root.path().join("home") };
        for folder in [&site.folder, &site.home] {
            std::fs::create_dir(folder).unwrap();
        }
        Self { site, manual: Manual::new(Vec::new(), Vec::new(), Path::new("/nonexistent")), _root: root }
    }

    fn failed<'a>(&'a self, command: &'a str, status: i32, output: Option<&'a str>) -> Failed<'a> {
        Failed { command, status: Some(status), output, site: &self.site, names: &[], manual: &self.manual }
    }
}
