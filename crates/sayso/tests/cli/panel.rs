//! The panel, in real shells, with a snapshot of each view at 80 and at 40 columns.

use sayso_testkit::{Home, Prompt, Scripted, eventually};

use crate::{CTRL_O, ENTER, ESCAPE, UP, home, home_with, home_with_unmended, hooked_shells};

const DOWN: &str = "\x1b[B";
const READY: &str = "· ready";
const THREE: [&str; 4] =
    ["# lists them\nls 报告", "# finds them\nfind 报告 -type f", "# deletes them\nrm -r 报告", "du -a 报告"];

/// The screen at both widths, without the figures that change.
fn both_widths(prompt: &mut Prompt) -> String {
    let mut screens = String::new();
    for columns in [40, 80] {
        let drawn = |prompt: &Prompt| prompt.raw().matches("\x1b[J").count();
        let before = drawn(prompt);
        prompt.resize(24, columns);
        assert!(eventually(|| drawn(prompt) > before && prompt.raw().ends_with('A')), "{}", prompt.screen());
        for row in prompt.screen().lines().skip_while(|row| !row.starts_with('╭')) {
            let is_timed = row.starts_with('╰') && (row.ends_with(" ms") || row.ends_with(" s"));
            screens += &format!("{}\n", if is_timed { "╰─ [time]" } else { row });
        }
    }
    screens
}

