//! The gate's rules one by one, since the shell hooks repeat them.

use std::collections::HashSet;

use sayso_route::gate::{cues, quiet_programs, worth_asking};

#[test]
fn the_lists_fit_in_a_hook() {
    assert!(cues().count() <= 220 && quiet_programs().count() <= 25);
    assert_eq!(cues().collect::<HashSet<_>>().len(), cues().count());
    assert!(cues().all(|cue| cue.bytes().all(|b| b.is_ascii_lowercase())));
    assert!(quiet_programs().all(|name| name.bytes().all(|b| b.is_ascii_alphabetic() || b == b'-')));
}

#[test]
fn syntax_in_the_first_word_closes_it() {
    for c in "=/$(){}[]<>!#\";|&~%\\`".chars() {
        assert!(!worth_asking(&format!("a{c}b all the files"), false), "{c}");
    }
    for c in "'.-+^:".chars() {
        assert!(!worth_asking(&format!("{c}a all the files"), false), "{c}");
        assert!(worth_asking(&format!("a{c}b"), false), "{c}");
    }
}

#[test]
fn a_quiet_program_closes_it_only_where_it_is_a_command() {
    assert!(!worth_asking("say what's the time", true));
    assert!(worth_asking("say what's the time", false));
}

#[test]
fn a_command_needs_a_sign_of_a_sentence() {
    for line in ["cat é", "find what's", "ls x y?", "ls x  the"] {
        assert!(worth_asking(line, true), "{line}");
    }
    for line in ["ls", "ls the", "ls  the", "ls y?", "ls x 1?", "ls x The", "ls x the,", "which x y", "ls x' y"] {
        assert!(!worth_asking(line, true), "{line}");
    }
    assert!(cues().all(|cue| worth_asking(&format!("ls x {cue}"), true)));
}

#[test]
fn only_the_head_counts() {
    for cut in ["\"", " '", " #", "|", ";", "<", ">", "&"] {
        assert!(!worth_asking(&format!("ls x y{cut} the é it's so?"), true), "{cut}");
        assert!(worth_asking(&format!("ls x the{cut}y"), true), "{cut}");
    }
}
