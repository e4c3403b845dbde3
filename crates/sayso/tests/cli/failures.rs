//! What follows a failure, and going a step at a time.

use insta::assert_snapshot;

use crate::{CARD, CTRL_C, ENTER, home_with_unmended};

const SEND: &str = "for a revised plan? [y/N]";

#[test]
fn output_is_sent_only_after_a_yes_and_the_revision_goes_on_from_the_failure() {
    let (home, server) = home_with_unmended(["cd sub\nexport KEPT=1\ncp absent b", "echo $KEPT > b"]);
    home.write("sub/a", "");
    let mut terminal = home.on_terminal(&["copy it"]);
    terminal.expect(CARD).press(ENTER).expect(SEND);
    assert_eq!(server.prompts().len(), 1);
    assert_eq!(terminal.press("y").expect("echo $KEPT").expect("work/sub").press(ENTER).status(), 0);
    assert_eq!(home.read("sub/b"), "1\n");
    assert_snapshot!(server.prompts()[1].split_once("copy it\n").unwrap().1, @r"
    assistant: cd sub
    export KEPT=1
    cp absent b
    user: `cp absent b` failed with status 1. Any steps before it are done.
    <output>
    cp: cannot stat 'absent': No such file or directory
    </output>
    Reply with corrected commands for what remains.
    ");
}

#[test]
fn a_no_sends_nothing_and_keeps_the_commands_status() {
    let (home, server) = home_with_unmended(["ls absent"]);
    let mut terminal = home.on_terminal(&["list it"]);
    assert_eq!(terminal.expect(SEND).press(ENTER).status(), 2);
    assert_snapshot!(terminal.screen(), @r"
    $ ls absent
    ls: cannot access 'absent': No such file or directory
    failed with status 2: `absent` does not exist
    send the output to custom/scripted for a revised plan? [y/N] no
    ");
    assert_eq!(server.prompts().len(), 1);
}

#[test]
fn there_are_at_most_three_revisions_and_each_asks_although_it_only_reads() {
    let (home, server) = home_with_unmended(["ls a", "ls b", "ls c", "ls d", "ls e"]);
    let mut terminal = home.on_terminal(&["list it"]);
    terminal.resize(100, 80);
    for round in 1..=3 {
        terminal.expect_times(SEND, round).press("y").expect_times(CARD, round).press(ENTER);
    }
    assert_eq!((terminal.status(), server.prompts().len()), (2, 4));
}

#[test]
fn an_unattended_failure_gets_its_cause_and_no_revision() {
    let (home, server) = home_with_unmended(["echo one\ncat absent\ntouch made"]);
    assert_snapshot!(home.run(&["-y", "do it"]), @r"
    status 1
    --- stdout
    one
    --- stderr
    1/3 $ echo one
    2/3 $ cat absent
    cat: absent: No such file or directory
    step 2 failed with status 1: `absent` does not exist
    ");
    assert!(server.prompts().len() == 1 && !home.has("made"));
}

#[test]
fn ctrl_c_ends_the_plan_even_when_the_program_survives_it() {
    let (home, server) = home_with_unmended(["stubborn\ntouch made"]);
    home.stub("stubborn", "trap 'exit 0' INT; echo ready; while :; do sleep 0.05; done");
    let mut terminal = home.on_terminal(&["do it"]);
    assert_eq!(terminal.expect(CARD).press(ENTER).expect("ready").press(CTRL_C).status(), 130);
    assert!(server.prompts().len() == 1 && !home.has("made"));
}

#[test]
fn each_step_is_chosen_from_the_last_ones_output() {
    let (home, server) =
        home_with_unmended(["cd sub && ls\ntouch too-early", "cat found.txt", "ANSWER: It says hello."]);
    home.write("sub/found.txt", "hello\n");
    assert_eq!(home.run(&["--no-plan", "-y", "read it"]).success(), "found.txt\nhello\nIt says hello.\n");
    assert!(server.prompts()[1].contains("<output>\nfound.txt\n</output>") && !home.has("sub/too-early"));
}

#[test]
fn a_step_at_a_time_asks_once_before_output_leaves() {
    let (home, server) = home_with_unmended(["echo one", "echo two", "ANSWER: Done."]);
    home.run(&["--no-plan", "count"]).assert_fails(126, "whether output may go to custom/scripted");
    let mut terminal = home.on_terminal(&["--no-plan", "count"]);
    assert_eq!(terminal.expect("[y/N]").press("y").expect("Done.").status(), 0);
    assert_eq!(server.prompts().len(), 3);
}
