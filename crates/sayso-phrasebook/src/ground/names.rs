//! Whether a word names a real branch or user. Files are read, because running `git` can run a repository's programs.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::shape::read_start;

pub fn is_branch(folder: &Path, name: &str) -> bool {
    is_reference(folder, name, &["heads", "tags", "remotes", "remotes/origin"])
}

pub fn is_tag(folder: &Path, name: &str) -> bool {
    is_reference(folder, name, &["tags"]) && !is_reference(folder, name, &["heads"])
}

/// Whether git tracks a path that is given from the top of the repository. A large index is read only in part.
pub fn is_in_index(folder: &Path, path: &str) -> bool {
    const MAX_BYTES: u64 = 1 << 18;
    let (index, mut bytes) = (folder.join(".git/index"), Vec::new());
    let is_read =
        index.is_file() && File::open(index).and_then(|it| it.take(MAX_BYTES).read_to_end(&mut bytes)).is_ok();
    // Each path follows its own length.
    let wanted = [&[path.len() as u8], path.as_bytes(), &[0]].concat();
    is_read && bytes.windows(wanted.len()).any(|it| it == wanted)
}

fn is_reference(folder: &Path, name: &str, kinds: &[&str]) -> bool {
    let Some(git) = git_folder(folder).filter(|_| !name.contains("..")) else { return false };
    let packed = read_start(&git.join("packed-refs")).unwrap_or_default();
    kinds.iter().any(|kind| {
        let reference = format!("refs/{kind}/{name}");
        git.join(&reference).is_file() || packed.lines().any(|line| line.split(' ').nth(1) == Some(&reference))
    })
}

pub fn is_in_repository(folder: &Path) -> bool {
    git_folder(folder).is_some()
}

/// The local branches.
pub fn branches(folder: &Path) -> BTreeSet<String> {
    const MAX_BRANCHES: usize = 500;
    let Some(git) = git_folder(folder) else { return BTreeSet::new() };
    let packed = read_start(&git.join("packed-refs")).unwrap_or_default();
    let mut names: BTreeSet<_> =
        packed.lines().filter_map(|it| Some(it.split_once(" refs/heads/")?.1.into())).collect();
    let mut prefixes = vec![String::new()];
    while let Some(prefix) = prefixes.pop() {
        for entry in git.join("refs/heads").join(&prefix).read_dir().into_iter().flatten().flatten() {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
                prefixes.push(name + "/");
            } else if names.insert(name) && names.len() > MAX_BRANCHES {
                return BTreeSet::new();
            }
        }
    }
    names
}

pub fn user_id(name: &str) -> Option<u32> {
    let users = read_start(Path::new("/etc/passwd"))?;
    users.lines().find(|line| line.split(':').next() == Some(name))?.split(':').nth(2)?.parse().ok()
}

/// A linked worktree keeps its branches in the main one's folder.
fn git_folder(folder: &Path) -> Option<PathBuf> {
    let root = folder.ancestors().find(|ancestor| ancestor.join(".git").exists())?;
    let Some(link) = read_start(&root.join(".git")) else { return Some(root.join(".git")) };
    let own = root.join(link.trim().strip_prefix("gitdir: ")?);
    Some(own.join(read_start(&own.join("commondir")).unwrap_or_default().trim()))
}
