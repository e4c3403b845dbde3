//! The system and its programs. Looking for them is slow on a long `PATH`, so the result is cached until that changes.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{KNOWN, find_program, search_path};

const OS_RELEASE: &str = "/etc/os-release";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tools {
    Gnu,
    Bsd,
    BusyBox,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Machine {
    pub system: String,
    pub tools: Tools,
    pub package_manager: Option<String>,
    pub programs: Vec<String>,
    pub is_root: bool,
}

impl Machine {
    pub fn load(cache_folder: &Path) -> Self {
        let file = cache_folder.join("machine.json");
        let stamp = stamp();
        let cached = fs::read(&file).ok().and_then(|bytes| serde_json::from_slice::<(u64, Self)>(&bytes).ok());
        if let Some((_, machine)) = cached.filter(|(cached_stamp, _)| *cached_stamp == stamp) {
            return machine;
        }
        let machine = Self::survey();
        // A cache that cannot be written, or is read half-written, only costs another survey.
        if let (Ok(()), Ok(json)) =
            (sayso_core::create_private_folder(cache_folder), serde_json::to_vec(&(stamp, &machine)))
        {
            let _ = fs::write(file, json);
        }
        machine
    }

    fn survey() -> Self {
        let installed = |name: &&String| find_program(name).is_some();
        Self {
            system: format!("{} {}", system_name(), std::env::consts::ARCH),
            tools: tools(),
            package_manager: KNOWN.package_managers.iter().find(installed).cloned(),
            programs: KNOWN.notable.iter().filter(installed).cloned().collect(),
            is_root: rustix::process::geteuid().is_root(),
        }
    }

    pub fn describe(&self) -> String {
        let tools = match self.tools {
            Tools::Gnu => "GNU",
            Tools::Bsd => "BSD",
            Tools::BusyBox => "BusyBox",
        };
        let packages = self.package_manager.as_ref().map(|name| format!(", packages from {name}")).unwrap_or_default();
        let user = if self.is_root { ", as root" } else { "" };
        format!("System: {}, {tools} tools{packages}{user}.\nAlso installed: {}.", self.system, self.programs.join(" "))
    }
}

/// Installing or removing a program changes the time of its folder.
fn stamp() -> u64 {
    let mut hasher = DefaultHasher::new();
    (env!("CARGO_PKG_VERSION"), rustix::process::geteuid().as_raw()).hash(&mut hasher);
    for path in search_path().into_iter().chain([OS_RELEASE.into()]) {
        (path.metadata().and_then(|file| file.modified()).ok(), path).hash(&mut hasher);
    }
    hasher.finish()
}

fn system_name() -> String {
    let release = fs::read_to_string(OS_RELEASE).unwrap_or_default();
    match (release.lines().find_map(|line| line.strip_prefix("PRETTY_NAME=")), std::env::consts::OS) {
        (Some(name), "linux") if !name.contains("Linux") => format!("{} Linux", name.trim_matches(['"', '\''])),
        (Some(name), _) => name.trim_matches(['"', '\'']).to_owned(),
        (None, "macos") => "macOS".to_owned(),
        (None, system) => system.to_owned(),
    }
}

/// Judged by `sed`, whose options differ most.
fn tools() -> Tools {
    let sed = find_program("sed").and_then(|sed| sed.canonicalize().ok()).unwrap_or_default();
    match sed.file_name().and_then(|name| name.to_str()) {
        Some("busybox" | "toybox") => Tools::BusyBox,
        Some("gsed") => Tools::Gnu,
        _ if cfg!(target_os = "linux") => Tools::Gnu,
        _ => Tools::Bsd,
    }
}
