//! Where sayso keeps its files, and how it writes them so that they stay private and whole.

use std::fs::{self, DirBuilder};
use std::io::Write;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

use crate::{Context, Result};

#[derive(Clone, Debug)]
pub struct Folders {
    pub home: PathBuf,
    pub config: PathBuf,
    pub data: PathBuf,
    pub cache: PathBuf,
    /// Absent when the system gives the user no runtime folder.
    pub runtime: Option<PathBuf>,
}

impl Folders {
    pub fn from_environment() -> Result<Self> {
        let base =
            etcetera::choose_base_strategy().cannot("find the home folder").map_err(|error| error.hint("set `HOME`"))?;
        Ok(Self {
            home: base.home_dir().to_owned(),
            config: base.config_dir().join("sayso"),
            data: base.data_dir().join("sayso"),
            cache: base.cache_dir().join("sayso"),
            runtime: base.runtime_dir().map(|folder| folder.join("sayso")),
        })
    }

    pub fn settings_file(&self) -> PathBuf {
        self.config.join("config.toml")
    }
}

pub fn create_private_folder(folder: &Path) -> Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).cannot(format_args!("create `{}`", folder.display()))
}

/// Replaces a file in one step. A link is followed and the mode is kept, since people link such files into dotfiles.
pub fn replace_file(path: &Path, contents: &[u8]) -> Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = target.parent().unwrap_or(Path::new("."));
    create_private_folder(folder)?;
    let write = || -> std::io::Result<()> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(contents)?;
        if let Ok(old) = fs::metadata(&target) {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&target)?;
        Ok(())
    };
    write().cannot(format_args!("write `{}`", path.display()))
}
