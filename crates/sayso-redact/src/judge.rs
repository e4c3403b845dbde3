//! Whether a value that stands where a secret could is one, or only a reference, a placeholder or a word.

use crate::name::{self, Sign, words_backwards};
use crate::text::{byte, has_at, is_among, is_base64, is_identifier, is_name, runs, skip};
use crate::{PLACEHOLDER, REDACTED};

/// A longer value is always taken, so that no scanner reads a long stretch twice.
pub const LONGEST_HARMLESS: usize = 200;

#[rustfmt::skip]
const LITERALS: &[&str] = &[
    "true", "false", "yes", "no", "on", "off", "null", "nil", "none", "undefined", "empty", "unset", "n/a", "str",
    "string", "bytes", "text", "int", "bool", "boolean", "required", "optional", "enabled", "disabled", "hidden",
    "masked", "redacted", "filtered", "sensitive", "changeme", "todo", "tbd", "prompt", "ask", "stdin", "0", "1", "ok",
];
const PLACEHOLDER_WORDS: &[&str] =
    &["your", "here", "placeholder", "example", "replace", "change", "insert", "redacted", "xxx", "xxxx"];
pub const SCHEMES: &[&str] = &["bearer", "basic", "token", "oauth", "apikey", "api-key", "key", "bot", "ssws"];
/// The fields of `--secret id=npm,src=.npmrc`, which says where a secret is mounted from.
const MOUNT_FIELDS: &[&str] = &["id", "src", "source", "target", "type", "env"];
/// Schemes that say where a secret is kept.
#[rustfmt::skip]
const REFERENCES: &[&str] = &[
    "env:", "file:", "fd:", "op://", "arn:", "vault:", "ref+", "http://", "https://", "secretref:", "projects/",
    "!vault", "!secret", "!ref", "!env", "!sub", "enc[", "sha256:", "sha512-", "$env:", "@/", "@.", "@~",
];
/// Words that turn what follows a name into a message about it.
#[rustfmt::skip]
const MESSAGE_WORDS: &[&str] = &[
    "a", "an", "the", "is", "was", "are", "be", "been", "has", "have", "not", "must", "should", "cannot", "can",
    "will", "to", "of", "for", "in", "or", "and", "at", "with", "from", "if", "it", "this", "that", "you", "your",
    "my", "please", "enter", "sorry", "invalid", "incorrect", "wrong", "missing", "expired", "failed", "failure",
    "error", "denied", "required", "updated", "changed", "unchanged", "unknown", "too", "authentication", "permission",
    "set", "command", "accepted", "valid", "found", "reset", "forgot", "confirm", "no", "successfully", "mismatch",
    "new", "option", "options", "flag", "argument", "parameter", "but", "when", "as", "by", "again", "instead",
];

/// Judges a value that syntax ties to a name of the given sign.
pub fn is_secret(value: &str, sign: Sign) -> bool {
    if value.len() > LONGEST_HARMLESS && sign != Sign::Weak {
        return true;
    }
    !is_stand_in(value)
        && match sign {
            Sign::Password => !(value.contains(' ') && is_message(value)),
            Sign::Token => value.len() >= 6 && !is_wordy(value) && !(value.contains(' ') && is_message(value)),
            Sign::Weak => value.len() >= 16 && (is_random(value) || is_hex(value)),
        }
}

/// Judges a value whose position proves it a credential, so that a plain word counts too.
pub fn is_credential(value: &str) -> bool {
    let is_joined = value.contains('_') || value.chars().skip(1).any(char::is_uppercase);
    let names_one = || is_joined && words_backwards(value).any(|word| name::sign(word).is_some());
    is_secret(value, Sign::Token)
        || value.len() >= 6
            && !value.contains(' ')
            && !is_stand_in(value)
            && !is_message(value)
            && !is_among(value, SCHEMES)
            && !names_one()
}

