//! Recognises a fix that overrides a refusal instead of removing its cause.

use sayso_core::Shell;
use sayso_guard::outline::outline;

use crate::Failed;
use crate::data::{self, is_among};

const FORCES: &str = include_str!("../data/forces.txt");
const MAX_NESTING: usize = 3;

/// Whether `fix` brings in `--force`, `--no-verify`, `chmod 777` or the like. What the user typed does not count.
pub fn is_forceful(fix: &str, failed: &Failed) -> bool {
    let used = forces(fix, failed.site.shell, 0);
    if used.is_empty() {
        return false;
    }
    let typed = forces(failed.command, failed.site.shell, 0);
    used.iter().any(|force| !typed.contains(force))
}

/// Each force in a command, as the start of its line in the data file and its pattern.
fn forces(command: &str, shell: Shell, depth: usize) -> Vec<(&'static str, &'static str)> {
    let as_typed = || command.split_whitespace().map(|word| word.replace(['\'', '"'], "")).collect::<Vec<_>>();
    let calls: Vec<Vec<String>> = match outline(command, shell) {
        Ok(outline) => {
            outline.calls.into_iter().map(|call| call.words.into_iter().map(|word| word.known).collect()).collect()
        }
        Err(_) => vec![as_typed()],
    };
    // Assignments are not among a call's words.
    let every_word: Vec<String> = calls.iter().flatten().cloned().chain(as_typed()).collect();
    let mut found = Vec::new();
    for (start, patterns) in data::lines(FORCES).filter_map(|line| line.split_once(": ")) {
        let mut look_in = |words: &[String]| {
            let used = patterns.split(' ').filter(|pattern| words.iter().any(|word| fits(pattern, word)));
            found.extend(used.map(|pattern| (start, pattern)));
        };
        if start == "*" {
            look_in(&every_word);
        }
        calls.iter().filter(|words| is_call_of(start, words)).for_each(|words| look_in(words));
    }
    let runs_text =
        |words: &&Vec<String>| words.first().is_some_and(|first| is_among("sh bash zsh su eval ssh", first));
    for word in calls.iter().filter(runs_text).flatten().filter(|word| depth < MAX_NESTING && word.contains(' ')) {
        found.extend(forces(word, shell, depth + 1));
    }
    found
}

/// A subcommand may stand anywhere, since flags can come before it.
fn is_call_of(start: &str, words: &[String]) -> bool {
    let Some(program) = words.first().and_then(|first| first.rsplit('/').next()) else { return false };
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
