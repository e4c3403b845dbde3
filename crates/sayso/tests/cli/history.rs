//! The journal, through `history` and `last`.

use insta::{assert_snapshot, with_settings};
use sayso_testkit::eventually;

use crate::{home, home_with};

#[test]
fn runs_are_listed_searched_and_cleared() {
    let (home, _server) = home_with(["mkdir docs", "# look\nls absent\n# then\npwd"]);
    assert_eq!(home.run(&["history", "--json"]).success(), "[]\n");
    home.run(&["-y", "make a Folder"]);
    home.run(&["-y", "--exec", "echo hi"]);
    home.run(&["-y", "look around"]);
    with_settings!({filters => vec![(r"\d{4}-\d\d-\d\d \d\d:\d\d", "[time]"), (r"\d+\.\d\d s", "[seconds]")]}, {
        assert_snapshot!(home.run(&["history"]).success(), @r"
    run 1 · [time] · ok  make a Folder
        mkdir docs
    run 2 · [time] · ok
        echo hi
    run 3 · [time] · status 2  look around
        ls absent
        pwd
        `absent` does not exist
    ");
        assert_snapshot!(home.steady(&home.run(&["last"]).success()), @r"
    run      3
    started  [time]
    request  look around
    model    custom/scripted
    folder   ~/work
    shell    bash
    level    read
    command  ls absent
    not run  pwd
    result   status 2 after [seconds]
    cause    `absent` does not exist
    ");
    });
    let ids = |arguments: &[&str]| -> Vec<i64> {
        let runs = home.run(&[&["history", "--json"], arguments].concat()).json();
        runs.as_array().unwrap().iter().map(|run| run["id"].as_i64().unwrap()).collect()
    };
    assert_eq!(ids(&["2"]), [3, 2]);
    assert_eq!(ids(&["folder"]), [1]);
    assert_eq!(ids(&["--search", "echo hi"]), [2]);
    assert_eq!(ids(&["--errors"]), [3]);

    home.run(&["history", "--clear"]).assert_fails(126, "--yes");
    assert_eq!(home.on_terminal(&["history", "--clear"]).expect("[y/N]").press("y").status(), 0);
    assert!(ids(&[]).is_empty());
}

#[test]
fn the_journal_is_private_whatever_the_umask() {
    let line = "umask 0; sayso -y --exec true; find ~/.local/share/sayso -printf '%m\\n' | sort -u";
    assert_eq!(home().run_shell(line).success(), "600\n700\n");
}

#[test]
fn parallel_first_runs_are_all_recorded() {
    let home = home();
    let finished = home.run_shell("for n in $(seq 30); do sayso -y --exec \"echo $n\" & done; wait");
    assert!(!finished.stderr.contains("warning"), "{finished}");
    let runs = home.run(&["history", "99", "--json"]).json();
    assert_eq!(runs.as_array().unwrap().iter().filter(|run| run["status"] == 0).count(), 30);
}

#[test]
fn kill_9_at_any_moment_leaves_a_journal_that_opens_whole() {
    let home = home();
    let start = |command: &str| {
        home.program(crate::SAYSO).args(["-y", "--exec", command]).stderr(std::process::Stdio::null()).spawn().unwrap()
    };
    for round in 0..40 {
        let mut victim = start("true");
        std::thread::sleep(std::time::Duration::from_micros(round * 700));
        victim.kill().and_then(|()| victim.wait()).unwrap();
    }
    home.run(&["-y", "--exec", "echo whole"]).success();
    let mut victim = start("touch started; sleep 1");
    assert!(eventually(|| home.has("started")));
    victim.kill().and_then(|()| victim.wait()).unwrap();
    let runs = home.run(&["history", "99", "--json"]).json();
    assert!(runs[0]["status"].is_null() && runs[0]["steps"][0]["command"] == "touch started; sleep 1");
    assert_eq!(runs[1]["status"], 0);
}

#[test]
fn a_damaged_journal_is_left_alone_and_does_not_stop_a_run() {
    let home = home();
    let (file, damaged) = ("../.local/share/sayso/journal.sqlite", "garbage ".repeat(500));
    home.write(file, &damaged);
    let finished = home.run(&["-y", "--exec", "echo hi"]);
    assert!(finished.stderr.contains("this run is not recorded"));
    assert_eq!(finished.success(), "hi\n");
    home.run(&["history"]).assert_fails(125, "move it away");
    assert_eq!(home.read(file), damaged);
}
