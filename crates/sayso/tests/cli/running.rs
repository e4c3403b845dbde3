//! Running plans in real shells: state between steps, streams, terminals and signals.

use std::process::Stdio;

use sayso_testkit::{Terminal, eventually};

use crate::{CTRL_C, home, home_with, shells};

#[test]
fn the_folder_and_exports_carry_over_and_the_first_failure_stops_the_plan() {
    for shell in shells() {
        let (export, variable) = match shell {
            "fish" => ("set -x X 'a b'", "$X"),
            "pwsh" => ("$env:X = \"a b\"", "$env:X"),
            _ => ("export X='a b'", "$X"),
        };
        let plan =
            format!("cd sub # a comment\n{export}\nprintenv X; echo \"{variable}\"; cat here\nseven\ntouch never");
        let (home, _server) = home_with([&*plan]);
        home.write("sub/here", "found\n");
        home.stub("seven", "exit 7");
        let finished = home.run(&["--shell", shell, "-y", "do it"]);
        assert_eq!((finished.status, &*finished.stdout), (7, "a b\na b\nfound\n"), "{shell}: {finished}");
        assert!(
            finished.stderr.contains("step 4 failed with status 7") && !home.has("sub/never"),
            "{shell}: {finished}"
        );
    }
}

#[test]
fn a_failed_cd_stops_the_plan_and_no_operator_reaches_across_steps() {
    for shell in shells() {
        let (home, _server) = home_with(["cd absent\ntouch one || touch two; touch three"]);
        assert_ne!(home.run(&["--shell", shell, "-y", "do it"]).status, 0, "{shell}");
        assert_eq!(home.run_shell("ls").success(), "", "{shell}");
    }
}

#[test]
fn state_reaches_the_next_plan_in_every_shell() {
    for shell in shells() {
        let export = if shell == "pwsh" { "$env:X = 'kept'" } else { "export X=kept" };
        let (home, _server) = home_with([&*format!("cd sub; {export}"), "printenv X; cat here", "ANSWER: Done."]);
        home.write("sub/here", "found\n");
        assert_eq!(
            home.run(&["--shell", shell, "--no-plan", "-y", "do it"]).success(),
            "kept\nfound\nDone.\n",
            "{shell}"
        );
    }
}

#[test]
fn the_status_is_the_commands_own() {
    let home = home();
    for (command, status) in [("exit 3", 3), ("exec false", 1), ("no-such-program", 127), ("sh -c 'kill $$'", 143)] {
        assert_eq!(home.run(&["-y", "--exec", command]).status, status, "{command}");
        assert_eq!(home.on_terminal(&["-y", "--exec", command]).status(), status, "{command}");
    }
}

#[test]
fn redirected_output_passes_untouched_and_in_order() {
    let home = home();
    let bytes = r#"sayso -y --exec 'printf "a\r\n\0\377\033[1m"' | od -An -tx1"#;
    assert_eq!(home.run_shell(bytes).success(), " 61 0d 0a 00 ff 1b 5b 31 6d\n");
    let mixed = home.run_shell("sayso -y --exec 'echo 1; echo 2 >&2; echo 3' 2>&1 | tail -3");
    assert_eq!(mixed.success(), "1\n2\n3\n");
}

#[test]
fn programs_get_a_terminal_that_follows_resizes_and_keeps_passwords_out_of_the_journal() {
    let home = home();
    home.stub("asks", "test -t 0 -a -t 1 -a -t 2 || exit 9; stty -echo; echo password:; read -r p < /dev/tty; echo got ${#p}; stty size; exit 1");
    let mut terminal = home.on_terminal(&["-y", "--exec", "asks"]);
    terminal.expect("password:").resize(30, 100);
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(terminal.press("opensesame\r").expect("got 10\n30 100").status(), 1);
    assert_eq!(home.run_shell("grep -rl opensesame ~").status, 1);
}

#[test]
fn a_large_paste_arrives_whole() {
    let home = home();
    let mut terminal =
        home.on_terminal(&["-y", "--exec", "stty raw -echo; echo set; head -c 200000 | tee got | wc -c"]);
    assert_eq!(terminal.expect("\nset").press(&"x".repeat(200_000)).status(), 0);
    assert_eq!(home.read("got").len(), 200_000);
}

#[test]
fn ctrl_z_suspends_the_plan_and_fg_resumes_it() {
    let home = home();
    home.stub("echoes", "echo ready; read -r line; echo \"got $line\"");
    let mut shell = home.program("bash");
    shell.arg("--norc").env("PS1", "prompt> ");
    let mut terminal = Terminal::start(shell);
    terminal.expect("prompt>").press("sayso -y --exec echoes\r").expect("ready").press("\x1a").expect("Stopped");
    terminal
        .expect_times("prompt>", 2)
        .press("fg\r")
        .expect_times("--exec echoes", 3)
        .press("this\r")
        .expect("got this");
    assert_eq!(terminal.expect_times("prompt>", 3).press("exit\r").status(), 0);
}

#[test]
fn a_background_job_outlives_the_plan_and_can_still_print() {
    let home = home();
    home.stub("late", "while [ ! -e go ]; do sleep 0.05; done; echo later && touch survived");
    let mut terminal = Terminal::start(home.shell("sayso -y --exec 'late &'; echo returned; read -r"));
    terminal.expect("returned");
    home.write("go", "");
    terminal.expect("later");
    assert!(eventually(|| home.has("survived")));
}

#[test]
fn signals_reach_the_plan_without_a_terminal() {
    let home = home();
    home.stub("waits", "trap 'touch told; exit' INT TERM; touch started; while :; do sleep 0.05; done");
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let mut sayso = home
            .program(crate::SAYSO)
            .args(["-y", "--exec", "waits; touch never"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        assert!(eventually(|| home.has("started")));
        home.run_shell(&format!("kill -{signal} {}", sayso.id())).success();
        assert_eq!(sayso.wait().unwrap().code(), Some(status));
        assert!(eventually(|| home.has("told")) && !home.has("never"));
        home.run_shell("rm started told").success();
    }
}

#[test]
fn ctrl_c_stops_a_plan_in_every_shell_also_when_output_is_redirected() {
    for (shell, redirection) in shells().into_iter().flat_map(|shell| [(shell, ""), (shell, "> out")]) {
        let (home, _server) = home_with(["waits\ntouch never"]);
        home.stub("waits", "trap 'exit 0' INT; echo ready >&2; while :; do sleep 0.05; done");
        let mut terminal =
            Terminal::start(home.shell(&format!("trap : INT; sayso --shell {shell} -y wait {redirection}")));
        assert_eq!(terminal.expect("ready").press(CTRL_C).status(), 130, "{shell} {redirection}");
        assert!(!home.has("never"), "{shell} {redirection}");
    }
}

#[test]
fn a_search_of_the_process_list_does_not_find_the_request_itself() {
    let (home, _server) = home_with(["pgrep -cf 'zanzibar-daemon'; true"]);
    let finished = home.program(crate::SAYSO).args(["-y", "is zanzibar-daemon running"]).output().unwrap();
    assert_eq!(finished.stdout, b"0\n");
}
