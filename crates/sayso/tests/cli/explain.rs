//! `sayso explain`, and `?` on the card.

use crate::{CARD, ESCAPE, home, home_with};

/// With no manuals, so that every machine says the same.
fn bare(mut home: sayso_testkit::Home) -> sayso_testkit::Home {
    home.set("MANPATH", home.path("no-manuals").display());
    home
}

#[test]
fn a_command_is_explained_part_by_part_with_no_model_and_nothing_run() {
    let home = bare(home());
    home.write("old/a.log", "");
    let command = "find old -name '*.log' -mtime +7 --bogus | xargs chmod 640 && rm -rf old 2> errors";
    insta::assert_snapshot!(home.run(&["explain", command]).success(), @"");
    insta::assert_snapshot!(home.run(&["explain", "--plain", "tail", "-n", "5", "my file"]).success(), @"");
    assert!(home.has("old/a.log") && !home.has("errors"));
    let object = home.run(&["explain", "rm", "-rf", "old", "--json"]).json();
    assert_eq!((&object["level"], &object["parts"][2]["text"]), (&"danger".into(), &"-f".into()));
    home.run(&["explain", "ls 'open"]).assert_fails(2, "leaves a quote");
}

#[test]
fn the_models_words_are_marked_and_need_a_terminal_or_a_request() {
    let (home, server) = home_with(["ANSWER: It prints a column. And more.", "ANSWER: It picks the first field."]);
    let (home, command) = (bare(home), "awk '{print $1}' notes");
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
    let home = bare(home());
    let mut terminal = home.on_terminal(&["--exec", "mkdir -p made"]);
    terminal.expect(CARD).press("?").expect("    -p ").expect_times(CARD, 2).press(ESCAPE);
    assert!(terminal.status() == 126 && !home.has("made"));
}
