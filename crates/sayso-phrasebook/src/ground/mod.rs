//! Finds the real path that words mean, with a look that is bounded in time and entries.

pub mod listing;
pub mod names;
pub mod records;
pub mod shape;
pub mod sqlite;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use crate::Place;
use crate::compile::stem;
use listing::{Listing, Seen, walk};

/// How far a path is from the words that named it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Exact,
    OtherCase,
    Deeper,
    /// Said without its extension, or with spaces for its dashes.
    Loose,
}

pub struct Ground<'a> {
    place: &'a Place<'a>,
    walks: Rc<Walks>,
    /// Paths that an earlier part of the request will make, each with a path that stands in for it.
    promised: Vec<(String, PathBuf)>,
}

/// No request costs more than two walks.
#[derive(Default)]
struct Walks {
    current: OnceCell<Listing>,
    named: OnceCell<(String, Listing)>,
    /// Each slot, and each part of a request, asks about the same words.
    searched: RefCell<HashMap<String, Option<(String, Fit)>>>,
}

impl<'a> Ground<'a> {
    pub fn new(place: &'a Place<'a>) -> Self {
        Self { place, walks: Rc::default(), promised: Vec::new() }
    }

    /// The ground once `path` has been made, as a thing that is `like` one that exists.
    pub fn promising(&self, path: &str, like: &str) -> Self {
        let promised = [vec![(path.to_owned(), self.locate(like))], self.promised.clone()].concat();
        Self { place: self.place, walks: self.walks.clone(), promised }
    }

