//! What the guard concludes about a command, and the modes that set thresholds over it.

use std::fmt::{self, Display};
use std::ops::Range;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Changes nothing, prints no secret, and contacts only services that the user has configured.
    Read,
    /// May print secrets.
    Sensitive,
    /// An ordinary change, a network request, or an unknown program.
    Change,
    /// Destructive or hard to reverse.
    Danger,
    /// Catastrophic. Never runs.
    Blocked,
}

impl Level {
    pub const ALL: [Self; 5] = [Self::Read, Self::Sensitive, Self::Change, Self::Danger, Self::Blocked];

    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Sensitive => "sensitive",
            Self::Change => "change",
            Self::Danger => "danger",
            Self::Blocked => "blocked",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name().eq_ignore_ascii_case(name))
    }
}

impl Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Reason {
    pub level: Level,
    /// Plain words, such as "deletes files found by a search".
    pub text: String,
    /// The bytes of the command that the reason is about.
    pub span: Range<usize>,
}

/// Something beyond files that a confined `read` may reach.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Grant {
    /// IP sockets, for clients of a service that the user has configured, such as `kubectl get`.
    Network,
    /// The kernel's tables of interfaces, routes and sockets, for `ip` and `ss`.
    Netlink,
    /// The socket of Docker, Podman or containerd.
    Containers,
    /// D-Bus and systemd's own sockets.
    ServiceManager,
    /// The local sockets of PostgreSQL, MySQL and Redis.
    Database,
    /// The sockets of tmux and screen.
    Multiplexer,
}

/// What a `read` needs in order to work while confined.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Access {
    /// Sorted, without repeats.
    pub grants: Vec<Grant>,
    /// Whether a program in the command can start others that the text does not name, as `git` can through a
    /// repository's settings. Such a command runs unasked only where the kernel confines it.
    pub starts_others: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub level: Level,
    /// Gravest first, and never empty.
    pub reasons: Vec<Reason>,
    pub access: Access,
    /// The user chose "always allow" for every part of the command that is above `read`.
    pub allowed: bool,
}

impl Verdict {
    /// Adds a reason from outside the rules. The level can only go up.
    pub fn raise(&mut self, reason: Reason) {
        if reason.level > self.level {
            self.level = reason.level;
            self.allowed = false;
            self.reasons.insert(0, reason);
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    /// Everything asks.
    Ask,
    /// A `read` runs unasked.
    #[default]
    Auto,
    /// Nothing runs.
    Plan,
}
