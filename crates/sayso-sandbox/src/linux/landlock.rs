//! The Landlock ruleset: where a confined process may write and connect.
//!
//! It is made in the new process, because only there are the redirected streams known. The `landlock` crate
//! does not promise to be safe between `fork` and `exec`, so the three system calls are made directly.

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::path::{Path, PathBuf};
use std::ptr;

use rustix::fs::{Mode, OFlags};

use super::checked;

const WRITE_FILE: u64 = 1 << 1;
/// Removing folders and files, and making each of the seven kinds of node.
const CHANGE_FOLDER: u64 = 0b1_1111_1111 << 4;
const MAKE_DEVICE: u64 = 1 << 6 | 1 << 11;
const REFER: u64 = 1 << 13;
const TRUNCATE: u64 = 1 << 14;
const IOCTL_DEVICE: u64 = 1 << 15;
const RESOLVE_UNIX: u64 = 1 << 16;
const SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS: u64 = 0b11;
const WRITE_STREAM: u64 = WRITE_FILE | TRUNCATE | IOCTL_DEVICE;

const QUERY_VERSION: usize = 1;
const RULE_PATH_BENEATH: usize = 1;
/// Higher descriptors stay writable, but cannot be opened again by name when they are files.
const INHERITED_DESCRIPTORS: RawFd = 256;

pub const WRITABLE_DEVICES: [&str; 4] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/tty"];

/// The version of Landlock. Every version is enough, since seccomp fills the gaps of the older ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Abi(pub u32);

impl Abi {
    pub fn of_kernel() -> Option<Self> {
        // SAFETY: the version query reads no memory.
        let version =
            unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, ptr::null::<u8>(), 0usize, QUERY_VERSION) };
        u32::try_from(version).ok().filter(|&version| version > 0).map(Self)
    }

    pub fn guards_truncation(self) -> bool {
        self.0 >= 3
    }

    pub fn scopes_signals(self) -> bool {
        self.0 >= 6
    }

    pub fn guards_socket_paths(self) -> bool {
        self.0 >= 9
    }

    fn handled_rights(self) -> u64 {
        let later = [
            (self.0 >= 2, REFER),
            (self.guards_truncation(), TRUNCATE),
            (self.0 >= 5, IOCTL_DEVICE),
            (self.guards_socket_paths(), RESOLVE_UNIX),
        ];
        later.iter().filter(|(known, _)| *known).fold(WRITE_FILE | CHANGE_FOLDER, |all, (_, right)| all | right)
    }
}

#[repr(C)]
struct RulesetAttributes {
    files: u64,
    network: u64,
    scopes: u64,
}

#[repr(C, packed)]
struct PathBeneath {
    rights: u64,
    descriptor: RawFd,
}

pub struct Ruleset {
    abi: Abi,
    places: Vec<(OwnedFd, u64)>,
}

impl Ruleset {
    pub fn new(abi: Abi, scratch: Option<&Path>, terminal: Option<&Path>, sockets: &[PathBuf]) -> io::Result<Self> {
        let place = |path: &Path, rights| {
            rustix::fs::open(path, OFlags::PATH | OFlags::CLOEXEC, Mode::empty()).map(|place| (place, rights))
        };
        let mut places = Vec::new();
        places.extend(scratch.map(|folder| place(folder, !(MAKE_DEVICE | IOCTL_DEVICE))).transpose()?);
        places.extend(terminal.map(|terminal| place(terminal, WRITE_STREAM)).transpose()?);
        places.extend(WRITABLE_DEVICES.iter().flat_map(|device| place(Path::new(device), WRITE_STREAM)));
        if abi.guards_socket_paths() {
            places.extend(sockets.iter().flat_map(|socket| place(socket, RESOLVE_UNIX)));
        }
        Ok(Self { abi, places })
    }

    /// Async-signal-safe.
    pub fn enforce(&self) -> io::Result<()> {
        let scopes = if self.abi.scopes_signals() { SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS } else { 0 };
        let attributes = RulesetAttributes { files: self.abi.handled_rights(), network: 0, scopes };
        // SAFETY: the pointer and size describe `attributes`. Older kernels accept the later fields while they are zero.
        let created = checked(unsafe {
            libc::syscall(libc::SYS_landlock_create_ruleset, &raw const attributes, size_of_val(&attributes), 0usize)
        })?;
        // SAFETY: the kernel has just returned this descriptor, and nothing else owns it.
        let ruleset = unsafe { OwnedFd::from_raw_fd(created as RawFd) };
        for (place, rights) in &self.places {
            self.allow(&ruleset, place.as_raw_fd(), *rights)?;
        }
        for descriptor in (0..INHERITED_DESCRIPTORS).filter(|&descriptor| is_inherited_for_writing(descriptor)) {
            // Pipes and sockets take no rule, and need none.
            let _ = self.allow(&ruleset, descriptor, WRITE_STREAM);
        }
        // SAFETY: the call reads no memory.
        checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0usize) }).map(drop)
    }

    fn allow(&self, ruleset: &OwnedFd, descriptor: RawFd, rights: u64) -> io::Result<()> {
        let rule = PathBeneath { rights: rights & self.abi.handled_rights(), descriptor };
        // SAFETY: `rule` has the layout that this kind of rule takes, and outlives the call.
        checked(unsafe {
            libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), RULE_PATH_BENEATH, &raw const rule, 0usize)
        })
        .map(drop)
    }
}

fn is_inherited_for_writing(descriptor: RawFd) -> bool {
    // SAFETY: both queries read no memory, and merely fail on a closed descriptor.
    unsafe {
        libc::fcntl(descriptor, libc::F_GETFD) == 0
            && matches!(libc::fcntl(descriptor, libc::F_GETFL) & 0b11, libc::O_WRONLY | libc::O_RDWR)
    }
}
