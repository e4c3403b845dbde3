//! `sayso` alone: turns that lean on each other, the `/` menu, and calling the user back.

use sayso_testkit::{Home, Scripted, Terminal, eventually};

use crate::{CARD, CTRL_C, ENTER, UP, home, home_with, home_with_unmended};

const STATUS: &str = "· bash · ~/work";

fn repl(home: &Home) -> Terminal {
    let mut terminal = home.on_terminal(&[]);
    terminal.expect(STATUS);
    terminal
}

/// Waits for `text`, and then for an empty prompt.
#[track_caller]
fn until(terminal: &mut Terminal, text: &str) {
    terminal.expect(text).expect(STATUS);
    assert!(eventually(|| terminal.before_cursor() == "> "), "{}", terminal.screen());
}

#[test]
fn follow_ups_see_earlier_turns_and_the_folder_and_exports_persist() {
    let (home, server) = home_with(["cd sub && export X=kept", "ls; echo is-$X", "ls -S"]);
    home.write("sub/inside", "");
    let mut terminal = repl(&home);
    until(terminal.press("go in\r").expect(CARD).press(ENTER), "~/work/sub");
    until(terminal.press("list files\r"), "inside\nis-kept");
    until(terminal.press("now sort them by size\r"), "$ ls -S");
    let sent = &server.prompts()[2];
    assert!(sent.ends_with("user: list files\nassistant: ls; echo is-$X\nuser: now sort them by size\n"), "{sent}");
    assert!(!sent.contains("is-kept"));
    assert_eq!(terminal.press("\x04").status(), 0);
}

#[test]
fn the_phrasebook_answers_a_follow_up_that_only_looks() {
    let home = home();
    [("a.txt", "1"), ("b.txt", "12345"), ("c.log", "")].into_iter().for_each(|(name, text)| home.write(name, text));
    let mut terminal = repl(&home);
    until(terminal.press("list the txt files\r"), "./a.txt");
    until(terminal.press("\x0cnow sort them by size\r"), "ls -lS");
    assert!(terminal.screen().find("b.txt") < terminal.screen().find("a.txt") && !terminal.screen().contains("c.log"));
    terminal.press("delete them\r").expect("download the on-device model");
}

#[test]
fn why_did_that_fail_sends_the_output_after_a_yes() {
    let (home, server) = home_with_unmended(["ls /nowhere", "ANSWER: It is missing."]);
    let mut terminal = repl(&home);
    terminal.press("look there\r").expect("revised plan?").press("n");
    until(&mut terminal, "no\n");
    until(terminal.press("why did that fail?\r").expect("last command's output").press("y"), "It is missing.");
    assert!(server.prompts()[1].contains("No such file or directory\n(it ended with status 2)"));
}

#[cfg(target_os = "linux")]
#[test]
fn undo_that_and_redo_and_the_journals_commands() {
    let (home, server) = home_with(["touch made"]);
    let mut terminal = repl(&home);
    terminal.press("make a file\r").expect(CARD).press(ENTER);
    assert!(eventually(|| home.has("made")));
    until(&mut terminal, "> make a file");
    for (line, is_there) in [("undo that\r", false), ("/redo\r", true)] {
        terminal.press("/clear\r").expect_gone(CARD).expect(STATUS).press(line).expect(CARD).press(ENTER);
        assert!(eventually(|| home.has("made") == is_there));
        until(&mut terminal, CARD);
    }
    for (line, text) in [
        ("/history made", "run 1"),
        ("/last", "result"),
        ("/errors", "no run matches"),
        ("/nope", "no command `/nope`"),
        ("/help", "/forget-sudo"),
    ] {
        until(terminal.press(&format!("\x0c{line}\r")), text);
    }
    terminal.press("/docs\r").expect("more lines").press("q").expect(STATUS);
    assert_eq!((terminal.press("/exit\r").status(), server.prompts().len()), (0, 1));
}

#[test]
fn forgetting_sudo_passes_through_the_guard() {
    let home = home();
    home.stub("sudo", "echo \"$@\" > ~/sudo");
    repl(&home).press("/forget-sudo\r").expect(CARD).press(ENTER).expect_times("\n>", 2);
    assert_eq!(home.read("../sudo"), "-K\n");
}

