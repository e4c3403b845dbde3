//! This machine's pages, by the name of a program or a subcommand.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use sayso_guard::outline::Word;

use crate::index::Index;
use crate::locate::{Places, USUAL_FOLDERS};
use crate::page::Page;
use crate::split::{self, Argument, StandIns};

/// Remembers each answer, so a long-lived process makes a new one to see newly installed pages.
pub struct Manual {
    places: Places,
    index: Index,
    seen: Mutex<HashMap<(String, String), Option<Found>>>,
}

#[derive(Clone)]
pub(crate) struct Found {
    pub page: Arc<Page>,
    pub program: Option<PathBuf>,
}

impl Manual {
    /// Looks beside the folders of `PATH`, in those of `MANPATH`, and in the usual places. Touches no file yet.
    pub fn from_environment(cache_folder: &Path) -> Self {
        let folders = |name| env::split_paths(&env::var_os(name).unwrap_or_default()).collect::<Vec<_>>();
        let page_folders = folders("MANPATH").into_iter().chain(USUAL_FOLDERS.map(PathBuf::from)).collect();
        Self::new(folders("PATH"), page_folders, cache_folder)
    }

    pub fn new(program_folders: Vec<PathBuf>, page_folders: Vec<PathBuf>, cache_folder: &Path) -> Self {
        Self {
            places: Places::new(program_folders, page_folders),
            index: Index::new(cache_folder),
            seen: Mutex::default(),
        }
    }

    /// The page of a program, or of a subcommand by a name such as `git-log`.
    pub fn page(&self, name: &str) -> Option<Arc<Page>> {
        self.find(name, name).map(|found| found.page)
    }

    /// Sorts the words of a call, program first, into flags, values, subcommands and operands.
    pub fn split(&self, words: &[Word]) -> Vec<Argument> {
        split::arguments(self, words, None)
    }

    /// As `split`, for a caller that explains: it finds a meaning where it can, and calls no flag surely missing. The
    /// caller must know where a wrapper's own words end, since those after are read by the wrapper's page too.
    pub fn split_with(&self, words: &[Word], stand_ins: StandIns) -> Vec<Argument> {
        split::arguments(self, words, Some(stand_ins))
    }

    pub(crate) fn find(&self, program: &str, name: &str) -> Option<Found> {
        let look_up = || {
            let located = self.places.find(program, name)?;
            Some(Found { page: Arc::new(self.index.page(&located.file)?), program: located.program })
        };
        let mut seen = self.seen.lock().unwrap_or_else(PoisonError::into_inner);
        seen.entry((program.into(), name.into())).or_insert_with(look_up).clone()
    }
}
