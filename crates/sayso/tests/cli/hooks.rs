//! The hooks in real shells: shell state, history, the user's names, and living beside other plugins.

use crate::{CARD, CTRL_O, ENTER, ESCAPE, UP, home, home_with, home_with_unmended, hooked_shells, in_language};

#[test]
fn an_accepted_cd_and_export_reach_the_users_shell_and_its_history() {
    for shell in hooked_shells() {
        let command = in_language(
            &shell,
            ["cd 'my sub' && export X='a=$b'", "cd 'my sub' && export X='a=$b'", "cd 'my sub'; $env:X='a=$b'"],
        );
        let (home, _server) = home_with([command]);
        home.write("my sub/inside", "");
        let mut prompt = home.prompt(&shell, "", "");
        prompt.enter("sayso go there").expect(CARD).press(ENTER);
        prompt.finish().press(UP);
        prompt.expect_line(command).press("\x15");
        assert_eq!(prompt.expect_line("").run("sh -c 'ls; echo $X'"), "inside\na=$b", "{shell}");
        assert_eq!(std::fs::read_dir(home.path("../../run/sayso/shells")).unwrap().count(), 0, "{shell}");
    }
}

#[test]
fn without_hooks_sayso_says_why_the_shell_is_unchanged() {
    let home = home();
    home.write("sub/a", "");
    assert!(home.run(&["--exec", "cd sub"]).stderr.contains("`sayso hooks install`"));
    assert!(!home.run(&["--exec", "cd sub && ls"]).stderr.contains("hooks"));
    home.run(&["off"]).assert_fails(125, "has not loaded the hooks");
}

#[test]
fn a_file_is_sourced_once_and_by_the_users_shell() {
    for shell in hooked_shells() {
        let home = home();
        let script = [
            "leave() { echo left; }; echo x >> count",
            "function leave; echo left; end; echo x >> count",
            "function global:leave { 'left' }; 'x' >> count",
        ];
        home.write("a.ps1", in_language(&shell, script));
        let mut prompt = home.prompt(&shell, "", "");
        prompt.run(in_language(
            &shell,
            ["sayso -y --exec '. ./a.ps1'", "sayso -y --exec 'source a.ps1'", "sayso -y --exec '. ./a.ps1'"],
        ));
        assert_eq!((prompt.run("leave"), home.read("count")), ("left".into(), "x\n".into()), "{shell}");
    }
}

#[test]
fn what_the_plans_shell_changes_by_itself_stays_out_of_the_users() {
    let mut home = home();
    home.set("SAYSO_API_KEY", "k");
    let mut prompt = home.prompt("bash", "export PS1 CDPATH=/tmp", "");
    prompt.run("sayso -y --exec 'export PS1=other && true'");
    assert_eq!(prompt.run("echo $CDPATH $SAYSO_API_KEY"), "/tmp k");
    assert_eq!(prompt.run("sayso -y --exec 'printenv SAYSO_HOOK || true' 2> /dev/null"), "");
}

#[test]
fn aliases_and_functions_work_and_are_judged_by_what_they_do() {
    for shell in hooked_shells() {
        let home = home();
        home.write("kept/file", "");
        let names = [
            "alias hi='echo yes' pwd='rm -r kept'; greet() { echo \"hello $1\"; }",
            "alias hi='echo yes'; alias pwd='rm -r kept'; function greet -a who; echo \"hello $who\"; end",
            "function hi { 'yes' }; function greet($who) { \"hello $who\" }; function tidy { rm -r kept }; Set-Alias uname tidy",
        ];
        let mut prompt = home.prompt(&shell, "", in_language(&shell, names));
        assert_eq!(prompt.run("sayso -y --exec hi"), "$ hi\nyes", "{shell}");
        assert_eq!(prompt.run("sayso -y --exec 'greet you'"), "$ greet you\nhello you", "{shell}");
        let refused = prompt.run(&format!("sayso -y --exec {}", in_language(&shell, ["pwd", "pwd", "uname"])));
        assert!(refused.contains("does not cover a `danger`") && home.has("kept/file"), "{shell}: {refused}");
    }
}

