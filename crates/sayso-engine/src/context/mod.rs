//! What a model is told about where it is: the machine, the shell and the folder. Nothing is run to learn it.

mod folder;
mod machine;
mod shell;

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

pub use folder::describe as describe_folder;
pub use machine::{Machine, Tools};
use sayso_core::{Error, Folders, Result, Shell, Site};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    notable: Vec<String>,
    package_managers: Vec<String>,
    projects: Vec<(String, String)>,
    git_operations: Vec<(String, String)>,
}

static KNOWN: LazyLock<Known> = LazyLock::new(|| {
    toml_edit::de::from_str(include_str!("../../data/machine.toml")).expect("the built-in machine data is valid")
});

/// Where a request was made.
#[derive(Clone, Debug)]
pub struct Context {
    pub site: Site,
    /// Absent when the chosen shell is not installed. Commands for it can then be shown, and not run.
    pub shell_program: Option<PathBuf>,
}

impl Context {
    pub fn here(wanted: Option<Shell>, folders: &Folders) -> Result<Self> {
        let (shell, shell_program) = shell::choose(wanted);
        Ok(Self { site: Site { shell, folder: current_folder()?, home: folders.home.clone() }, shell_program })
    }
}

pub fn current_folder() -> Result<PathBuf> {
    let real = std::env::current_dir().map_err(|error| {
        Error::failed(format!("cannot use the current folder: {error}")).hint("change to a folder that exists")
    })?;
    // The shell's spelling of the folder decides where `cd ..` leads after a link.
    let spelled = std::env::var_os("PWD").map(PathBuf::from);
    let is_same = |spelled: &PathBuf| spelled.is_absolute() && spelled.canonicalize().is_ok_and(|path| path == real);
    Ok(spelled.filter(is_same).unwrap_or(real))
}

/// Relative entries are left out, so that no file of the current folder passes for an installed program.
fn search_path() -> Vec<PathBuf> {
    let path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
    std::env::split_paths(&path).filter(|folder| folder.is_absolute()).collect()
}

pub fn find_program(name: &str) -> Option<PathBuf> {
    let is_program =
        |path: &Path| path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0);
    search_path().into_iter().map(|folder| folder.join(name)).find(|path| is_program(path))
}