/// Judges a value by the name that it is given to.
pub fn is_secret_of(name: &str, value: &str) -> bool {
    name::sign(name).is_some_and(|sign| is_secret(value, sign) || name::is_certain(name) && is_credential(value))
}

/// Whether the value only stands for a secret: a variable, a template, a mask, a path or a keyword.
pub fn is_stand_in(value: &str) -> bool {
    let wrapped = |open, close| value.starts_with(open) && value.ends_with(close);
    !value.chars().any(char::is_alphanumeric)
        || value.starts_with(REDACTED)
        || value.starts_with(PLACEHOLDER)
        || is_among(value.trim_matches(['(', ')', '[', ']', '&']), LITERALS)
        || is_variable(value)
        || ["{{", "<%", "#{", "%(", "%{", "<<"].iter().any(|open| value.starts_with(open))
        || wrapped('<', '>')
        || wrapped('%', '%')
        || (wrapped('{', '}') || wrapped('[', ']')) && is_wordy(&value[1..value.len() - 1])
        || value.split([':', ' ']).all(|part| matches!(part, "%s" | "%v" | "%q"))
        || REFERENCES.iter().any(|scheme| has_at(value, 0, scheme))
        || value
            .split_once(' ')
            .is_some_and(|(scheme, rest)| is_among(scheme, SCHEMES) && !rest.contains(' ') && is_stand_in(rest))
        || value.split_once('=').is_some_and(|(field, rest)| MOUNT_FIELDS.contains(&field) && !rest.is_empty())
        || is_masked(value)
        || is_path(value)
        || is_wordy(value) && words_backwards(value).any(|word| is_among(word, PLACEHOLDER_WORDS))
        || is_wordy(value) && !value.bytes().any(|byte| byte.is_ascii_lowercase()) && name::sign(value).is_some()
}

fn is_variable(value: &str) -> bool {
    let Some(rest) = value.trim_start_matches('\\').strip_prefix('$') else { return false };
    let (name, tail) = rest.split_at(skip(rest, 0, is_identifier));
    let one_case = !name.contains(char::is_lowercase) || !name.contains(char::is_uppercase);
    match name.len() {
        0 => tail.starts_with(['{', '(']),
        _ if name.starts_with(|first: char| first.is_ascii_digit()) => rest.len() == 1,
        _ => {
            (one_case || is_wordy(name)) && (tail.is_empty() || tail.starts_with(['/', ':', '.', '[', '$', '\\', '-']))
        }
    }
}

fn is_masked(value: &str) -> bool {
    ["***", "xxxxx", "XXXXX", "•"].iter().any(|mask| value.contains(mask))
        || value.len() < 24 && (value.contains("...") || value.contains('…'))
}

fn is_path(value: &str) -> bool {
    let drive = byte(value, 1) == b':' && matches!(byte(value, 2), b'\\' | b'/');
    // Base64 starts with a slash one time in 64.
    let rooted = value.strip_prefix('/').and_then(|rest| rest.split('/').next()).is_some_and(is_wordy);
    drive || rooted && !is_random(value) || ["./", "../", "~/", ".\\"].iter().any(|start| value.starts_with(start))
}

/// Whether an unquoted value is source code that fetches a secret: a call, a lookup or a field.
pub fn is_code(value: &str) -> bool {
    let value = value.trim_start_matches(['&', '*', '@', ':', '(']);
    let (path, tail) = value.split_at(skip(value, 0, |byte| is_name(byte) || byte == b':'));
    if tail.is_empty() {
        let is_field = path.contains('.') && !path.contains('-');
        return is_wordy(path)
            && (is_field || path.contains('_') && words_backwards(path).any(|word| name::sign(word).is_some()));
    }
    tail.starts_with(['(', '[', '<']) && path.len() > 2 && !is_mixed(path) && !is_mixed(tail)
}

pub fn is_message(value: &str) -> bool {
    let is_text = !value.contains(['$', '#', '^', '&', '*', '+', ';', '\\']);
    is_text && value.split(' ').any(|word| is_among(word.trim_matches(['.', ',', '!', ':']), MESSAGE_WORDS))
}