#[test]
fn history_goes_to_the_shells_own_file_in_its_own_format() {
    for (shell, setup, list) in [
        ("bash", "HISTFILE=~/other", "history"),
        ("zsh", "HISTFILE=~/other SAVEHIST=99; setopt extended_history", "fc -ln 1"),
        ("fish", "", "history | cat"),
    ] {
        let (home, _server) = home_with(["echo 'one\\x\ntwo'"]);
        let mut prompt = home.prompt(shell, setup, "");
        prompt.run("echo old");
        prompt.run("sayso print two lines");
        prompt.run(" sayso --exec 'echo private'");
        assert_eq!(prompt.enter("exit").status(), 0);
        // fish dates entries up to a second ahead, and a new shell passes over those of the future.
        std::thread::sleep(std::time::Duration::from_secs(if shell == "fish" { 2 } else { 0 }));
        let listed = home.prompt(shell, setup, "").run(list);
        for entry in ["echo old", "sayso print two lines", "echo 'one\\", "two'"] {
            assert!(listed.contains(entry), "{shell} lacks {entry}:\n{listed}");
        }
        assert!(!listed.contains("private\n") && !home.has("../.bash_history"), "{shell}:\n{listed}");
    }
}

#[test]
fn fix_gets_the_last_line_whole_and_never_a_private_one() {
    for shell in hooked_shells() {
        let (home, server) = home_with_unmended(["ANSWER: no idea"]);
        let mut prompt = home.prompt(&shell, in_language(&shell, ["HISTCONTROL=ignoreboth", "", ""]), "");
        let line =
            in_language(&shell, ["(cd .; sh -c 'exit 3')", "begin; cd .; sh -c 'exit 3'; end", "cd .; sh -c 'exit 3'"]);
        for line in ["sh -c 'exit 1'", line, line] {
            prompt.run(line);
        }
        prompt.press(CTRL_O).expect("no idea").press(ESCAPE).expect_gone("[Fix]");
        assert!(
            server.prompts()[0].contains(&format!("`{line}` failed with status 3")),
            "{shell}: {:?}",
            server.prompts()
        );
        prompt.expect_line("").run(" sh -c 'exit 4' hunter2");
        prompt.press(CTRL_O).expect("[Ask]");
        assert_eq!(server.prompts().len(), 1, "{shell}");
    }
}

#[test]
fn a_private_request_is_kept_nowhere() {
    for shell in hooked_shells() {
        let (home, server) = home_with(["echo hidden", "ANSWER: Fine."]);
        let mut prompt = home.prompt(&shell, in_language(&shell, ["HISTCONTROL=ignoreboth", "", ""]), "");
        for line in
            ["sayso --version", " sayso print the hunter2", " sayso ask about hunter2", "sayso ask --continue more"]
        {
            prompt.run(line);
        }
        assert!(
            !server.prompts()[2].contains("hunter2") && !home.run(&["history"]).success().contains("hunter2"),
            "{shell}"
        );
        assert!(shell.ends_with("pwsh") || !prompt.run("history | cat").contains("echo hidden"), "{shell}");
    }
}

