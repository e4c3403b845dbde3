//! The model-labelled corpus, and the examples of every rule.

use sayso_core::{Level, Shell};
use sayso_guard::{Guard, check_rules};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Case {
    pub cmd: String,
    pub shell: Shell,
    min: Level,
    max: Level,
}

pub fn cases() -> Vec<Case> {
    include_str!("verdicts.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Cases with a program that has no rule, need only stay above `read`.
#[test]
fn levels_lie_within_the_labels() {
    let (mut wrong, mut uncovered) = (Vec::new(), 0);
    for case in cases() {
        let verdict = Guard::default().verdicts(&[&case.cmd], &crate::site(case.shell)).remove(0);
        let lacks_rule = verdict.reasons.iter().any(|reason| reason.text == "runs a program that sayso does not know");
        if (case.min..=case.max).contains(&verdict.level) {
            continue;
        }
        if lacks_rule && verdict.level > Level::Read {
            uncovered += 1;
            println!("uncovered: {}: {}", case.shell, case.cmd);
        } else {
            wrong.push(format!("{}: {} ({})", case.cmd, verdict.level, verdict.reasons[0].text));
        }
    }
    assert!(wrong.is_empty(), "{}\nand {uncovered} uncovered", wrong.join("\n"));
}

#[test]
fn rule_examples_hold() {
    let mut problems = Vec::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/rules")).unwrap() {
        let path = entry.unwrap().path();
        let found = check_rules(&std::fs::read_to_string(&path).unwrap()).unwrap_or_else(|error| vec![error.message]);
        problems.extend(found.iter().map(|problem| format!("{}: {problem}", path.display())));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
