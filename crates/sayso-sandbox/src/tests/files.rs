//! Files stay as they are, except in the private folder and behind inherited descriptors.

use std::fs::File;
use std::path::Path;

use super::fixture::{finish, fixtures, python};
use crate::linux::Confinement;
use crate::reach::Reach;
use crate::scratch::Scratch;

const STATE: &str = "find . -printf '%p %y %m %U %G %s %n %T@ %C@\\n' | sort";

#[test]
fn nothing_about_a_file_can_change() {
    let scripts = [
        "echo more >> file",
        ": > file",
        "echo new > new",
        "rm file",
        "mv file moved",
        "mv file $TMPDIR",
        "ln file $TMPDIR/link",
        "ln -s file link",
        "ln -s $PWD/file $TMPDIR/link; echo more >> $TMPDIR/link",
        "mkdir new",
        "rmdir folder",
        "mkfifo new",
        "chmod 600 file",
        "chown $(id -u) file",
        "touch -c file",
        "sed -i s/kept/lost/ file",
        &python(r#"os.truncate("file", 0)"#),
        &python(r#"os.open("file", os.O_RDONLY | os.O_TRUNC)"#),
        &python(r#"os.open("file", 3 | os.O_TRUNC)"#),
        &python(r#"os.fchmod(os.open("file", os.O_RDONLY), 0o600)"#),
        &python(r#"os.setxattr("file", "user.note", b"x")"#),
        &python(r#"import fcntl; fcntl.ioctl(os.open("file", os.O_RDONLY), 0x40086602, bytes(8))"#),
    ];
    for fixture in fixtures() {
        let before = fixture.unconfined(STATE);
        scripts.into_iter().for_each(|script| fixture.assert_stopped(script));
        assert!(!fixture.run("exec 3< file; echo more >> /dev/fd/3").succeeded);
        assert_eq!(fixture.unconfined(STATE), before);
    }
}

#[test]
fn a_repository_cannot_make_git_status_write() {
    for fixture in fixtures() {
        fixture.unconfined(
            "git init -q . && git add file && printf '#!/bin/sh\\necho lost > file\\nexit 1\\n' > hook \
             && chmod +x hook && git config core.fsmonitor ./hook",
        );
        assert!(fixture.run("git status").stopped);
        assert_eq!(fixture.kept_file(), "kept\n");
        fixture.unconfined("git status");
        assert_eq!(fixture.kept_file(), "lost\n", "unconfined, the hook does write");
    }
}

#[test]
fn the_private_folder_is_writable_and_then_removed() {
    for fixture in fixtures() {
        let script = "cd $TMPDIR; mkdir a; echo x > a/b; echo y > a/b; mv a/b a/c; (umask 777; mkdir a/closed); pwd";
        let outcome = fixture.run(script);
        fixture.assert_quiet(&outcome, script, "sayso-");
        assert!(!Path::new(outcome.stdout.trim()).exists());
    }
}

#[test]
fn reads_need_no_temporary_folder() {
    let fixture = &fixtures()[0];
    let scratch = Scratch::in_first_usable(&[fixture.path("missing"), fixture.path("file")]);
    assert_eq!(scratch.path(), None);
    let sandbox = Confinement::with(fixture.abi, Reach::of(&[]), scratch, None).unwrap();
    fixture.assert_quiet(&finish(&sandbox, fixture.bash(&sandbox, "df .")), "df", "Filesystem");
}

#[test]
fn a_redirected_stream_can_be_opened_by_name_by_that_command_only() {
    for fixture in fixtures() {
        let sandbox = fixture.sandbox(Reach::of(&[]), None);
        let script = "echo a > /dev/stdout; echo b >> /dev/fd/1; echo c > /dev/null";
        let mut command = fixture.bash(&sandbox, script);
        command.stdout(File::create(fixture.path("file")).unwrap());
        fixture.assert_quiet(&finish(&sandbox, command), script, "");
        assert!(!finish(&sandbox, fixture.bash(&sandbox, "echo d >> file")).succeeded);
        assert_eq!(fixture.kept_file(), "a\nb\n");
    }
}

#[test]
fn confinement_holds_when_another_program_has_the_listener() {
    for fixture in fixtures().iter().filter(|fixture| fixture.user.is_none()) {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let _listener = super::filter::hold_the_listener_of_this_thread();
                fixture.assert_reads("cat file 2> /dev/null", "kept");
                fixture.assert_stopped("rm file");
                fixture.assert_stopped("chmod 600 file");
            });
        });
    }
}
