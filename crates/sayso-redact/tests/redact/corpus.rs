//! Model-labelled texts with what must go and what must stay, and the example of every shape.

use sayso_redact::{REDACTED, SHAPES, redact};

use crate::template::fill;

const SEEDS: u64 = 50;

#[derive(serde::Deserialize)]
pub struct Case {
    pub text: String,
    secrets: Vec<String>,
    keep: Vec<String>,
}

pub fn labelled() -> Vec<Case> {
    let files = [
        include_str!("../data/secrets.jsonl"),
        include_str!("../data/more-secrets.jsonl"),
        include_str!("../data/secrets-b.jsonl"),
        include_str!("../data/secrets-c.jsonl"),
    ];
    files.iter().flat_map(|file| file.lines()).map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// One text a line, with each secret between `«` and `»`, and `⏎` for a line break.
pub fn marked() -> Vec<Case> {
    let lines = include_str!("../data/marked.txt").lines().filter(|line| !line.is_empty());
    let case = |line: String| {
        let pieces = || line.split(['«', '»']).map(str::to_owned);
        Case {
            text: pieces().collect(),
            secrets: pieces().skip(1).step_by(2).collect(),
            keep: pieces().step_by(2).collect(),
        }
    };
    lines.map(|line| case(line.replace('⏎', "\n"))).collect()
}

fn fault(case: &Case, seed: u64) -> Option<String> {
    let text = fill(&case.text, seed);
    let redacted = redact(&text);
    let leaks = case.secrets.iter().any(|secret| redacted.contains(&fill(secret, seed)));
    let loses = case.keep.iter().any(|keep| !redacted.contains(&fill(keep, seed)));
    (leaks || loses).then(|| format!("{} with seed {seed}: {redacted:?}", if leaks { "leaks" } else { "loses" }))
}

/// A random filling now and then spells something like a word, so `allowed` fillings of each case may fail.
fn check(cases: &[Case], allowed: usize) {
    let faults = cases.iter().filter_map(|case| (0..SEEDS).filter_map(|seed| fault(case, seed)).nth(allowed));
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{} of {} fail:\n{}", faults.len(), cases.len(), faults.join("\n"));
}

#[test]
fn labelled_texts_lose_their_secrets_and_nothing_else() {
    check(&labelled(), 0);
}

#[test]
fn marked_texts_lose_their_secrets_and_nothing_else() {
    check(&marked(), 1);
}

#[test]
fn every_shape_is_found_without_a_name_beside_it() {
    for shape in SHAPES {
        for seed in 0..SEEDS {
            let text = format!("got {} today", fill(shape.example, seed));
            let redacted = redact(&text);
            // A webhook keeps its host.
            let start = if shape.example.contains("hook") { "/" } else { "got " };
            assert!(redacted.ends_with(&format!("{start}{REDACTED} today")), "{}: {redacted}", shape.name);
        }
    }
}
