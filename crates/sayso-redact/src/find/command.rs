//! Secrets that a command passes as arguments, or pipes to a program that reads a password.
//!
//! Words are split at blanks and not parsed, so that a command is also found inside a log line or a quoted string.

use super::header;
use super::programs::{self, Argument, Program};
use crate::judge;
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::{
    byte, byte_before, ends_operands, has_at, is_blank, is_name, is_newline, is_quote, runs, skip, skip_back, span_of,
};
use crate::value::{self, Value};

/// A program whose arguments are being read.
struct Call {
    program: &'static Program,
    /// How many operands have passed, once the subcommand has.
    operands: Option<usize>,
    /// Whether the next word is the value of a flag.
    awaits_value: bool,
    /// Where the last quoted operand ends, since its words count as one.
    quoted_end: usize,
}

#[derive(Default)]
struct Pipeline<'a> {
    calls: Vec<Call>,
    /// What `echo` or a here-string feeds in.
    input: Option<Value<'a>>,
    /// Whether a program reads a password from its input.
    reads_password: bool,
    has_sudo: bool,
}

pub fn find(text: &str, found: &mut Vec<Span>) {
    let mut pipeline = Pipeline::default();
    let (mut searched, mut previous_end) = (0, 0);
    for (start, word) in runs(text, |byte| !byte.is_ascii_whitespace() && byte != b'|') {
        let gap = &text[previous_end..start];
        let before = byte_before(text, previous_end);
        previous_end = start + word.len();
        if start < searched {
            continue;
        }
        if gap.bytes().any(is_newline) && before != b'\\' || before == b';' || word == "&&" {
            pipeline = Pipeline::default();
        } else if gap.contains('|') {
            pipeline.calls.clear();
        }
        searched = pipeline.read(text, start, word, found);
    }
}

impl<'a> Pipeline<'a> {
    /// Returns the end of any value that it read.
    fn read(&mut self, text: &'a str, start: usize, word: &str, found: &mut Vec<Span>) -> usize {
        let end = start + word.len();
        let name = &word[skip_back(word, word.len(), is_name)..];
        let mut searched = end;
        for call in &mut self.calls {
            searched = searched.max(call.read(text, start, word, found));
        }
        if matches!(name, "echo" | "printf") || word == "<<<" {
            self.input = Some(printed(text, end)).filter(|input| input.text.len() <= judge::LONGEST_HARMLESS);
        }
        self.has_sudo |= name == "sudo";
        self.reads_password |=
            self.has_sudo && matches!(word, "-S" | "-kS" | "-Sk" | "-Sv" | "--stdin") || reads_password(name);
        if let Some(input) = self.input.take_if(|_| self.reads_password) {
            take_input(&input, name == "chpasswd", found);
        }
        let mut calls = programs::named(name.trim_end_matches(".exe")).peekable();
        // `login` and a host called `mysql` are arguments of the program before them.
        if calls.peek().is_some() && searched == end {
            if self.calls.len() > 4 || calls.peek().is_some_and(|program| program.secrets.is_empty()) {
                self.calls.clear();
            }
            self.calls.extend(calls.map(|program| Call {
                program,
                operands: program.subcommand.is_empty().then_some(0),
                awaits_value: false,
                quoted_end: 0,
            }));
        }
        searched
    }
}

fn reads_password(word: &str) -> bool {
    matches!(word, "chpasswd" | "passwd" | "smbpasswd" | "cryptsetup" | "kinit" | "--with-token" | "--passphrase-fd")
        || word.strip_suffix("-stdin").is_some_and(|name| name::sign(name).is_some())
}

/// The argument that `echo` or `printf` prints, after flags and a format.
fn printed(text: &str, from: usize) -> Value<'_> {
    let window = &text[..text.floor_char_boundary(from + 2 * judge::LONGEST_HARMLESS)];
    let first = value::read(window, skip(window, from, is_blank));
    if first.text.starts_with(['-', '%']) { value::read(window, skip(window, first.end(), is_blank)) } else { first }
}

fn take_input(input: &Value, has_user: bool, found: &mut Vec<Span>) {
    let user = input.text.find(':').filter(|_| has_user).map_or(0, |colon| colon + 1);
    let password = input.text[user..].trim_end_matches("\\n");
    if judge::is_secret(password, Sign::Password) {
        found.push(input.span.start + user..input.span.start + user + password.len());
    }
}

