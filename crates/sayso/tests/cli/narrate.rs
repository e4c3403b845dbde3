//! `sayso narrate`: the command's own output and status, with flags and comments beside them.

use sayso_testkit::Scripted;

use crate::{CARD, ENTER, home, home_with};

#[test]
fn output_and_status_are_the_commands_own_and_errors_are_flagged() {
    let home = home();
    home.stub("build", r#"printf '%s\n\377\n' "$1"; echo 'warning: old'; echo 'a.c:1: error: askew' >&2; exit 3"#);
    let output = home.sayso(&["narrate", "-y", "build", "a  b"]).output().unwrap();
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(3), &b"a  b\n\xff\nwarning: old\n"[..]));
    let stderr = String::from_utf8_lossy(&output.stderr);
    for remark in
        ["[warning 1] warning: old\n", "[error 1] a.c:1: error: askew\n", "[ended] status 3", "1 error, 1 warning\n"]
    {
        assert!(stderr.contains(remark), "{stderr}");
    }
}

#[test]
fn the_guard_stands_before_it_and_a_commands_own_yes_is_not_saysos() {
    let home = home();
    home.write("kept/a", "");
    home.run(&["narrate", "-y", "rm", "-r", "kept"]).assert_fails(126, "does not cover");
    home.run(&["narrate", "touch", "made", "--yes"]).assert_fails(126, "needs approval");
    assert!(home.has("kept/a") && !home.has("made"));
}

#[test]
fn a_silent_model_holds_nothing_back_and_sums_up_at_the_end() {
    let (home, server) =
        home_with([Scripted::Paused("ANSWER: It is".into(), " linking.".into()), "ANSWER: All went well.".into()]);
    home.stub(
        "build",
        "until [ -e ~/on ]; do sleep 0.1; echo step; done; echo 'error: late'; until [ -e ~/end ]; do sleep 0.1; done",
    );
    let mut terminal = home.on_terminal(&["narrate", "--no-check", "build"]);
    terminal.expect(CARD).press(ENTER);
    assert!(sayso_testkit::eventually(|| server.prompts().len() == 1));
    home.write("../on", "");
    terminal.expect("error: late\n[error 1] error: late");
    server.release();
    terminal.expect("[model] It is linking.");
    home.write("../end", "");
    assert_eq!((terminal.expect("model: All went well.").status(), server.prompts().len()), (0, 2));
}

#[test]
fn a_flood_of_errors_is_counted_and_not_repeated() {
    let narrated = home().run(&["narrate", "-y", "yes 'error: again' | head -n 100000"]);
    assert!(narrated.stderr.contains("100000 errors") && narrated.stderr.lines().count() < 100, "{}", narrated.stderr);
}
