//! `sayso ask`, and the sentence after a run.

use crate::{CARD, home_with};

#[test]
fn an_answer_is_markdown_on_a_terminal_and_untouched_in_a_pipe_and_runs_nothing() {
    let (home, _server) = home_with(["Use **this** one:\n```sh\ntouch made\n```"]);
    assert_eq!(home.run(&["ask", "--yes", "make a file"]).success(), "Use **this** one:\n```sh\ntouch made\n```\n");
    let mut terminal = home.on_terminal(&["ask", "make a file"]);
    assert_eq!((terminal.status(), terminal.screen().as_str()), (0, "Use this one:\n  touch made"));
    assert!(!home.has("made"));
}

#[test]
fn named_files_of_this_folder_are_read_and_never_secret_ones() {
    let (home, server) = home_with(["ANSWER: Fine."]);
    for (name, text) in [
        ("my notes.txt", "\u{feff}buy milk\r\n"),
        (".env", "hidden1"),
        ("../outside.txt", "hidden2"),
        ("a.bin", "hidden3\0"),
    ] {
        home.write(name, text);
    }
    std::os::unix::fs::symlink(".env", home.path("link.txt")).unwrap();
    let asked = home.run(&["ask", "compare 'my notes.txt', .env, link.txt, a.bin and ../outside.txt?"]);
    assert_eq!(asked.stderr, "read my notes.txt\n");
    assert!(server.prompts()[0].contains("From my notes.txt:\nbuy milk\n") && !server.prompts()[0].contains("hidden"));
}

#[test]
fn the_manual_of_a_named_program_is_drawn_on() {
    let (home, server) = home_with(["ANSWER: Fine."]);
    assert!(home.run(&["ask", "what does grep -v do"]).stderr.contains("the manual of grep"));
    assert!(server.prompts()[0].contains("From the manual of grep:"));
}

#[test]
fn continue_goes_on_with_the_folders_chat_until_the_history_is_cleared() {
    let (home, server) = home_with(["ANSWER: Plum."]);
    for arguments in [
        &["ask", "name a fruit"][..],
        &["ask", "another"],
        &["ask", "--continue", "more"],
        &["history", "--clear", "-y"],
        &["ask", "--continue", "more"],
    ] {
        home.run(arguments).success();
    }
    let remembers: Vec<bool> =
        server.prompts().iter().map(|sent| sent.contains("name a fruit\nassistant: ANSWER: Plum.")).collect();
    assert_eq!(remembers, [false, false, true, false]);
}

#[test]
fn a_key_or_a_setting_explains_the_result_but_not_one_with_secrets() {
    let (home, server) = home_with(["ANSWER: It made one."]);
    let mut terminal = home.on_terminal(&["--exec", "mkdir -v made"]);
    terminal.expect(CARD).press("x").expect("model: It made one.");
    assert!(server.prompts()[0].contains("created directory") && home.has("made"));
    home.run(&["config", "set", "explain_results", "true"]).success();
    home.write(".env", "A=1\n");
    for command in ["echo hi", "cat .env"] {
        assert_eq!(home.on_terminal(&["-y", "--exec", command]).status(), 0);
    }
    assert_eq!(server.prompts().len(), 2);
}
