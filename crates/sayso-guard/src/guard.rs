//! From the text of commands to verdicts.

use sayso_core::{Access, Level, Reason, Shell, Site, Verdict};

#[derive(Debug, Default)]
pub struct Guard {}

impl Guard {
    /// One verdict for each command, where the commands run in order in one shell.
    pub fn verdicts(&self, commands: &[&str], _site: &Site) -> Vec<Verdict> {
        let unknown = |command: &&str| Verdict {
            level: Level::Change,
            reasons: vec![Reason { level: Level::Change, text: "may change things".into(), span: 0..command.len() }],
            access: Access::default(),
            allowed: false,
        };
        commands.iter().map(unknown).collect()
    }
}

/// Whether `text` is whole commands, with no quote, block, here-document or operator left open.
pub fn is_complete(text: &str, _shell: Shell) -> bool {
    !text.trim_end().ends_with(['\\', '|', '&'])
}