    /// With `~` spelled out, so that it can be quoted.
    pub fn expand(&self, path: &str) -> String {
        let in_home = ["~", "$HOME"].iter().find_map(|home| path.strip_prefix(home));
        match in_home.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => format!("{}{rest}", self.place.home.display()),
            None => path.to_owned(),
        }
    }

    pub fn locate(&self, path: &str) -> PathBuf {
        let promised = self.promised.iter().find(|(promised, _)| promised == path.trim_end_matches('/'));
        promised.map_or_else(|| self.place.folder.join(path), |(_, like)| like.clone())
    }

    pub fn exists(&self, path: &str) -> bool {
        !path.is_empty() && self.locate(path).symlink_metadata().is_ok()
    }

    /// The one path that `words` can mean. A look that was cut short cannot know that there is only one.
    pub fn resolve(&self, words: &str) -> Option<(String, Fit)> {
        let words = self.expand(words);
        // A trailing slash would make `rm` and `mv` follow a link.
        let words = if words.len() > 1 { words.trim_end_matches('/') } else { &words };
        if self.exists(words) {
            return Some((words.to_owned(), Fit::Exact));
        }
        if words.is_empty() || words.starts_with('/') {
            return None;
        }
        let mut searched = self.walks.searched.borrow_mut();
        searched.entry(words.to_owned()).or_insert_with(|| self.search(words)).clone()
    }

    fn search(&self, words: &str) -> Option<(String, Fit)> {
        let listing = self.listing();
        let lowered = words.trim_start_matches("./").to_lowercase();
        let (ending, loose) = (format!("/{lowered}"), lowered.replace(['_', '-'], " "));
        let (stem, kind) = loose.rsplit_once(' ').unwrap_or_default();
        let fit = |Seen { lowered: path, loose: name, .. }: &Seen| match () {
            () if *path == lowered => Some(Fit::OtherCase),
            () if path.ends_with(&ending) => Some(Fit::Deeper),
            () if *name == loose || name.strip_prefix('.') == Some(&loose) => Some(Fit::Loose),
            // "The bank csv".
            () => (name == stem && path.rsplit_once('.').is_some_and(|(_, it)| it == kind)).then_some(Fit::Loose),
        };
        // Only the top of a walk that was cut short can give a sure answer.
        let known = listing.seen.iter().take_while(|it| listing.is_whole || !it.path.contains('/'));
        let mut found: Vec<_> = known.filter_map(|it| Some((fit(it)?, &it.path))).collect();
        found.sort();
        let &(fit, path) = found.first()?;
        let is_sure = listing.is_whole || (listing.has_whole_top && fit == Fit::OtherCase && !path.contains('/'));
        (is_sure && found.get(1).is_none_or(|next| next.0 != fit)).then(|| (path.clone(), fit))
    }

    /// All that the walk of the current folder met, which may not be all there is.
    pub fn seen(&self) -> impl Iterator<Item = &Seen> {
        self.listing().seen.iter()
    }

    /// All that lies below a folder. `None` when there is too much to know.
    pub fn under(&self, folder: &str) -> Option<Vec<&Seen>> {
        let prefix = if folder == "." { String::new() } else { format!("{}/", folder.trim_end_matches('/')) };
        let inside: Vec<_> = self.seen().filter(|it| it.path.starts_with(&prefix)).collect();
        if folder == "." || (self.listing().is_whole && !inside.is_empty()) {
            return self.listing().is_whole.then_some(inside);
        }
        if !self.locate(folder).is_dir() {
            return None;
        }
        if self.listing().is_whole
            && self.seen().any(|it| it.path == folder)
            && self.locate(folder).read_dir().ok()?.next().is_none()
        {
            return Some(inside);
        }
        // A home folder is too large to walk, but the one folder that a request names in it seldom is.
        let (walked, listing) = self.walks.named.get_or_init(|| (prefix.clone(), walk(self.place.folder, &prefix)));
        (*walked == prefix && listing.is_whole).then(|| listing.seen.iter().collect())
    }

    /// The folders whose name is this word, in any inflection.
    pub fn folders_called<'s>(&'s self, key: &'s str) -> impl Iterator<Item = &'s Seen> {
        let start = key.trim_end_matches('y');
        self.seen().filter(move |it| {
            it.is_folder && !key.is_empty() && it.name().starts_with(start) && stem::key(it.name()) == key
        })
    }

    /// The paths under `folder` that hold `part` or have one of `endings`. None when the look was cut short.
    pub fn holding(&self, folder: &str, part: &str, endings: &str) -> Vec<&str> {
        let is_wanted =
            |it: &&Seen| it.lowered.contains(part) || endings.split_whitespace().any(|end| end == it.ending());
        self.under(folder).unwrap_or_default().into_iter().filter(is_wanted).map(|it| it.path.as_str()).collect()
    }

    /// The only path with one of these endings.
    pub fn sole(&self, endings: &[&str]) -> Option<String> {
        let mut paths = self.holding(".", ".", "");
        paths.retain(|path| endings.iter().any(|ending| path.ends_with(ending)));
        (paths.len() == 1).then(|| paths[0].to_owned())
    }

    /// Whether a name that was seen ends in `.extension`.
    pub fn has_extension(&self, extension: &str) -> bool {
        let ending = format!(".{}", extension.to_lowercase());
        self.seen().any(|it| it.lowered.ends_with(&ending))
    }

    fn listing(&self) -> &Listing {
        self.walks.current.get_or_init(|| walk(self.place.folder, ""))
    }
}

/// The real path that a miscopied one means: in another case, in another folder, or with other separators.
/// `None` when the path exists as it is, or when no single path fits.
pub fn real_path(miscopied: &str, place: &Place) -> Option<String> {
    let ground = Ground::new(place);
    let name = miscopied.trim_end_matches('/').rsplit('/').next()?;
    let respelled = ["_", "-", " "].map(|separator| name.replace(['_', '-', ' '], separator));
    let mut spellings = [miscopied, name].into_iter().chain(respelled.iter().map(String::as_str));
    let (path, _) = spellings.find_map(|spelling| ground.resolve(spelling))?;
    (!ground.exists(&ground.expand(miscopied))).then_some(path)
}
