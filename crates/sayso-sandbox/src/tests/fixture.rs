//! A folder with a file in it, a user and a Landlock version to run confined commands with.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::linux::Confinement;
use crate::linux::landlock::Abi;
use crate::reach::Reach;
use crate::scratch::Scratch;

const NOBODY: u32 = 65534;

pub struct Fixture {
    pub abi: Abi,
    /// Someone other than the user who runs the tests.
    pub user: Option<u32>,
    folder: TempDir,
}

#[derive(Debug)]
pub struct Outcome {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
    pub stopped: bool,
}

/// Each version at which the sandbox changes its method, and as root also an ordinary user on the first and last.
pub fn fixtures() -> Vec<Fixture> {
    let newest = Abi::of_kernel().expect("the tests need a kernel with Landlock");
    let older = [1, 3, 6].map(Abi).into_iter().filter(|&abi| abi < newest);
    let mut all: Vec<_> = older.chain([newest]).map(|abi| Fixture::new(abi, None)).collect();
    if rustix::process::geteuid().is_root() {
        all.extend([Abi(1), newest].map(|abi| Fixture::new(abi, Some(NOBODY))));
    }
    all
}

impl Fixture {
    fn new(abi: Abi, user: Option<u32>) -> Self {
        let folder = tempfile::Builder::new().permissions(Permissions::from_mode(0o755)).tempdir().unwrap();
        chown(folder.path(), user, user).unwrap();
        let fixture = Self { abi, user, folder };
        fixture.unconfined("echo kept > file; mkdir folder");
        fixture
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn sandbox(&self, reach: Reach, terminal: Option<&Path>) -> Confinement {
        let scratch = Scratch::new();
        chown(scratch.path().unwrap(), self.user, self.user).unwrap();
        Confinement::with(self.abi, reach, scratch, terminal).unwrap()
    }

    pub fn prepare(&self, mut command: Command, script: &str) -> Command {
        command.args(["-c", script]).current_dir(self.folder.path()).stdin(Stdio::null());
        command.env("HOME", self.folder.path()).env("LC_ALL", "C.UTF-8").env("TERM", "xterm");
        command.env("PATH", "/usr/bin:/bin:/usr/sbin:/usr/local/bin");
        for name in ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR", "BASH_ENV", "LESS"] {
            command.env_remove(name);
        }
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
    }

    pub fn bash(&self, sandbox: &Confinement, script: &str) -> Command {
        self.prepare(sandbox.command(Path::new("/bin/bash")), script)
    }

    pub fn unconfined(&self, script: &str) -> String {
        let output = self.prepare(Command::new("/bin/bash"), script).output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    pub fn run(&self, script: &str) -> Outcome {
        self.run_with(Reach::of(&[]), script)
    }

    pub fn run_with(&self, reach: Reach, script: &str) -> Outcome {
        let sandbox = self.sandbox(reach, None);
        finish(&sandbox, self.bash(&sandbox, script))
    }

    pub fn kept_file(&self) -> String {
        fs::read_to_string(self.path("file")).unwrap()
    }

    #[track_caller]
    pub fn assert_reads(&self, script: &str, expected: &str) {
        self.assert_quiet(&self.run(script), script, expected);
    }

    #[track_caller]
    pub fn assert_quiet(&self, outcome: &Outcome, script: &str, expected: &str) {
        let is_quiet = outcome.succeeded && outcome.stderr.is_empty() && !outcome.stopped;
        assert!(is_quiet && outcome.stdout.contains(expected), "{:?} {:?} {script}: {outcome:?}", self.abi, self.user);
    }

    #[track_caller]
    pub fn assert_stopped(&self, script: &str) {
        let outcome = self.run(script);
        assert!(!outcome.succeeded && outcome.stopped, "{:?} {:?} {script}: {outcome:?}", self.abi, self.user);
    }
}

pub fn finish(sandbox: &Confinement, mut command: Command) -> Outcome {
    let output = command.output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let succeeded = output.status.success();
    Outcome { stopped: sandbox.stopped_something(&format!("{stdout}{stderr}"), succeeded), succeeded, stdout, stderr }
}

/// `code` may not contain single quotes.
pub fn python(code: &str) -> String {
    format!("python3 -IS -c 'import os; {code}'")
}
