//! Where the background process listens: a socket named for this build, in a folder that only the user can enter.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use sayso_core::{Context, Error, Folders, Result, create_private_folder};

/// A socket's path holds 103 bytes on macOS, of which the name takes 23.
const MAX_FOLDER_BYTES: usize = 80;

pub struct Address {
    folder: PathBuf,
    /// Keeps apart the processes of homes that share a runtime folder.
    home_tag: String,
}

impl Address {
    pub fn new(folders: &Folders) -> Result<Self> {
        let user = rustix::process::geteuid().as_raw();
        // After `su`, the variable may still name the other user's folder.
        let usable = |folder: &PathBuf| {
            let base = folder.parent().and_then(|base| base.metadata().ok());
            folder.as_os_str().len() <= MAX_FOLDER_BYTES && base.is_some_and(|base| base.uid() == user)
        };
        let folder = folders.runtime.clone().filter(usable).unwrap_or_else(|| format!("/tmp/sayso-{user}").into());
        create_private_folder(&folder)?;
        let found = fs::symlink_metadata(&folder).cannot(format_args!("read `{}`", folder.display()))?;
        if !found.is_dir() || found.uid() != user || found.mode() & 0o077 != 0 {
            return Err(Error::failed(format!("`{}` is not a folder that only you can enter", folder.display()))
                .hint("remove it, or set `XDG_RUNTIME_DIR` to a folder of your own"));
        }
        Ok(Self { folder, home_tag: format!("{:08x}-", hash(&folders.cache) as u32) })
    }

    pub fn socket(&self) -> Result<PathBuf> {
        Ok(self.folder.join(format!("{}{:08x}.sock", self.home_tag, build_identity()? as u32)))
    }

    /// This build's socket, and those of builds that ran before an upgrade.
    pub fn all_sockets(&self) -> Vec<PathBuf> {
        let files = self.folder.read_dir().into_iter().flatten().flatten();
        files
            .filter(|file| file.file_name().to_string_lossy().starts_with(&self.home_tag))
            .map(|file| file.path())
            .collect()
    }
}

/// Held while a socket is made or removed.
pub fn lock(socket: &Path) -> Result<File> {
    sayso_core::lock_folder(socket.parent().unwrap_or(socket))
}

pub fn own_program() -> Result<PathBuf> {
    std::env::current_exe().cannot("find sayso's own program")
}

/// Differs whenever sayso or the model's file is replaced.
pub fn identity(model: &Path) -> Result<u64> {
    Ok(hash(&(build_identity()?, model, file_identity(model)?)))
}

fn build_identity() -> Result<u64> {
    file_identity(&own_program()?)
}

fn file_identity(path: &Path) -> Result<u64> {
    let file = path.metadata().cannot(format_args!("read `{}`", path.display()))?;
    Ok(hash(&(file.len(), file.mtime(), file.mtime_nsec())))
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
