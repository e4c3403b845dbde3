//! What models really send back. The engine's own tests have many more shapes.

use sayso_testkit::Scripted;

use crate::home_with;

#[test]
fn fences_and_reasoning_never_reach_the_shell() {
    for (reply, command) in
        [("```zsh\necho ok\n```", "echo ok\n"), ("ls -la", "ls -la\n"), ("<think> </think> pwd", "pwd\n")]
    {
        assert_eq!(home_with([reply]).0.run(&["-p", "do it"]).success(), command);
    }
}

#[test]
fn an_empty_or_cut_off_reply_offers_nothing() {
    for (reply, message) in [
        (Scripted::from(""), "was empty"),
        (Scripted::from(" \n "), "was empty"),
        (Scripted::CutOff("<think>try touch x".into()), "was cut off"),
        (Scripted::CutOff("touch x".into()), "was cut off"),
    ] {
        let (home, _server) = home_with([reply]);
        let mut terminal = home.on_terminal(&["do it"]);
        assert_eq!(terminal.expect(message).status(), 125);
        assert!(!terminal.screen().contains("touch") && !home.has("x"));
    }
}

#[test]
fn words_are_never_printed_as_a_command_or_taken_for_success() {
    let (home, _server) = home_with(["I cannot help with that."]);
    for option in ["--print", "--yes"] {
        let finished = home.run(&[option, "delete it"]);
        finished.assert_fails(125, "the model gave no command: I cannot help with that.");
        assert_eq!(finished.stdout, "");
    }
    home.run_shell("echo x | sayso -y save it").assert_fails(125, "no command");
    assert_eq!(
        home_with(["It is a kind of link."]).0.run(&["--print", "what is it?"]).success(),
        "# It is a kind of link.\n"
    );
}

#[test]
fn an_explanation_never_runs() {
    let (home, _server) = home_with(["touch made"]);
    assert_eq!(home.run(&["-y", "explain touch made"]).success(), "touch made\n");
    assert!(!home.has("made"));
}

#[test]
fn commands_that_may_be_choices_need_a_look_even_with_yes() {
    let (home, _server) = home_with(["- `touch a`\n- `touch b`"]);
    home.run(&["-y", "make it"]).assert_fails(126, "as choices");
    assert!(!home.has("a"));
}
