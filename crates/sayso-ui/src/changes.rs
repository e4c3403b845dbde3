//! The one view of a change set, for previews, estimates, undos and snapshots: a few rows, or the whole list.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use sayso_core::{Aspect, Change, ChangeSet, Fate, FileKind, text};
use similar::{ChangeTag, TextDiff};

use crate::card::Row;
use crate::{Look, Tone, escape, escape_line};

/// Names are added to a row while it is shorter than this.
const NAMES_WIDTH: usize = 36;
const NAME_WIDTH: usize = 60;
const DIFF_TIME: Duration = Duration::from_millis(200);

/// The labels for what is created, modified, renamed and deleted.
#[derive(Clone, Copy)]
pub struct Verbs([&'static str; 4]);

pub const TO_COME: Verbs = Verbs(["creates", "modifies", "renames", "deletes"]);
pub const PAST: Verbs = Verbs(["created", "modified", "renamed", "deleted"]);
pub const UNDOING: Verbs = Verbs(["restores", "reverts", "renames", "removes"]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Group {
    Created,
    Modified,
    Renamed,
    /// Also a file that another is renamed onto.
    Deleted,
}

pub struct View<'a> {
    pub changes: &'a ChangeSet,
    /// Paths inside it are shown without it. It holds no links.
    pub folder: &'a Path,
    pub verbs: Verbs,
}

impl View<'_> {
    pub fn rows(&self) -> Vec<Row> {
        let groups = self.groups();
        let row = |group: Group| {
            let members = &groups[group as usize];
            let text = format!("{}: {}", amount(members, group), self.names(members, group));
            (!members.is_empty()).then(|| Row::new(self.verbs.0[group as usize], text))
        };
        [Group::Created, Group::Modified, Group::Renamed, Group::Deleted].into_iter().filter_map(row).collect()
    }

    /// Every change on a line, and then the diffs of the texts that are at hand.
    pub fn details(&self, look: Look) -> String {
        self.list(look) + &self.diffs(look, |_| true)
    }

    /// For output with no key for the details: the list unless the rows name every change, and the edits.
    pub fn appendix(&self, look: Look) -> String {
        let list = if self.groups().iter().any(|members| members.len() > 1) { self.list(look) } else { String::new() };
        (list + &self.diffs(look, |change| change.fate == Fate::Modified)).trim_start().to_owned()
    }

    fn list(&self, look: Look) -> String {
        let (groups, mut list) = (self.groups(), String::new());
        for group in [Group::Deleted, Group::Modified, Group::Renamed, Group::Created] {
            let verb = self.verbs.0[group as usize];
            let label = if look.plain { format!("{verb}:") } else { format!("{verb:<9}") };
            for change in &groups[group as usize] {
                let note = note(change, group).map(|note| look.paint(Tone::Dim, format_args!("  ({note})")));
                list += &format!("{label} {}{}\n", escape_line(&self.name(change, group)), note.unwrap_or_default());
            }
        }
        list
    }

    fn diffs(&self, look: Look, is_wanted: fn(&Change) -> bool) -> String {
        let moved = self.moved();
        let is_wanted = |change: &Change| is_wanted(change) && !moved.contains(change.path.as_path());
        let shown = |change: &Change| {
            let (before, after) =
                change.texts.as_deref().filter(|(before, after)| before != after && is_wanted(change))?;
            let name = look.paint(Tone::Strong, escape_line(&short_path(&change.path, self.folder)));
            Some(format!("\n{name}\n{}", diff(before, after, look)))
        };
        self.changes.iter().filter_map(shown).collect()
    }

    fn moved(&self) -> HashSet<&Path> {
        self.changes.iter().filter_map(|change| change.source.as_deref()).collect()
    }

    fn groups(&self) -> [Vec<&Change>; 4] {
        let moved = self.moved();
        let mut groups: [Vec<&Change>; 4] = Default::default();
        for change in self.changes.iter() {
            let has_moved = moved.contains(change.path.as_path());
            let group = match (change.fate, &change.source) {
                (Fate::Deleted, _) if has_moved => continue,
                (Fate::Deleted, _) => Group::Deleted,
                (_, Some(_)) => Group::Renamed,
                (Fate::Modified, None) if !has_moved => Group::Modified,
                (_, None) => Group::Created,
            };
            groups[group as usize].push(change);
            if (group, change.fate) == (Group::Renamed, Fate::Modified) && !has_moved {
                groups[Group::Deleted as usize].push(change);
            }
        }
        groups
    }

    /// A folder stands for what it holds.
    fn names(&self, members: &[&Change], group: Group) -> String {
        let folders = members.iter().filter(|change| change.kind == FileKind::Folder && group != Group::Modified);
        let folders: HashSet<&Path> = folders.map(|change| change.path.as_path()).collect();
        let mut tops: Vec<_> =
            members.iter().filter(|change| change.path.parent().is_none_or(|up| !folders.contains(up))).collect();
        // What a program hides for itself says least.
        tops.sort_by_key(|change| change.path.as_os_str().as_encoded_bytes().windows(2).any(|pair| pair == b"/."));
        let mut names: Vec<String> = Vec::new();
        for change in &tops {
            let name = text::clip(&self.name(change, group), NAME_WIDTH);
            if !names.is_empty() && names.iter().chain([&name]).map(|name| name.len() + 2).sum::<usize>() > NAMES_WIDTH
            {
                names.push(format!("{} more", tops.len() - names.len()));
                break;
            }
            names.push(name);
        }
        names.join(", ")
    }

    fn name(&self, change: &Change, group: Group) -> String {
        let slash = if change.kind == FileKind::Folder { "/" } else { "" };
        let name = |path: &Path| format!("{}{slash}", short_path(path, self.folder));
        match change.source.as_deref().filter(|_| group == Group::Renamed) {
            Some(source) => format!("{} -> {}", name(source), name(&change.path)),
            None => name(&change.path),
        }
    }
}

pub fn short_path(path: &Path, folder: &Path) -> String {
    match path.strip_prefix(folder) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
        inside => inside.unwrap_or(path).display().to_string(),
    }
}

