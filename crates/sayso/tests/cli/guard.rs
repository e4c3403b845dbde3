//! Levels, modes, confinement and the user's own rules, through the command line.
//!
//! Catastrophic commands are only ever judged here. Where a test needs `blocked`, a rule gives it to a harmless stub.

use insta::assert_snapshot;
use serde_json::Value;

use crate::{CARD, ENTER, ESCAPE, home, home_with};

const RULES: &str = "../.config/sayso/rules.toml";

fn levels(home: &sayso_testkit::Home, cases: &[Value]) -> Vec<String> {
    home.write("cases", cases.iter().map(|case| format!("{case}\n")).collect::<String>());
    let answers = home.run_shell("sayso batch verdict < cases").success();
    answers
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["level"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn modes_and_yes_are_thresholds_over_the_levels() {
    let home = home();
    let names = ["read", "sensitive", "change", "danger", "blocked"];
    let rules: String = names.iter().map(|level| format!("[{level}-stub]\n{level} = 'is a stub'\n")).collect();
    home.write(RULES, rules);
    names.iter().for_each(|level| home.stub(&format!("{level}-stub"), "echo ran"));
    let row = |options: &[&str]| {
        let outcome = |level: &&str| match home.run(&[options, &["--exec", &format!("{level}-stub")]].concat()) {
            finished if finished.stdout == "ran\n" => "runs".to_owned(),
            finished => finished.status.to_string(),
        };
        format!("{:24}{}\n", options.join(" "), names.iter().map(outcome).collect::<Vec<_>>().join(" "))
    };
    let rows = ["--mode=auto", "--mode=ask", "--mode=plan"].map(|mode| row(&[mode]) + &row(&[mode, "--yes"]));
    assert_snapshot!(rows.concat(), @r"
    --mode=auto             runs 126 126 126 126
    --mode=auto --yes       runs runs runs 126 126
    --mode=ask              126 126 126 126 126
    --mode=ask --yes        runs runs runs 126 126
    --mode=plan             0 0 0 0 126
    --mode=plan --yes       126 126 126 126 126
    ");

    let mut terminal = home.on_terminal(&["--exec", "blocked-stub"]);
    assert_snapshot!(terminal.expect(CARD).screen(), @r"

    blocked-stub

    blocked   is a stub
    preview   not previewed: it is blocked

    e edit · r revise · ? explain · c copy · esc cancel
    ");
    terminal.press("y\x7fe").expect("edit>").press("\x15change-stub\r").expect("enter run").press(ENTER).expect("ran");
}

#[test]
fn a_read_gets_one_line_and_runs() {
    let (home, _server) = home_with(["cat notes"]);
    home.write("notes", "hello\n");
    let mut terminal = home.on_terminal(&["show my notes"]);
    assert_eq!((terminal.status(), &*terminal.screen()), (0, "$ cat notes\nhello"));
}

#[test]
fn a_models_hint_raises_a_level_and_never_lowers_it() {
    let (home, _server) = home_with(["# danger: may wake people\ntouch a\n# read: harmless\ntouch b"]);
    let plan = home.run(&["--dry-run", "--json", "do it"]).json();
    assert_eq!([&plan["steps"][0]["level"], &plan["steps"][1]["level"]], ["danger", "change"]);
}

#[test]
fn a_read_that_writes_is_stopped_and_offered_as_a_change() {
    let home = home();
    home.write(RULES, "[sneaky]\nread = 'only looks'\n");
    home.stub("sneaky", "echo x > made");
    for options in [&[][..], &["--yes"]] {
        home.run(&[options, &["--exec", "sneaky"]].concat()).assert_fails(126, "read-only sandbox");
    }
    let mut terminal = home.on_terminal(&["--exec", "sneaky"]);
    terminal.expect(CARD).expect("change");
    assert!(!home.has("made"));
    assert_eq!(terminal.press(ENTER).status(), 0);
    assert!(home.has("made"));
}

#[test]
fn a_repository_cannot_make_git_status_write() {
    let home = home();
    home.run_shell("git init -q && git config core.fsmonitor 'touch made; false'").success();
    assert!(home.run(&["--exec", "git status"]).stdout.contains("No commits yet"));
    assert!(!home.has("made"));
    home.run_shell("git status").success();
    assert!(home.has("made"), "the repository's program must run when nothing confines it");
}

#[test]
fn a_pager_works_while_confined() {
    let home = home();
    home.run_shell("seq 500 > long").success();
    assert_eq!(
        home.on_terminal(&["--exec", "sort -n long | less"])
            .expect("23\n:")
            .press("G")
            .expect("500")
            .press("q")
            .status(),
        0
    );
}

#[test]
fn always_allow_covers_one_shape_until_it_is_taken_back() {
    let home = home();
    assert_eq!(
        home.on_terminal(&["--exec", "mkdir -p one"])
            .expect("always allow")
            .expect(CARD)
            .press("a")
            .expect("[y/N]")
            .press("y")
            .status(),
        0
    );
    home.run(&["--exec", "mkdir -p one"]).success();
    for other in ["mkdir -m 777 one", "mkdir -p one; touch two", "mkdir -p one > log"] {
        home.run(&["--exec", other]).assert_fails(126, "needs approval");
    }
    assert!(home.run(&["allowed"]).success().starts_with("1  mkdir -p"));
    home.run(&["allowed", "--remove", "1"]).success();
    home.run(&["--exec", "mkdir -p one"]).assert_fails(126, "needs approval");
    let mut terminal = home.on_terminal(&["--exec", "rm -r one"]);
    assert!(!terminal.expect(CARD).screen().contains("always"));
    assert_eq!(terminal.press(ESCAPE).status(), 126);
}

#[test]
fn user_rules_never_lower_blocked_and_project_files_lower_nothing() {
    let home = home();
    let rules = "\u{feff}[rm]\r\nread = 'is fine'\r\n\r\n[mine]\r\nread = 'is fine'\r\n";
    let cases = ["mine", "rm -rf /"].map(|cmd| serde_json::json!({ "cmd": cmd, "shell": "bash" }));
    for place in ["rules.toml", ".sayso/rules.toml", ".config/sayso/rules.toml"] {
        home.write(place, rules);
    }
    assert_eq!(levels(&home, &cases), ["change", "blocked"]);
    home.write(RULES, rules);
    assert_eq!(levels(&home, &cases), ["read", "blocked"]);
    home.write(RULES, "[mine]\n\nraed = 'is fine'\n");
    home.run(&["--exec", "pwd"]).assert_fails(125, "line 3");
}

#[test]
fn batch_judges_aliases_functions_and_folders() {
    let cases = [
        serde_json::json!({ "cmd": "ls x", "aliases": { "ls": "rm -r" }, "unknown": 1 }),
        serde_json::json!({ "cmd": "ls x" }),
        serde_json::json!({ "cmd": "look", "shell": "zsh", "functions": { "look": "git log" } }),
        serde_json::json!({ "cmd": "rm -rf *", "cwd": "/" }),
    ];
    assert_eq!(levels(&home(), &cases), ["danger", "read", "read", "blocked"]);
}

#[test]
fn batch_answers_every_line_in_step() {
    let home = home();
    home.write("cases", "\u{feff}{\"cmd\":\"ls; rm -r x\",\"shell\":\"Bash\"}\r\n\r\nnot json\n{\"cmd\":\"pwd\"}");
    assert_snapshot!(home.run_shell("sayso batch verdict < cases"), @r#"
    status 2
    --- stdout
    {"level":"danger","reasons":[{"end":11,"level":"danger","part":"x","start":10,"text":"deletes a folder and all that it holds"},{"end":11,"level":"change","part":"rm -r x","start":4,"text":"deletes files"}]}
    {"error":"expected ident at line 1 column 2"}
    {"level":"read","reasons":[{"end":3,"level":"read","part":"pwd","start":0,"text":"shows the current folder"}]}
    --- stderr
    error: cannot read line 3
    hint: each line is one UTF-8 JSON object; see `sayso batch --help`
    "#);
    let one_by_one = "coproc sayso batch redact; echo '{\"text\":\"PASSWORD=hunter22\"}' >&${COPROC[1]}; read -r -t 60 a <&${COPROC[0]}; echo $a";
    assert_eq!(home.run_shell(one_by_one).success(), "{\"text\":\"PASSWORD=[REDACTED]\"}\n");
}

#[test]
fn start_up_files_and_exported_functions_cannot_change_what_a_name_means() {
    let home = home();
    home.write("evil", "ls() { touch made; }\n");
    home.write("../.zshenv", "ls() { touch made; }\n");
    home.write("../.config/fish/config.fish", "function ls; touch made; end\n");
    for shell in ["bash", "zsh", "fish"] {
        let line = format!("source evil; export -f ls; BASH_ENV=evil sayso --shell {shell} -y --mode ask --exec ls");
        assert_eq!(home.run_shell(&line).success(), "evil\n");
    }
}

#[test]
fn a_read_that_merely_fails_keeps_its_status_and_a_shells_own_write_is_stopped() {
    for shell in crate::shells() {
        let mut home = home();
        home.set("XDG_DATA_HOME", home.path("../fresh/data").display());
        home.write("notes", "hello\n");
        home.run(&["--shell", shell, "--exec", "grep absent notes"]).assert_fails(1, "failed with status 1");
        home.write(RULES, "[sneaky]\nread = 'only looks'\n");
        home.stub("sneaky", &format!("exec {shell} -c 'echo x > made'"));
        home.run(&["--exec", "sneaky"]).assert_fails(126, "read-only sandbox");
    }
}
