//! Windows paths and PowerShell drives in the form of other paths: lower case, with slashes and no drive letter.

use sayso_core::Shell;

use super::{listed, variables};
use crate::value::UNKNOWN;

/// Where drives of variables are filed, since they hold what this file holds.
pub const ENVIRONMENT: &str = "/proc/self/environ";
const HIVES: &str = "hklm hkey_local_machine hkcr hkey_classes_root hku hkey_users";
const LOCAL_HOSTS: [&str; 4] = [".", "?", "wsl$", "wsl.localhost"];

/// Whether it starts at a drive or a hive, which shows a Windows path in any shell.
pub fn is_rooted(path: &str) -> bool {
    let is_root = |root: &str| matches!(root.as_bytes(), [_, b':']) || listed(HIVES, &root.to_ascii_lowercase());
    path.split_once('\\').is_some_and(|(root, _)| is_root(root) && !path.contains('/'))
}

/// Whether it is a UNC path to another computer, as in `\\host\share`.
pub fn is_share(path: &str) -> bool {
    let lowered = path.to_lowercase().replace('\\', "/");
    let path = lowered.split_once("filesystem::").map_or(lowered.as_str(), |(_, path)| path);
    let rest = ["//?/unc/", "//./unc/", "/??/unc/", "//"].iter().find_map(|start| path.strip_prefix(start));
    rest.and_then(|rest| rest.split_once('/'))
        .is_some_and(|(host, _)| !host.is_empty() && !host.contains(' ') && !LOCAL_HOSTS.contains(&host))
}

pub fn portable(path: &str, shell: Shell, home: &str) -> String {
    let lowered = path.to_lowercase().replace('\\', "/");
    let path = match lowered.split_once("::") {
        Some((provider, name)) if provider.ends_with("environment") => return variable(name),
        Some((_, path)) => path,
        None => &lowered,
    };
    let path = path.strip_prefix("//?/").unwrap_or(path);
    let (first, rest) = path.split_once([':', '/']).unwrap_or((path, ""));
    let (is_drive, rest) = (path[first.len()..].starts_with(':'), rest.trim_matches('/'));
    match first {
        "nul" if shell == Shell::Cmd && rest.is_empty() => "/dev/null".into(),
        "~" if shell == Shell::PowerShell => format!("{home}/{rest}"),
        "" if rest.starts_with("./physicaldrive") => "/dev/disk".into(),
        "env" | "variable" if is_drive => variable(rest),
        _ if listed(HIVES, first) && ["", "*", "software", "system", "sam", "security"].contains(&rest) => {
            "/windows".into()
        }
        _ if listed(HIVES, first) || first == "hkcu" => format!("/registry/{first}/{rest}"),
        // `C:name` is relative to the current folder of that drive.
        _ if is_drive && first.len() == 1 && !rest.is_empty() && !path[2..].starts_with('/') => rest.into(),
        _ if is_drive && first.len() == 1 => format!("/{rest}"),
        _ => path.into(),
    }
}

fn variable(name: &str) -> String {
    let may_be_secret = name.is_empty() || name.contains(['*', '?', '[', '.', UNKNOWN]) || variables::is_secret(name);
    if may_be_secret { ENVIRONMENT.into() } else { format!("/environment/{name}") }
}