/// Gives the panel this text as the terminal's.
fn with_screen(home: &mut Home, text: &str) {
    home.write("../screen", text);
    home.stub("herdr", r#"[ "$1 $2 $3" = "pane read w1:p2" ] && cat ~/screen"#);
    home.set("HERDR_PANE_ID", "w1:p2");
}

#[test]
fn a_choice_is_inserted_and_never_run_and_escape_restores_the_screen() {
    for shell in hooked_shells() {
        let (home, server) = home_with(["touch made", "mkdir made"]);
        let mut prompt = home.prompt(&shell, "", "");
        prompt.run("echo earlier");
        let before = prompt.type_line("make 报告").screen();
        prompt.press(CTRL_O).expect("2 mkdir made").expect("ready> make 报告\n╭").press(ESCAPE).expect_gone("╭");
        assert_eq!(prompt.expect_line("make 报告").screen().trim_end(), before.trim_end(), "{shell}");
        prompt.press(CTRL_O).expect("▸ mkdir made").expect(READY).press(&ENTER.repeat(3));
        prompt.expect_line("mkdir made").type_more(" again");
        assert!(!home.has("made") && server.prompts()[0].contains("user: make 报告\n"), "{shell}");
    }
}

#[test]
fn an_inserted_comment_is_no_argument_in_zsh() {
    let (home, _server) = home_with(["touch made # more"]);
    let mut prompt = home.prompt("zsh", "", "");
    prompt.type_line("make one").press(CTRL_O).expect(READY).press(ENTER);
    prompt.expect_line("touch made # more").press(ENTER);
    assert_eq!(prompt.finish().run("echo * # kept"), "made # kept");
}

#[test]
fn what_the_shell_would_expand_is_not_inserted() {
    for (shell, start, reply) in [("bash", "", "echo hi!!"), ("zsh", "alias -g ALL='; touch made'", "echo ALL")] {
        let (home, _server) = home_with([reply]);
        let mut prompt = home.prompt(shell, start, "");
        prompt.type_line("say it").press(CTRL_O).expect("^X edit first").press(ENTER).expect("would replace");
    }
}

#[test]
fn old_bash_reads_and_replaces_the_line_too() {
    let (home, server) = home_with(["echo \"a\\b\" 报告"]);
    let mut prompt = home.prompt("bash", "__sayso_bash=302", "");
    prompt.type_line("say what's up").press(CTRL_O).expect(READY).press(ESCAPE).expect_gone("╭");
    prompt.expect_line("say what's up").press(CTRL_O).expect(READY).press(ENTER);
    prompt.expect_line("echo \"a\\b\" 报告");
    assert!(server.prompts()[0].contains("user: say what's up\n"));
}

#[test]
fn the_command_view_and_its_details_and_edit() {
    let (home, _server) = home_with(THREE);
    home.write("报告/一.txt", "x");
    let mut prompt = home.prompt("bash", "", "");
    prompt.type_line("clear out 报告").press(CTRL_O).expect("3 rm -r").expect(READY);
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Command] scripted · work · ready
    │ > clear out 报告
    │ ▸ ls 报告
    │   read · medium confidence, tried ·
    │   changes nothing
    │   lists them
    │ 2 find 报告 -type f
    │   read · medium confidence, tried ·
    │   changes nothing
    │   finds them
    │ 3 rm -r 报告
    │   danger · medium confidence, tried ·
    │   deletes 1 file, 1 folder, 1 B
    │   deletes them
    │ enter insert · ^N more · ^X edit
    │ ^D details · ^S settings · esc close
    ╰─ [time]
    ╭─ [Command] Fix Ask ─ custom/scripted · ~/work · ready
    │ > clear out 报告
    │ ▸ ls 报告
    │   read · medium confidence, tried · changes nothing
    │   lists them
    │ 2 find 报告 -type f
    │   read · medium confidence, tried · changes nothing
    │   finds them
    │ 3 rm -r 报告
    │   danger · medium confidence, tried · deletes 1 file, 1 folder, 1 B
    │   deletes them
    │ enter insert · ^N more · ^X edit · ^D details · ^S settings · esc close
    ╰─ [time]
    ");
    prompt.press(&[DOWN, DOWN, "\x04"].concat()).expect("esc back");
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Command] scripted · work · ready
    │ rm -r 报告
    │ # deletes them
    │
    │ danger    deletes a folder and all
    │ that it holds: `报告`
    │ deletes   1 file, 1 folder, 1 B: 报告/
    │ undo      none: your own shell runs it
    │
    │ deletes   报告/
    │ deletes   报告/一.txt  (1 B)
    │
    │ 报告/一.txt
    │ @@ -1 +0,0 @@
    │ -x
    ╰─ ↑↓ scroll · esc back
    ╭─ [Command] Fix Ask ─ custom/scripted · ~/work · ready
    │ rm -r 报告
    │ # deletes them
    │
    │ danger    deletes a folder and all that it holds: `报告`
    │ deletes   1 file, 1 folder, 1 B: 报告/
    │ undo      none: your own shell runs it
    │
    │ deletes   报告/
    │ deletes   报告/一.txt  (1 B)
    │
    │ 报告/一.txt
    │ @@ -1 +0,0 @@
    │ -x
    ╰─ ↑↓ scroll · esc back
    ");
    prompt
        .press(ESCAPE)
        .expect("enter insert")
        .press("\x0e")
        .expect("4 du -a")
        .expect(READY)
        .press("\x18")
        .expect("edit>");
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Command] scripted · work · ready
    │ edit> rm -r 报告
    ╰─ enter check · esc back
    ╭─ [Command] Fix Ask ─ custom/scripted · ~/work · ready
    │ edit> rm -r 报告
    ╰─ enter check · esc back
    ");
    prompt.press("\x15wc -c 报告/一.txt\r").expect("▸ wc -c").expect_gone("danger").expect(READY).press(ENTER);
    prompt.expect_line("wc -c 报告/一.txt");
}

#[test]
fn a_blocked_or_unfinished_choice_cannot_be_inserted() {
    let (home, server) = home_with([Scripted::Paused("rm -rf ".into(), "/".into())]);
    home.stub("rm", "exit 1");
    let mut prompt = home.prompt("zsh", "", "");
    prompt.type_line("wipe all").press(CTRL_O).expect("… rm -rf").press(ENTER).press("\x01");
    server.release();
    prompt.expect("blocked ·").expect(READY).press(ENTER).expect("edit it first").press(ESCAPE).expect_gone("╭");
    prompt.expect_line("wipe all");
}

