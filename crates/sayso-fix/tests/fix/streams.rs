//! `Scanner` and `Digest`.

use sayso_fix::{Digest, Scanner, Severity};

fn scan<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<(Severity, String)> {
    let (mut scanner, mut found) = (Scanner::default(), Vec::new());
    for piece in pieces.into_iter().chain([&b"\n"[..]]) {
        scanner.push(piece, &mut |severity, line| found.push((severity, line.to_owned())));
    }
    found
}

fn digest<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut digest = Digest::default();
    pieces.into_iter().for_each(|piece| digest.push(piece));
    digest.finish()
}

#[test]
fn lines_get_their_severity() {
    let errors = [
        "error[E0308]: mismatched types",
        "main.c:1:40: error: expected ';'",
        "src/error.rs:3: fatal error: x.h: No such file or directory",
        "npm ERR! code 1",
        "npm error code E404",
        "KeyError: 'x'",
        "requests.exceptions.ConnectionError: refused",
        "java.lang.NullPointerException",
        "Traceback (most recent call last):",
        "thread 'main' panicked at src/main.rs:2:5:",
        "make: *** [all] Error 2",
        "make[1]: *** [Makefile:3: all] Error 2",
        "E: Unable to locate package x",
        "2024-01-01 12:00:00 ERROR lost the database",
        "--- FAIL: TestX (0.00s)",
        "a.ts(1,5): error TS2304: Cannot find name 'x'.",
        "{\"level\":\"error\",\"msg\":\"x\"}",
        "Found 10 errors",
        "sh: 1: vite: not found",
    ];
    let warnings =
        ["warning: unused variable `error`", "npm warn deprecated a@1", "[WARN] slow", "a.py:1: UserWarning: x"];
    let neither = [
        "0 errors, 0 warnings",
        "Compiling error.rs",
        "error.rs",
        "gcc -Werror -Wall -c src/error.c",
        "   Compiling thiserror v2.0.0",
        "test result: ok. 5 passed; 0 failed",
        "test error::fails_on_error ... ok",
        "Tests run: 5, Failures: 0, Errors: 0",
        "a1b2c3 Add error handling",
        "No errors found",
    ];
    let severity = |line: &str| scan([line.as_bytes()]).first().map(|found| found.0);
    let expected = [(&errors[..], Some(Severity::Error)), (&warnings, Some(Severity::Warning)), (&neither, None)];
    for (lines, expected) in expected {
        let misjudged: Vec<_> = lines.iter().filter(|line| severity(line) != expected).collect();
        assert!(misjudged.is_empty(), "{misjudged:?}");
    }
}

#[test]
fn lines_are_reported_as_the_terminal_showed_them() {
    let raw = b"10% error: old\r90%\r\x1b[K\x1b[1;31merror\x1b[0m: \x1b]8;;x\x07bad\x1b]8;;\x1b\\ \xff\r\n";
    assert_eq!(scan([&raw[..]]), [(Severity::Error, "error: bad \u{fffd}".to_owned())]);
}

#[test]
fn the_cuts_in_a_stream_change_nothing() {
    let long = "x".repeat(2040);
    let pieces =
        ["error", ": ", "warning", "\n", "\n", "\r", "\x1b[31m", "-W", " ", "0 ", "é", "E: ", "\x1b", "_", &long];
    for seed in 0..400 {
        let mut random = fastrand::Rng::with_seed(seed);
        let stream: String = (0..60).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let (stream, size) = (stream.as_bytes(), 1 << random.usize(..10));
        assert_eq!(scan(stream.chunks(size)), scan([stream]), "seed {seed}");
        assert_eq!(digest(stream.chunks(size)), digest([stream]), "seed {seed}");
    }
}

#[test]
fn short_output_comes_back_whole() {
    assert_eq!(digest([&b"\x1b[32mone\x1b[0m\n1%\r2%\rtwo\n"[..]]), "one\ntwo\n");
}

#[test]
fn a_digest_starts_with_an_error_from_the_middle_and_ends_with_the_tail() {
    let noise = "\x1b[32mcompiling\x1b[0m one more module\n".repeat(40_000);
    let log = format!("{noise}in a.c\na.c:1: error: the cause\n  int x\n{noise}error: gave up\n{noise}the end\n");
    let kept = digest(log.as_bytes().chunks(5000));
    assert!(kept.len() <= 6500 && kept[..200].contains("in a.c\na.c:1: error: the cause\n  int x\n"), "{kept}");
    assert!(kept[kept.len() - 1000..].contains("error: gave up") && kept.ends_with("the end\n"), "{kept}");
}

#[test]
fn a_digest_is_small_whatever_the_log() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bytes = vec![0; 600_000];
    random.fill(&mut bytes);
    let varied = (0..3000).map(|_| format!("error: {}\n", random.alphabetic().to_string().repeat(300))).collect();
    for log in [bytes, vec![b'x'; 600_000], String::into_bytes(varied)] {
        assert!(digest([&log[..]]).len() <= 6500);
    }
}