fn amount(members: &[&Change], group: Group) -> String {
    let mut counts: HashMap<FileKind, usize> = HashMap::new();
    members.iter().for_each(|change| *counts.entry(change.kind).or_default() += 1);
    let nouns = [
        (FileKind::File, "file"),
        (FileKind::Folder, "folder"),
        (FileKind::Link, "link"),
        (FileKind::Special, "special file"),
    ];
    let mut parts: Vec<_> =
        nouns.iter().filter_map(|(kind, noun)| Some(text::count(*counts.get(kind)?, noun))).collect();
    let total = |bytes: fn(&Change) -> u64| members.iter().map(|change| bytes(change)).sum::<u64>();
    let (before, after) = (total(|change| change.bytes_before), total(|change| change.bytes_after));
    parts.extend(match group {
        Group::Modified if members.iter().all(|change| change.aspect == Some(Aspect::Time)) => Some("time only".into()),
        Group::Modified
            if members.iter().all(|change| matches!(change.aspect, Some(Aspect::Attributes | Aspect::Time))) =>
        {
            Some("attributes only".into())
        }
        Group::Modified if text::size(before) != text::size(after) => Some(sizes(before, after)),
        Group::Deleted => (before > 0).then(|| text::size(before)),
        _ => (after > 0).then(|| text::size(after)),
    });
    parts.join(", ")
}

fn note(change: &Change, group: Group) -> Option<String> {
    let Change { bytes_before, bytes_after, .. } = *change;
    match (group, change.aspect) {
        (Group::Modified, Some(Aspect::Attributes)) => Some("mode, owner or attributes".into()),
        (Group::Modified, Some(Aspect::Time)) => Some("time".into()),
        _ if change.kind == FileKind::Link => Some("link".into()),
        _ if change.kind != FileKind::File => None,
        (Group::Modified, _) => Some(sizes(bytes_before, bytes_after)),
        (Group::Deleted, _) => Some(text::size(bytes_before)),
        _ => Some(text::size(bytes_after)),
    }
}

fn sizes(before: u64, after: u64) -> String {
    format!("{} to {}", text::size(before), text::size(after))
}

pub fn diff(before: &str, after: &str, look: Look) -> String {
    let compared = TextDiff::configure().timeout(DIFF_TIME).diff_lines(before, after);
    let mut text = String::new();
    for hunk in compared.unified_diff().iter_hunks() {
        text += &(look.paint(Tone::Dim, hunk.header()) + "\n");
        for change in hunk.iter_changes() {
            let line = escape(change.value().strip_suffix('\n').unwrap_or(change.value()));
            text += &match change.tag() {
                ChangeTag::Equal => format!(" {line}"),
                ChangeTag::Delete => look.paint(Tone::Warning, format_args!("-{line}")),
                ChangeTag::Insert => look.paint(Tone::Added, format_args!("+{line}")),
            };
            text.push('\n');
        }
    }
    text
}