#[test]
fn escape_ends_the_panel_while_the_model_is_silent() {
    let (home, _server) = home_with([Scripted::Paused("ls".into(), String::new())]);
    let mut prompt = home.prompt("bash", "", "");
    prompt.type_line("list").press(CTRL_O).expect("… ls").press(ESCAPE).expect_gone("╭");
    prompt.expect_line("list").type_more("!");
}

#[test]
fn output_goes_to_a_hosted_model_only_as_the_user_has_seen_it() {
    let (mut home, server) = home_with_unmended(["# the tool wants a name\n./tool 报告", "ANSWER: Nothing is safe."]);
    with_screen(&mut home, "ready> ./tool\n错误 one\nconfidential\nready>");
    home.write("tool", "#!/bin/sh\n[ $# = 1 ] || exit 3");
    home.run_shell("chmod +x tool").success();
    let mut prompt = home.prompt("bash", "", "");
    prompt.run("./tool");
    prompt.press(CTRL_O).expect("enter send").expect(READY);
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Fix] scripted · work · ready
    │ >
    │ failed  ./tool · status 3
    │ output  about 13 tokens · for custom/…
    │ enter send · ^T hold back
    │ ^L see output · ^S settings
    │ esc close
    ╰─ [time]
    ╭─ Command [Fix] Ask ─ custom/scripted · ~/work · ready
    │ >
    │ failed  ./tool · status 3
    │ output  about 13 tokens · for custom/scripted
    │ enter send · ^T hold back · ^L see output · ^S settings · esc close
    ╰─ [time]
    ");
    prompt.press("\x0c").expect("confidential");
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Fix] scripted · work · ready
    │ 错误 one
    │ confidential
    ╰─ enter keep · ^U cut line · esc back
    ╭─ Command [Fix] Ask ─ custom/scripted · ~/work · ready
    │ 错误 one
    │ confidential
    ╰─ enter keep · ^U cut line · esc back
    ");
    assert!(server.prompts().is_empty());
    prompt.press("\x15\r").expect("enter send").press(ENTER).expect("▸ ./tool 报告").expect(READY);
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Fix] scripted · work · ready
    │ >
    │ failed  ./tool · status 3
    │ output  about 9 tokens · for custom/s…
    │ ▸ ./tool 报告
    │   change · low confidence, tried ·
    │   runs a program that sayso does not
    │   the tool wants a name
    │ enter insert · ^N more · ^X edit
    │ ^D details · ^T hold back
    │ ^L see output · ^S settings
    ╰─ [time]
    ╭─ Command [Fix] Ask ─ custom/scripted · ~/work · ready
    │ >
    │ failed  ./tool · status 3
    │ output  about 9 tokens · for custom/scripted
    │ ▸ ./tool 报告
    │   change · low confidence, tried · runs a program that sayso does not know:
    │   `./tool`
    │   the tool wants a name
    │ enter insert · ^N more · ^X edit · ^D details · ^T hold back · ^L see output
    │ ^S settings · esc close
    ╰─ [time]
    ");
    let sent = &server.prompts()[0];
    assert!(sent.contains("错误 one") && !sent.contains("confidential"), "{sent}");
    prompt.press("\x14").expect("held back").press(ENTER).expect("no safe fix");
    assert!(!server.prompts().last().unwrap().contains("错误"));
}

#[test]
fn the_output_is_read_from_a_real_tmux() {
    let (home, server) = home_with_unmended(["ANSWER: no idea"]);
    home.interactive("bash", "", "");
    home.stub("noisy", "echo x >> ~/runs; echo 'the reason' >&2; exit 3");
    let mut tmux = home.program("tmux");
    tmux.args([
        "-u",
        "-S",
        "../tmux",
        "-f",
        "/dev/null",
        "new-session",
        "bash",
        ";",
        "set",
        "destroy-unattached",
        "on",
    ]);
    let mut prompt = Prompt::start(tmux);
    prompt.enter("noisy");
    prompt.finish().press(CTRL_O).expect("enter send").press(ENTER).expect("no idea");
    assert!(server.prompts()[0].contains("<output>\nthe reason\n</output>"), "{:?}", server.prompts());
    prompt.resize(20, 70).press("x").expect("│ > x").press(ESCAPE).expect_gone("│").expect_gone("╭");
    let kept = home.run_shell("tmux -S ../tmux capture-pane -p -S -9").success();
    assert_eq!(kept.trim_end(), "ready> noisy\nthe reason\nready>");
    assert_eq!(home.read("../runs"), "x\n");
}

