//! Everyday reads work confined, with no warnings.

use sayso_core::Grant;

use super::fixture::{fixtures, python};
use crate::reach::Reach;

#[test]
fn core_tools() {
    for fixture in fixtures() {
        fixture.assert_reads("seq 50000 | sort -S 64k -rn | sed -n 1p", "50000");
        fixture.assert_reads("ps -e -o pid,user,comm", "ps");
        fixture.assert_reads("df -h .", "Filesystem");
        fixture.assert_reads("ls -ld /", "root root");
        fixture.assert_reads("tar cf - file | gzip | tar tzf -", "file");
        fixture.assert_reads("echo shown | tee /dev/null", "shown");
        fixture.assert_reads(&python("import tempfile; print(tempfile.TemporaryFile().write(bytes(7)))"), "7");
    }
}

#[test]
fn manual_pages() {
    for fixture in fixtures() {
        fixture.unconfined("printf '.TH DEMO 1\\n.SH NAME\\ndemo \\\\- a page\\n' | gzip > demo.1.gz");
        fixture.assert_reads("man -l demo.1.gz", "a page");
    }
}

#[test]
fn here_documents_and_process_substitution() {
    for fixture in fixtures() {
        fixture.assert_reads("cat <(echo a) - <<END | tail -1\n$(seq 30000)\nEND", "30000");
        fixture.assert_reads("zsh -f -c 'cat <(echo a) =(echo b) - <<END\nc\nEND'", "a\nb\nc\n");
    }
}

#[test]
fn fish_starts_without_warnings() {
    for fixture in fixtures() {
        let sandbox = fixture.sandbox(Reach::of(&[]), None);
        let script = "cat (echo a | psub); string upper b";
        let mut fish = sandbox.command("/usr/bin/fish".as_ref());
        fish.arg("--no-config");
        fixture.assert_quiet(&super::fixture::finish(&sandbox, fixture.prepare(fish, script)), script, "a\nB\n");
    }
}

#[test]
fn git() {
    for fixture in fixtures() {
        fixture.unconfined(
            "git init -q . && echo same > same && git add . && git -c user.name=a -c user.email=a@b commit -qm first \
             && echo more >> file && touch -d yesterday same",
        );
        fixture.assert_reads("git log", "first");
        fixture.assert_reads("git status --short", "M file");
        fixture.assert_reads("git diff", "+more");
        assert!(!fixture.run("git diff --exit-code").stopped);
        fixture.assert_stopped("git add file");
    }
}

#[test]
fn network_tables_need_their_grant() {
    for fixture in fixtures() {
        for (script, expected) in [("ip addr", "lo:"), ("ss -tan", "State")] {
            fixture.assert_quiet(&fixture.run_with(Reach::of(&[Grant::Netlink]), script), script, expected);
        }
        fixture.assert_stopped("ip addr");
    }
}

#[test]
fn root_reads_the_folders_of_other_users() {
    let fixtures = fixtures();
    let Some(other) = fixtures.iter().find(|fixture| fixture.user.is_some()) else { return };
    other.unconfined("echo x > folder/private; chmod 700 folder");
    for root in fixtures.iter().filter(|fixture| fixture.user.is_none()) {
        root.assert_reads(&format!("cd {}; du -s .; find .", other.path("folder").display()), "private");
    }
}
