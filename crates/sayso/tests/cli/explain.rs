//! `sayso explain`, and `?` on the card.

use crate::{CARD, ESCAPE, home, home_with};

#[test]
fn a_command_is_explained_part_by_part_with_no_model_and_nothing_run() {
    let mut home = home();
    home.stub("sweep", "touch ~/ran");
    let page = ".TH SWEEP 1\n.SH NAME\nsweep \\- tidy a folder\n.SH OPTIONS\n.TP\n.B \\-q\nSay nothing.\n.TP\n\\fB\\-k\\fR \\fIN\\fR\nKeep N files.\n";
    home.write("man/man1/sweep.1", page);
    home.set("MANPATH", home.path("man").display());
    insta::assert_snapshot!(home.run(&["explain", "sweep -qk 3 --bogus | sweep 2> errors"]).success(), @r"
    sweep        Tidy a folder.
      -q         Say nothing.
      -k 3       Keep N files.
      --bogus    unknown: The manual for `sweep` does not list this flag.
    |            Sends the output of the command before it into the command after it.
    sweep        Tidy a folder.
      2> errors  Writes errors to `errors`, replacing what it held.

    change    runs a program that sayso does not know: `sweep`
    change    writes to a file: `2> errors`
    change    runs a program that sayso does not know: `sweep`
    writes    errors
    effect    it may change files that its text does not name
    ");
    insta::assert_snapshot!(home.run(&["explain", "--plain", "sweep", "-k", "5", "my file"]).success(), @r"
    sweep: Tidy a folder.
    -k 5: Keep N files.
    'my file': An argument for `sweep`.
    change: runs a program that sayso does not know: `sweep`
    effect: it may change files that its text does not name
    ");
    assert!(home.run(&["explain", "find . -type f | xargs chmod 640"]).success().contains("the group may read"));
    assert!(!home.has("../ran") && !home.has("errors"));
    let object = home.run(&["explain", "rm", "-rf", "old", "--json"]).json();
    assert_eq!((&object["level"], &object["parts"][2]["text"]), (&"danger".into(), &"-f".into()));
    home.run(&["explain", "ls 'open"]).assert_fails(2, "leaves a quote");
}

#[test]
fn the_models_words_are_marked_and_need_a_terminal_or_a_request() {
    let (home, server) = home_with(["ANSWER: It prints a column. And more.", "ANSWER: It picks the first field."]);
    let command = "awk '{print $1}' notes";
    home.run(&["explain", command]).success();
    assert!(server.prompts().is_empty());
    let mut terminal = home.on_terminal(&["explain", command]);
    assert_eq!(terminal.status(), 0);
    assert!(
        terminal.screen().ends_with("model     It prints a column.\n  model     It picks the first field."),
        "{}",
        terminal.screen()
    );
    assert!(home.run(&["explain", "--summary", command]).success().contains("model     It picks"));
}

#[test]
fn prose_and_piped_text_go_to_the_model() {
    let (home, server) = home_with(["ANSWER: It adds a line."]);
    assert_eq!(home.run_shell("echo '+new line' | sayso explain these changes").success(), "It adds a line.\n");
    assert!(server.prompts()[0].contains("+new line\n</attached>\nexplain these changes"));
}

#[test]
fn the_card_explains_on_a_key_and_still_waits() {
    let home = home();
    let mut terminal = home.on_terminal(&["--exec", "mkdir -p made"]);
    terminal.expect(CARD).press("?").expect("    -p ").expect_times(CARD, 2).press(ESCAPE);
    assert!(terminal.status() == 126 && !home.has("made"));
}