#[test]
fn the_chat_scrolls_and_resumes_in_its_folder_until_a_new_one() {
    let long: String = (1..=30).map(|number| format!("line {number}\n")).collect();
    let (home, server) = home_with(["ANSWER: A **pipe** 连接 `two` commands.", &format!("ANSWER: {long}")]);
    let mut prompt = home.prompt("bash", "", "");
    prompt.press(CTRL_O).expect("[Ask]");
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Ask] scripted · work · ready
    │ >
    ╰─ enter ask · tab mode · ^S settings
    ╭─ Command Fix [Ask] ─ custom/scripted · ~/work · ready
    │ >
    ╰─ enter ask · tab mode · ^S settings · esc close
    ");
    prompt.press("\x1b[200~什么是\ra pipe\x1b[201~").expect("a pipe").press(ENTER).expect("two commands").expect(READY);
    insta::assert_snapshot!(both_widths(&mut prompt), @r"
    ╭─ [Ask] scripted · work · ready
    │ ? 什么是
    │ a pipe
    │ A pipe 连接 two commands.
    │ >
    │ enter ask · ^N new chat · tab mode
    │ ^S settings · esc close
    ╰─ [time]
    ╭─ Command Fix [Ask] ─ custom/scripted · ~/work · ready
    │ ? 什么是
    │ a pipe
    │ A pipe 连接 two commands.
    │ >
    │ enter ask · ^N new chat · tab mode · ^S settings · esc close
    ╰─ [time]
    ");
    prompt.press(ESCAPE).expect_gone("╭").press(CTRL_O).expect("two commands").press("more\r").expect("line 30");
    assert!(server.prompts()[1].contains("user: 什么是\na pipe\nassistant: ANSWER: A **pipe**"));
    prompt.expect(READY).press(&"\x1b[<64;5;5M".repeat(40)).expect("two commands").press(ESCAPE).expect_gone("╭");
    prompt.expect_line("").run("cd ..");
    prompt.press(CTRL_O).expect("[Ask]").press("elsewhere\r").expect("line 30").press(ESCAPE).expect_gone("╭");
    prompt.expect_line("").run("cd work");
    prompt.press(CTRL_O).expect("line 30").press("\x0e").expect_gone("line 30").press("anew\r").expect("line 30");
    assert!(server.prompts()[2..].iter().all(|sent| !sent.contains("a pipe")));
}

#[test]
fn the_mouse_selects_and_tab_switches() {
    let (home, _server) = home_with(THREE);
    home.write("报告/一.txt", "x");
    let mut prompt = home.prompt("zsh", "", "");
    prompt.type_line("clear out 报告").press(CTRL_O).expect("3 rm -r").expect(READY);
    let row = 1 + prompt.screen().lines().position(|row| row.contains("2 find")).unwrap();
    prompt.press(&format!("\x1b[<0;9;{row}M\x1b[<0;9;{row}m").repeat(2)).expect("▸ find").press(UP).expect("▸ ls");
    prompt.press("\t").expect("[Fix]").press("\t").expect("[Ask]").press("\t").expect("[Command]");
}

