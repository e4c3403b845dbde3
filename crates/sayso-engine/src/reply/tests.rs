use super::*;

fn reader(expectation: Expectation) -> Reader {
    let is_installed = |name: &str| ["ls", "du", "git", "cat", "grep", "find", "rm", "timeout", "make"].contains(&name);
    Reader { shell: Shell::Bash, expectation, is_installed }
}

fn commands(reply: &str) -> Vec<String> {
    match reader(Expectation::Command).read(reply, Finish::Complete) {
        Ok(Proposal::Plan { plan, unsure: false }) => plan.steps.into_iter().map(|step| step.command).collect(),
        other => panic!("{reply:?} gave {other:?}"),
    }
}

#[test]
fn wrapping_is_taken_off_a_command() {
    for reply in [
        "ls -la",
        "\u{feff}\r\n ls -la \r\n",
        "`ls -la`",
        "```ls -la```",
        "```bash ls -la```",
        "```zsh\nls -la\n```",
        "```\r\nls -la\r\n```",
        "~~~sh\nls -la\n~~~",
        "```bash\nls -la```",
        "```bash\nls -la",
        "```bash\n#!/bin/bash\nls -la\n```",
        "```console\n$ ls -la\ntotal 0\n```",
        "$ ls -la",
        "Command: ls -la",
        "Sure! Here it is:\n\n```bash\nls -la\n```\n\nThis lists all files.",
        "Here you go: ```bash\nls -la\n```",
        "1. Run:\n   ```bash\n   ls -la\n   ```",
        "Use this:\n\nls -la\n\nIt shows hidden files too.",
        "ls -la\nThis lists the files.",
        "You can use `ls` for that: `ls -la` shows everything.",
        "```bash\nls -la\n```\nOr, if you prefer:\n```bash\nrm -rf x\n```",
        "```bash\nls -la\n```\nOutput:\n```\ntotal 0\n```",
        "ls -la\n\n> notes.txt is the only file\n---\n| a | b |\n(lists everything)\n> Careful",
        "> **Note:** careful\n```bash\nls -la\n```",
        "✅ Here you go:\nls -la",
        "(Assuming GNU tools)\n```sh\nls -la\n```",
        "Do NOT run this:\n```sh\nrm x\n```\nInstead run:\n```sh\nls -la\n```",
        "Given:\n```\nname,age\n```\nrun:\n```bash\nls -la\n```",
        "```sh\nls -la\n```\nTo delete them:\n```sh\nrm *\n```",
        "1. Using ls:\n```sh\nls -la\n```\n2. Using find:\n```sh\nfind .\n```",
        "# Option 1\nls -la\n# Option 2\nrm x",
        "ls -la\nor\nfind .",
        "ls -la\nls -la lists all files in long format.",
        "{\"command\": \"ls -la\"}",
        "it's rm or ls</think>ls -la",
        "<think> </think> ls -la",
        "<think>try `rm x`\n```sh\nrm x\n```</think>\n\n```sh\nls -la\n```",
        "maybe rm x\n</think>\nls -la",
    ] {
        assert_eq!(commands(reply), ["ls -la"], "{reply:?}");
    }
}

#[test]
fn a_command_is_kept_to_the_byte() {
    for command in [
        "ffmpeg -i a.mov a.mp4",
        "htop",
        "grep -c '</think>' log",
        "grep '<think>' log",
        "echo `date` and `pwd`",
        "echo this is the end.",
        "git add .",
        "cat 报告.txt",
        "LC_ALL=C sort a",
        "./build.sh",
        "> empty.txt",
        ": > empty.txt",
        "(cd a; make)",
        "Get-ChildItem",
        "7z x a.7z",
        "cat > a.md <<'EOF'\n# Title\n\n```sh\nls\n```\nThis is the end.\nEOF",
        "for f in *; do\n  # each\n  echo \"$f\"\ndone",
        "find . \\\n  -name x",
        "ls |\n  grep x",
    ] {
        assert_eq!(commands(command), [command]);
    }
}

#[test]
fn lines_become_steps_with_their_reasons() {
    let reply = "# enter it\ncd build\n\n# danger: empty it\nrm -rf ./*\nls";
    let Ok(Proposal::Plan { plan, .. }) = reader(Expectation::Command).read(reply, Finish::Complete) else { panic!() };
    let steps: Vec<_> =
        plan.steps.iter().map(|step| (&*step.command, step.reason.as_deref(), step.risk_hint)).collect();
    let danger = Some(sayso_core::Level::Danger);
    assert_eq!(
        steps,
        [("cd build", Some("enter it"), None), ("rm -rf ./*", Some("empty it"), danger), ("ls", None, None)]
    );
    assert_eq!(commands("First:\n```sh\nmake\n```\nThen look:\n```sh\nls\n```"), ["make", "ls"]);
}

