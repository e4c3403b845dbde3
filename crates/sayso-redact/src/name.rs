//! What the name of a variable, field, header or flag says about its value.

use crate::text::{byte_before, has_at, is_among, skip_back, span_of};

/// How surely a name announces a secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    /// `key`, `auth`: only a long random value is a secret.
    Weak,
    /// `token`, `secret`: plain words are more likely the name of one.
    Token,
    /// `password`: any literal value is a secret.
    Password,
}

/// These count at the end of a longer word too, as in `PGPASSWORD`.
#[rustfmt::skip]
const PASSWORD_ENDINGS: &[&str] = &[
    "password", "passwd", "passphrase", "passcode", "passwort", "requirepass", "masterauth", "storepass", "keypass",
    "sshpass", "dbpass", "rootpw", "bindpw", "secretkey", "mnemonic",
];
const TOKEN_ENDINGS: &[&str] =
    &["token", "secret", "apikey", "accesskey", "privatekey", "authkey", "appkey", "authorization", "sessid"];
const SHORT_PASSWORDS: &[&str] = &["pass", "pwd", "pw", "psk", "pword"];
const SHORT_TOKENS: &[&str] = &["otp", "totp", "jwt", "bearer", "pin", "cvv"];
#[rustfmt::skip]
const WEAK_WORDS: &[&str] = &[
    "key", "keys", "auth", "credential", "credentials", "creds", "sig", "signature", "session", "sessionid",
    "jsessionid", "sid", "salt", "pepper", "pat", "seed", "secrets", "tokens", "passwords", "hmac", "dockerconfigjson",
];
/// Words after which the name still means what it meant.
#[rustfmt::skip]
const TRAILERS: &[&str] = &[
    "value", "data", "base", "b", "hex", "hash", "plain", "plaintext", "raw", "string", "str", "text", "encoded",
    "old", "new", "prod", "production", "dev", "staging", "test", "live", "v", "confirm", "confirmation", "header",
];
/// Before `key`, these make it as sure as a token.
#[rustfmt::skip]
const SECRET_KEYS: &[&str] = &[
    "api", "access", "private", "priv", "auth", "app", "application", "account", "master", "encryption", "signing",
    "license", "subscription", "client", "shared", "preshared", "admin", "unseal", "recovery", "service", "role",
];
/// Before `secret`, these say that it is the value itself and not the name of a stored one.
const LITERAL_SECRETS: &[&str] = &["client", "jwt", "app", "api", "session", "signing", "webhook", "shared", "auth"];
/// Before `key` or `token`, these say that it only identifies something.
#[rustfmt::skip]
const IDENTIFYING: &[&str] = &[
    "public", "pub", "publishable", "site", "cache", "idempotency", "primary", "foreign", "partition", "sort", "row",
    "object", "routing", "host", "gpg", "ssh", "authorized", "websocket", "page", "next", "continuation", "pagination",
    "sync", "eos", "bos", "pad", "unk", "dedup", "lock", "commit", "existing", "pull", "project", "issue", "recv",
    "receive", "send", "sign", "edit", "delete", "list", "search", "default", "trusted",
];
/// These make a password's name the name of a switch or a count.
const SWITCHES: &[&str] = &["no", "ask", "use", "has", "show", "prompt", "skip", "allow", "is", "render", "tests"];

/// Words that announce something random but public.
#[rustfmt::skip]
const PUBLIC: &[&str] = &[
    "id", "ids", "sha", "hash", "digest", "checksum", "integrity", "fingerprint", "public", "pub", "rsa", "ed", "ssh",
    "nistp", "certificate", "cert", "etag", "nonce", "request", "trace", "uid", "kid", "sid", "accessor", "name",
    "cursor", "state", "page", "next", "serial", "version", "arn", "http", "https", "user", "username", "continuation",
];

/// Before `token`, these say that it is a parser's or a language model's.
#[rustfmt::skip]
const LEXICAL: &[&str] = &[
    "unexpected", "expected", "current", "last", "first", "prev", "previous", "start", "end", "stop", "sep", "cls",
    "mask", "special", "cancellation", "cancel",
];

const LONGEST_NAME: usize = 96;