#[test]
fn settings_are_saved_and_reach_the_next_request() {
    let (home, server) = home_with(["ls"]);
    let mut prompt = home.prompt("bash", "", "");
    prompt.press(CTRL_O).expect("[Ask]").press("\x13").expect("journal");
    prompt.press(&[DOWN, DOWN, ENTER].concat()).expect("minimal").press(&[DOWN, ENTER].concat()).expect("thinking  on");
    prompt
        .press(&[DOWN, DOWN, ENTER, "\x159", ENTER].concat())
        .expect("from 1 to 5")
        .press("\r\x151\r")
        .expect("choices   1");
    let screens = both_widths(&mut prompt);
    let steady = |row: &str| {
        ["endpoint", "back end", "sandbox", "undo"]
            .into_iter()
            .find(|label| row.contains(label))
            .map_or(row.into(), |label| format!("│   [{label}]"))
    };
    insta::assert_snapshot!(screens.lines().map(steady).collect::<Vec<_>>().join("\n"), @r"
    ╭─ [Ask] scripted · work · settings
    │   provider  custom
    │   model     scripted
    │   effort    minimal
    │   thinking  on
    │   [endpoint]
    │ ▸ choices   1
    │   height    18
    │   settings  ok ~/.config/sayso/config…
    │   model     ok custom/scripted
    │   [back end]
    │   hooks     ok loaded in this shell
    │   [sandbox]
    │   [undo]
    │   journal   ok ~/.local/share/sayso/j…
    ╰─ enter change · esc back
    ╭─ Command Fix [Ask] ─ custom/scripted · ~/work · settings
    │   provider  custom
    │   model     scripted
    │   effort    minimal
    │   thinking  on
    │   [endpoint]
    │ ▸ choices   1
    │   height    18
    │   settings  ok ~/.config/sayso/config.toml
    │   model     ok custom/scripted
    │   [back end]
    │   hooks     ok loaded in this shell
    │   [sandbox]
    │   [undo]
    │   journal   ok ~/.local/share/sayso/journal.sqlite
    ╰─ enter change · esc back
    ");
    prompt.press(ESCAPE).expect("enter ask").press("\tlist\r").expect("▸ ls").expect(READY);
    let sent = server.server.received();
    assert!(
        sent.len() == 1
            && sent[0].body.contains(r#""reasoning_effort":"minimal""#)
            && sent[0].body.contains(r#""enable_thinking":true"#)
    );
    assert_eq!(home.run(&["config", "get", "choices"]).success(), "1\n");
}

#[test]
fn the_key_is_a_setting_and_the_phrasebook_needs_no_model() {
    for shell in hooked_shells() {
        let home = home();
        home.run(&["config", "set", "panel_key", "alt-s"]).success();
        let mut prompt = home.prompt(&shell, "", "");
        prompt.type_line("show the largest files").press("\x1bs").expect("high confidence, matched").expect("no model");
    }
    home().run(&["config", "set", "panel_key", "ctrl-c"]).assert_fails(2, "`panel_key` must be");
}

#[test]
fn the_panel_works_through_ssh() {
    let Some(sshd) = ["/usr/sbin/sshd"].into_iter().find(|path| std::path::Path::new(path).exists()) else { return };
    let (home, _server) = home_with(["touch made"]);
    let shell = home.interactive("bash", "", "");
    let variables = shell.get_envs().map(|(name, value)| format!("{}={}", name.display(), value.unwrap().display()));
    let here = home.path("").display().to_string();
    home.run_shell("ssh-keygen -q -t ed25519 -N '' -f key; mkdir -p /run/sshd; true").success();
    home.write("sshd", format!("HostKey {here}key\nAuthorizedKeysFile {here}key.pub\nStrictModes no\n"));
    let mut ssh = home.program("ssh");
    ssh.args(["-tqF", "/dev/null", "-i", "key", "-oStrictHostKeyChecking=no", "-oUserKnownHostsFile=/dev/null"]);
    ssh.arg(format!("-oProxyCommand={sshd} -i -f {here}sshd"))
        .args(["here", "cd", &here, ";", "env"])
        .args(variables)
        .arg("bash");
    let mut prompt = Prompt::start(ssh);
    prompt.type_line("make a file").press(CTRL_O).expect("▸ touch made").expect(READY).press(ENTER);
    prompt.expect_line("touch made");
}
