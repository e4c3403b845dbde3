//! The card and its keys.

use insta::assert_snapshot;
use sayso_testkit::Terminal;

use crate::{CARD, CTRL_C, ENTER, ESCAPE, home, home_with};

#[test]
fn a_change_runs_on_one_key() {
    let (home, _server) = home_with(["touch made"]);
    let mut terminal = home.on_terminal(&["make", "a", "file"]);
    assert_snapshot!(terminal.expect(CARD).screen(), @r"

    touch made

    change    creates files or folders
    creates   1 file: made
    undo      exact

    enter run · d details · e edit · r revise · ? explain · c copy
    x run and sum up · a always allow · esc cancel
    ");
    assert!(!home.has("made"));
    assert_eq!(terminal.press(ENTER).status(), 0);
    assert!(home.has("made"));
}

#[test]
fn a_plan_shows_each_step_with_its_reason_also_when_narrow_or_plain() {
    let (mut home, _server) = home_with(["# make room\nmkdir 报告\n# danger: drop the old one\nrm -r old"]);
    let mut terminal = Terminal::start(home.shell("stty cols 40; sayso tidy up"));
    assert_snapshot!(terminal.expect(CARD).screen(), @r"

    1. mkdir 报告
       # make room
    2. rm -r old
       # drop the old one

    danger    step 2 deletes a folder and all that it holds: `old`
    change    step 1 creates files or folders
    problem   `old` does not exist
    creates   1 folder: 报告/
    fails     at step 2 with status 1: rm: cannot remove 'old': No such file or directory
    undo      exact

    type yes to run · d details
    e edit · r revise · ? explain
    c copy · esc cancel
    ");
    home.set("SAYSO_PLAIN", 1);
    let mut terminal = home.on_terminal(&["tidy up"]);
    assert_eq!(terminal.expect("esc to cancel").press(ESCAPE).status(), 126);
    assert_snapshot!(terminal.screen(), @r"
    step 1: mkdir 报告
    why: make room
    step 2: rm -r old
    why: drop the old one
    danger: step 2 deletes a folder and all that it holds: `old`
    change: step 1 creates files or folders
    problem: `old` does not exist
    creates: 1 folder: 报告/
    fails: at step 2 with status 1: rm: cannot remove 'old': No such file or directory
    undo: exact
    keys: type yes to run, d for details, e to edit, r to revise, ? to explain, c to copy, esc to cancel:
    cancelled
    ");
    assert!(terminal.raw().replace("报告", "").chars().all(|character| character.is_ascii() && character != '\x1b'));
}

#[test]
fn cancelling_runs_nothing() {
    let home = home();
    for (keys, status) in [(ESCAPE, 126), ("n", 126), ("\x04", 126), (CTRL_C, 130)] {
        assert_eq!(home.on_terminal(&["--exec", "touch made"]).expect(CARD).press(keys).status(), status);
    }
    assert!(!home.has("made"));
}

#[test]
fn keys_pressed_before_the_card_and_arrow_keys_approve_nothing() {
    let (home, server) = home_with([sayso_testkit::Scripted::Paused("touch ".into(), "made".into())]);
    let mut terminal = home.on_terminal(&["make it"]);
    terminal.expect("thinking").press("y\r").expect("y");
    server.release();
    assert_eq!(terminal.expect(CARD).press("\x1b[A\x1b[Cn").status(), 126);
    assert!(!home.has("made"));
}

#[test]
fn danger_takes_the_word_and_not_enter_or_y() {
    let home = home();
    home.write("build/a", "");
    for (keys, status) in [("\r", 126), ("y\r", 126), ("yess\r", 126), ("yex\x7fs\r", 0)] {
        assert!(home.has("build"));
        assert_eq!(home.on_terminal(&["--exec", "rm -rf build"]).expect("type yes").press(keys).status(), status);
    }
    assert!(!home.has("build"));
}

#[test]
fn an_edit_is_judged_again_and_only_it_runs_and_is_recorded() {
    let (home, _server) = home_with(["touch a"]);
    home.write("old/file", "");
    let mut terminal = home.on_terminal(&["make a"]);
    terminal.expect(CARD).press("e").expect("edit> touch a").press("\x7fb && rm -r old\r");
    assert_eq!(terminal.expect("type yes").press("yes\r").status(), 0);
    assert!(!home.has("a") && home.has("b") && !home.has("old"));
    assert_eq!(home.run(&["last", "--json"]).json()["steps"][0]["command"], "touch b && rm -r old");
}

#[test]
fn editing_in_plain_mode_reads_the_terminal_and_not_the_pipe() {
    let (home, _server) = home_with(["touch a"]);
    let mut terminal = Terminal::start(home.shell("echo 'touch piped' | sayso --plain make a"));
    terminal.expect("esc to cancel").press("e").expect("type it anew").press("touch b\r");
    assert_eq!(terminal.expect_times("esc to cancel", 2).press("y").status(), 0);
    assert!(home.has("b") && !home.has("a") && !home.has("piped"));
}

#[test]
fn a_revision_carries_the_first_question_and_answer() {
    let (home, server) = home_with(["touch first.md", "touch second.txt"]);
    let mut terminal = home.on_terminal(&["make a file"]);
    terminal.expect(CARD).press("r").expect("revise>").press("only txt\r");
    assert_eq!(terminal.expect_times(CARD, 2).press(ENTER).status(), 0);
    assert!(server.prompts()[1].ends_with("make a file\nassistant: touch first.md\nuser: Change that: only txt\n"));
    assert!(home.has("second.txt") && !home.has("first.md"));
}

#[test]
fn copying_uses_the_desktop_or_the_terminal_and_always_prints() {
    let mut home = home();
    let mut terminal = home.on_terminal(&["--exec", "touch made"]);
    assert_eq!(terminal.expect(CARD).press("c").status(), 0);
    assert!(terminal.raw().contains("\x1b]52;c;dG91Y2ggbWFkZQ==\x07") && terminal.screen().ends_with("\ntouch made"));

    let headless = home.run(&["--copy", "--exec", "touch made"]);
    assert!(headless.stderr.contains("not copied"));
    assert_eq!(headless.success(), "touch made\n");

    home.stub("xclip", "cat > clipboard");
    home.set("DISPLAY", ":99");
    home.run(&["-c", "--exec", "touch made"]).success();
    assert_eq!(home.read("clipboard"), "touch made");
    assert!(!home.has("made"));
}

#[test]
fn the_card_is_on_the_terminal_when_both_outputs_are_redirected() {
    let home = home();
    let mut terminal = Terminal::start(home.shell("sayso --exec 'echo hi | tee made' > out 2> err"));
    assert_eq!(terminal.expect("echo hi | tee made").expect(CARD).press(ENTER).status(), 0);
    assert_eq!((home.read("out"), home.read("err")), ("hi\n".into(), String::new()));
}

#[test]
fn control_characters_are_drawn_as_text() {
    let (home, _server) = home_with(["# \x1b[8mhidden\ntouch a \x1b[2K\rls \u{202e}"]);
    let mut terminal = home.on_terminal(&["tidy up"]);
    terminal.expect(CARD).expect("touch a \\u{1b}[2K\\rls \\u{202e}").expect("# \\u{1b}[8mhidden");
}

#[test]
fn colour_is_used_unless_no_color_is_set() {
    let mut home = home();
    let has_colour =
        |home: &sayso_testkit::Home| home.on_terminal(&["--exec", "touch a"]).expect(CARD).raw().contains("\x1b[33m");
    assert!(has_colour(&home));
    home.set("NO_COLOR", 1);
    assert!(!has_colour(&home));
}

#[test]
fn a_typed_word_approves_nothing_and_escape_leaves_the_editor() {
    let home = home();
    assert_eq!(home.on_terminal(&["--exec", "touch made"]).expect(CARD).press("wait, why\r").status(), 126);
    let mut terminal = home.on_terminal(&["--exec", "touch made"]);
    terminal.expect(CARD).press("a").expect("[y/N]").press("c").expect_times(CARD, 2).press("e").expect("edit>");
    assert_eq!(terminal.press(ESCAPE).expect_times(CARD, 3).press(ESCAPE).status(), 126);
    assert!(!home.has("made") && home.run(&["allowed"]).success().is_empty());
}

#[test]
fn being_terminated_at_the_card_restores_the_terminal() {
    let home = home();
    let mut terminal = Terminal::start(home.shell("(echo $BASHPID > pid; exec sayso --exec 'touch made')"));
    terminal.expect(CARD);
    home.run_shell("kill $(cat pid)").success();
    assert_eq!(terminal.status(), 130);
}
