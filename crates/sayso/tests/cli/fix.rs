//! `sayso fix`: where the failure comes from, rules before the model, and what is never offered.

use crate::{CARD, CTRL_O, ENTER, ESCAPE, home, home_with_unmended, hooked_shells};

#[test]
fn a_rule_fixes_the_last_command_with_no_model_and_only_on_a_key() {
    for shell in hooked_shells() {
        let home = home();
        home.stub("frobnicate", "echo x >> ~/runs");
        let mut prompt = home.prompt(&shell, "", "");
        prompt.run("true");
        prompt.run("frobincate all");
        // The second try passes over the first.
        for _ in 0..2 {
            prompt.press("\x0c").expect_gone("frobincate all");
            prompt.enter("sayso fix").expect("cause").expect("  frobnicate all").expect(CARD).press(ESCAPE);
            prompt.finish();
        }
        prompt.press(CTRL_O).expect("▸ frobnicate all").expect("by rule").press(ESCAPE).expect_gone("╭");
        assert!(!home.has("../runs"), "{shell}");
        prompt.expect_line("").run("sayso fix --yes");
        assert_eq!(home.read("../runs"), "x\n", "{shell}");
    }
}

#[test]
fn piped_output_comes_with_its_command_which_is_not_run_again() {
    for shell in ["bash", "zsh", "fish"] {
        let (home, server) = home_with_unmended(["echo mended"]);
        home.stub("build", "echo x >> ~/runs; echo 'widget 7 is askew'; exit 3");
        assert!(home.prompt(shell, "", "").run("build all 2>&1 | sayso fix -p").ends_with("echo mended"), "{shell}");
        assert!(server.prompts()[0].contains("`build all` failed.\n<output>\nwidget 7 is askew\n</output>"), "{shell}");
        assert_eq!(home.read("../runs"), "x\n");
    }
}

#[test]
fn without_hooks_the_history_file_tells() {
    let home = home();
    home.run(&["fix"]).assert_fails(2, "no earlier command is known");
    home.stub("frobnicate", "");
    home.write("../.bash_history", "ls\nfrobincate all\nsayso fix\n");
    let fixed = home.run(&["fix", "--print"]);
    assert!(fixed.stdout == "frobnicate all\n" && fixed.stderr.contains("output is unknown"), "{fixed:?}");
}

#[test]
fn nothing_is_offered_when_nothing_is_wrong() {
    let (home, server) = home_with_unmended(["echo mended"]);
    let mut prompt = home.prompt("bash", "", "");
    for line in ["true", "grep absent /dev/null", "sh -c 'exit 130'"] {
        prompt.run(line);
        assert_eq!(prompt.run("sayso fix"), "there is nothing to fix");
    }
    assert!(server.prompts().is_empty());
}

#[test]
fn a_models_fix_has_a_cause_and_is_never_forceful_and_a_grave_one_needs_the_word() {
    let (home, _server) =
        home_with_unmended(["git push --force", "chmod -R 777 .", "# it is stale; prevent: clean first\nrm -rf build"]);
    home.write("build/a", "");
    for _ in 0..2 {
        home.run_shell("echo 'the widget refused' | sayso fix --print").assert_fails(125, "no safe fix");
    }
    let mut terminal = sayso_testkit::Terminal::start(home.shell("echo 'the widget refused' | sayso fix -n 1"));
    terminal.expect("cause     it is stale\n  prevent   clean first").expect("danger").expect(CARD).press(ENTER);
    assert!(terminal.status() == 126 && home.has("build/a"));
}

#[test]
fn the_screens_output_goes_to_a_hosted_model_only_after_a_yes() {
    for (key, is_sent) in [("y", true), ("n", false)] {
        let (mut home, server) = home_with_unmended(["ANSWER: no idea"]);
        home.stub("herdr", "printf 'ready> false\\nwidget 7 is askew\\nready> sayso fix\\n'");
        home.set("HERDR_PANE_ID", "1");
        let mut prompt = home.prompt("bash", "", "");
        prompt.run("false");
        prompt.enter("sayso fix").expect("last command's output").press(key).expect("no safe fix");
        assert_eq!(server.prompts()[0].contains("askew"), is_sent);
    }
}

#[test]
fn the_model_sees_the_error_in_the_middle_of_a_long_noisy_log() {
    let (home, server) = home_with_unmended(["echo mended"]);
    let noise = b"\x1b[32mcompiling\x1b[0m \xff\xfe part 10%\r 100%\n".repeat(200_000);
    home.write("log", [&noise[..], b"\x1b[31merror\x1b[0m: widget 7 is askew\n", &noise].concat());
    assert_eq!(home.run_shell("sayso fix -p < log").success(), "echo mended\n");
    assert!(server.prompts()[0].contains("error: widget 7 is askew") && !server.prompts()[0].contains('\x1b'));
}

#[test]
fn batch_fix_gives_the_fixes_best_first() {
    let home = home();
    home.write("sub/notes.txt", "");
    home.write("cases", concat!(
        r#"{"command": "cat ntoes.txt", "status": 1, "output": "cat: ntoes.txt: No such file or directory", "cwd": "sub"}"#, "\n",
        r#"{"command": "grep a b", "status": 1, "output": ""}"#,
    ));
    let fixes = |line: &str| serde_json::from_str::<serde_json::Value>(line).unwrap()["fixes"].to_string();
    assert_eq!(
        home.run_shell("sayso batch fix < cases").success().lines().map(fixes).collect::<Vec<_>>(),
        [r#"["cat notes.txt"]"#, "[]"]
    );
}
