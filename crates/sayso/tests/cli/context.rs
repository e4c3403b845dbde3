//! What the model is told about the machine, the shell, the folder and the language.

use crate::{home_with, shells};

#[test]
fn the_prompt_names_the_shell_in_use_whatever_shell_says() {
    let (home, server) = home_with(["pwd"]);
    for shell in shells() {
        let finished: sayso_testkit::Finished =
            home.program(shell).args(["-c", "sayso -p where; exit"]).output().unwrap().into();
        finished.success();
        let name = if shell == "pwsh" { "PowerShell" } else { shell };
        assert!(server.prompts().pop().unwrap().contains(&format!("into {name} commands")), "{shell}");
    }
}

#[test]
fn a_command_for_another_shell_never_runs_in_this_one() {
    let (home, server) = home_with(["mkdir made"]);
    assert_eq!(home.run(&["--shell", "cmd", "-p", "make it"]).success(), "mkdir made\n");
    assert!(server.prompts()[0].contains("into cmd commands"));
    home.run(&["--shell", "cmd", "-y", "make it"]).assert_fails(125, "cmd is not installed");
    assert!(!home.has("made"));
}

#[test]
fn the_prompt_describes_the_system_and_the_project_and_sees_new_programs() {
    let (home, server) = home_with(["pwd"]);
    home.write("Cargo.toml", "");
    home.run_shell("git init -q -b topic && sayso -p where").success();
    home.stub("terraform", "touch ran");
    home.run(&["-p", "where"]).success();
    let prompt = &server.prompts()[1];
    assert!(prompt.contains("Linux") && prompt.contains("GNU tools, packages from "), "{prompt}");
    assert!(prompt.contains("cargo project; git branch topic\n"), "{prompt}");
    assert!(prompt.contains(" terraform") && !home.has("ran"));
}

#[test]
fn a_chinese_request_asks_for_chinese_and_its_names_survive_the_stream() {
    let (home, server) = home_with(["wc -l 报告.txt"]);
    home.write("报告.txt", "一\n二\n");
    assert_eq!(home.run(&["-y", "报告.txt 有多少行"]).success(), "2 报告.txt\n");
    let prompt = &server.prompts()[0];
    assert!(prompt.contains("in the language of the request") && prompt.ends_with("报告.txt 有多少行\n"));
}
