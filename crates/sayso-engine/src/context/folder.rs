//! The current folder: its kind of project, and its git state.
//!
//! Git's files are read directly, because running `git` in a stranger's repository can run the stranger's programs.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sayso_core::text;

use super::KNOWN;

/// Such as `node, make project; git branch main, rebasing`, or nothing. The path is left out: small models copy it
/// into commands, unquoted, where `.` would do.
pub fn describe(folder: &Path) -> String {
    let mut facts = Vec::new();
    let repository = folder.ancestors().find(|ancestor| ancestor.join(".git").exists());
    // A project's files lie in this folder or one above it, but never above its repository.
    let inside = |ancestor: &&Path| repository.map_or(*ancestor == folder, |root| ancestor.starts_with(root));
    facts.extend(folder.ancestors().take_while(inside).find_map(project));
    facts.extend(repository.and_then(git_state));
    // Names come from strangers too, and must not add lines to the prompt.
    facts.join("; ").replace(char::is_control, " ")
}

fn project(folder: &Path) -> Option<String> {
    let mut kinds: Vec<&str> = KNOWN
        .projects
        .iter()
        .filter(|(marker, _)| folder.join(marker).exists())
        .map(|(_, kind)| kind.as_str())
        .collect();
    kinds.dedup();
    (!kinds.is_empty()).then(|| format!("{} project", kinds.join(", ")))
}

fn git_state(root: &Path) -> Option<String> {
    let dot_git = root.join(".git");
    let linked = first_line(&dot_git).and_then(|line| line.strip_prefix("gitdir: ").map(|path| root.join(path)));
    let git_folder: PathBuf = linked.unwrap_or(dot_git);
    let head = first_line(&git_folder.join("HEAD"))?;
    let mut state = match head.strip_prefix("ref: refs/heads/") {
        Some(branch) => format!("git branch {}", text::clip(branch, 80)),
        None => "git, detached HEAD".to_owned(),
    };
    if let Some((_, operation)) = KNOWN.git_operations.iter().find(|(marker, _)| git_folder.join(marker).exists()) {
        state += &format!(", {operation}");
    }
    Some(state)
}

fn first_line(path: &Path) -> Option<String> {
    let mut start = String::new();
    // Opening a named pipe would wait for ever.
    path.is_file().then(|| File::open(path).ok()?.take(4096).read_to_string(&mut start).ok())??;
    start.lines().next().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn a_subfolder_is_described_by_its_repository() {
        let home = tempfile::tempdir().unwrap();
        let (home, shop) = (home.path(), home.path().join("shop"));
        for folder in [".git/rebase-merge", "src"] {
            fs::create_dir_all(shop.join(folder)).unwrap();
        }
        for (file, contents) in [(".git/HEAD", "ref: refs/heads/fix/cart\n"), ("go.mod", ""), ("../Makefile", "")] {
            fs::write(shop.join(file), contents).unwrap();
        }
        assert_eq!(describe(&shop.join("src")), "go project; git branch fix/cart, rebasing");
        assert_eq!(describe(home), "make project");
    }
}
