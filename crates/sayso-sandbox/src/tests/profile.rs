//! The Seatbelt profile, as text.

use std::path::Path;

use crate::reach::Reach;
use crate::seatbelt::{arguments, output_shows_refusal};

fn profile(reach: &Reach, scratch: Option<&Path>) -> String {
    arguments(reach, scratch, None).into_iter().nth_back(1).unwrap().into_string().unwrap()
}

#[test]
fn without_grants_only_streams_are_writable() {
    let profile = profile(&Reach::default(), None);
    assert!(profile.starts_with("(version 1)\n(deny default)\n"));
    assert!(!profile.contains("file-write*") && !profile.contains("network"));
    assert!(profile.lines().last().unwrap().starts_with("(deny file-ioctl"));
}

#[test]
fn paths_never_enter_the_profile() {
    let awkward = Path::new("/tmp/a \"quoted\" (folder");
    let reach = Reach { network: true, netlink: true, local_services: true, sockets: vec![awkward.join("socket")] };
    let profile = profile(&reach, Some(awkward));
    assert!(!profile.contains("quoted"));
    assert_eq!(profile.matches('(').count(), profile.matches(')').count());
    assert!(profile.contains(r#"(allow file-write* (subpath (param "PATH_0")))"#));
    assert!(profile.contains(r#"(remote unix-socket (subpath (param "PATH_1")))"#));
    assert!(profile.contains("(remote ip)"));
    assert_eq!(arguments(&reach, Some(awkward), None)[0], "-DPATH_0=/tmp/a \"quoted\" (folder");
}

#[test]
fn file_modes_and_quoted_errors_are_not_refusals() {
    assert!(output_shows_refusal("rm: file: Operation not permitted", false));
    assert!(!output_shows_refusal("rm: file: Operation not permitted", true));
    assert!(!output_shows_refusal("find: /private: Permission denied", false));
}
