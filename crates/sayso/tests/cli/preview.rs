//! The preview: what it shows, what it cannot reach, and what is said when there is none.

use std::net::TcpListener;
use std::os::unix::net::UnixListener;

use insta::assert_snapshot;
use sayso_testkit::Home;
use serde_json::{Value, json};

use crate::{CARD, ENTER, ESCAPE, home, shells};

fn dry_run(home: &Home, command: &str) -> Value {
    home.run(&["--dry-run", "--json", "--exec", command]).json()
}

fn changes(home: &Home, card: &Value) -> Vec<String> {
    let changes = card["changes"].as_array().unwrap_or_else(|| panic!("{card}"));
    changes
        .iter()
        .map(|change| home.steady(&format!("{} {}", change["change"], change["path"]).replace('"', "")))
        .collect()
}

#[test]
fn the_card_lists_the_changes_and_d_shows_their_diffs() {
    let home = home();
    home.write("notes.txt", "one\ntwo\n");
    home.write("old/a", "abc");
    home.write("junk", "12345");
    home.write("tidy", "sed -i s/two/three/ notes.txt; mv old new; rm junk; mkdir made");
    let before = home.tree();
    let mut terminal = home.on_terminal(&["--exec", "sh tidy"]);
    terminal.resize(40, 100).expect(CARD).press("d").expect_times(CARD, 2);
    assert_snapshot!(terminal.screen(), @r"

      sh tidy

      change    runs a script or a shell
      creates   1 folder: made/
      modifies  1 file, 8 B to 10 B: notes.txt
      renames   1 file, 1 folder, 3 B: old/ -> new/
      deletes   1 file, 5 B: junk
      undo      exact; frees no space while the 5 B are kept

      enter run · d details · e edit · r revise · ? explain · c copy · esc cancel
    deletes   junk  (5 B)
    modifies  notes.txt  (8 B to 10 B)
    renames   old/ -> new/
    renames   old/a -> new/a  (3 B)
    creates   made/

    junk
    @@ -1 +0,0 @@
    -12345

    notes.txt
    @@ -1,2 +1,2 @@
     one
    -two
    +three

      enter run · d details · e edit · r revise · ? explain · c copy · esc cancel
    ");
    assert_eq!(terminal.press(ESCAPE).status(), 126);
    before.assert_same(&home.tree(), "after the preview");
}

#[test]
fn text_and_json_list_every_change_in_every_shell() {
    let home = home();
    home.write("old/deep/a", "abc");
    home.write("../.config/fish/config.fish", "");
    home.run(&["config", "set", "preview_seconds", "600"]).success();
    for shell in shells() {
        let card = home.run(&["--shell", shell, "--dry-run", "--json", "--exec", "mv old new"]).json();
        let mut listed = changes(&home, &card);
        listed.retain(|change| change.contains("~/work"));
        let expected = ["new", "new/deep", "new/deep/a"].map(|path| format!("created ~/work/{path}"));
        assert_eq!(
            listed,
            [expected.clone(), expected.map(|line| line.replace("created", "deleted").replace("new", "old"))].concat()
        );
    }
    assert_snapshot!(home.run(&["--dry-run", "--plain", "--exec", "rm -r old"]).success(), @r"
    command: rm -r old
    danger: deletes a folder and all that it holds: `old`
    deletes: 1 file, 2 folders, 3 B: old/
    undo: exact; frees no space while the 3 B are kept
    deletes: old/
    deletes: old/deep/
    deletes: old/deep/a  (3 B)
    ");
}

#[test]
fn a_failure_and_a_search_without_matches_are_shown() {
    let home = home();
    home.run(&["config", "set", "preview_seconds", "600"]).success();
    let card = |command| home.run(&["--dry-run", "--plain", "--exec", command]).success();
    assert!(card("cp missing a").contains("fails: with status 1: cp: cannot stat 'missing'"));
    assert!(card("find . -name '*.log' -delete").contains("preview: matches nothing"));
    assert!(card("grep -r needle .").contains("preview: matches nothing"));
    assert_eq!(dry_run(&home, "touch a; false")["fails"]["status"], 1);
}

#[test]
fn it_reaches_no_socket_process_or_device() {
    for is_ordinary in [false, true] {
        let mut home = home();
        let (tcp, unix) = (TcpListener::bind("127.0.0.1:0").unwrap(), UnixListener::bind(home.path("socket")).unwrap());
        tcp.set_nonblocking(true).and_then(|()| unix.set_nonblocking(true)).unwrap();
        if is_ordinary {
            home.drop_rights();
        }
        let mut bystander = home.program("sleep").arg("600").spawn().unwrap();
        for (script, why) in [
            (format!("echo hi > /dev/tcp/{}", tcp.local_addr().unwrap().to_string().replace(':', "/")), "network"),
            ("perl -MIO::Socket::UNIX -e 'IO::Socket::UNIX->new(q(socket))'".into(), "network"),
            (format!("kill {}", bystander.id()), "other processes"),
            ("head -c1 /dev/ptmx".into(), "device"),
            ("sleep 600 &".into(), "leaves a job"),
            ("read answer < /dev/stdin; unshare -U true".into(), "cannot be followed"),
        ] {
            home.write("try", &script);
            let card = dry_run(&home, "bash try");
            assert!(
                card["changes"].is_null() && card["not_previewed"].as_str().unwrap().contains(why),
                "{script}: {card}"
            );
        }
        assert!(tcp.accept().is_err() && unix.accept().is_err() && bystander.try_wait().unwrap().is_none());
        bystander.kill().and_then(|()| bystander.wait()).unwrap();
    }
}

#[test]
fn time_and_space_are_bounded() {
    let home = home();
    home.run(&["config", "set", "preview_seconds", "1"]).success();
    let slow = dry_run(&home, "touch a; sleep 600");
    assert!(slow["not_previewed"].as_str().unwrap().contains("preview_seconds") && slow["changes"].is_null(), "{slow}");
    home.run(&["config", "set", "preview_seconds", "60"]).success();
    let large = dry_run(&home, "fallocate -l 3G large || head -c 3G /dev/zero > large");
    assert!(large["not_previewed"].as_str().unwrap().contains("writes more"), "{large}");
    assert!(!home.has("a") && !home.has("large"));
}

#[test]
fn a_slow_preview_holds_approval_until_a_key_skips_it() {
    let home = home();
    home.run(&["config", "set", "preview_seconds", "600"]).success();
    // Only the real run can see this file's process.
    home.write("slow", format!("test -d /proc/{} || sleep 600; touch made", std::process::id()));
    let mut terminal = home.on_terminal(&["--exec", "sh slow"]);
    terminal.expect("runs a script").expect("previewing").press("y\r").press("s");
    terminal.expect("not previewed: you skipped it").expect(CARD);
    assert!(!home.has("made"));
    assert_eq!(terminal.press(ENTER).status(), 0);
    assert!(home.has("made"));
    assert_eq!(home.on_terminal(&["--exec", "sh slow"]).expect("previewing").press(ESCAPE).status(), 126);
}

#[test]
fn hidden_harm_raises_the_level_and_so_stops_yes() {
    let home = home();
    (0..30).for_each(|number| home.write(&format!("photos/{number}.jpg"), "x"));
    home.write("tidy", "rm photos/*");
    assert_eq!(dry_run(&home, "sh tidy")["level"], "danger");
    home.run(&["--yes", "--exec", "sh tidy"]).assert_fails(126, "deletes 30 files that its text does not name");
    assert!(home.has("photos/7.jpg"));
}

#[test]
fn without_a_preview_the_card_says_why_and_estimates() {
    let mut home = home();
    home.write("a.log", "12345");
    home.write("b.log", "12345");
    home.forbid(libc::SYS_unshare);
    assert_snapshot!(home.run(&["--dry-run", "--plain", "--exec", "rm *.log"]).success(), @r"
    command: rm *.log
    danger: deletes many files: `*.log`
    preview: not previewed: this system forbids user namespaces
    deletes: (estimate) 2 files, 10 B: a.log, b.log
    undo: exact; frees no space while the 10 B are kept
    this list is an estimate:
    deletes: a.log  (5 B)
    deletes: b.log  (5 B)
    ");
    for (command, why, undo) in [
        ("sudo apt-get install -y jq", "another user's rights", "none"),
        ("curl -o page http://127.0.0.1:1/", "network", "partial"),
        ("rm -rf /", "blocked", "none"),
    ] {
        let card = dry_run(&home, command);
        assert!(card["not_previewed"].as_str().unwrap().contains(why), "{card}");
        assert_eq!((&card["changes"], &card["undo"]), (&Value::Null, &json!(undo)), "{command}");
    }
}

#[test]
fn it_reads_what_the_real_run_will_and_takes_none_of_it() {
    let home = home();
    home.write("list", "a\nb\n");
    let card = home.run_shell("sayso --dry-run --json --exec 'xargs touch' < list").json();
    assert_eq!(changes(&home, &card), ["created ~/work/a", "created ~/work/b"]);
    home.run_shell("(sleep 0.2; echo c) | sayso --yes --exec 'xargs touch'").success();
    assert!(home.has("c"));
}

#[test]
fn older_kernels_keep_the_changed_files_on_disk_and_leave_none() {
    let home = home();
    home.write("a", "text");
    let card = home.run_shell("setarch --uname-2.6 sayso --dry-run --json --exec 'mv a b; echo more >> b'").json();
    assert_eq!(changes(&home, &card), ["deleted ~/work/a", "created ~/work/b"]);
    assert_eq!(home.run_shell("find ~/.cache/sayso/preview -type f").success(), "");
}
