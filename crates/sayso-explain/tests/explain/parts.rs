//! What is said about each kind of part.

use std::fmt::Write;

use insta::assert_snapshot;
use sayso_core::Shell;
use sayso_explain::{Part, explain};
use sayso_guard::outline::Unparsed;

use crate::Machine;

fn drawn(shell: Shell, commands: &[&str]) -> String {
    let (machine, mut text) = (Machine::new(), String::new());
    for command in commands {
        writeln!(text, "\n$ {command}").unwrap();
        for Part { text: written, depth, kind, meaning, source } in machine.parts(command, shell) {
            writeln!(text, "{}{written}  [{kind:?}, {source:?}] {meaning}", "  ".repeat(depth)).unwrap();
        }
    }
    text
}

#[test]
fn flags_from_a_page() {
    let commands = [
        "pack -qw5 box a b",
        "pack -sZq --weight=5 --wei 6 --no-tape --rush -- -box",
        "pack --lease --label box --glue",
        "depot -v send -n 2 York",
        "depot open -a -d back close",
        "./pack -q",
    ];
    assert_snapshot!(drawn(Shell::Bash, &commands));
}

#[test]
fn programs_without_a_page() {
    let commands = [
        "tar cfC a.tar src .",
        "ps aux --frob",
        "head -5 -",
        "cp -r a b c",
        "grep -e x notes",
        "git -C app stash pop",
        "dd if=a of=b",
        "make -j 4 CC=cc all",
        "frob -x",
    ];
    assert_snapshot!(drawn(Shell::Bash, &commands));
}

#[test]
fn wrappers_and_embedded_code() {
    let commands = [
        "sudo -u bob env A=1 timeout 5 nohup ls -l",
        r"find . ! \( -empty \) -exec sh -c 'rm -f $1' _ {} \; -print",
        "xargs -0 awk -F: '{print $1}'",
        "python3 run.py -c x",
        "ssh host 'df -h'",
    ];
    assert_snapshot!(drawn(Shell::Bash, &commands));
}

#[test]
fn spelled_out_values() {
    let commands = [
        "chmod 640 a",
        "chmod -R u+x,go= a",
        "chmod -w a",
        "mkdir -m1777 a",
        "find -mtime +7 -mmin -5 -size +100M -size -1M -type f,l -perm -4000 -perm /o+w -perm 644",
        "kill -9 -1",
        "pkill -HUP nginx",
        r"sed -n -e 's|a\|b|c|2' -e '2,/x/!d;$p' -e 'y/a/b/'",
    ];
    assert_snapshot!(drawn(Shell::Bash, &commands));
}

#[test]
fn shell_syntax() {
    let commands = [
        "A=1 true >a 2>>b <c 2>&1 &>/dev/null 3<&- <<<x || ! false &",
        "cat <<-'END' | wc\n\t$(x) | y\nEND\npwd",
        r#"diff <(ls) "$(pwd)/${f%.c}" `(cd; id 2>&1)` *.c"#,
        "for f in a; do if [[ -f $f && $f < b ]]; then break; fi; done",
        "case $1 in a|b) f() { :; };; esac # why",
    ];
    assert_snapshot!(drawn(Shell::Bash, &commands));
}

#[test]
fn other_shells() {
    let fish = [
        "for f in (ls -t); set -gx A $f 2>&1 >log; and A=1 B=2 pwd; end",
        "switch $a; case b; end",
        "function f -a x; end; f",
    ];
    let powershell =
        ["Get-ChildItem -Path a,b -Recurse | ? { Test-Path $_ } | Do-Thing -X > out.txt", "git status -s; 'a'.Trim()"];
    let zsh = ["for f (*.c(.)) print $f"];
    assert_snapshot!(drawn(Shell::Fish, &fish) + &drawn(Shell::PowerShell, &powershell) + &drawn(Shell::Zsh, &zsh));
}

#[test]
fn names_are_lower_case_in_json() {
    let json = serde_json::to_value(Machine::new().parts("pwd", Shell::Sh)).unwrap();
    assert_eq!((json[0]["kind"].as_str(), json[0]["source"].as_str()), (Some("program"), Some("builtin")));
}

#[test]
fn an_unfinished_command_is_refused() {
    assert_eq!(explain("echo 'a", Shell::Bash, &Machine::new().manual), Err(Unparsed::Unfinished));
}
