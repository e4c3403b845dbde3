//! `-n`: several approaches to choose from.

use insta::assert_snapshot;
use sayso_testkit::Scripted;

use crate::{CARD, ENTER, ESCAPE, home, home_with};

const REPLIES: [&str; 5] =
    ["touch made", "touch ./made", "frobnicate made", "# copy nothing\ncp /dev/null made", "echo > made"];

#[test]
fn choices_are_distinct_and_each_has_its_level_impact_and_confidence() {
    let (home, _server) = home_with(REPLIES);
    let mut terminal = home.on_terminal(&["-n", "3", "--no-undo", "frob it"]);
    terminal.resize(40, 100).expect("1-3 choose").press("2").expect_times(CARD, 2);
    // The explanations come from whichever manual is installed.
    let screen = terminal.screen();
    assert_snapshot!(screen.lines().filter(|line| !line.contains("# ") || line.contains("nothing")).collect::<Vec<_>>().join("\n"), @r"

    1. touch made
       change · creates 1 file · medium confidence, tried

    2. cp /dev/null made
       # copy nothing
       change · creates 1 file · medium confidence, tried

    3. echo > made
       change · creates 1 file, 1 B · medium confidence, tried

    1-3 choose · esc cancel

    cp /dev/null made
    # copy nothing

    change    copies or links files
    change    writes to a file: `made`
    creates   1 file: made
    undo      none: `--no-undo` was given

    enter run · d details · e edit · r revise · ? explain · c copy · x run and sum up
    a always allow · esc cancel
    ");
    assert_eq!(terminal.press(ENTER).status(), 0);
    assert_eq!(home.run(&["last", "--json"]).json()["steps"][0]["command"], "cp /dev/null made");
}

#[test]
fn scripts_get_lines_or_json_and_yes_takes_the_first() {
    let run = |arguments: &[&str]| home_with(REPLIES).0.run(&[arguments, &["-n", "2", "frob it"]].concat());
    assert_eq!(run(&["--print"]).success(), "touch made\ncp /dev/null made\n");
    let second = &run(&["--dry-run", "--json"]).json()["choices"][1];
    assert!(
        second["explanation"] == "copy nothing"
            && second["impact"] == "creates 1 file"
            && second["evidence"] == "tried",
        "{second}"
    );
    assert_eq!(run(&["--yes", "--json"]).json()["command"], "touch made");
    run(&[]).assert_fails(126, "no terminal to choose on");
    home().run(&["-n", "6", "frob it"]).assert_fails(2, "6");
}

#[test]
fn the_first_can_be_taken_while_the_model_writes_the_second() {
    let (home, _server) = home_with([Scripted::from("touch made"), Scripted::Paused("cp ".into(), "a b".into())]);
    let mut terminal = home.on_terminal(&["-n", "2", "frob it"]);
    assert_eq!(terminal.expect("1. touch made").press("1").expect("enter run").press(ENTER).status(), 0);
    assert!(home.has("made"));
}

#[test]
fn the_phrasebook_gives_its_choices_with_no_model() {
    let home = home();
    let mut terminal = home.on_terminal(&["-n", "5", "list the files"]);
    assert_eq!(terminal.expect("high confidence, matched").expect(CARD).press(ESCAPE).status(), 126);
}
