//! Piped text, and answers in words.

use std::io::Read;
use std::process::Stdio;

use sayso_testkit::{Scripted, Terminal};

use crate::{CARD, ENTER, home_with};

#[test]
fn a_piped_y_is_data_and_even_a_read_waits_for_a_real_key() {
    let (home, server) = home_with(["wc -l"]);
    let mut terminal = Terminal::start(home.shell("printf 'y\\ny\\n' | sayso count these"));
    assert_eq!(terminal.expect(CARD).press(ENTER).status(), 0);
    assert!(terminal.screen().ends_with("\n2"), "{}", terminal.screen());
    assert!(server.prompts()[0].ends_with("<attached>\ny\ny\n</attached>\ncount these\n"));
    home.run_shell("echo y | sayso count these").assert_fails(126, "no terminal");
}

#[test]
fn an_empty_pipe_is_not_piped_text() {
    let (home, server) = home_with(["echo ran"]);
    assert_eq!(home.run_shell("true | sayso say it").success(), "ran\n");
    assert!(server.prompts()[0].ends_with("user: say it\n"));
}

#[test]
fn piped_text_alone_is_the_request() {
    let (home, server) = home_with(["ls"]);
    assert_eq!(home.run_shell("echo list files | sayso -p").success(), "ls\n");
    assert!(server.prompts().len() == 1 && server.prompts()[0].ends_with("user: list files\n"));
}

#[test]
fn exec_leaves_the_pipe_to_the_command() {
    let home = crate::home();
    assert_eq!(home.run_shell("printf 'a\\0\\377' | sayso --exec 'od -An -tx1'").success(), " 61 00 ff\n");
}

#[test]
fn a_question_gets_an_answer() {
    let (home, _server) = home_with(["The most common error is `timeout`.\x1b[2J"]);
    let answer = home.run_shell("printf 'timeout\\r\\n\\377' | sayso find the most common error").success();
    assert_eq!(answer, "The most common error is `timeout`.\\u{1b}[2J\n");
}

#[test]
fn an_answer_reaches_a_pipe_before_the_model_has_finished() {
    let (home, server) = home_with([Scripted::Paused("A link points to ".into(), "another file.".into())]);
    let mut child = home.sayso(&["explain symbolic links"]).stdout(Stdio::piped()).spawn().unwrap();
    let (mut stdout, mut first) = (child.stdout.take().unwrap(), [0; 6]);
    stdout.read_exact(&mut first).unwrap();
    assert!(&first == b"A link" && child.try_wait().unwrap().is_none());
    server.release();
    assert_eq!(std::io::read_to_string(stdout).unwrap(), " points to another file.\n");
    assert!(child.wait().unwrap().success());
}

#[test]
fn long_input_keeps_its_ends_for_the_model_and_stays_whole_for_the_command() {
    let (home, server) = home_with(["wc -l"]);
    let line = "ulimit -d 50000; { echo first; seq 12000000; echo last; } | sayso -y count these";
    assert_eq!(home.run_shell(line).success(), "12000002\n");
    let prompt = &server.prompts()[0];
    assert!(prompt.contains("<attached>\nfirst\n1\n") && prompt.contains("12000000\nlast\n</attached>"));
    assert!(prompt.contains("the whole has 12000002 lines, 97 MB") && prompt.len() < 8000);
    assert_eq!(home.run_shell("find ~/.cache -size +1M").success(), "");
}

#[test]
fn text_that_overflows_the_models_window_is_shortened_and_sent_again() {
    let overflow = Scripted::Refusal(400, r#"{"error":{"message":"maximum context length is 2048 tokens"}}"#.into());
    let (home, server) = home_with([overflow, "ANSWER: Numbers.".into()]);
    assert_eq!(home.run_shell("seq 9999 | sayso what is this").success(), "Numbers.\n");
    assert!(server.prompts()[1].len() < server.prompts()[0].len());
}

#[test]
fn an_open_but_silent_pipe_does_not_hang() {
    let (home, _server) = home_with(["pwd"]);
    home.run(&["config", "set", "pipe_wait_seconds", "1"]).success();
    let mut child = home
        .sayso(&["-p", "where"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    let finished = sayso_testkit::Finished::from(child.wait_with_output().unwrap());
    assert!(finished.stdout == "pwd\n" && finished.stderr.contains("silent for 1 s"), "{finished}");
}

#[test]
fn a_reader_that_leaves_gets_no_complaint() {
    let finished = crate::home().run_shell("sayso -y --exec 'seq 1000000' 2> err | head -1; cat err");
    assert_eq!(finished.success(), "1\n$ seq 1000000\n");
}

#[test]
fn text_that_comes_after_the_wait_still_reaches_the_command() {
    let (home, _server) = home_with(["touch started; wc -l"]);
    home.run(&["config", "set", "pipe_wait_seconds", "1"]).success();
    let slow = "{ echo a; until [ -e started ]; do sleep 0.05; done; echo b; } | sayso -y count";
    assert_eq!(home.run_shell(slow).success(), "2\n");
}
