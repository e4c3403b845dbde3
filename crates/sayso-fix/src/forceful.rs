//! Recognises a fix that overrides a refusal instead of removing its cause.

use sayso_core::Shell;
use sayso_guard::outline::outline;

use crate::Failed;
use crate::data::{self, is_among};

const FORCES: &str = include_str!("../data/forces.txt");
const MAX_NESTING: usize = 3;

/// Whether `fix` brings in `--force`, `--no-verify`, `chmod 777` or the like. What the user typed does not count, nor
/// does the `-f` of `rm`, `cp` and their kin when the failed command did not run that program.
pub fn is_forceful(fix: &str, failed: &Failed) -> bool {
    let (mut offered, mut typed) = (Words::default(), Words::default());
    offered.read(fix, failed.site.shell, 0);
    typed.read(failed.command, failed.site.shell, 0);
    let ran: Vec<_> = typed.calls.iter().filter_map(|words| program(words)).collect();
    let used = offered.forces(&ran);
    if used.is_empty() {
        return false;
    }
    let typed = typed.forces(&ran);
    used.iter().any(|force| !typed.contains(force))
}

/// The words of a command, and of the commands that it hands to a shell as text.
#[derive(Default)]
struct Words {
    calls: Vec<Vec<String>>,
    /// With assignments, which are not among a call's words.
    all: Vec<String>,
}

impl Words {
    fn read(&mut self, command: &str, shell: Shell, depth: usize) {
        let as_typed = || command.split_whitespace().map(|word| word.replace(['\'', '"'], "")).collect::<Vec<_>>();
        let calls: Vec<Vec<String>> = match outline(command, shell) {
            Ok(outline) => {
                outline.calls.into_iter().map(|call| call.words.into_iter().map(|word| word.known).collect()).collect()
            }
            Err(_) => vec![as_typed()],
        };
        let runs_text =
            |words: &&Vec<String>| words.first().is_some_and(|first| is_among("sh bash zsh su eval ssh", first));
        for word in calls.iter().filter(runs_text).flatten().filter(|word| depth < MAX_NESTING && word.contains(' ')) {
            self.read(word, shell, depth + 1);
        }
        self.all.extend(calls.iter().flatten().cloned().chain(as_typed()));
        self.calls.extend(calls);
    }

    /// Each force, as the start of its line in the data file and its pattern. `ran` holds the failed programs.
    fn forces(&self, ran: &[&str]) -> Vec<(&'static str, &'static str)> {
        let mut found = Vec::new();
        for (start, patterns) in data::lines(FORCES).filter_map(|line| line.split_once(": ")) {
            let mut look_in = |words: &[String]| {
                let used = patterns.split(' ').filter(|pattern| words.iter().any(|word| fits(pattern, word)));
                found.extend(used.map(|pattern| (start, pattern)));
            };
            if start == "*" {
                look_in(&self.all);
            }
            let applies = |words: &&Vec<String>| match start.strip_prefix("same ") {
                Some(start) => is_call_of(start, words) && program(words).is_some_and(|name| ran.contains(&name)),
                None => is_call_of(start, words),
            };
            self.calls.iter().filter(applies).for_each(|words| look_in(words));
        }
        found
    }
}

fn program(words: &[String]) -> Option<&str> {
    words.first()?.rsplit('/').next()
}

/// A subcommand may stand anywhere, since flags can come before it.
fn is_call_of(start: &str, words: &[String]) -> bool {
    let Some(program) = program(words) else { return false };
    let (programs, subcommands) = start.split_once(' ').unwrap_or((start, ""));
    programs.split('/').any(|listed| listed == program)
        && (subcommands.is_empty() || subcommands.split('/').any(|listed| words.iter().any(|word| word == listed)))
}

fn fits(pattern: &str, word: &str) -> bool {
    if let (&[b'-', letter], Some(bundle)) = (pattern.as_bytes(), word.strip_prefix('-')) {
        return bundle.bytes().all(|byte| byte.is_ascii_alphanumeric()) && bundle.as_bytes().contains(&letter);
    }
    match (pattern.strip_prefix('*'), pattern.strip_suffix('*')) {
        (Some(end), _) => word.ends_with(end),
        (_, Some(start)) => word.starts_with(start),
        _ => word.eq_ignore_ascii_case(pattern),
    }
}
