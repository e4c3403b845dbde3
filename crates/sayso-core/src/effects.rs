//! What a plan touches, as far as its text tells: the files that it names, and what it reaches beyond files.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Something that a copy of the files cannot stand in for. Later ones weigh more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Beyond {
    /// It waits for keys, as an editor does.
    Terminal,
    /// It leaves a job running.
    Background,
    /// It talks to another host, or to a server on this one.
    Network,
    /// It signals other processes, or changes how they run.
    Processes,
    /// It opens something in which the user goes on working, such as a window or a tmux server.
    Session,
    /// It changes system packages, services, containers, accounts, disks or the kernel.
    System,
    /// It runs as another user.
    Privileges,
}

impl Beyond {
    /// Completes "it ...".
    pub fn text(self) -> &'static str {
        match self {
            Self::Terminal => "waits for input",
            Self::Background => "leaves a job running",
            Self::Network => "uses the network or a server",
            Self::Processes => "acts on other processes",
            Self::Session => "opens a window or a session",
            Self::System => "changes the system beyond files",
            Self::Privileges => "needs another user's rights",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Touch {
    /// It is created or overwritten. A folder here is one that things are put into.
    Writes,
    Appends,
    /// With all that it holds.
    Deletes,
    /// It is moved, or gets other modes or owners, with all that it holds.
    Alters,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Absolute.
    pub path: PathBuf,
    /// The path holds wildcards for the shell to expand.
    pub is_pattern: bool,
    pub touch: Touch,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Effects {
    /// Only those whose paths are known.
    pub targets: Vec<Target>,
    /// The plan surely changes no file but its targets.
    pub targets_are_complete: bool,
    /// Some part may change files, named or not. Not so for `kill` or `systemctl stop`.
    pub may_change_files: bool,
    /// Sorted, without repeats.
    pub beyond: Vec<Beyond>,
    /// The programs that it starts by name, as written.
    pub programs: Vec<String>,
    /// Its purpose is that data cannot be recovered.
    pub shreds: bool,
    /// The user's aliases and functions that it calls. Its shell gets these and no others.
    pub user_commands: Vec<UserCommand>,
}

/// An alias or a function of the user's own shell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UserCommand {
    pub name: String,
    /// Of a function, its commands without its name.
    pub body: String,
    pub is_alias: bool,
}