impl Call {
    fn read(&mut self, text: &str, start: usize, word: &str, found: &mut Vec<Span>) -> usize {
        let Some(position) = self.operands else {
            let subcommand = self.program.subcommand;
            // A short flag may stand in a cluster.
            let in_cluster = subcommand
                .strip_prefix('-')
                .filter(|flag| flag.len() == 1)
                .is_some_and(|flag| word.starts_with('-') && word.contains(flag));
            self.operands = (in_cluster || word.eq_ignore_ascii_case(subcommand)).then_some(0);
            return start;
        };
        let is_operand = !self.awaits_value
            && start >= self.quoted_end
            && !word.starts_with(['-', '>', '<', '#'])
            && !word.starts_with("2>");
        if is_operand && is_quote(byte(text, start)) {
            self.quoted_end =
                value::read(&text[..text.floor_char_boundary(start + judge::LONGEST_HARMLESS)], start).end();
        }
        self.awaits_value = programs::VALUED_FLAGS.contains(&word) || matches!(word, ">" | ">>" | "<");
        self.operands = Some(position + usize::from(is_operand));
        let operand = is_operand.then_some(position);
        let mut ends =
            self.program.secrets.iter().filter_map(|&argument| take(argument, text, start, word, operand, found));
        ends.next().unwrap_or(start)
    }
}

/// Takes the secret if the word is the argument, and returns the end of the value that it read.
fn take(
    argument: Argument,
    text: &str,
    start: usize,
    word: &str,
    operand: Option<usize>,
    found: &mut Vec<Span>,
) -> Option<usize> {
    let value_of = |flag: &str| match word.strip_prefix(flag)? {
        "" => Some(skip(text, start + word.len(), is_blank)).filter(|&at| byte(text, at) != b'-'),
        rest if rest.starts_with('=') => Some(start + flag.len() + 1),
        _ => (flag.len() == 2).then_some(start + flag.len()),
    };
    let (at, mut separator) = match argument {
        Argument::Flag(flag) => (value_of(flag)?, None),
        Argument::Apart(flag) => (value_of(flag).filter(|_| word == flag)?, None),
        Argument::Attached(flag) => (word.strip_prefix(flag).map(|_| start + flag.len())?, None),
        Argument::Pair(flag, separator) => {
            (value_of(if ends_cluster(word, flag) { word } else { flag })?, Some(separator))
        }
        Argument::Cookies(flag) => return Some(header::cookies(text, value_of(flag)?, found)),
        Argument::Login(separator) => (operand.map(|_| start)?, Some(separator)),
        Argument::Loose => (operand.map(|_| start)?, None),
        Argument::Operand(position) => ((operand? == position).then_some(start)?, None),
        Argument::Last(count) => ((operand? + 1 >= count).then_some(start)?, None),
    };
    let mut value = value::read(text, at);
    // In `name='a b'`, only the part after the separator is quoted.
    if let Some(offset) = separator.and_then(|separator| value.text.find(separator))
        && !value.quoted
        && !judge::is_secret(&value.text[..offset], Sign::Weak)
        && is_quote(byte(text, at + offset + 1))
        && !byte(text, at + offset + 2).is_ascii_whitespace()
    {
        (value, separator) = (value::read(text, at + offset + 1), None);
    }
    let mut secret = value.text;
    match separator.map(|separator| secret.split_once(separator)) {
        Some(None) => secret = &secret[..0],
        // An API key often takes the place of the user.
        Some(Some((user, ""))) if judge::is_secret(user, Sign::Weak) => secret = user,
        Some(Some((_, password))) => secret = password.trim_matches(['"', '\'']),
        None => {}
    }
    // A sentence that only mentions the program goes on after the word.
    let is_plain = !judge::is_message(secret) && !secret.ends_with(['.', ':', '?']) && ends_operands(text, value.end());
    let is_literal = is_plain || judge::is_unusual(secret);
    let fits = match argument {
        Argument::Login(_) => {
            secret = secret.split('@').next().unwrap_or(secret);
            true
        }
        Argument::Operand(_) => value.quoted || is_literal && !secret.contains('='),
        Argument::Loose => is_literal && !secret.starts_with(['/', '\\']),
        Argument::Last(_) => {
            let next = byte(text, skip(text, value.end(), is_blank));
            (value.quoted || is_literal) && (b"\n\r|;&>\"')".contains(&next) || has_at(text, value.end(), " 2>"))
        }
        _ => value.quoted || !is_port_mapping(secret) && !judge::is_message(secret),
    };
    // A quoted argument is no message, whatever its words.
    if fits && (judge::is_secret(secret, Sign::Password) || value.quoted && !judge::is_stand_in(secret)) {
        found.push(span_of(text, secret));
    }
    Some(value.span.end)
}

/// Whether the word is a few short flags, of which this is the last, as `-u` is in `-sSu`.
fn ends_cluster(word: &str, flag: &str) -> bool {
    let letters = word.strip_prefix('-').filter(|letters| letters.bytes().all(|byte| byte.is_ascii_alphabetic()));
    flag.len() == 2 && letters.is_some_and(|letters| letters.ends_with(&flag[1..]))
}

/// `docker run --name mysql -p3306:3306` names a program without running it.
fn is_port_mapping(value: &str) -> bool {
    value.contains(':') && value.bytes().all(|byte| byte.is_ascii_digit() || matches!(byte, b':' | b'.'))
}