pub fn sign(name: &str) -> Option<Sign> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let mut words = words_backwards(name).skip_while(|word| is_among(word, TRAILERS));
    let last = words.next().filter(|last| may_sign(last))?;
    let before = words.next().unwrap_or_default();
    let is = |word: &str| last.eq_ignore_ascii_case(word);
    let sign = if is("key") && is_among(before, &["secret", "pass"])
        || is("secret") && is_among(before, LITERAL_SECRETS)
        || is("phrase") && is_among(before, &["pass", "seed", "recovery", "secret"])
        || PASSWORD_ENDINGS.iter().any(|ending| ends_with(last, ending))
    {
        Sign::Password
    } else if is_among(last, SHORT_PASSWORDS) {
        // Alone, `pass` is as often a test result and `pwd` a folder.
        if before.is_empty() && !is("psk") { Sign::Token } else { Sign::Password }
    } else if is("key") && is_among(before, SECRET_KEYS)
        || is_among(last, SHORT_TOKENS)
        || TOKEN_ENDINGS.iter().any(|ending| ends_with(last, ending))
    {
        Sign::Token
    } else if is_among(last, WEAK_WORDS) || is("id") && is_among(before, &["session", "secret"]) {
        Sign::Weak
    } else {
        return None;
    };
    (!is_among(before, if sign == Sign::Password { SWITCHES } else { IDENTIFYING })).then_some(sign)
}

/// Whether a name proves its value a credential even if that is a plain word.
///
/// A lone `token` may be a parser's, and a `secret` outside the environment is mostly the name of a stored one.
pub fn is_certain(name: &str) -> bool {
    if sign(name).is_none_or(|sign| sign == Sign::Weak) {
        return false;
    }
    let mut words = words_backwards(name).skip_while(|word| is_among(word, TRAILERS));
    let (last, before) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    match before {
        _ if ends_with(last, "secret") => !name.contains(char::is_lowercase) || is_among(before, SECRET_KEYS),
        "" => name.starts_with('-') || last == "TOKEN" || !is_among(last, SHORT_TOKENS) && !is_lone(last),
        _ => !is_among(before, LEXICAL),
    }
}

/// Whether the name is one word that means a credential only in a setting.
pub fn is_lone(name: &str) -> bool {
    name.eq_ignore_ascii_case("token") || is_among(name, SHORT_PASSWORDS)
}

/// The weak sign of a name whose telling word is not its last, such as `API_KEY_STAGING_EU`.
pub fn inner_sign(name: &str) -> Option<Sign> {
    let tells = |word| may_sign(word) && sign(&name[..span_of(name, word).end]).is_some_and(|sign| sign > Sign::Weak);
    (name.len() <= LONGEST_NAME && words_backwards(name).any(tells) && !is_public(name)).then_some(Sign::Weak)
}

pub fn is_public(name: &str) -> bool {
    words_backwards(name).any(|word| is_among(word, PUBLIC))
}

const fn bucket(word: &[u8]) -> (usize, u32) {
    match *word {
        [.., a, b, c] => ((b as usize % 32) * 32 + c as usize % 32, 1 << (a % 32)),
        [b, c] => ((b as usize % 32) * 32 + c as usize % 32, 1),
        _ => (0, 0),
    }
}

/// A filter of the last three letters of every telling word, in either case.
static ENDINGS: [u32; 1024] = {
    let mut endings = [0; 1024];
    let mut lists: &[&[&str]] = &[PASSWORD_ENDINGS, TOKEN_ENDINGS, SHORT_PASSWORDS, SHORT_TOKENS, WEAK_WORDS, &["id"]];
    while let [list, other_lists @ ..] = lists {
        let mut words = *list;
        while let [word, rest @ ..] = words {
            let (index, bit) = bucket(word.as_bytes());
            endings[index] |= bit;
            words = rest;
        }
        lists = other_lists;
    }
    endings
};

/// A quick test of a word's ending, which spares most words of a text the work of [`sign`].
pub fn may_sign(word: &str) -> bool {
    let (index, bit) = bucket(word.as_bytes());
    ENDINGS[index] & bit != 0
}

pub fn ends_with(name: &str, ending: &str) -> bool {
    name.len().checked_sub(ending.len()).is_some_and(|at| has_at(name, at, ending))
}

/// The words of `snake_case`, `kebab-case` or `camelCase`, last first and without digits.
pub fn words_backwards(name: &str) -> impl Iterator<Item = &str> {
    let mut start = name.len();
    std::iter::from_fn(move || {
        let end = skip_back(name, start, |byte| !byte.is_ascii_alphabetic());
        start = skip_back(name, end, |byte| byte.is_ascii_lowercase());
        if start == end {
            start = skip_back(name, end, |byte| byte.is_ascii_uppercase());
        } else if byte_before(name, start).is_ascii_uppercase() {
            start -= 1;
        }
        (start < end).then(|| &name[start..end])
    })
}
