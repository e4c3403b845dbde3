//! Paths in one spelling, and how much harm a change to each would do.

pub mod secrets;
pub mod variables;
pub mod windows;

use crate::value::{FOUND, UNKNOWN, Value};
use crate::wildcard;

/// Losing any of these leaves a machine that does not work, or users without their files.
const VITAL: &str = "/bin /boot /dev /etc /home /lib /lib32 /lib64 /opt /proc /root /sbin /srv /sys /usr /var /usr/bin \
    /usr/lib /usr/lib64 /usr/sbin /usr/share /var/lib /Applications /Library /System /Users /private \
    /private/etc /private/var /windows /windows/system32 /users /programdata";
const SYSTEM_TREES: [&str; 9] = ["bin", "boot", "lib", "lib64", "sbin", "proc", "sys", "System", "windows"];
const CRITICAL: &str = "/etc/passwd /etc/shadow /etc/group /etc/gshadow /etc/sudoers* /etc/fstab /etc/crypttab /etc/pam.d* \
    /etc/ld.so.* /etc/ssh* /usr/bin* /usr/sbin* /usr/lib* /dev/mem /dev/kmem /dev/port */.ssh */.ssh/authorized_keys* \
    */.git/index */.git/HEAD */.git/objects/*";
const DISKS: &str = "sd* hd* vd* xvd* nvme* mmcblk* disk* rdisk* md* dm-* mapper* nbd* ada* root";
const START_UP: &str =
    ".bashrc .bash_profile .bash_login .profile .zshrc .zshenv .zprofile .zlogin config.fish *profile.ps1";
const DATABASES: &str = "*.db *.db3 *.sqlite *.sqlite3 *.s3db *.duckdb *.db-wal *.sqlite*-wal *.mdb *.accdb *.mdf *.ldf \
    *.ibd ibdata? *.rdb *.aof *.kdbx *.realm";
/// Words in a name that mark a database as a spare, which is usually being made rather than replaced.
const SPARE: &str = "backup backups bak copy snapshot old new tmp temp";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Such as `/dev/null`.
    Sink,
    Socket,
    Disk,
    Root,
    Home,
    SystemFolder,
    Critical,
    StartUp,
    Ordinary,
}

/// A path with no `.`, `..` or doubled slashes. It is absolute, or starts with `UNKNOWN`.
pub struct Target {
    pub path: String,
    pub glob: bool,
}

impl Target {
    pub fn new(value: &Value, folder: &str) -> Self {
        let base = if value.text.starts_with(['/', UNKNOWN]) { "" } else { folder };
        let mut path = String::with_capacity(base.len() + value.text.len() + 2);
        for part in base.split('/').chain(value.text.split('/')) {
            match part {
                "" | "." => {}
                ".." if !path.ends_with(UNKNOWN) => path.truncate(path.rfind('/').unwrap_or(0)),
                _ if path.is_empty() && part.starts_with(UNKNOWN) => path.push_str(part),
                _ => path.extend(["/", part]),
            }
        }
        if path.is_empty() {
            path.push('/');
        }
        Self { path, glob: value.glob }
    }

    /// The same path if every variable of unknown value is empty.
    pub fn if_empty(&self) -> Option<Self> {
        let text = self.path.replace(UNKNOWN, "");
        // With no slash after the variable, what is left is a name in the current folder.
        (text != self.path && text.starts_with('/'))
            .then(|| Self::new(&Value { glob: self.glob, ..Value::new(text) }, "/"))
    }

    pub fn is_database(&self) -> bool {
        let name = self.path.rsplit('/').next().unwrap_or_default().to_lowercase();
        listed(DATABASES, &name) && !name.split(|c: char| !c.is_alphabetic()).any(|word| listed(SPARE, word))
    }

    pub fn kind(&self, home: &str) -> Kind {
        let mut path = self.path.as_str();
        if let Some(device) = path.strip_prefix("/dev/") {
            if ["null", "zero", "stdout", "stderr", "tty", "fd/1", "fd/2"].contains(&device) {
                return Kind::Sink;
            } else if device.starts_with("tcp/") || device.starts_with("udp/") {
                return Kind::Socket;
            } else if listed(DISKS, device) {
                return Kind::Disk;
            }
        }
        // All that a folder holds is as much as the folder.
        while let Some((folder, name)) = path.rsplit_once('/')
            && self.glob
            && name.contains('*')
            && (name.chars().all(|c| "*?.[!^]".contains(c)) || name.starts_with('[') && name.ends_with("]*"))
        {
            path = folder;
        }
        let is =
            |known: &str| path == known || (self.glob && depth(path) == depth(known) && wildcard::matches(path, known));
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        if path.len() <= 1 {
            Kind::Root
        } else if is(home) || (["/home", "/Users", "/users"].contains(&folder) && !name.contains(FOUND)) {
            Kind::Home
        } else if VITAL.split(' ').any(is)
            || path.starts_with("/program files") && folder.is_empty()
            || is_above(path, home)
        {
            Kind::SystemFolder
        } else if listed(CRITICAL, path) || path.split('/').nth(1).is_some_and(|top| SYSTEM_TREES.contains(&top)) {
            Kind::Critical
        } else if listed(START_UP, name) {
            Kind::StartUp
        } else {
            Kind::Ordinary
        }
    }
}

fn depth(path: &str) -> usize {
    path.matches('/').count()
}

fn is_above(folder: &str, path: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

/// Whether a list of patterns, separated by spaces, has one that matches.
pub fn listed(patterns: &str, text: &str) -> bool {
    patterns.as_bytes().split(|&byte| byte == b' ').any(|pattern| wildcard::matches(pattern, text))
}
