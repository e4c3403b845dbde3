//! Automatic mode: which lines at a real prompt go to sayso.

use sayso_route::gate::worth_asking;

use crate::{home, home_with, hooked_shells};

#[test]
fn sentences_go_to_sayso_as_typed_and_commands_stay() {
    for shell in hooked_shells() {
        let (home, server) = home_with(["echo asked"]);
        home.run(&["config", "set", "sentences", "true"]).success();
        let own = crate::in_language(
            &shell,
            ["show() { echo own; }", "function show; echo own; end", "function show { 'own' }"],
        );
        let mut prompt = home.prompt(&shell, "", own);
        let sentences =
            ["what's on port 3000", "hi?", "find all the big files", "print what's in $HOME/\"a\"!", "列出最大的文件"];
        for (index, sentence) in sentences.into_iter().enumerate() {
            assert!(prompt.run(sentence).ends_with("\nasked"), "{shell}: {}", prompt.screen());
            assert!(server.prompts()[index].contains(&format!("user: {sentence}\n")), "{shell}: {sentence}");
        }
        for command in
            ["X=1", "gti status", "gh-absent --version", "echo all the things", "show me the files", " list the files"]
        {
            prompt.run(command);
        }
        prompt.enter("exit").status();
        assert_eq!(server.prompts().len(), sentences.len(), "{shell}");
    }
}

#[test]
fn the_rest_of_a_here_document_and_an_answer_to_read_stay_as_typed() {
    for shell in ["bash", "zsh"] {
        let (home, server) = home_with(["echo asked"]);
        home.run(&["config", "set", "sentences", "true"]).success();
        let mut prompt = home.prompt(shell, "", "");
        prompt.enter("cat > notes << END").press("find all the big files\rEND\r");
        prompt.finish().enter(if shell == "bash" {
            "read -ep 'say: ' x; echo $x >> notes"
        } else {
            "vared -cp 'say: ' x; echo $x >> notes"
        });
        prompt.expect_times("say:", 2).press("show me the time\r").expect_times("ready>", 3);
        assert_eq!(
            (home.read("notes").as_str(), server.prompts().len()),
            ("find all the big files\nshow me the time\n", 0)
        );
    }
}

#[test]
fn an_ordinary_command_starts_no_process() {
    for shell in ["bash", "zsh", "fish"] {
        let home = home();
        home.run(&["config", "set", "sentences", "true"]).success();
        let mut prompt = home.prompt(shell, "", "");
        // A shell's count of its children's page faults grows with each one that ends.
        let pid = if shell == "fish" { "$fish_pid" } else { "$$" };
        let stat = format!("/proc/{}/stat", prompt.run(&format!("echo {pid}")));
        let faults = || std::fs::read_to_string(&stat).unwrap_or_default().split(' ').nth(10).map(String::from);
        let before = faults();
        for (line, prompts) in ["true", "test -d . -a -d ..", "echo all of the things", "cd ."].into_iter().zip(3..) {
            prompt.enter(line).expect_times("ready>", prompts);
        }
        assert_eq!(faults(), before, "{shell}");
    }
}

#[test]
fn each_shells_gate_agrees_with_the_routers() {
    let corpus = include_str!("../../../sayso-route/tests/data/corpus.jsonl");
    let line =
        |case: &str| serde_json::from_str::<serde_json::Value>(case).unwrap()["line"].as_str().unwrap().to_owned();
    // With one known and one unknown program in front, the shells' differing builtins play no part.
    let rests = corpus.lines().map(line).filter(|line| !line.contains('\n'));
    let lines: Vec<_> = rests
        .clone()
        .map(|rest| (format!("sort {rest}"), true))
        .chain(rests.step_by(9).map(|rest| (format!("zq{rest}"), false)))
        .collect();
    for shell in hooked_shells() {
        let home = home();
        home.run(&["config", "set", "sentences", "true"]).success();
        home.write("lines", lines.iter().map(|(line, _)| format!("{line}\n")).collect::<String>());
        let each = crate::in_language(
            &shell,
            [
                "each() { while IFS= read -r l; do __sayso_worth_asking \"$l\" && echo True || echo False; done < lines; }",
                "function each; while read -l l; __sayso_worth_asking $l; and echo True; or echo False; end < lines; end",
                "function each { Get-Content lines | ForEach-Object { __sayso_worth_asking $_ } }",
            ],
        );
        home.prompt(&shell, "", each).run("each > answers");
        let answers = home.read("answers");
        assert_eq!(answers.lines().count(), lines.len(), "{shell}");
        for ((line, is_command), answer) in lines.iter().zip(answers.lines()) {
            assert_eq!(answer == "True", worth_asking(line, *is_command), "{shell}: {line}");
        }
    }
}

#[test]
fn old_bash_catches_a_sentence_once_it_has_failed() {
    let (home, server) = home_with(["echo asked"]);
    home.run(&["config", "set", "sentences", "true"]).success();
    let mut prompt = home.prompt("bash", "__sayso_bash=302", "");
    assert!(prompt.run("show me the time").ends_with("\nasked"), "{}", prompt.screen());
    prompt.run("gti status");
    assert_eq!(server.prompts().len(), 1);
}

#[test]
fn batch_route_answers_each_line() {
    let routes = home().run_shell(
        r#"printf '%s\n' '{"line": "ls -la"}' '{"line": "kill whatever is on port 3000"}' | sayso batch route"#,
    );
    assert_eq!(routes.success(), "{\"route\":\"shell\"}\n{\"route\":\"request\"}\n");
}