/// Whether the value is made of words, however they are joined.
pub fn is_wordy(value: &str) -> bool {
    value.chars().all(|c| c.is_alphabetic() || " _-./:'".contains(c))
        && !is_mixed(value)
        && words_backwards(value).all(|word| word.len() < 20)
}

/// Whether the value is an identifier such as `TestToken2`.
pub fn is_numbered_word(value: &str) -> bool {
    is_wordy(value.trim_end_matches(|c: char| c.is_ascii_digit()))
}

/// Whether case and digits change more often than they do in identifiers.
fn is_mixed(value: &str) -> bool {
    let changes = value.as_bytes().windows(2).filter(|pair| {
        let (a, b) = (pair[0], pair[1]);
        a.is_ascii_lowercase() && b.is_ascii_uppercase()
            || a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric() && a.is_ascii_digit() != b.is_ascii_digit()
    });
    let changes = changes.count();
    let capital_runs = value
        .as_bytes()
        .windows(3)
        .filter(|run| run[0].is_ascii_uppercase() && run[1].is_ascii_uppercase() && run[2].is_ascii_lowercase());
    let odd_end = value.ends_with(char::is_uppercase) && changes > 0;
    (changes + 2 * capital_runs.count() + usize::from(odd_end)) * 5 >= value.len().max(1) && !is_camel_case(value)
}

/// Whether a long value is mostly syllables, as `OAuth2RefreshTokenGrant` is despite its acronym and digit.
fn is_camel_case(value: &str) -> bool {
    let syllables = runs(value, |byte| byte.is_ascii_lowercase()).map(|(_, run)| run);
    let spoken = syllables.filter(|run| (2..12).contains(&run.len()) && run.contains(['a', 'e', 'i', 'o', 'u']));
    let capitals = || runs(value, |byte| byte.is_ascii_uppercase()).count();
    let (count, letters) = spoken.fold((0, 0), |(count, letters), run| (count + 1, letters + run.len()));
    value.len() >= 14
        && letters * 2 > value.len()
        && capitals() <= count
        && runs(value, |byte| byte.is_ascii_digit()).count() < 2
}

/// Whether the value looks drawn at random from base64 or a part of it that is more than hexadecimal.
pub fn is_random(value: &str) -> bool {
    let longest_piece = value.split(['-', '_', '.', '/']).max_by_key(|piece| piece.len()).unwrap_or_default();
    value.bytes().all(|byte| is_base64(byte) || b".:%~".contains(&byte))
        && longest_piece.len() >= 10
        && !is_hex(longest_piece)
        && is_mixed(value)
}

pub fn is_hex(value: &str) -> bool {
    value.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_uuid(value: &str) -> bool {
    value.len() == 36 && value.split('-').all(is_hex)
}

/// Whether a word in a sentence looks chosen as a password: it mixes letters with digits, symbols or odd capitals.
pub fn is_unusual(word: &str) -> bool {
    let has = |class: fn(char) -> bool| word.contains(class);
    let is_address = word.contains('.') && (word.contains('@') && is_wordy(&word.replace('@', ".")) || is_file(word));
    word.len() >= 6
        && !word.starts_with('-')
        && !is_stand_in(word)
        && !is_address
        && !is_code(word)
        && !is_algorithm(word)
        && has(char::is_alphabetic)
        && (has(|c| c.is_ascii_digit() || "!@#$%^&*+".contains(c)) || is_mixed(word))
}

fn is_file(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, extension)| {
        (2..=4).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_lowercase())
    })
}

fn is_algorithm(word: &str) -> bool {
    ["sha2", "sha5", "sha-", "aes-", "aes2", "base64", "argon2", "pbkdf2", "scram-", "ed25519", "oauth", "1password"]
        .iter()
        .any(|name| has_at(word, 0, name))
}