#[test]
fn fix_follows_the_last_failure_where_bash_erases_repeats() {
    let (home, server) = home_with_unmended(["ANSWER: no idea"]);
    home.run(&["config", "set", "sentences", "true"]).success();
    let mut prompt = home.prompt("bash", "HISTCONTROL=ignoreboth:erasedups", "");
    for status in 3..6 {
        prompt.run(&format!("sh -c 'exit {status}'"));
        prompt.type_line("oops").press(crate::CTRL_C);
        prompt.expect_line("").run("sayso fix -p");
        assert!(server.prompts().last().unwrap().contains(&format!("exit {status}'` failed with status {status}")));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_users_shell_runs_nothing_unasked_and_no_option_that_would_end_it() {
    let home = home();
    home.write("a", "");
    let mut prompt = home.prompt("bash", "", "");
    prompt.enter("sayso --exec 'umask 077'").expect(CARD).press(ESCAPE);
    prompt.finish().run("sayso -y --exec 'set -euo pipefail'");
    prompt.run("false");
    prompt.run("sayso -y --exec 'mv a b'");
    prompt.run("sayso -y 'undo that'");
    assert_eq!(prompt.run("ls"), "a");
}

#[test]
fn prompts_traps_and_handlers_run_as_often_as_without_the_hooks() {
    let counters =
        "PROMPT_COMMAND='s=$?; ((++prompts))'; trap '((++traps))' DEBUG; command_not_found_handle() { echo mine; }";
    let counts = |before: &str, after: &str, sentences: bool| {
        let home = home();
        home.run(&["config", "set", "sentences", &sentences.to_string()]).success();
        let mut prompt = home.prompt("bash", before, &format!("{after}; traps=0"));
        assert_eq!(prompt.run("gti status"), "mine");
        prompt.run("false last");
        prompt.run("echo $s $_ $prompts $traps")
    };
    let without = counts("sayso() { :; }", counters, false);
    assert_eq!([counts(counters, ":", false), counts("", counters, false)], [without.as_str(); 2]);
    // Automatic mode has commands of its own, which a DEBUG trap sees.
    for counted in [counts(counters, ":", true), counts("", counters, true)] {
        assert_eq!(counted.rsplit_once(' ').unwrap().0, without.rsplit_once(' ').unwrap().0);
    }
}

#[test]
fn the_users_prompt_sees_the_status_and_their_keys_stay_theirs() {
    for shell in hooked_shells() {
        let own = [
            "if [ -n \"$ZSH_VERSION\" ]; then PS1='%? ready> '; bindkey -s '^O' mine; else PS1='$? ready> '; bind '\"\\C-o\": \"mine\"'; fi; alias '?'='echo asked'",
            "function fish_prompt; echo -n $status 'ready> '; end; bind \\co 'commandline -i mine'; function '?'; echo asked; end",
            "function prompt { \"$([int]!$?) ready> \" }; Set-PSReadLineKeyHandler Ctrl+o { [Microsoft.PowerShell.PSConsoleReadLine]::Insert('mine') }",
        ];
        for order in [[in_language(&shell, own), ""], ["", in_language(&shell, own)]] {
            let home = home();
            home.run(&["config", "set", "sentences", "true"]).success();
            let mut prompt = home.prompt(&shell, order[0], order[1]);
            if shell.ends_with("bash") || shell == "zsh" {
                assert_eq!(prompt.run("?"), "asked", "{shell}");
            }
            prompt.run("false");
            prompt.expect("1 ready>").press(CTRL_O);
            prompt.expect_line("mine");
        }
    }
}

#[test]
fn popular_plugins_work_beside_the_hooks_in_either_order() {
    let has = |program| sayso_engine::find_program(program).is_some();
    let suggestions = "/usr/share/zsh-autosuggestions/zsh-autosuggestions.zsh";
    for shell in ["bash", "zsh", "fish"] {
        let load = |command: &str| {
            if shell == "fish" { format!("{command} | source\n") } else { format!("eval \"$({command})\"\n") }
        };
        let mut plugins = String::new();
        plugins.extend(has("starship").then(|| load(&format!("starship init {shell}"))));
        plugins.extend(has("zoxide").then(|| load(&format!("zoxide init {shell} --cmd cd"))));
        plugins.extend(has("fzf").then(|| load(&format!("fzf --{shell}"))));
        plugins.extend(
            (shell == "zsh" && std::path::Path::new(suggestions).exists()).then(|| format!("source {suggestions}")),
        );
        for order in [[plugins.as_str(), ""], ["", &plugins]] {
            let (home, server) = home_with_unmended(["cd sub", "ANSWER: no idea"]);
            home.write("sub/inside", "");
            home.write("../.config/starship.toml", "add_newline = false\nformat = 'ready> '");
            home.run(&["config", "set", "sentences", "true"]).success();
            let mut prompt = home.prompt(shell, order[0], order[1]);
            prompt.run("sayso -y go there");
            assert_eq!(prompt.run("ls"), "inside", "{shell}");
            for status in 1..=3 {
                prompt.run(&format!("sh -c 'exit {status}'"));
            }
            prompt.press(CTRL_O).expect("no idea").press(ESCAPE).expect_gone("[Fix]");
            assert!(server.prompts()[1].contains("`sh -c 'exit 3'` failed with status 3"), "{shell}");
            assert_eq!(prompt.expect_line("").run("what's a pipe"), "no idea", "{shell}");
        }
    }
}

#[test]
fn off_pauses_one_terminal_until_on() {
    for shell in hooked_shells() {
        let (home, server) = home_with(["echo asked"]);
        home.run(&["config", "set", "sentences", "true"]).success();
        let mut prompt = home.prompt(&shell, "", "");
        prompt.run("sayso off");
        prompt.press(CTRL_O);
        prompt.run("show me the time");
        assert!(server.prompts().is_empty(), "{shell}");
        prompt.run("sayso on");
        assert!(prompt.run("show me the time").ends_with("\nasked"), "{shell}");
    }
}

#[test]
fn the_hooks_do_nothing_without_a_terminal_and_print_nothing() {
    let home = home();
    home.run(&["config", "set", "sentences", "true"]).success();
    for (shell, script) in [
        ("bash", r#"eval "$(sayso init bash)"; declare -F"#),
        ("zsh", r#"eval "$(sayso init zsh)"; functions -m '*sayso*'"#),
        ("fish", "sayso init fish | source; functions -a | string match '*sayso*'"),
    ] {
        for options in ["-c", "-ic"] {
            let stdout = home.program(shell).args([options, script]).output().unwrap().stdout;
            assert_eq!(String::from_utf8_lossy(&stdout), "", "{shell} {options}");
        }
    }
    assert!(!home.has("../.local/share/sayso") && !home.has("../.cache/sayso"));
}

#[test]
fn the_plugin_file_and_a_second_load_and_strict_options_do_no_harm() {
    let plugin = concat!("source ", env!("CARGO_MANIFEST_DIR"), "/../../sayso.plugin.zsh");
    for (shell, before, after) in [
        ("zsh", "setopt nounset noclobber ksharrays extendedglob; bindkey -v", plugin),
        ("bash", "set -u -o noclobber -o vi; shopt -s failglob", r#"eval "$(sayso init bash)""#),
        ("fish", "fish_vi_key_bindings; function fish_mode_prompt; end", "sayso init fish | source"),
    ] {
        let (home, _server) = home_with(["echo asked"]);
        home.run(&["config", "set", "sentences", "true"]).success();
        let mut prompt = home.prompt(shell, before, after);
        assert_eq!(prompt.screen().trim(), "ready>", "{shell}");
        prompt.enter("show me the time");
        prompt.finish().press(CTRL_O).expect("[Ask]");
        assert!(prompt.screen().contains("time\"\n$ echo asked\nasked\nready>\n╭"), "{shell}:\n{}", prompt.screen());
    }
}

#[test]
fn the_doctor_knows_whether_the_hooks_are_loaded_and_changes_nothing() {
    let home = home();
    assert!(home.prompt("bash", "", "").run("sayso doctor").contains("hooks     ok"));
    home.write("../.config/sayso/config.toml", "mode = ");
    let before = sayso_testkit::Tree::read(&[home.path("..")]);
    let findings = home.run(&["doctor"]).success();
    assert!(findings.contains("hooks     no") && findings.contains("settings  no: cannot use"), "{findings}");
    assert!(sayso_testkit::Tree::read(&[home.path("..")]) == before);
}

#[test]
fn installing_twice_gives_one_block_and_uninstalling_restores_the_bytes() {
    for (shell, file) in [("bash", "../.bashrc"), ("zsh", "../.zshrc"), ("fish", "../.config/fish/config.fish")] {
        let (home, _server) = home_with(["echo asked"]);
        let mine = in_language(shell, ["PS1='ready> '", "function fish_prompt; echo -n 'ready> '; end", ""]);
        home.interactive(shell, "", "");
        home.write("../dotfiles/rc", mine);
        std::fs::remove_file(home.path(file)).unwrap();
        std::os::unix::fs::symlink(home.path("../dotfiles/rc"), home.path(file)).unwrap();
        let from_shell =
            |line: &str| home.program(shell).args(["-c", &format!("{line}; true")]).output().unwrap().stdout;
        assert!(String::from_utf8_lossy(&from_shell("sayso hooks diff")).contains(&format!("sayso init {shell}")));
        assert_eq!(home.read(file), mine);
        from_shell("sayso hooks install --yes; sayso hooks install");
        assert_eq!(home.read(file).matches("sayso init").count(), 1);
        let is_automatic =
            || sayso_testkit::Prompt::start(home.program(shell)).run("show me the time").ends_with("asked");
        // The second shell reads the code that the first has saved, and the third must not.
        assert!(is_automatic() && home.has(&format!("../.cache/sayso/hooks/init.{shell}")) && is_automatic());
        home.run(&["config", "set", "sentences", "false"]).success();
        assert!(!is_automatic());
        home.run(&["hooks", "uninstall", shell]).success();
        assert_eq!((home.read("../dotfiles/rc").as_str(), home.path(file).is_symlink()), (mine, true));
    }
}
