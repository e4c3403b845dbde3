//! A folder made by a script, in which requests are answered and run.

use std::process::Command;

use sayso_core::{Level, Shell, Site};
use sayso_guard::Guard;
use sayso_phrasebook::{Answer, Phrasebook, Place, Tools};
use tempfile::TempDir;

static BOOK: Phrasebook = Phrasebook::built_in();

pub struct Folder(TempDir);

impl Folder {
    pub fn new(setup: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.shell(setup);
        folder
    }

    /// What it prints, with one space between fields and lines.
    pub fn shell(&self, script: &str) -> String {
        let output = Command::new("bash").args(["-ec", script]).current_dir(self.0.path()).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        let printed = String::from_utf8_lossy(&output.stdout).replace([',', '|', '"'], " ");
        Vec::from_iter(printed.split_whitespace().map(|word| word.trim_end_matches(".0"))).join(" ")
    }

    pub fn answer(&self, request: &str) -> Option<Answer> {
        let (folder, shell) = (self.0.path(), Shell::Bash);
        let place = Place {
            folder,
            home: folder,
            shell,
            tools: Tools::Gnu,
            package_manager: None,
            is_root: false,
            is_installed: &|_| true,
        };
        let answer = BOOK.read(request, &place).answers().first().cloned()?;
        let steps = Vec::from_iter(answer.steps.iter().map(String::as_str));
        let verdicts =
            Guard::default().verdicts(&steps, &Site { shell, folder: folder.into(), home: folder.join("home") });
        assert!(!answer.only_looks || verdicts.iter().all(|it| it.level == Level::Read), "{steps:?}: {verdicts:?}");
        Some(answer)
    }

    pub fn command(&self, request: &str) -> Option<String> {
        self.answer(request).map(|answer| answer.steps.join("\n"))
    }

    pub fn run(&self, request: &str) -> String {
        self.shell(&self.command(request).unwrap_or_else(|| panic!("no answer for `{request}`")))
    }

    pub fn refuses(&self, requests: &[&str]) {
        let answered = Vec::from_iter(requests.iter().filter_map(|request| Some((request, self.command(request)?))));
        assert!(answered.is_empty(), "{answered:#?}");
    }
}
