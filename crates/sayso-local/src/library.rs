//! The models on this machine: what a name refers to, and adding and removing downloaded ones.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use sayso_core::{Cancel, Context, Error, Folders, Result, create_private_folder, text};

use crate::{Download, Entry, Hub, catalogue, convert};

pub struct Library {
    folder: PathBuf,
    home: PathBuf,
}

/// What a model's name refers to.
#[derive(Clone, Debug)]
pub enum Choice {
    Hub(Entry),
    /// The user's own file, which sayso never removes.
    File(PathBuf),
}

/// How far an installation has come, in bytes done and bytes in all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    Downloading(u64, u64),
    Converting(u64, u64),
}

impl Choice {
    pub fn name(&self) -> String {
        match self {
            Self::Hub(entry) => entry.name.clone(),
            Self::File(path) => path.display().to_string(),
        }
    }
}

impl Library {
    pub fn new(folders: &Folders) -> Self {
        Self { folder: folders.cache.join("models"), home: folders.home.clone() }
    }

    pub fn resolve(&self, name: &str) -> Result<Choice> {
        if let Some(entry) = catalogue().iter().find(|entry| entry.name.eq_ignore_ascii_case(name)) {
            return Ok(Choice::Hub(entry.clone()));
        }
        let path = name.strip_prefix("~/").map_or_else(|| name.into(), |rest| self.home.join(rest));
        if path.is_file() {
            check_gguf(&path)?;
            return std::path::absolute(&path).map(Choice::File).cannot(format_args!("find `{name}`"));
        }
        Entry::on_hub(name).map(Choice::Hub).ok_or_else(|| {
            Error::failed(format!("there is no model or file `{name}`"))
                .hint("give a name from `sayso model list`, a GGUF file, or `OWNER/REPO/FILE.gguf`; a server's model needs `--provider custom`")
        })
    }

    /// The named model, or else the best one that is downloaded.
    pub fn current(&self, name: Option<&str>) -> Result<Option<Choice>> {
        match name {
            Some(name) => self.resolve(name).map(Some),
            None => Ok(self.entries().into_iter().map(Choice::Hub).find(|choice| self.path(choice).is_file())),
        }
    }

    /// The catalogue, then whatever else was downloaded from the hub.
    pub fn entries(&self) -> Vec<Entry> {
        let mut entries = catalogue().to_vec();
        let mut folders = vec![self.folder.clone()];
        while let Some(folder) = folders.pop() {
            for path in folder.read_dir().into_iter().flatten().flatten().map(|file| file.path()) {
                if path.is_dir() && !path.is_symlink() {
                    folders.push(path);
                } else {
                    entries.extend(path.strip_prefix(&self.folder).ok().and_then(Path::to_str).and_then(Entry::on_hub));
                }
            }
        }
        entries
    }

    /// Where the model's GGUF file is, or will be.
    pub fn path(&self, choice: &Choice) -> PathBuf {
        match choice {
            Choice::Hub(entry) => self.entry_path(entry),
            Choice::File(path) => path.clone(),
        }
    }

    pub fn entry_path(&self, entry: &Entry) -> PathBuf {
        self.folder.join(if entry.name.contains('/') { entry.name.clone() } else { format!("{}.gguf", entry.name) })
    }

    /// Downloads, checks and converts. The model appears under its name only when all of that has succeeded.
    pub fn install(
        &self,
        hub: &Hub,
        download: &Download,
        cancel: &Cancel,
        progress: &mut dyn FnMut(Stage),
    ) -> Result<()> {
        let target = self.entry_path(&download.entry);
        let workshop = workshop(&target);
        create_private_folder(&workshop)?;
        let _lock = lock(&workshop, &download.entry)?;
        let part = |name: &str| workshop.join(name.replace('/', "-"));
        let present: u64 =
            download.files.iter().filter_map(|file| part(&file.name).metadata().ok()).map(|file| file.len()).sum();
        check_space(
            &workshop,
            download.bytes().saturating_sub(present) + download.entry.converted_bytes().unwrap_or(0),
        )?;

        let mut done = 0;
        for file in &download.files {
            hub.fetch(file, &part(&file.name), &mut |bytes| {
                progress(Stage::Downloading(done + bytes, download.bytes()))
            })?;
            done += file.bytes;
        }
        let gguf = match download.entry.convert {
            Some(conversion) => {
                let report = &mut |done, all| progress(Stage::Converting(done, all));
                convert::smollm2(&workshop, &download.entry.name, conversion.quantization, cancel, report)?
            }
            None => part(&download.files[0].name),
        };
        check_gguf(&gguf)?;
        fs::rename(&gguf, &target).cannot(format_args!("write `{}`", target.display()))?;
        fs::remove_dir_all(&workshop).cannot(format_args!("remove `{}`", workshop.display()))
    }

    /// Removes a downloaded model, or an unfinished download of it. Returns whether there was either.
    pub fn remove(&self, entry: &Entry) -> Result<bool> {
        let target = self.entry_path(entry);
        let workshop = workshop(&target);
        let unfinished = workshop.exists();
        if unfinished {
            let _lock = lock(&workshop, entry)?;
            fs::remove_dir_all(&workshop).cannot(format_args!("remove `{}`", workshop.display()))?;
        }
        // The prefix cache may be absent, and is rebuilt whenever it is.
        let _ = fs::remove_file(crate::prefix_cache::path(self.folder.parent().unwrap_or(&self.folder)));
        match fs::remove_file(&target) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(unfinished),
            removed => removed.map(|()| true).cannot(format_args!("remove `{}`", target.display())),
        }
    }
}

/// The folder of a model's unfinished files. Its leading dot keeps it from being taken for a model.
fn workshop(target: &Path) -> PathBuf {
    target.with_file_name(format!(".{}.partial", target.file_name().unwrap_or_default().display()))
}

fn lock(workshop: &Path, entry: &Entry) -> Result<File> {
    let folder = File::open(workshop).cannot(format_args!("open `{}`", workshop.display()))?;
    folder.try_lock().map_err(|_| {
        Error::failed(format!("another sayso is downloading {}", entry.name)).hint("try again when it has finished")
    })?;
    Ok(folder)
}

fn check_space(folder: &Path, needed: u64) -> Result<()> {
    let disk = rustix::fs::statvfs(folder).cannot(format_args!("measure the free space of `{}`", folder.display()))?;
    let free = disk.f_bavail.saturating_mul(disk.f_frsize);
    if free < needed {
        let (needed, free) = (text::size(needed), text::size(free));
        return Err(Error::failed(format!("the model needs {needed} in `{}`, where {free} is free", folder.display()))
            .hint("free some space, or point `XDG_CACHE_HOME` at another disk"));
    }
    Ok(())
}

fn check_gguf(path: &Path) -> Result<()> {
    let mut magic = Vec::new();
    let read = File::open(path).and_then(|file| file.take(4).read_to_end(&mut magic));
    read.cannot(format_args!("read `{}`", path.display()))?;
    if magic != b"GGUF" {
        return Err(Error::failed(format!("`{}` is not a GGUF file", path.display()))
            .hint("see `sayso model list` for models that work"));
    }
    Ok(())
}
