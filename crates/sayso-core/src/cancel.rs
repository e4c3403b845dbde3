//! The user's wish to stop, as a flag that waiting code polls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::{Error, Result};

#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>, Option<Arc<Cancel>>);

impl Cancel {
    /// The longest that code may wait between two checks.
    pub const POLL: Duration = Duration::from_millis(40);

    /// One for a part of the work, which also ends when `whole` does.
    pub fn within(whole: &Self) -> Self {
        Self(Arc::default(), Some(Arc::new(whole.clone())))
    }

    /// The flag itself, for a signal handler to set.
    pub fn flag(&self) -> Arc<AtomicBool> {
        Arc::clone(&self.0)
    }

    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// After sayso has set it itself, to end only one part of its work.
    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }

    pub fn check(&self) -> Result<()> {
        if self.0.load(Ordering::Relaxed) {
            Err(Error::interrupted())
        } else {
            self.1.as_deref().map_or(Ok(()), Self::check)
        }
    }
}
