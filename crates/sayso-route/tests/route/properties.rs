//! What holds for any line at all.

use std::cell::Cell;

use sayso_route::{Route, Surroundings, gate, route};

use crate::machine::Machine;

const PIECES: &[&str] = &[
    "find", "sudo", "git", "for", "who", "echo", "gti", "what", "show", "the", "all", "in", "a", "I", "files", "it's",
    "users'", "l'", "'", "\"", "`", "\\", "?", ",", "(", "($", "{", "|", "&", "#", "-x", "\t", "\u{a0}", "\u{3000}",
    "İ", "’", "¿", "？", "怎么", "ды", "\u{301}",
];

fn line(rng: &mut fastrand::Rng) -> String {
    let mut line = String::new();
    for _ in 0..rng.usize(..10) {
        match rng.u8(..8) {
            0 => line.push(rng.char(..)),
            1 => line.push(rng.char('\0'..='\x7f')),
            _ => line.push_str(PIECES[rng.usize(..PIECES.len())]),
        }
        if rng.u8(..4) > 0 {
            line.push(' ');
        }
    }
    line
}

#[test]
fn any_text_gets_an_answer_and_a_request_has_passed_the_gate() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut requests = 0;
    for machine in [Machine::bare(), Machine::full()] {
        for _ in 0..10_000 {
            let line = line(&mut rng);
            let first = line.split(' ').next().unwrap();
            let passes = gate::worth_asking(&line, machine.is_command(first) || matches!(first, "for" | "echo"));
            if route(&line, &machine) == Route::Request {
                assert!(passes, "{line:?}");
                requests += 1;
            }
        }
    }
    assert!(requests > 1000, "only {requests} lines were requests");
}

#[derive(Default)]
struct Counting(Cell<usize>);

impl Surroundings for Counting {
    fn is_command(&self, _: &str) -> bool {
        self.0.set(self.0.get() + 1);
        true
    }

    fn exists(&self, _: &str) -> bool {
        self.0.set(self.0.get() + 1);
        false
    }
}

#[test]
fn a_long_line_costs_few_looks_at_the_disk() {
    for line in [format!("rm {}", "the ".repeat(1000)), format!("{}rm the files", "sudo x ".repeat(500))] {
        let around = Counting::default();
        route(&line, &around);
        assert!(around.0.get() <= 30, "{} looks", around.0.get());
    }
}
