//! Credentials before the `@` of a URL or a connection string.

use crate::judge;
use crate::name::Sign;
use crate::spans::Span;
use crate::text::{byte, has_at, is_name, runs, skip, skip_back, span_of};

pub fn find(text: &str, found: &mut Vec<Span>) {
    for (start, word) in runs(text, |byte| !byte.is_ascii_whitespace() && !matches!(byte, b'"' | b'\'')) {
        if !word.contains('@') {
            continue;
        }
        let mut parts = word.split("://");
        let schemeless = parts.next().unwrap_or_default();
        found.extend(without_scheme(schemeless).map(|span| start + span.start..start + span.end));
        for part in parts {
            let start = span_of(text, part).start;
            found.extend(user_info(part).map(|span| start + span.start..start + span.end));
        }
    }
}

fn user_info(url: &str) -> Option<Span> {
    let first_at = url.find('@')?;
    // A password may hold an unescaped `@`, so the host follows the last one before the path.
    let host_end = skip(url, first_at, |byte| !matches!(byte, b'/' | b'?' | b','));
    let end = url[..host_end].rfind('@')?;
    let Some((user, password)) = url[..end].split_once(':') else {
        return (!url[..end].contains('/') && judge::is_secret(&url[..end], Sign::Weak)).then_some(0..end);
    };
    // `host:8080/@scope` has a port and a path.
    let digits = skip(password, 0, |byte| byte.is_ascii_digit());
    let is_port = (2..=5).contains(&digits) && matches!(byte(password, digits), b'/' | b'?' | b';');
    if user.contains(['/', '?', '[']) && user != crate::REDACTED || is_port {
        return None;
    }
    if matches!(password, "" | "x-oauth-basic" | "X" | "x") {
        return judge::is_secret(user, Sign::Weak).then_some(0..user.len());
    }
    let is_example = matches!(password, "password" | "pass" | "passwd" | "token") && user.starts_with("user");
    (!is_example && judge::is_secret(password, Sign::Password)).then_some(user.len() + 1..end)
}

/// `user:password@tcp(host)`, Oracle's `thin:user/password@host`, and `user:password@host`.
fn without_scheme(word: &str) -> Option<Span> {
    let end = word.rfind('@')?;
    let is_oracle = word.contains("jdbc:oracle:");
    let separator = word[..end].rfind(if is_oracle { '/' } else { ':' })?;
    let (user, password) = (&word[skip_back(word, separator, is_name)..separator], &word[separator + 1..end]);
    let is_sure = is_oracle || has_at(word, end, "@tcp(") || has_at(word, end, "@unix(");
    // `image:tag@sha256:…`, `npm:name@1.2` and `mailto:name@host` have the same form.
    let is_host = byte(word, end + 1).is_ascii_alphanumeric() && !has_at(word, end, "@sha");
    let is_likely =
        is_host && user != "mailto" && !password.contains(['/', '.', '-', '=', '@']) && judge::is_unusual(password);
    (!user.is_empty() && (is_sure && judge::is_secret(password, Sign::Password) || is_likely))
        .then_some(separator + 1..end)
}
