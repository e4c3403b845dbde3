//! The common tasks of `data/tasks.tsv`, and which of them are nearest to a request.
//!
//! A line is a request, its command, and tags: `gnu` needs GNU tools, and `posix` is not valid in fish.

use sayso_core::Shell;

use crate::context::Tools;

const TASKS: &str = include_str!("../data/tasks.tsv");
/// A request's later words add little, and each costs a pass over the tasks.
const MAX_WORDS: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub request: &'static str,
    pub command: &'static str,
}

/// Up to `count` tasks that share words with `intent`, the nearest last. Rare words count most, as in BM25.
pub fn nearest(intent: &str, shell: Shell, tools: Tools, count: usize) -> Vec<Task> {
    let lowered = intent.to_lowercase();
    let mut wanted: Vec<&str> = stems(&lowered).take(MAX_WORDS).collect();
    wanted.sort_unstable();
    wanted.dedup();
    // For each task: one bit for each wanted word that it has, and its length.
    let shared = |task: Task| {
        let note = |(bits, length): (u32, f64), stem| {
            (bits | wanted.binary_search(&stem).map_or(0, |at| 1 << at), length + 1.0)
        };
        let (bits, length) = stems(task.request).fold((0, 0.0), note);
        (task, bits, length)
    };
    let tasks: Vec<_> = usable(shell, tools).map(shared).collect();
    let rarity = |word: usize| {
        (tasks.len() as f64 / (0.5 + tasks.iter().filter(|task| task.1 >> word & 1 == 1).count() as f64)).ln()
    };
    let rarities: Vec<f64> = (0..wanted.len()).map(rarity).collect();
    let score = |&(task, bits, length): &(Task, u32, f64)| {
        let sum: f64 =
            rarities.iter().enumerate().filter(|(word, _)| bits >> word & 1 == 1).map(|(_, rarity)| rarity).sum();
        (sum / (length + 12.0), task)
    };
    let mut scored: Vec<_> = tasks.iter().filter(|task| task.1 != 0).map(score).collect();
    scored.sort_by(|one, other| other.0.total_cmp(&one.0));
    scored.into_iter().take(count).rev().map(|(_, task)| task).collect()
}

fn usable(shell: Shell, tools: Tools) -> impl Iterator<Item = Task> {
    let lines = if matches!(shell, Shell::PowerShell | Shell::Cmd) { "" } else { TASKS }.lines();
    lines.filter_map(move |line| {
        let mut fields = line.split('\t');
        let (task, tags) =
            (Task { request: fields.next()?, command: fields.next()? }, fields.next().unwrap_or_default());
        let fits = (tools == Tools::Gnu || !tags.contains("gnu")) && (shell != Shell::Fish || !tags.contains("posix"));
        fits.then_some(task)
    })
}

/// Of a file's name only the extension says something about the task.
fn stems(text: &str) -> impl Iterator<Item = &str> {
    text.split_ascii_whitespace().filter_map(|word| {
        let word = word.trim_matches(|character: char| !character.is_alphanumeric());
        let word = word.rsplit_once('.').map_or(word, |(_, extension)| extension);
        let stem = ["ing", "ed", "s"].iter().find_map(|ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2));
        let stem = stem.unwrap_or(word);
        stem.starts_with(char::is_alphabetic).then(|| stem.strip_suffix('e').unwrap_or(stem))
    })
}

#[cfg(test)]
mod tests {
    use sayso_core::{Level, Site};
    use sayso_guard::Guard;

    use super::*;

    #[test]
    fn every_task_parses_in_the_shells_that_get_it() {
        assert_eq!(usable(Shell::Bash, Tools::Gnu).count(), TASKS.lines().count());
        for shell in [Shell::Bash, Shell::Zsh, Shell::Fish] {
            let site = Site { shell, folder: "/srv/app".into(), home: "/home/user".into() };
            for task in usable(shell, Tools::Gnu) {
                let verdict = Guard::default().verdicts(&[task.command], &site).remove(0);
                let parses = !verdict.reasons.iter().any(|reason| reason.text.contains("does not parse"));
                assert!(parses && verdict.level < Level::Blocked, "{shell}: {}", task.command);
            }
        }
    }

    #[test]
    fn the_nearest_task_comes_last_and_unrelated_words_find_none() {
        let found = nearest("Stashing my changes", Shell::Bash, Tools::Gnu, 3);
        assert!(found.len() == 3 && found[2].command.starts_with("git stash"), "{found:?}");
        assert!(nearest("zzz qqq", Shell::Bash, Tools::Gnu, 3).is_empty());
    }
}
