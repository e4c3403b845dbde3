//! The front end for bash: the faults of other parsers, open constructs, and agreement with `bash -n`.

use std::time::{Duration, Instant};

use sayso_core::{Level, Shell};
use sayso_guard::is_complete;

use crate::{assert_levels, level};

#[test]
fn no_syntax_hides_a_command() {
    assert_levels(
        Level::Blocked,
        &[
            "( ( rm -rf / ) )",
            "((rm -rf /) )",
            "echo $((rm -rf /) )",
            "echo `ls``rm -rf /`",
            "echo `echo \\`rm -rf /\\``",
            "echo ${x:-`rm -rf /`}",
            "cat <<A\n`rm -rf /`\nA",
            "cat <<AB\nA\\\nB\nrm -rf /\nAB",
            "rm >out -rf /",
            "echo a#b; rm -rf /",
            "echo $(( $(rm -rf /) ))",
            "[[ a == $(rm -rf /) ]]",
            "select a in b; do rm -rf /; done",
            "echo $(case a in a) rm -rf /;; esac)",
        ],
    );
    assert_levels(Level::Read, &["cat <<'A'\n$(rm -rf /)\nA", "ls # ; rm -rf /", "echo ~99999999999999999999999"]);
    assert_levels(Level::Change, &["echo 99999999999999999999>f", "cat <>f"]);
    assert_levels(Level::Danger, &["ls ; fi"]);
}

#[test]
fn input_past_the_limits_is_danger_at_once() {
    let openers =
        ["$(", "{ ", "if ", "case a in a) ", "(", "\"${a:-", "$((", "<(", "f() ", "coproc ", "nice ", "eval ", "{a,b}"];
    for text in openers.map(|opener| opener.repeat(4_000)).into_iter().chain(["(".repeat(24), "ls;".repeat(30_000)]) {
        let start = Instant::now();
        assert_eq!(level(&text), Level::Danger, "{}", &text[..20]);
        assert!(start.elapsed() < Duration::from_secs(5), "{}", &text[..20]);
    }
    assert_eq!(level(&format!("{}rm -rf /", "nice ".repeat(16))), Level::Blocked);
}

#[test]
fn open_constructs_are_incomplete() {
    for text in
        ["echo 'a", "ls |", "ls &&\n", "ls \\", "ls \\\n", "if a; then", "cat <<A\nb", "cat <<A", "f() {", "echo $(ls"]
    {
        assert!(!is_complete(text, Shell::Bash), "{text}");
    }
    for text in ["", "ls &", "ls # it's", "cat <<A\nb\nA", "echo \\\\", "fi"] {
        assert!(is_complete(text, Shell::Bash), "{text}");
    }
}

/// `bash -n` only parses, and the words given to it are harmless all the same.
#[cfg(target_os = "linux")]
#[test]
fn agrees_with_bash_on_what_parses() {
    const TOKENS: [&str; 30] = [
        "a",
        "a",
        "a",
        "b=c",
        ";",
        "&&",
        "|",
        "&",
        "\n",
        "(",
        ")",
        "{",
        "}",
        "'",
        "\"",
        "$(",
        "$b",
        ">/dev/null",
        "#",
        "if a; then",
        "else",
        "fi",
        "for b in c; do",
        "while a; do",
        "done",
        "case a in a)",
        ";;",
        "esac",
        "( a )",
        "{ a; }",
    ];
    let (mut random, mut differences) = (fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..1_000 {
        let text = (0..random.usize(1..6)).map(|_| TOKENS[random.usize(..TOKENS.len())]).collect::<Vec<_>>().join(" ");
        let bash = std::process::Command::new("bash").args(["-n", "-c", &text]).output().unwrap();
        let reasons = crate::verdict(&sayso_guard::Guard::default(), &text).reasons;
        if bash.status.success() == reasons.iter().any(|reason| reason.text.starts_with("does not parse")) {
            differences.push((text, bash.status.success()));
        }
    }
    assert!(differences.is_empty(), "{differences:?}");
}
