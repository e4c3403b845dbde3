//! `sayso config`, and the order in which settings count.

use insta::assert_snapshot;

use crate::home;

const FILE: &str = "../.config/sayso/config.toml";

#[test]
fn settings_are_set_read_and_unset_with_the_comments_kept() {
    let home = home();
    home.write(FILE, "# mine\nmode = \"ask\"  # careful\n");
    home.run(&["config", "set", "mode", "plan"]).success();
    home.run(&["config", "set", "idle_seconds", "0"]).success();
    assert_eq!(home.read(FILE), "# mine\nmode = \"plan\"  # careful\nidle_seconds = 0\n");
    assert_eq!(home.run(&["config", "get", "mode"]).success(), "plan\n");
    home.run(&["config", "unset", "mode"]).success();
    assert_snapshot!(home.run(&["config", "list"]).success(), @r#"
    provider = "auto"
    model = ""
    base_url = ""
    effort = "default"
    thinking = "default"
    mode = "auto"
    shell = ""
    plain = false
    sentences = false
    panel_key = ""
    panel_rows = 18
    choices = 3
    notify = true
    explain_results = false
    window_tokens = 4096
    threads = 0
    idle_seconds = 0
    timeout_seconds = 120
    pipe_wait_seconds = 3
    repair_seconds = 3
    preview_seconds = 3
    undo_megabytes = 10000
    undo_days = 14
    "#);
    assert_eq!(home.run(&["config", "list", "--json"]).json()["idle_seconds"], 0);
    assert_eq!(home.steady(&home.run(&["config", "path"]).success()), "~/.config/sayso/config.toml\n");
}

#[test]
fn a_bad_key_or_value_is_refused() {
    let home = home();
    home.run(&["config", "set", "mdoe", "ask"]).assert_fails(2, "there is no setting `mdoe`");
    home.run(&["config", "set", "mode", "often"]).assert_fails(2, "must be one of ask, auto, plan");
    assert!(!home.has(FILE));
}

#[test]
fn a_damaged_file_stops_runs_names_its_line_and_is_never_overwritten() {
    let mut home = home();
    let damaged = "# mine\n\nmode = ask\n";
    home.write(FILE, damaged);
    for arguments in
        [&["config", "set", "plain", "true"][..], &["config", "unset", "mode"], &["-y", "--exec", "touch made"]]
    {
        home.run(arguments).assert_fails(125, "config.toml`: line 3:");
    }
    assert!(home.read(FILE) == damaged && !home.has("made"));
    home.set("EDITOR", "sed -i 's/ask/\"ask\"/'");
    home.run(&["config", "edit"]).success();
    assert_eq!(home.run(&["config", "get", "mode"]).success(), "ask\n");
}

#[test]
fn a_linked_file_stays_a_link_and_parallel_changes_all_count() {
    let home = home();
    home.write("dotfiles/sayso.toml", "");
    let line = "mkdir -p ~/.config/sayso && ln -s $PWD/dotfiles/sayso.toml ~/.config/sayso/config.toml
                for key in threads idle_seconds timeout_seconds pipe_wait_seconds; do sayso config set $key 7 & done; wait";
    home.run_shell(line).success();
    assert!(home.path(FILE).is_symlink());
    assert_eq!(home.read("dotfiles/sayso.toml").matches(" = 7\n").count(), 4);
}

#[test]
fn options_count_before_the_environment_and_that_before_the_file() {
    let (home, server) = crate::home_with(["pwd"]);
    home.write(FILE, "provider = 'local'\nmodel = 'from-file'\n");
    home.run(&["-p", "where"]).success();
    home.run(&["-p", "where", "--model", "from-option"]).success();
    let bodies: Vec<_> = server.server.received().into_iter().map(|request| request.body).collect();
    assert!(bodies[0].contains("\"model\":\"scripted\"") && bodies[1].contains("\"model\":\"from-option\""));
}
