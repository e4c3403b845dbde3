//! Scores a set of labelled commands against the pages in `MANPATH` alone, and times it. See `tests/sets/README.md`.
//!
//! With `--show COMMAND...` it prints the parts of those commands instead, and with `--ask QUESTION...` the passages.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, fs};

use sayso_core::Shell;
use sayso_explain::{Kind, Part, Source, explain, passages};
use sayso_manual::Manual;

#[derive(Default)]
struct Tally {
    commands: usize,
    flags: usize,
    right: usize,
    right_from_manual: usize,
    unknown: usize,
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let folders: Vec<_> = env::split_paths(&env::var_os("MANPATH").unwrap_or_default()).collect();
    // Each call has a new `Manual`, as a new process would.
    let timed = |command: &str, cache: &tempfile::TempDir| {
        let start = Instant::now();
        let parts = explain(command, Shell::Bash, &Manual::new(Vec::new(), folders.clone(), cache.path()));
        (parts.unwrap_or_default(), start.elapsed())
    };
    let (set, commands) = arguments.split_first().ok_or("usage: score SET | --show COMMAND... | --ask QUESTION...")?;
    if set == "--show" {
        for command in commands {
            let cache = tempfile::tempdir()?;
            let ((parts, first), (_, indexed)) = (timed(command, &cache), timed(command, &cache));
            println!("$ {command}  (first {first:.1?}, indexed {indexed:.1?})");
            parts.iter().for_each(|part| {
                println!(
                    "{}{}  [{:?}, {:?}] {}",
                    "  ".repeat(part.depth),
                    part.text,
                    part.kind,
                    part.source,
                    part.meaning
                )
            });
        }
        return Ok(());
    }
    if set == "--ask" {
        for question in commands {
            let (cache, start) = (tempfile::tempdir()?, Instant::now());
            let found = passages(question, &Manual::new(Vec::new(), folders.clone(), cache.path()), &|_| false, 1500);
            println!("? {question}  (first {:.1?})", start.elapsed());
            found.iter().for_each(|(page, text)| println!("[{page}]\n{text}"));
        }
        return Ok(());
    }
    let text = fs::read_to_string(set)?;
    let (mut tallies, mut family) = (BTreeMap::<&str, Tally>::new(), "");
    let (mut first_times, mut indexed_times) = (Vec::new(), Vec::new());
    for line in text.lines() {
        let Some((command, labels)) = line.split_once(" ## ") else {
            family = line.trim_matches(['[', ']']);
            continue;
        };
        let cache = tempfile::tempdir()?;
        let (parts, first) = timed(command, &cache);
        first_times.push(first);
        indexed_times.push(timed(command, &cache).1);
        let results = judge(command, labels, &parts);
        [family, "total"].into_iter().for_each(|name| tallies.entry(name).or_default().add(&results));
    }
    for (family, Tally { commands, flags, right, right_from_manual, unknown }) in tallies {
        let percent = 100.0 * right as f64 / flags as f64;
        println!(
            "{family:6} {commands:3} commands, {right}/{flags} flags right ({percent:.1}%), {right_from_manual} of them from a page; {unknown} unknown"
        );
    }
    report("first time", first_times);
    report("indexed", indexed_times);
    Ok(())
}

/// Whether each labelled flag is right, and where its meaning came from. Prints the misses.
fn judge(command: &str, labels: &str, parts: &[Part]) -> Vec<(bool, Source)> {
    let mut rest = parts;
    let judge_one = |(flag, words): (&str, &str)| {
        let position = rest.iter().position(|part| part.kind == Kind::Flag && part.text.starts_with(flag));
        let part = position.map(|position| &rest[position]);
        rest = &rest[position.map_or(0, |position| position + 1)..];
        let (meaning, source) = part.map_or(("", Source::Unknown), |part| (&part.meaning, part.source));
        let is_right = source != Source::Unknown && words.split('|').any(|word| meaning.to_lowercase().contains(word));
        if !is_right {
            println!("miss: {command}: {flag} ({words}): [{source:?}] {meaning}");
        }
        (is_right, source)
    };
    labels.split(", ").filter_map(|label| label.split_once(' ')).map(judge_one).collect()
}

impl Tally {
    fn add(&mut self, results: &[(bool, Source)]) {
        self.commands += 1;
        for &(is_right, source) in results {
            self.flags += 1;
            self.right += usize::from(is_right);
            self.right_from_manual += usize::from(is_right && source == Source::Manual);
            self.unknown += usize::from(source == Source::Unknown);
        }
    }
}

fn report(what: &str, mut times: Vec<Duration>) {
    times.sort();
    if let Some(slowest) = times.last() {
        println!("{what}: median {:.1?}, slowest {slowest:.1?}", times[times.len() / 2]);
    }
}
