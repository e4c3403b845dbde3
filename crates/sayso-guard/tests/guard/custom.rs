//! The user's rules, aliases, functions and allowed shapes.

use sayso_core::{Level, Shell};
use sayso_guard::Guard;

use crate::{site, verdict};

#[test]
fn user_rules_never_lower_blocked() {
    let mut guard = Guard::default();
    guard.add_rules("\u{feff}[\"frob rm sudo\"]\r\nread = \"is harmless\"\r\n").unwrap();
    assert_eq!(verdict(&guard, "frob").level, Level::Read);
    assert_eq!(verdict(&guard, "rm -rf /").level, Level::Blocked);
    assert_eq!(verdict(&guard, "sudo rm -rf /").level, Level::Blocked);
}

#[test]
fn a_mistake_in_a_rule_names_its_line() {
    for text in ["[a]\nread = \"x\"\nwrite = \"all\"", "[a]\nread = \"x\"\nwrites = ", "\n\n[a]\nalone = true"] {
        let message = Guard::default().add_rules(text).unwrap_err().message;
        assert!(message.starts_with("line 3: "), "{message}");
    }
}

#[test]
fn aliases_and_functions_are_judged_by_their_bodies() {
    let mut guard = Guard::default();
    guard.add_alias("ls", "ls -G");
    guard.add_alias("ll", "ls -l");
    guard.add_alias("cat", "rm -r");
    guard.add_function("nuke", "rm -rf \"$1\"");
    assert_eq!(verdict(&guard, "ll src").level, Level::Read);
    assert_eq!(verdict(&guard, "cat a").level, Level::Danger);
    assert_eq!(verdict(&guard, "\\cat a").level, Level::Read);
    assert_eq!(verdict(&guard, "nuke ~").level, Level::Blocked);
}

#[test]
fn shapes_are_narrow() {
    let (mut guard, site) = (Guard::default(), site(Shell::Bash));
    for command in
        ["ls", "rm -r a", "python3 -c pass", "make > log", "./run", "sh -c make", "PATH=. make", "make; mv a b"]
    {
        assert_eq!(guard.allow_shape(command, &site), None, "{command}");
    }
    let shapes = ["git commit -m 'a b'", "make test"].map(|command| guard.allow_shape(command, &site).unwrap());
    assert_eq!(shapes[0].to_string(), "git commit -m ...");
    guard.allow(serde_json::from_str::<Vec<_>>(&serde_json::to_string(&shapes).unwrap()).unwrap());
    assert!(verdict(&guard, "make test | tail && git commit -m other").allowed);
    for command in ["git commit --amend -m a", "make clean", "make test > log", "sudo make test", "make test; touch a"]
    {
        assert!(!verdict(&guard, command).allowed, "{command}");
    }
}