#[test]
fn the_menu_the_status_bar_and_the_search() {
    let (home, server) = home_with(["echo 好"]);
    let mut terminal = repl(&home);
    let both_widths = |terminal: &mut Terminal, narrow: &str, wide: &str| {
        let narrow = terminal.resize(24, 40).expect(narrow).screen();
        format!("{narrow}\n{}\n{}", "─".repeat(40), terminal.resize(24, 80).expect(wide).screen())
    };
    terminal.press("\x0c\x1b[Z\x1b[Z/mo").expect("/models");
    insta::assert_snapshot!(both_widths(&mut terminal, "…\n  /models  list the models to choose fr…\nplan · custom/scripted · bash · ~/work", "until you leave"), @r"
    > /mo
    ▸ /mode    choose what runs without a q…
      /model   show the model, or switch to…
      /models  list the models to choose fr…
    plan · custom/scripted · bash · ~/work
    ────────────────────────────────────────
    > /mo
    ▸ /mode    choose what runs without a question
      /model   show the model, or switch to one until you leave
      /models  list the models to choose from
    plan · custom/scripted · bash · ~/work
    ");
    terminal
        .press("del smol")
        .expect("▸ /model smollm2")
        .press(CTRL_C)
        .press("/model other\r")
        .expect("plan · custom/other");
    terminal.press("\x0c打个招呼\x1b\rtwice, and at some length, so that it wraps").expect("wraps");
    insta::assert_snapshot!(both_widths(&mut terminal, "it\n  wraps\nplan", "that it wraps\nplan"), @r"
    > 打个招呼
      twice, and at some length, so that it
      wraps
    plan · custom/other · bash · ~/work
    ────────────────────────────────────────
    > 打个招呼
      twice, and at some length, so that it wraps
    plan · custom/other · bash · ~/work
    ");
    until(terminal.press(ENTER), "echo 好");
    assert!(
        server.prompts()[0].contains("user: 打个招呼\ntwice") && server.server.received()[0].body.contains("\"other\"")
    );
    terminal.press("\x0c\x12MODEL").expect("search> MODEL\n  /model other").press(ENTER).expect("> /model other\n");
    terminal.press(CTRL_C).press(UP).expect("> 打个招呼\n  twice");
}

#[test]
fn a_servers_models_are_listed_and_then_completed() {
    let (home, server) = home_with([Scripted::Refusal(200, r#"{"data": [{"id": "tiny-one"}]}"#.into())]);
    let mut terminal = repl(&home);
    until(terminal.press("/models\r"), "tiny-one");
    terminal.press("/model ti\r").expect("custom/tiny-one");
    assert_eq!(server.server.received().len(), 1);
}

#[test]
fn the_bell_rings_only_when_the_user_has_looked_away() {
    for (keys, rings) in [("\x1b[O", true), ("\x1b[O\x1b[I", false)] {
        let (home, server) = home_with([Scripted::Paused("touch ".into(), "made".into())]);
        let mut terminal = repl(&home);
        terminal.press("\x1b[Imake a file\r").expect("thinking");
        assert!(eventually(|| server.prompts().len() == 1));
        terminal.press(keys);
        server.release();
        assert_eq!(terminal.expect(CARD).raw().contains("\x07\x1b]777;notify;sayso;"), rings);
    }
}

#[test]
fn ctrl_c_ends_a_request_and_an_answer_of_yes_runs_nothing() {
    let (home, server) =
        home_with([Scripted::Paused("ANSWER: Shall I go on".into(), "?".into()), "ANSWER: Done.".into()]);
    home.stub("yes", "touch ~/called");
    let mut terminal = repl(&home);
    terminal.press("what is a pipe\r").expect("Shall I go").press(CTRL_C);
    until(&mut terminal, "Shall I go");
    server.release();
    until(terminal.press("yes\r"), "Done.");
    assert!(!home.has("../called"));
}

#[test]
fn the_plain_repl_redraws_nothing() {
    let (home, _server) = home_with(["echo hi"]);
    let mut terminal = home.on_terminal(&["--plain"]);
    terminal.expect("~/work>").press("greet me\r").expect_times("~/work>", 2).press("\x04");
    assert_eq!(terminal.status(), 0);
    assert!(!terminal.raw().contains('\x1b') && terminal.screen().contains("running: echo hi\nhi"));
}
