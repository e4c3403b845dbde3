//! Holds the two error rates on the labelled sets under `tests/data`, all of which are model-written and
//! model-labelled. The rules were tuned on all but the seventh, so the other figures guard against regressions and say
//! nothing about unseen lines. `--nocapture` shows the figures and each miss.

use sayso_route::{Route, Surroundings, gate, route};
use serde_json::Value;

use crate::machine::Machine;

fn check(sets: &[&str]) {
    let read = |set| std::fs::read_to_string(format!("{}/tests/data/{set}.jsonl", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let text: String = sets.iter().map(read).collect();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let lines = |route: &str| -> Vec<&str> {
        cases.iter().filter(|case| case["route"] == route).map(|case| case["line"].as_str().unwrap()).collect()
    };
    let (commands, sentences) = (lines("shell"), lines("request"));
    assert_eq!(commands.len() + sentences.len(), cases.len());

    let holds = [("bare", Machine::bare()), ("full", Machine::full())].map(|(name, machine)| {
        let taken: Vec<_> = commands.iter().filter(|line| route(line, &machine) == Route::Request).collect();
        let missed: Vec<_> = sentences.iter().filter(|line| route(line, &machine) == Route::Shell).collect();
        let caught = sentences.len() - missed.len();
        let found: Vec<_> = commands.iter().filter(|line| starts_with_program(line, &machine)).collect();
        let asked = found.iter().filter(|line| gate::worth_asking(line, true)).count();
        println!(
            "{name}: {}/{} commands taken, {caught}/{} sentences caught, {asked}/{} installed pass the gate",
            taken.len(),
            commands.len(),
            sentences.len(),
            found.len(),
        );
        println!("  taken: {taken:?}\n  missed: {missed:?}");
        taken.len() * 150 <= commands.len() && caught * 100 >= sentences.len() * 92
    });
    assert_eq!(holds, [true, true]);
}

fn starts_with_program(line: &str, machine: &Machine) -> bool {
    line.split(' ').next().is_some_and(|first| machine.is_command(first))
}

#[test]
fn the_corpus_is_within_both_rates() {
    check(&["corpus"]);
}

/// The fourth and the fifth were written without sight of the rules, to the corpus's mix.
#[test]
fn the_fourth_set_is_within_both_rates() {
    check(&["fourth"]);
}

#[test]
fn the_fifth_set_is_within_both_rates() {
    check(&["fifth"]);
}

/// Taken together, because one set has too few commands to show a rate of 1 in 150. They are richer in commands that
/// look like English than any real history is, the third most of all.
#[test]
fn the_harder_sets_are_within_both_rates() {
    check(&["first", "second", "third"]);
}

/// The sixth and the seventh are random halves of one pool, written without sight of the rules, to the corpus's mix
/// with a few further kinds.
#[test]
fn the_sixth_set_is_within_both_rates() {
    check(&["sixth"]);
}

/// No rule was tuned on this one.
#[test]
fn the_seventh_set_is_within_both_rates() {
    check(&["seventh"]);
}