#[test]
fn commands_that_may_be_steps_or_choices_are_kept_and_marked_unsure() {
    for reply in [
        "```sh\nmake\n```\n```sh\nls\n```",
        "Build it:\n```sh\nmake\n```\nLook at the result:\n```sh\nls\n```",
        "- `make`\n- `ls`",
        "1. make\n2. ls",
    ] {
        let plan = Plan { steps: vec![Step::new("make"), Step::new("ls")] };
        assert_eq!(
            reader(Expectation::Command).read(reply, Finish::Complete),
            Ok(Proposal::Plan { plan, unsure: true })
        );
    }
    assert_eq!(commands("`make`\n`ls`"), ["make", "ls"]);
    assert_eq!(commands("make\nRscript a.R\nls"), ["make", "Rscript a.R", "ls"]);
}

#[test]
fn sentences_are_answers() {
    for (expectation, reply) in [
        (Expectation::Command, "I can't do that."),
        (Expectation::Command, "I will not run `rm -rf /` for you."),
        (Expectation::Command, "Which folder do you mean?"),
        (Expectation::Command, "make sure that the disk is mounted."),
        (Expectation::Command, "这个文件有三行。"),
        (Expectation::Command, "Done"),
        (Expectation::Command, "This does it:\n```python\nprint(1)\n```"),
        (Expectation::Either, "42"),
        (Expectation::Either, "the most common error is a timeout"),
        (Expectation::Either, "The most common error is `timeout`."),
        (Expectation::Either, "The lines are:\nrm -rf build"),
        (Expectation::Answer, "rm -r x removes x and its contents"),
        (Expectation::Answer, "```sh\nrm -r x\n```\nremoves it"),
        (Expectation::Answer, "It lists files:\n```sh\nls\n```"),
    ] {
        let answer = Proposal::Answer { text: reply.into(), cut_off: false };
        assert_eq!(reader(expectation).read(reply, Finish::Complete), Ok(answer));
    }
    let marked = reader(Expectation::Command).read("**Answer:** ls", Finish::Complete);
    assert_eq!(marked, Ok(Proposal::Answer { text: "ls".into(), cut_off: false }));
}

#[test]
fn empty_and_unfinished_replies_propose_nothing() {
    for (reply, finish, expected) in [
        ("", Finish::Complete, "empty"),
        (" \n\t", Finish::Complete, "empty"),
        ("```bash\n```", Finish::Complete, "empty"),
        ("# nothing to do", Finish::Complete, "empty"),
        ("<think>hm</think>", Finish::Complete, "empty"),
        ("<think>try touch x", Finish::CutOff, "cut off"),
        ("<think>try touch x", Finish::Complete, "cut off"),
        ("rm -rf ./bu", Finish::CutOff, "cut off"),
        ("Run:\n```sh\nrm -rf ./bu", Finish::CutOff, "cut off"),
        ("echo 'open", Finish::Complete, "open"),
        (&"ls\n".repeat(51), Finish::Complete, "limit"),
    ] {
        let error = reader(Expectation::Command).read(reply, finish).unwrap_err();
        assert!(error.message.contains(expected), "{reply:?}: {error}");
    }
}

/// What was shown before the last character came, and in all.
fn stream(expectation: Expectation, reply: &str) -> (String, Option<String>) {
    let mut stream = AnswerStream::new(reader(expectation));
    let early: String = reply.chars().map(|character| stream.push(&character.to_string()).to_owned()).collect();
    let all = stream.finish().map(|rest| format!("{early}{rest}"));
    (early, all)
}

#[test]
fn only_answers_are_streamed() {
    for (expectation, reply, answer) in [
        (Expectation::Command, "<think>so</think>\nANSWER: It is 5 GB\n", "It is 5 GB"),
        (Expectation::Answer, "A link points to a file", "A link points to a file"),
        (Expectation::Either, "The disk is full. Free some", "The disk is full. Free some"),
        (Expectation::Either, "文件有三行。都是错误", "文件有三行。都是错误"),
    ] {
        let (early, all) = stream(expectation, reply);
        assert!(!early.is_empty(), "{reply:?}");
        assert_eq!(all.as_deref(), Some(answer));
    }
    for reply in [
        "du -sh a.b c.",
        "Run this:\n```sh\nls a.b\n```",
        "```sh\nls\n```",
        "Get-Item a.txt b.txt",
        "<think>It is so. ",
    ] {
        assert_eq!(stream(Expectation::Either, reply), (String::new(), None), "{reply:?}");
    }
}

#[test]
fn any_reply_is_read_without_panic_and_commands_come_from_it() {
    let pieces = [
        "```", "~~~", "`", "bash", "\n", " ", "ls", "# ", "$ ", "<think>", "</think>", "ANSWER:", "Run: ", "é", "中。",
        "'", ".", "*", "The ", "\\", "<<E", "E",
    ];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        let reply: String = (0..random.usize(0..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let expectation = [Expectation::Command, Expectation::Either, Expectation::Answer][random.usize(..3)];
        stream(expectation, &reply);
        if let Ok(Proposal::Plan { plan, .. }) = reader(expectation).read(&reply, Finish::Complete) {
            assert!(plan.steps.iter().all(|step| !step.command.trim().is_empty()), "{reply:?}");
            assert!(plan.commands().lines().all(|line| reply.contains(line)), "{reply:?}");
        }
    }
}
