//! What holds for any text: no panic, idempotence and linear time.

use std::time::{Duration, Instant};

use sayso_redact::{Vault, redact};

use crate::corpus;
use crate::template::fill;

#[test]
fn spliced_texts_are_redacted_once_and_for_all() {
    let cases = corpus::labelled().into_iter().chain(corpus::marked());
    let texts: Vec<Vec<char>> = cases.map(|case| fill(&case.text, 1).chars().collect()).collect();
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..5000 {
        let mut text = String::new();
        for _ in 0..rng.usize(1..6) {
            let source = rng.choice(&texts).unwrap();
            text.extend(source.iter().skip(rng.usize(..source.len())).take(rng.usize(..60)));
            text.push_str(rng.choice(["", "", " ", "\n", "é", "“", "\\", "\"", "'", "[REDACTED]"]).unwrap());
        }
        let redacted = redact(&text);
        assert_eq!(redact(&redacted), redacted, "{text:?}");
        let mut vault = Vault::default();
        let hidden = vault.hide(&text);
        assert_eq!(vault.restore_text(&hidden), text);
    }
}

const LONG: usize = 48_000;

/// The time for the same amount of text, in parts of this length.
fn time(piece: &str, length: usize) -> Duration {
    let text = piece.repeat(length / piece.len());
    let start = Instant::now();
    for _ in 0..LONG / length {
        redact(&text);
    }
    start.elapsed()
}

#[test]
fn repeating_a_hostile_piece_takes_linear_time() {
    #[rustfmt::skip]
    let pieces = [
        "a", "-", "=", ":", "\"", "\\", " ", ".", "<a", "<a>", "sk-", "eyJ.", "$6$", "a://b:", "@", "token=$",
        "token=(", "key=", "key:a.", "token=\\\"", "token=“", "password ", "password is ", "password:|\n ",
        "passphrase: a ", "cookie:a=", "cookie:a=b;", "authorization:", "authorization:a=", "echo ", "echo “",
        "curl -u “", "mysql -p", "-BEGIN PRIVATE KEY-", "-END PRIVATE KEY-\n", "-BEGIN PRIVATE KEY- Version:",
        "<pass><![CDATA[", "name=", "password(\"", "token,a\n", "pw “", "net user “", "auth(", "a1b2c3 as pw ",
        "token_a:", "( 'pw' , ", "set pw to ", "with api key ", "kubectl secret --from-literal=a='", "?sig=", "net user ' ", " pass:",
    ];
    for piece in pieces {
        // The best of several tries, because other work on the machine can only slow one down.
        let is_linear = (0..5).any(|_| time(piece, LONG) < time(piece, LONG / 16) * 4);
        assert!(is_linear, "{piece:?}");
    }
}
