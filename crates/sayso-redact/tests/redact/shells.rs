//! Restored values arrive unchanged in the real shells, and run nothing. A shell that is not on `PATH` is skipped.

use std::io::ErrorKind;
use std::process::Command;

use sayso_core::Shell;

use crate::vault::holding;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "'", "\"", "\\", "`", "$", " ", "\n", "\t", ";", "&", "|", ">", "(", ")", "{", "}", "[", "]", "*", "?", "~", "#",
    "!", "%", "=", ",", "-", "^", "@", ":", "é", "’", "”", "h", "7", "EOF", "$HOME", "$(touch ran)", "`touch ran`",
    "(touch ran)", ";touch ran;", "\ntouch ran\n",
];

/// Arguments of `printf`, each with what it should print. `§` stands for the placeholder, and then for its value.
const ARGUMENTS: &[(&str, &str)] = &[
    ("§", "§"),
    ("'§'", "§"),
    ("\"§\"", "§"),
    ("$§", "§"),
    ("\"${§}\"", "§"),
    ("-p§", "-p§"),
    ("--pass=§", "--pass=§"),
    ("u:§@host.org/x", "u:§@host.org/x"),
    ("'a § b §'", "a § b §"),
    ("\"a $§ b\"", "a § b"),
];
const UNIX: &[(&str, &str)] = &[
    ("printf %s \"$(printf %s. § '§')\"", "§.§."),
    ("printf %s \"$unset_name:§\" \\' §§", ":§'§§"),
    ("true # a note\nprintf %s §", "§"),
];
const DOCUMENTS: &[(&str, &str)] =
    &[("cat <<EOF\nit's §\n$§\nEOF\nprintf %s §", "it's §\n§\n§"), ("cat <<-'EOF'\n\t§\n\tEOF", "§\n")];

fn check(program: &str, flags: &[&str], shell: Shell, commands: &[(&str, &str)]) {
    // One process for all, since PowerShell is slow to start. Its own printing keeps that quick too.
    let print = if shell == Shell::PowerShell { "function printf { [Console]::Write($args[1]) }\n" } else { "" };
    let (mut script, mut expected) = (print.to_owned(), Vec::new());
    let printed = ARGUMENTS.iter().map(|&(argument, output)| (format!("printf %s {argument}"), output));
    let cases: Vec<_> = printed.chain(commands.iter().map(|&(command, output)| (command.to_owned(), output))).collect();
    let mut rng = fastrand::Rng::with_seed(7);
    for _ in 0..150 {
        let value: String = (0..rng.usize(1..7)).map(|_| *rng.choice(PIECES).unwrap()).collect();
        let Some(vault) = holding(&value) else { continue };
        for (command, output) in &cases {
            let restored = match vault.restore(&command.replace('§', "SAYSO_SECRET_1"), shell) {
                Err(_) if command.contains("<<") => continue,
                restored => restored.unwrap_or_else(|error| panic!("{command}: {error}")),
            };
            assert!(value.len() < 6 || vault.conceal(&restored).contains("[REDACTED]"), "{restored}");
            script += &format!("{restored}\nprintf %s NEXT\n");
            expected.push((restored, output.replace('§', &value)));
        }
    }
    assert!(expected.len() > 500);

    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("script.ps1"), script).unwrap();
    let mut command = Command::new(program);
    command.args(flags).arg("script.ps1").current_dir(&folder).env("HOME", folder.path()).env("LC_ALL", "C.UTF-8");
    let output = match command.output() {
        Err(error) if error.kind() == ErrorKind::NotFound => return,
        output => output.unwrap(),
    };
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let stdout = String::from_utf8(output.stdout).unwrap();
    assert_eq!(stdout.matches("NEXT").count(), expected.len());
    for (printed, (command, value)) in stdout.split("NEXT").zip(&expected) {
        assert_eq!(printed, value, "{command}");
    }
    assert!(!folder.path().join("ran").exists());
}

#[test]
fn bash() {
    check("bash", &[], Shell::Bash, &[UNIX, DOCUMENTS].concat());
}

#[test]
fn dash() {
    check("dash", &[], Shell::Sh, &[UNIX, DOCUMENTS].concat());
}

#[test]
fn zsh() {
    check("zsh", &["-f"], Shell::Zsh, &[UNIX, DOCUMENTS].concat());
}

#[test]
fn fish() {
    check("fish", &["--no-config"], Shell::Fish, UNIX);
}

#[test]
fn powershell() {
    let commands =
        [("$x=§; printf %s $x", "§"), ("printf %s \"$env:§\"", "§"), ("printf %s ('it''s ' + '§')", "it's §")];
    check("pwsh", &["-NoProfile", "-File"], Shell::PowerShell, &commands);
}
