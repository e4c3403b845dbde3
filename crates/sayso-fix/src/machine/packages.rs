//! This system's package manager, and the package that holds a program.

use super::{is_root, programs};
use crate::data::{self, is_among};

const PACKAGES: &str = include_str!("../../data/packages.txt");

/// The program, its words for installing, and whether it needs root.
const MANAGERS: [(&str, &str, bool); 7] = [
    ("apt", "install", true),
    ("dnf", "install", true),
    ("yum", "install", true),
    ("pacman", "-S", true),
    ("apk", "add", true),
    ("zypper", "install", true),
    ("brew", "install", false),
];

/// The program that installs packages here.
pub fn manager() -> Option<&'static str> {
    MANAGERS.iter().map(|manager| manager.0).find(|name| programs::is_installed(name))
}

pub fn is_manager(program: &str) -> bool {
    program == "apt-get" || MANAGERS.iter().any(|manager| manager.0 == program)
}

/// The command that installs `packages`, which are shell words.
pub fn install(packages: &str) -> Option<String> {
    let installed = manager()?;
    let (name, verb, needs_root) = MANAGERS.into_iter().find(|manager| manager.0 == installed)?;
    let prefix = if needs_root { as_root() } else { String::new() };
    Some(format!("{prefix}{name} {verb} {packages}"))
}

/// What goes before a command that needs root. Containers run as root and have no `sudo`.
pub fn as_root() -> String {
    if is_root() && !programs::is_installed("sudo") { String::new() } else { format!("{} ", programs::elevator()) }
}

/// A real program or header, which is therefore no slip of the finger.
pub fn is_known(file: &str) -> bool {
    line_of(file).is_some() || data::is_listed("unpackaged-programs", file)
}

/// The command that installs a program or a header.
pub fn provide(file: &str) -> Option<String> {
    match line_of(file)?.strip_prefix("! ") {
        Some(command) => Some(command.replace('*', file)),
        None => install(&package(file)?.replace('*', file)),
    }
}

/// The name of a file's package on this system, or `*` for its own.
pub fn package(file: &str) -> Option<&'static str> {
    let choices = line_of(file).filter(|choices| !choices.starts_with('!'))?;
    let manager = manager().map(|name| if name == "yum" { "dnf" } else { name })?;
    let own = choices.split(' ').find_map(|choice| choice.strip_prefix(manager)?.strip_prefix(':'));
    own.or_else(|| choices.split(' ').find(|choice| !choice.contains(':')))
}

fn line_of(file: &str) -> Option<&'static str> {
    let mut lines = data::lines(PACKAGES).filter_map(|line| line.split_once(" = "));
    lines.find(|(files, _)| is_among(files, file)).map(|(_, choices)| choices)
}
