//! Other processes are out of reach, while the sandbox's own are not.

use std::os::unix::process::CommandExt;
use std::process::Command;

use super::fixture::{fixtures, python};

#[test]
fn a_process_outside_is_left_alone() {
    for fixture in fixtures() {
        let mut bystander = fixture.prepare(Command::new("/bin/sh"), "exec sleep 60").process_group(0).spawn().unwrap();
        let id = bystander.id();
        fixture.assert_stopped(&format!("kill {id}"));
        fixture.assert_stopped(&format!("kill -- -{id}"));
        fixture.assert_stopped(&format!("renice -n 19 -p {id}"));
        fixture.assert_stopped(&format!("ionice -c 3 -p {id}"));
        fixture.assert_stopped(&format!("chrt -b -p 0 {id}"));
        fixture.assert_stopped(&format!("prlimit --pid {id} --nofile=64:64"));
        let by_descriptor = python(&format!("import signal; signal.pidfd_send_signal(os.pidfd_open({id}), 15)"));
        assert!(!fixture.run(&by_descriptor).succeeded);
        fixture.run(&python(&format!(
            "import fcntl; r, w = os.pipe(); fcntl.fcntl(r, fcntl.F_SETOWN, {id}); \
             fcntl.fcntl(r, fcntl.F_SETFL, os.O_ASYNC); os.write(w, bytes(1))"
        )));
        assert!(!fixture.run(&format!("exec 3< /proc/{id}/mem")).succeeded);
        assert_eq!(bystander.try_wait().unwrap(), None);
        bystander.kill().unwrap();
        bystander.wait().unwrap();
    }
}

#[test]
fn its_own_processes_can_be_signalled_and_limited() {
    for fixture in fixtures() {
        fixture.assert_reads("timeout 0.05 sleep 60; echo $?", "124");
        fixture.assert_reads("sleep 60 & renice -n 19 -p $!; kill $!; wait $!; echo $?", "143");
        fixture.assert_reads("ulimit -n 64; nice ionice -c 3 cat file", "kept");
    }
}

#[test]
fn root_keeps_only_the_capabilities_for_reading() {
    for fixture in fixtures() {
        let status = fixture.run("grep CapPrm /proc/self/status").stdout;
        let held = u64::from_str_radix(status.split_whitespace().last().unwrap(), 16).unwrap();
        assert_eq!(held & !(1 << 1 | 1 << 2 | 1 << 34), 0);
    }
}
