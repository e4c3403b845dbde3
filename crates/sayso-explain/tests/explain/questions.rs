//! Telling commands from questions, and the passages for a question.

use sayso_explain::{looks_like_command, passages};

use crate::Machine;

fn is_installed(name: &str) -> bool {
    ["pack", "depot", "which", "file", "make", "w"].contains(&name)
}

#[test]
fn commands_are_told_from_questions() {
    let commands = [
        "ls",
        "tar -xzf a.tgz",
        "git rebase main",
        "ps aux",
        "which python",
        "make install",
        "./run.sh now",
        "A=1 make",
        "frob --all",
        "grep -c the notes.txt",
        "git commit -m 'why is this the case?'",
        "echo this is a test",
        "ls|wc",
        "for f in *; do echo $f; done",
        ":(){ :|:& };:",
        "find . -name a -or -name b",
        "cat a | grep the",
        "ip a",
        "cp a b",
        "yes",
        "which which",
        "Get-ChildItem -Recurse",
        "chmod 755 a",
        "kubectl get all",
        "sudo !!",
        "touch a b",
        "ufw allow from 10.0.0.1 to any",
    ];
    let questions = [
        "",
        "these changes",
        "why git is slow",
        "find versus locate",
        "git rebase vs merge",
        "what ls -l does",
        "which shell is the best",
        "make this faster",
        "for what is this used",
        "if this is safe",
        "the -r flag",
        "find and locate",
        "git in simple terms",
        "how tar -x works",
        "closures",
        "file permissions in linux",
        "docker?",
        "tar -x vs tar -t",
        "/etc/passwd and its fields",
        "this error",
        "file permissions",
        "docker networking",
        "sort of what happened",
        "git like i am five",
    ];
    let is_command = |text: &&str| looks_like_command(text, &is_installed);
    assert_eq!(commands.into_iter().filter(|text| !is_command(text)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(questions.into_iter().filter(is_command).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn only_programs_that_are_meant_get_passages() {
    let machine = Machine::new();
    let pages = |question| -> Vec<_> {
        passages(question, &machine.manual, &is_installed, 2000).into_iter().map(|(page, _)| page).collect()
    };
    assert_eq!(pages("which file should I make first, and how do I find the time?"), [""; 0]);
    assert_eq!(pages("how do I sort and split a list in my head"), [""; 0]);
    assert_eq!(pages("what does make -j do"), ["make"]);
    assert_eq!(pages("how does `which` differ from the file command?"), ["which", "file"]);
    assert_eq!(pages("find versus locate"), ["find", "locate"]);
    assert_eq!(pages("can depot send fewer?"), ["depot-send"]);
    assert_eq!(pages("how do I make tar exclude a file"), ["tar"]);
}

#[test]
fn passages_fit_the_question_and_the_budget() {
    let machine = Machine::new();
    let text = |max_bytes| {
        passages("can pack -q borrow boxes?", &machine.manual, &is_installed, max_bytes).pop().map(|(_, text)| text)
    };
    let whole = "pack: bundle files for the post\n-q, --quiet: say nothing\n--lease, --lease=BOX: borrow a box";
    assert_eq!(text(500).as_deref(), Some(whole));
    assert_eq!(text(40).as_deref(), Some("pack: bundle files for the post"));
    assert_eq!(text(5), None);
}
