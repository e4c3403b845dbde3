//! What sayso's tests share. Everything here panics on failure, as a test should.

#[cfg(target_os = "linux")]
mod forbid;
mod home;
mod model_server;
mod prompt;
mod server;
mod terminal;
mod tree;

use std::time::{Duration, Instant};

pub use home::{Finished, Home};
pub use model_server::{ModelServer, Scripted};
pub use prompt::Prompt;
pub use server::{Authority, Exchange, Received, Server};
pub use terminal::Terminal;
pub use tree::Tree;

/// Only a failing test waits this long. It is generous because tests share few cores.
const PATIENCE: Duration = Duration::from_secs(60);

/// Whether `condition` came true in time.
pub fn eventually(mut condition: impl FnMut() -> bool) -> bool {
    let started = Instant::now();
    while !condition() {
        if started.elapsed() > PATIENCE {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}
