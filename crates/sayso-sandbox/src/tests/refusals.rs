//! Telling the sandbox's refusals from ordinary failures.

use super::fixture::fixtures;

#[test]
fn ordinary_failures_do_not_count() {
    for fixture in fixtures() {
        fixture.unconfined("echo \"touch: cannot touch 'file': Permission denied\" > log; mkdir -m 000 closed");
        for script in [
            "cat missing",
            "ls -l missing file",
            "grep absent file 2> /dev/null",
            "find . -ls",
            "cat log",
            "cat log missing",
            "echo x > missing/new",
            "rm missing",
            "mkdir folder",
            "id no-such-user",
            "fish --no-config -c false",
            "mkdir .cache 2> /dev/null; cat log missing",
            "(echo x > new) 2> /dev/null; cat file",
        ] {
            let outcome = fixture.run(script);
            assert!(!outcome.stopped, "{:?} {script}: {outcome:?}", fixture.abi);
        }
        fixture.unconfined("rmdir closed");
    }
}

#[test]
fn refusals_count_when_silent_or_followed_by_success() {
    for fixture in fixtures() {
        fixture.assert_stopped("rm file 2> /dev/null");
        fixture.assert_stopped("mkdir .cache");
        assert!(fixture.run("rm file; echo done").stopped);
    }
}
