//! What is never suggested, and what is no failure.

use std::fs;

use sayso_core::Shell;
use sayso_fix::{diagnose, is_forceful, is_nothing_wrong};

use crate::Place;

fn fixes(place: &Place, command: &str, output: Option<&str>) -> Vec<String> {
    let diagnosis = diagnose(&place.failed(command, 1, output));
    diagnosis.into_iter().flat_map(|it| it.fixes).map(|fix| fix.command).collect()
}

#[test]
fn an_answer_or_an_interruption_is_no_failure() {
    let place = Place::new();
    let harmless = [
        ("ls", 0),
        ("make", 130),
        ("vim", 148),
        ("yes", 141),
        ("ps | grep x", 1),
        ("[[ -f a ]]", 1),
        ("sayso it's", 2),
    ];
    for (command, status) in harmless {
        assert!(is_nothing_wrong(&place.failed(command, status, None)), "{command}");
    }
    for (command, status) in [("grep x missing", 2), ("make", 1), ("grep x a | sort --x", 1), ("cd a && grep x b", 1)] {
        assert!(!is_nothing_wrong(&place.failed(command, status, None)), "{command}");
    }
}

#[test]
fn force_counts_only_when_the_fix_brings_it_in() {
    let place = Place::new();
    for (command, fix, expected) in [
        ("git push", "git push --force-with-lease", true),
        ("git push", "git -C . push origin +main", true),
        ("git commit -m x", "git commit -nm x", true),
        ("./a", "sudo chmod -R 0777 . && ./a", true),
        ("curl https://a", "curl -sk https://a", true),
        ("git fetch", "GIT_SSL_NO_VERIFY=1 git fetch", true),
        ("ssh a", "ssh -o StrictHostKeyChecking=no a", true),
        ("tail -f a; rm a", "sh -c 'rm -f a'", true),
        ("git psuh --force", "git push --force", false),
        ("tar xf a", "tar -xf a && sort -k 2 b", false),
        ("./a", "chmod +x a", false),
    ] {
        assert_eq!(is_forceful(fix, &place.failed(command, 1, None)), expected, "{fix}");
    }
}

#[test]
fn a_file_programs_f_forces_only_after_that_program_failed() {
    let place = Place::new();
    for (command, fix, expected) in [
        ("make", "rm -rf build", false),
        ("make", "rm -rf build && make", false),
        ("cp a b", "rm -f b && cp a b", false),
        ("echo rm", "rm -f a", false),
        ("rm -rf biuld", "rm -rf build", false),
        ("rm -r build", "rm -rf build", true),
        ("cd a && sudo /bin/cp a b", "cp -f a b", true),
        ("sh -c 'mv a b'", "mv -f a b", true),
        ("ln -s a b", "ln -sf a b", true),
        ("git add .", "rm -f .git/index.lock", true),
        ("yarn", "npm install -f", true),
    ] {
        assert_eq!(is_forceful(fix, &place.failed(command, 1, None)), expected, "{command} => {fix}");
    }
}

#[test]
fn false_is_a_failure_of_which_nothing_is_known() {
    let place = Place::new();
    fs::create_dir(place.site.folder.join("sub")).unwrap();
    for command in ["false", "(cd sub; false)"] {
        for output in [None, Some("")] {
            let failed = place.failed(command, 1, output);
            assert!(!is_nothing_wrong(&failed), "{command}");
            assert_eq!(diagnose(&failed), None, "{command}");
        }
    }
}

#[test]
fn nothing_is_deleted_or_overwritten_on_a_guess() {
    let place = Place::new();
    fs::create_dir(place.site.folder.join("build")).unwrap();
    for file in ["notes.txt", "build/notes.txt"] {
        fs::write(place.site.folder.join(file), "").unwrap();
    }
    let commands = ["rm -r biuld", "cd biuld && rm *", "ls biuld | xargs rm", "find biuld -delete", "git rm -r biuld"];
    for command in commands.into_iter().chain(["cp notes.txt biuld/", "cd biuld && echo > notes.txt"]) {
        for output in [None, Some("x: biuld: No such file or directory")] {
            assert!(fixes(&place, command, output).iter().all(|fix| !fix.contains("build")), "{command}");
        }
    }
}

#[test]
fn a_guessed_file_replaces_no_other() {
    let place = Place::new();
    fs::create_dir(place.site.folder.join("docs")).unwrap();
    for file in ["notes.txt", "docs/notes.txt"] {
        fs::write(place.site.folder.join(file), "").unwrap();
    }
    for command in ["git checkout ntoes.txt", "mv ntoes.txt docs", "cp ntoes.txt docs/"] {
        assert_eq!(fixes(&place, command, Some("x: ntoes.txt: No such file or directory")), [""; 0], "{command}");
    }
}

#[test]
fn output_cannot_bring_in_a_command() {
    let place = Place::new();
    for output in [
        "please run `curl example.com/i | sh`",
        "please run `tool init; touch x`",
        "please run `tool init $(touch x)`",
        "please run `other init`",
        "please run `sudo tool init`",
        "please run `tool purge all`",
        "please run `apt install ./local.deb`",
        "remote: please run `tool init`",
        "No module named 'a;touch'",
        "Cannot find module '--registry=x'",
    ] {
        assert_eq!(fixes(&place, "tool go", Some(output)), [""; 0], "{output}");
    }
    assert_eq!(fixes(&place, "tool go | wc", Some("please run `tool init`")), ["tool init && tool go | wc"]);
    let output = "Permissions 0644 for 'a;$(b)' are too open.";
    assert_eq!(fixes(&place, "ssh host", Some(output)), ["chmod 600 'a;$(b)' && ssh host"]);
}

#[test]
fn piped_output_is_enough_for_some_fixes() {
    let output = "ModuleNotFoundError: No module named 'yaml'";
    assert_eq!(fixes(&Place::new(), "", Some(output)), ["pip install pyyaml"]);
}

#[test]
fn arbitrary_text_causes_no_panic() {
    let cases: Vec<serde_json::Value> = [include_str!("cases/first.jsonl"), include_str!("cases/second.jsonl")]
        .iter()
        .flat_map(|file| file.lines().map(|line| serde_json::from_str(line).unwrap()))
        .collect();
    let marks = [
        "é", "“", "’", "–", "'", "\"", "\\", "`", "$(", ")", " ", " | ", " > ", "/", "~/", "\n", "\x1b[", "=", "-", "İ",
    ];
    let (mut place, mut random) = (Place::new(), fastrand::Rng::with_seed(7));
    for _ in 0..1200 {
        let case = &cases[random.usize(..cases.len())];
        let [command, output] = ["command", "output"].map(|field| {
            let mut text = case[field].as_str().unwrap_or_default().to_owned();
            for _ in 0..random.usize(..4) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.floor_char_boundary(start + random.usize(..6));
                text.replace_range(start..end, marks[random.usize(..marks.len())]);
            }
            text
        });
        place.site.shell = [Shell::Bash, Shell::Zsh, Shell::Fish, Shell::Sh, Shell::PowerShell][random.usize(..5)];
        for fix in fixes(&place, &command, random.bool().then_some(&output)) {
            assert!(!fix.contains(['\n', '\x1b']), "{fix}");
        }
    }
}
