//! Confinement on macOS: a Seatbelt profile, applied by `sandbox-exec`.

use std::ffi::OsString;
use std::path::Path;

use crate::reach::Reach;

const READ_ONLY: &str = r#"(version 1)
(deny default)
(allow file-read* process-fork process-exec sysctl-read user-preference-read iokit-get-properties)
(allow process-info-listpids process-info-pidinfo process-info-pidfdinfo process-info-rusage)
(allow process-info* signal (target same-sandbox))
(allow ipc-posix-shm-read*)
(allow mach-lookup
  (global-name "com.apple.system.opendirectoryd.libinfo")
  (global-name "com.apple.system.opendirectoryd.membership")
  (global-name "com.apple.system.notification_center")
  (global-name "com.apple.bsd.dirhelper"))
(allow file-write-data file-ioctl (literal "/dev/null") (literal "/dev/zero") (literal "/dev/tty") (subpath "/dev/fd"))
(allow system-socket (socket-domain AF_UNIX))
"#;

/// Seatbelt starts no set-user-ID program, and `ps` is one. It writes nothing and starts nothing.
const PROCESS_LIST: &str = "(allow process-exec (literal \"/bin/ps\") (with no-sandbox))\n";

const NETWORK: &str = r#"(allow network-outbound (remote ip))
(allow network-bind (local ip))
(allow mach-lookup
  (global-name "com.apple.SystemConfiguration.configd")
  (global-name "com.apple.SystemConfiguration.DNSConfiguration")
  (global-name "com.apple.dnssd.service")
  (global-name "com.apple.trustd")
  (global-name "com.apple.trustd.agent"))
"#;

/// `TIOCSTI` by number, since older systems do not know the name. It comes last because the last match wins.
const NO_TYPING: &str = "(deny file-ioctl (ioctl-command #x80017472))\n";

/// What `sandbox-exec` takes before the program. Paths travel as parameters, so none can alter the profile.
pub fn arguments(reach: &Reach, scratch: Option<&Path>, terminal: Option<&Path>) -> Vec<OsString> {
    let mut profile = [READ_ONLY, PROCESS_LIST].concat();
    let mut arguments = Vec::new();
    let mut parameter = |path: &Path| {
        let name = format!("PATH_{}", arguments.len());
        let mut definition = OsString::from(format!("-D{name}="));
        definition.push(path);
        arguments.push(definition);
        format!("(param \"{name}\")")
    };
    if let Some(folder) = scratch {
        profile += &format!("(allow file-write* (subpath {}))\n", parameter(folder));
    }
    if let Some(terminal) = terminal {
        profile += &format!("(allow file-write-data file-ioctl (literal {}))\n", parameter(terminal));
    }
    if reach.local_services || reach.network {
        for socket in &reach.sockets {
            profile += &format!("(allow network-outbound (remote unix-socket (subpath {})))\n", parameter(socket));
        }
    }
    if reach.network {
        profile += NETWORK;
    }
    if reach.network || reach.netlink {
        profile += "(allow system-socket (require-all (socket-domain AF_SYSTEM) (socket-protocol 2)))\n";
    }
    profile += NO_TYPING;
    arguments.extend(["-p".into(), profile.into(), "--".into()]);
    arguments
}

/// Seatbelt refuses with `EPERM`, while file modes refuse with `EACCES`.
pub fn output_shows_refusal(output_tail: &str, succeeded: bool) -> bool {
    !succeeded && output_tail.to_ascii_lowercase().contains("operation not permitted")
}

#[cfg(seatbelt)]
pub struct Confinement {
    arguments: Vec<OsString>,
    scratch: crate::scratch::Scratch,
}

#[cfg(seatbelt)]
impl Confinement {
    const LAUNCHER: &str = "/usr/bin/sandbox-exec";

    pub fn is_available() -> bool {
        Path::new(Self::LAUNCHER).exists()
    }

    pub fn new(grants: &[sayso_core::Grant], terminal: Option<&Path>) -> sayso_core::Result<Self> {
        if !Self::is_available() {
            return Err(crate::unavailable());
        }
        let scratch = crate::scratch::Scratch::new();
        Ok(Self { arguments: arguments(&Reach::of(grants), scratch.path(), terminal), scratch })
    }

    pub fn command(&self, program: &Path) -> std::process::Command {
        let mut command = std::process::Command::new(Self::LAUNCHER);
        self.scratch.redirect_writes(command.args(&self.arguments).arg(program));
        command
    }

    pub fn stopped_something(&self, output_tail: &str, succeeded: bool) -> bool {
        output_shows_refusal(output_tail, succeeded)
    }
}
