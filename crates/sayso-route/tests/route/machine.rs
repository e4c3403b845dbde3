//! Made-up machines to judge lines on. No line is ever executed.

use sayso_route::Surroundings;

pub struct Machine {
    pub commands: Vec<&'static str>,
    pub paths: Vec<&'static str>,
}

impl Machine {
    /// An empty folder, and little more than coreutils.
    pub fn bare() -> Self {
        Machine { commands: include_str!("../data/bare.txt").split_whitespace().collect(), paths: Vec::new() }
    }

    /// An empty folder, with developers' tools and many programs that are named after English words.
    pub fn full() -> Self {
        let mut machine = Machine::bare();
        machine.commands.extend(include_str!("../data/installed.txt").split_whitespace());
        machine
    }
}

impl Surroundings for Machine {
    fn is_command(&self, name: &str) -> bool {
        self.commands.contains(&name)
    }

    fn exists(&self, path: &str) -> bool {
        self.paths.contains(&path)
    }
}
