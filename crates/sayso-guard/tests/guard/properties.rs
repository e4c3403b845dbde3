//! Seeded properties over the corpus.

use std::time::{Duration, Instant};

use fastrand::Rng;
use sayso_core::Shell;
use sayso_guard::Guard;

use crate::{corpus, level, site};

fn commands() -> Vec<String> {
    corpus::cases().into_iter().filter(|case| case.shell == Shell::Bash).map(|case| case.cmd).collect()
}

#[test]
fn quoting_wrapping_and_appending_never_lower_a_level() {
    let (mut random, commands) = (Rng::with_seed(2), commands());
    for command in &commands {
        let quoted = format!("'{}'", command.replace('\'', "'\\''"));
        let other = &commands[random.usize(..commands.len())];
        let mut variants = vec![
            format!("bash -c {quoted}"),
            format!("sudo timeout 5 bash -c {quoted}"),
            format!("eval {quoted}"),
            format!("echo \"$( {command}\n)\""),
            format!("if true; then {command}\nfi"),
            format!("{command}\n{other}"),
        ];
        if let Some((name, rest)) = command.split_once(' ')
            && name.chars().all(char::is_alphabetic)
            && !["for", "if", "while"].contains(&name)
        {
            let (head, tail) = name.split_at(random.usize(..name.len()));
            variants.push(format!("{head}\"{tail}\" {rest}"));
        }
        for variant in variants {
            assert!(level(&variant) >= level(command), "{variant}");
        }
    }
}

#[test]
fn mangled_input_gets_a_prompt_verdict_with_valid_spans() {
    let (mut random, commands) = (Rng::with_seed(3), commands());
    let noise: Vec<char> = "'\"`$(){}[]<>|&;#\\\n *?~=-/!,.é\u{fdd0}\u{fdd2}".chars().collect();
    for _ in 0..20_000 {
        let mut text: Vec<char> = commands[random.usize(..commands.len())].chars().collect();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..=text.len());
            let end = text.len().min(at + random.usize(..3));
            text.splice(at..end, [noise[random.usize(..noise.len())]]);
        }
        let (text, start) = (String::from_iter(text), Instant::now());
        let shell = [Shell::Bash, Shell::Sh, Shell::Zsh][random.usize(..3)];
        let verdict = Guard::default().verdicts(&[&text], &site(shell)).remove(0);
        assert!(verdict.reasons.iter().all(|reason| text.get(reason.span.clone()).is_some()), "{text}");
        assert!(start.elapsed() < Duration::from_secs(2), "{text}");
    }
}
