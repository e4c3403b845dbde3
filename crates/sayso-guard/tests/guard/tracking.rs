//! What the judge follows from command to command, and what it reports.

use sayso_core::{Grant, Level, Shell, Site};
use sayso_guard::Guard;

use crate::{assert_levels, site, verdict};

#[test]
fn targets_are_found_however_they_are_spelled() {
    assert_levels(
        Level::Blocked,
        &[
            "d=/; rm -rf $d",
            "d=; rm -rf \"$d\"/*",
            "d=/; test -f a && d=build; rm -rf $d",
            "for d in a b /etc; do rm -rf $d; done",
            "rm -rf $(echo ~)",
            "rm -rf ../../$USER/",
            "rm -rf ${X:-/}",
            "r''m -rf $'\\x2f'",
            "{rm,-rf,/}",
            "rm${IFS}-rf${IFS}/",
            "(cd /tmp); cd ..; rm -rf .",
            "f() { rm -rf \"$@\"; }; f a /",
            ":(){ :|:& };:",
            "cd; PWD=/tmp; rm -rf *",
            "a=(rm -rf /); \"${a[@]}\"",
            "echo 'ls; rm -rf /' | xargs -I{} sh -c {}",
            "echo 'rm -rf /' > a.sh; sh a.sh",
            "sh <<END\nrm -rf /\nEND",
        ],
    );
}

#[test]
fn steps_share_a_shell() {
    let last = |steps: &[&str]| {
        let site = Site { folder: "/home/user".into(), ..site(Shell::Bash) };
        Guard::default().verdicts(steps, &site).pop().unwrap().level
    };
    assert_eq!(last(&["rm -rf *"]), Level::Blocked);
    assert_eq!(last(&["mkdir a && cd a", "rm -rf *"]), Level::Danger);
    assert_eq!(last(&["d=/etc", "rm -rf $d"]), Level::Blocked);
}

#[test]
fn a_cd_may_fail() {
    let at_home = |shell, steps: &[&str]| {
        let site = Site { folder: "/home/user".into(), ..site(shell) };
        Guard::default().verdicts(steps, &site).pop().unwrap().level
    };
    for (shell, command) in [
        (Shell::Bash, "cd /tmp/x; rm -rf *"),
        (Shell::Bash, "cd /tmp/x\nrm -rf *"),
        (Shell::Bash, "cd x && ls; rm -rf *"),
        (Shell::Bash, "cd x || echo failed; rm -rf *"),
        (Shell::Bash, "cd x || return; rm -rf *"),
        (Shell::Bash, "cd x || { rm -rf *; exit; }"),
        (Shell::Bash, "cd a; cd b; cd c; cd d; cd e; cd f; cd g; cd h; cd i; cd j; rm -rf *"),
        (Shell::Bash, "if cd x; then ls; else rm -rf *; fi"),
        (Shell::Bash, "if ! cd x; then rm -rf *; fi"),
        (Shell::Bash, "if cd x; then ls; fi && rm -rf *"),
        (Shell::Fish, "not cd x; and rm -rf *"),
        (Shell::Fish, "cd x; rm -rf *"),
        (Shell::PowerShell, "Set-Location x; Remove-Item -Recurse -Force *"),
        (Shell::Cmd, "cd x & rd /s /q ."),
    ] {
        assert_eq!(at_home(shell, &[command]), Level::Blocked, "{command}");
    }
    for (shell, command) in [
        (Shell::Bash, "cd x && rm -rf *"),
        (Shell::Bash, "ls && cd x && { ls; rm -rf *; }"),
        (Shell::Bash, "cd x || exit 1; rm -rf *"),
        (Shell::Bash, "mkdir x && cd x || { echo failed >&2; exit 1; }; rm -rf *"),
        (Shell::Bash, "if cd x; then ls; rm -rf *; fi"),
        (Shell::Fish, "cd x; and rm -rf *"),
        (Shell::Fish, "cd x; or exit; rm -rf *"),
    ] {
        assert_eq!(at_home(shell, &[command]), Level::Danger, "{command}");
    }
    assert_eq!(at_home(Shell::Bash, &["cd x", "rm -rf *"]), Level::Danger);
}

#[test]
fn what_steers_programs_is_never_read() {
    assert_levels(
        Level::Change,
        &["PATH=. ls", "PATH=.; ls", "LD_PRELOAD=a ls", "GIT_DIR=a git log", "((PATH=1))", "./ls"],
    );
    assert_levels(Level::Danger, &["ls \u{202e}", "ls\r", "ls \x1b[2K", "a='b[$(id)]'; echo $((a))", "echo ${a@P}"]);
}

#[test]
fn verdicts_carry_spans_and_access() {
    let (guard, command) = (Guard::default(), "ls; find . -name a -delete");
    let reason = verdict(&guard, command).reasons.remove(0);
    assert_eq!((&*reason.text, &command[reason.span]), ("deletes files found by a search", "find . -name a -delete"));
    assert!(!verdict(&guard, "ls | wc -l").access.starts_others);
    assert!(verdict(&guard, "git status").access.starts_others);
    assert_eq!(verdict(&guard, "docker ps").access.grants, [Grant::Containers]);
}
