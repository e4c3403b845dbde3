//! A walk of a folder that is bounded in time and entries.

use std::collections::VecDeque;
use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

const MAX_ENTRIES: usize = 3000;
const MAX_TIME: Duration = Duration::from_millis(3);
/// Large, and never what a bare name means.
const UNWALKED: [&str; 6] = [".git", "node_modules", ".venv", "__pycache__", ".cache", "target"];

#[derive(Default)]
pub struct Listing {
    pub seen: Vec<Seen>,
    pub has_whole_top: bool,
    pub is_whole: bool,
}

pub struct Seen {
    pub path: String,
    pub lowered: String,
    /// Its name in lower case, with no extension and with spaces for dashes.
    pub loose: String,
    pub is_folder: bool,
    pub name_start: usize,
}

impl Seen {
    /// In lower case.
    pub fn name(&self) -> &str {
        &self.lowered[self.name_start..]
    }

    pub fn ending(&self) -> &str {
        self.name().rsplit_once('.').unwrap_or_default().1
    }

    /// Whether it lies in the folder itself, rather than in a subfolder.
    pub fn is_directly_in(&self, folder: &str) -> bool {
        self.path.rsplit_once('/').map_or(".", |(parent, _)| parent) == folder
    }
}

/// Breadth first, so that what is near is seen before the limits are met. Links are not followed.
/// `start` is empty or ends in a slash, and begins every path.
pub fn walk(root: &Path, start: &str) -> Listing {
    let (started, mut listing) = (Instant::now(), Listing::default());
    let mut folders = VecDeque::from([start.to_owned()]);
    while let Some(folder) = folders.pop_front() {
        for entry in fs::read_dir(root.join(&folder)).into_iter().flatten().flatten() {
            // A small folder is always read whole, so that a busy machine gives the same answers.
            if listing.seen.len() >= MAX_ENTRIES || (listing.seen.len() > 200 && started.elapsed() > MAX_TIME) {
                return listing;
            }
            let name = entry.file_name().to_string_lossy().into_owned();
            let (path, is_folder) = (format!("{folder}{name}"), entry.file_type().is_ok_and(|kind| kind.is_dir()));
            if is_folder && !UNWALKED.contains(&name.as_str()) {
                folders.push_back(format!("{path}/"));
            }
            let lowered = path.to_lowercase();
            let name_start = lowered.rfind('/').map_or(0, |slash| slash + 1);
            listing.seen.push(Seen { path, lowered, loose: loosely(&name), is_folder, name_start });
        }
        listing.has_whole_top = true;
    }
    Listing { is_whole: true, ..listing }
}

fn loosely(name: &str) -> String {
    name.rsplit_once('.')
        .filter(|(stem, _)| !stem.is_empty())
        .map_or(name, |(stem, _)| stem)
        .to_lowercase()
        .replace(['_', '-'], " ")
}

/// Whether a name in lower case fits a pattern of `*` and `[abc]`, in any case.
pub fn fits(pattern: &str, name: &str) -> bool {
    let mut characters = pattern.chars();
    let (Some(first), rest) = (characters.next(), characters.as_str()) else { return name.is_empty() };
    match (first, rest.split_once(']')) {
        ('*', _) if !rest.contains(['*', '[']) => {
            name.len().checked_sub(rest.len()).and_then(|at| name.get(at..)).is_some_and(|end| fits(rest, end))
        }
        ('*', _) => name.char_indices().any(|(at, _)| fits(rest, &name[at..])),
        ('[', Some((set, rest))) => name.strip_prefix(|c| set.contains(c)).is_some_and(|name| fits(rest, name)),
        _ => name.strip_prefix(first.to_ascii_lowercase()).is_some_and(|name| fits(rest, name)),
    }
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn patterns_fit_whole_names() {
        assert!(fits("*.PDF", "a.pdf") && fits("*scan*", "scan") && fits("*[-_]test*", "é_test.go"));
        assert!(!fits("*.pdf", "a.pdf.bak") && !fits("*[-_]test*", "latest") && !fits("*.c", "é"));
    }
}
