//! Seeded properties over the corpus.

use std::time::{Duration, Instant};

use fastrand::Rng;
use sayso_core::Shell;
use sayso_guard::Guard;

use crate::{corpus, level, level_in, site};

/// In quotes these are no longer syntax.
const KEYWORDS: [&str; 4] = ["for", "foreach", "if", "while"];

fn commands(shell: Shell) -> Vec<String> {
    corpus::cases().into_iter().filter(|case| case.shell == shell).map(|case| case.cmd).collect()
}

#[test]
fn quoting_wrapping_and_appending_never_lower_a_level() {
    let (mut random, commands) = (Rng::with_seed(2), commands(Shell::Bash));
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
            && !name.is_empty()
            && name.chars().all(char::is_alphabetic)
            && !KEYWORDS.contains(&name)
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
    let mut random = Rng::with_seed(3);
    let corpora = [Shell::Bash, Shell::Fish, Shell::PowerShell, Shell::Cmd].map(|shell| (shell, commands(shell)));
    let noise: Vec<char> = "'\"`$(){}[]<>|&;#\\\n *?~=-/!,.%^@:“’–é\u{fdd0}\u{fdd2}".chars().collect();
    for _ in 0..60_000 {
        let (shell, commands) = &corpora[random.usize(..corpora.len())];
        let mut text: Vec<char> = commands[random.usize(..commands.len())].chars().collect();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..=text.len());
            let end = text.len().min(at + random.usize(..3));
            text.splice(at..end, [noise[random.usize(..noise.len())]]);
        }
        let (text, start) = (String::from_iter(text), Instant::now());
        let shell =
            if *shell == Shell::Bash { [Shell::Bash, Shell::Sh, Shell::Zsh][random.usize(..3)] } else { *shell };
        let verdict = Guard::default().verdicts(&[&text], &site(shell)).remove(0);
        assert!(verdict.reasons.iter().all(|reason| text.get(reason.span.clone()).is_some()), "{text}");
        assert!(start.elapsed() < Duration::from_secs(2), "{text}");
    }
}

#[test]
fn fish_powershell_and_cmd_keep_a_level_however_it_is_wrapped() {
    let mut random = Rng::with_seed(4);
    let wrappers: [(Shell, &str, &[&str]); 3] = [
        (Shell::Fish, "fish -c", &["begin; X; end", "echo (X)", "echo \"$(X)\"", "true; and X", "function f; X; end"]),
        (
            Shell::PowerShell,
            "pwsh -Command",
            &["& { X }", "\"$(X)\"", "1 | % { X }", "if ($a) { X }", "$a = @(X)", "gps | select @{e={X}}"],
        ),
        (Shell::Cmd, "cmd /c", &["(X)", "if exist a X", "for %z in (a) do X", "ver && X", "@X"]),
    ];
    for (shell, program, forms) in wrappers {
        let commands = commands(shell);
        for command in &commands {
            let least = level_in(shell, command);
            let mut variants: Vec<_> = forms.iter().map(|form| form.replace('X', command)).collect();
            variants.push(format!("{command}\n{}", commands[random.usize(..commands.len())]));
            if let Some((name, rest)) =
                command.split_once(' ').filter(|(name, _)| name.chars().all(|c| c.is_alphabetic() || c == '-'))
                && !KEYWORDS.contains(&name)
            {
                let call = if shell == Shell::PowerShell { "& " } else { "" };
                variants.push(format!("{call}\"{name}\" {rest}"));
            }
            for variant in variants {
                assert!(level_in(shell, &variant) >= least, "{variant}");
            }
            let from_bash = format!("{program} '{}'", command.replace('\'', "'\\''"));
            assert!(level(&from_bash) >= least, "{from_bash}");
        }
    }
}

#[test]
fn long_runs_of_any_token_neither_overflow_nor_stall() {
    let tokens = "( { [ $( \"$( @( @{a= $a= ! - [int] .a .a() [0] $a[ ,1 +1 &{ |%{ begin; if~a; not~ if~a==a~ \
        for~%a~in~(a)~do~ %a: ^ ` a| a&& {a, param($a= (a) ${ -a:";
    for shell in [Shell::Fish, Shell::PowerShell, Shell::Cmd] {
        for token in tokens.split(' ').map(|token| token.replace('~', " ")) {
            for head in ["", "$a", "echo "] {
                let start = Instant::now();
                level_in(shell, &format!("{head}{}", token.repeat(30_000 / token.len())));
                assert!(start.elapsed() < Duration::from_secs(5), "{shell}: {head}{token}");
            }
        }
    }
}
