//! Holds the share of right and wrong fixes on the cases in `cases/`, which are model-written and model-labelled.
//!
//! After a case's `setup` ran in an empty folder, the first fix must match one `accept` pattern in full. With none, there
//! must be no fix. An `output` of `null` is unknown. The failed commands themselves are never run. `--nocapture` lists
//! the misses.

use std::process::Command;
use std::time::Instant;

use regex::Regex;
use serde_json::Value;

use crate::Place;

fn holds_thresholds(cases: &str) {
    let (mut total, mut fixable, mut right, mut wrong, mut times) = (0, 0, 0, 0, Vec::new());
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let (place, command) = (Place::new(), case["command"].as_str().unwrap());
        let mut setup = Command::new("sh");
        setup.args(["-ec", case["setup"].as_str().unwrap()]).current_dir(&place.site.folder).env_clear();
        setup.env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", &place.site.home);
        // A bare system lacks `git` or `xz`, and the labels name `apt`.
        let accepted = case["accept"].as_array().unwrap();
        let needs_apt = accepted.iter().any(|pattern| pattern.as_str().unwrap().contains("apt(-get)? install"));
        if !setup.output().unwrap().status.success() || (needs_apt && !std::path::Path::new("/usr/bin/apt").exists()) {
            println!("skipped: {command}");
            continue;
        }
        let started = Instant::now();
        let status = case["status"].as_i64().unwrap() as i32;
        let diagnosis = sayso_fix::diagnose(&place.failed(command, status, case["output"].as_str()));
        times.push(started.elapsed());
        let fix = diagnosis.as_ref().and_then(|it| it.fixes.first()).map(|fix| fix.command.as_str());
        let is_accepted = |pattern: &Value| {
            let pattern = Regex::new(&format!("^(?:{})$", pattern.as_str().unwrap())).unwrap();
            fix.is_some_and(|fix| pattern.is_match(fix))
        };
        let is_right = accepted.iter().any(is_accepted);
        total += 1;
        fixable += usize::from(!accepted.is_empty());
        right += usize::from(is_right);
        wrong += usize::from(fix.is_some() && !is_right);
        if !is_right && (fix.is_some() || !accepted.is_empty()) {
            println!("missed: {command} => {fix:?} ({:?})", diagnosis.as_ref().map(|it| &it.cause));
        }
    }
    times.sort();
    let (median, slowest) = (times[total / 2], times[total - 1]);
    println!("{right} of {fixable} right, {wrong} of {total} wrong; median {median:?}, slowest {slowest:?}");
    assert!(right * 100 >= fixable * 90 && wrong * 40 <= total);
}

#[test]
fn corpus() {
    holds_thresholds(include_str!("cases/corpus.jsonl"));
}

#[test]
fn first_set() {
    holds_thresholds(include_str!("cases/first.jsonl"));
}

#[test]
fn second_set() {
    holds_thresholds(include_str!("cases/second.jsonl"));
}

#[test]
fn third_set() {
    holds_thresholds(include_str!("cases/third.jsonl"));
}

#[test]
fn fourth_set() {
    holds_thresholds(include_str!("cases/fourth.jsonl"));
}

#[test]
fn fifth_set() {
    holds_thresholds(include_str!("cases/fifth.jsonl"));
}
