//! A repository's branches, remotes and settings, read from its files.

use std::path::{Path, PathBuf};

use super::{entries, text, upwards};

const MAX_LOOSE_REFS: usize = 500;

pub struct Repository {
    /// Holds `HEAD`. A linked worktree has its own.
    own: PathBuf,
    common: PathBuf,
    config: String,
}

impl Repository {
    pub fn around(folder: &Path) -> Option<Self> {
        let mut own = upwards(folder, ".git")?;
        if let Some(target) = text(&own).strip_prefix("gitdir: ") {
            own = own.parent()?.join(target.trim_end());
        }
        let common = own.join(text(&own.join("commondir")).trim_end());
        Some(Self { config: text(&common.join("config")), own, common })
    }

    pub fn branch(&self) -> Option<String> {
        let head = text(&self.own.join("HEAD"));
        head.strip_prefix("ref: refs/heads/").map(|name| name.trim_end().to_owned()).filter(|it| !it.starts_with('-'))
    }

    pub fn has_upstream(&self, branch: &str) -> bool {
        keys(&self.config, &format!("branch \"{branch}\"")).iter().any(|key| key == "merge")
    }

    pub fn remotes(&self) -> Vec<String> {
        let name = |line: &str| Some(line.trim().strip_prefix("[remote \"")?.strip_suffix("\"]")?.to_owned());
        self.config.lines().filter_map(name).filter(|name| !name.starts_with('-')).collect()
    }

    /// `origin`, or else the only remote.
    pub fn main_remote(&self) -> Option<String> {
        let remotes = self.remotes();
        remotes.iter().find(|name| *name == "origin" || remotes.len() == 1).cloned()
    }

    /// The names under `refs/KIND/`.
    pub fn refs(&self, kind: &str) -> Vec<String> {
        let (packed, prefix) = (text(&self.common.join("packed-refs")), format!(" refs/{kind}/"));
        let mut names: Vec<String> =
            packed.lines().filter_map(|line| Some(line.split_once(&prefix)?.1.into())).collect();
        let (root, mut unread) = (self.common.join("refs").join(kind), vec![String::new()]);
        for _ in 0..MAX_LOOSE_REFS {
            let Some(name) = unread.pop() else { break };
            let inside = entries(&root.join(&name));
            if inside.is_empty() && root.join(&name).is_file() {
                names.push(name.clone());
            }
            unread.extend(inside.iter().map(|entry| format!("{name}/{entry}").trim_start_matches('/').to_owned()));
        }
        names
    }

    /// Whatever names a commit: branches, tags, and remote branches with and without their remote.
    pub fn revisions(&self) -> Vec<String> {
        let remote = self.refs("remotes");
        let short = remote.iter().filter_map(|name| Some(name.split_once('/')?.1.to_owned())).collect();
        [self.refs("heads"), self.refs("tags"), short, remote, vec!["HEAD".into()]].concat()
    }
}

/// The keys of a section in the user's and the repository's settings.
pub fn settings(section: &str, folder: &Path, home: &Path) -> Vec<String> {
    let own = Repository::around(folder).map(|repository| repository.config).unwrap_or_default();
    let files = [text(&home.join(".gitconfig")), text(&home.join(".config/git/config")), own];
    files.iter().flat_map(|file| keys(file, section)).collect()
}

fn keys(config: &str, section: &str) -> Vec<String> {
    let (mut is_inside, mut keys) = (false, Vec::new());
    for line in config.lines().map(str::trim) {
        if let Some(heading) = line.strip_prefix('[') {
            is_inside = heading.strip_suffix(']') == Some(section);
        } else if let Some((key, _)) = line.split_once('=').filter(|_| is_inside) {
            keys.push(key.trim().to_owned());
        }
    }
    keys
}
