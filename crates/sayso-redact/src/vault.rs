//! Keeps secrets on this machine while a model works with placeholders for them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use sayso_core::{Error, Result, Shell};

use crate::spans::{self, Span};
use crate::text::{byte, byte_before, has_at, skip, skip_back};
use crate::{PLACEHOLDER, find, quote};

/// A shorter value is recognised only as a whole word, because it may well be part of others.
const SHORTEST_INFIX: usize = 6;
/// Each placeholder costs one pass over the command.
const MOST_PLACEHOLDERS: usize = 100;

/// The secrets of one conversation. It lives in memory only.
#[derive(Clone, Default)]
pub struct Vault {
    /// The value of placeholder `n` is at `n - 1`.
    values: Vec<String>,
    numbers: HashMap<String, usize>,
}

impl Vault {
    /// Replaces each secret, and each value that the vault knows, by a placeholder such as `SAYSO_SECRET_1`.
    ///
    /// Give it original text only. A word that already looks like a placeholder is hidden like a secret, so that it
    /// comes back as itself and cannot be used to fetch another value.
    pub fn hide<'a>(&mut self, text: &'a str) -> Cow<'a, str> {
        let mut hidden = find::secrets(text);
        // Learning them first finds their other occurrences in this same text.
        for span in &hidden {
            self.number(&text[span.clone()]);
        }
        hidden.extend(self.known(text));
        hidden.extend(placeholders(text));
        spans::merge(&mut hidden);
        // A digit after a placeholder would change its number, and a `$` before it would be dropped.
        let mut floor = 0;
        for index in 0..hidden.len() {
            let ceiling = hidden.get(index + 1).map_or(text.len(), |next| next.start);
            let start = skip_back(text, hidden[index].start, |byte| byte == b'$').max(floor);
            floor = skip(&text[..ceiling], hidden[index].end, |byte| byte.is_ascii_digit());
            hidden[index] = start..floor;
        }
        spans::merge(&mut hidden);
        spans::replace(text, &hidden, |value, result| result.push_str(&format!("{PLACEHOLDER}{}", self.number(value))))
    }

    /// Puts the values back into a command, each quoted so that the shell reads it as text.
    ///
    /// A placeholder in a comment, or one that the vault never gave out, stays as it is.
    ///
    /// # Errors
    ///
    /// Refuses when a value cannot be made safe where its placeholder stands. The error never holds the value.
    pub fn restore(&self, command: &str, shell: Shell) -> Result<String> {
        let mut restored = String::new();
        let mut copied = 0;
        for (index, (span, value)) in self.filled(command).enumerate() {
            let name = &command[span.clone()];
            let (span, text) = match index {
                MOST_PLACEHOLDERS => Err("the command has too many placeholders"),
                _ => quote::insert(command, with_sigil(command, span, shell), value, shell),
            }
            .and_then(|(span, text)| if span.start < copied { Err("it overlaps another") } else { Ok((span, text)) })
            .map_err(|reason| {
                Error::refused(format!("cannot put the secret back in place of `{name}`: {reason}"))
                    .hint("put the secret in an environment variable, and name that variable in the request")
            })?;
            restored.push_str(&command[copied..span.start]);
            restored.push_str(&text);
            copied = span.end;
        }
        Ok(restored + &command[copied..])
    }

    /// Puts the values back into prose, as they are.
    pub fn restore_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let spans: Vec<_> = self.filled(text).map(|(span, _)| span).collect();
        spans::replace(text, &spans, |name, result| result.push_str(self.value(name).unwrap_or(name)))
    }

    /// Replaces each value that the vault knows by `[REDACTED]`, also where [`Self::restore`] has quoted it.
    ///
    /// It looks for no other secrets, so pass the result to [`crate::redact`].
    pub fn conceal<'a>(&self, text: &'a str) -> Cow<'a, str> {
        spans::mask(text, &self.known(text))
    }

    fn number(&mut self, value: &str) -> usize {
        *self.numbers.entry(value.to_owned()).or_insert_with(|| {
            self.values.push(value.to_owned());
            self.values.len()
        })
    }

    fn value(&self, placeholder: &str) -> Option<&str> {
        let number: usize = placeholder.strip_prefix(PLACEHOLDER)?.parse().ok()?;
        self.values.get(number.checked_sub(1)?).map(String::as_str)
    }

    /// The placeholders in a text that have a value.
    fn filled(&self, text: &str) -> impl Iterator<Item = (Span, &str)> {
        placeholders(text).filter_map(|span| Some((span.clone(), self.value(&text[span])?)))
    }

    /// The sorted, disjoint spans of the known values in a text.
    fn known(&self, text: &str) -> Vec<Span> {
        let secrets = self.values.iter().filter(|value| !value.starts_with(PLACEHOLDER));
        let mut spellings: Vec<_> = secrets.flat_map(|value| quote::spellings(value)).collect();
        spellings.dedup();
        if spellings.is_empty() {
            return Vec::new();
        }
        let mut builder = AhoCorasick::builder();
        builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        // Building fails only for gigabytes of secrets. Then nothing may pass.
        let Ok(searcher) = builder.build(spellings) else { return std::iter::once(0..text.len()).collect() };
        let is_word = |span: &Span| {
            let follows_flag = byte(text, span.start.wrapping_sub(2)) == b'-';
            (follows_flag || !byte_before(text, span.start).is_ascii_alphanumeric())
                && !byte(text, span.end).is_ascii_alphanumeric()
        };
        searcher
            .find_iter(text)
            .map(|found| found.range())
            .filter(|span| span.len() >= SHORTEST_INFIX || is_word(span))
            .collect()
    }
}

/// Shows no value, so that a log cannot leak one.
impl fmt::Debug for Vault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vault").field("secrets", &self.values.len()).finish()
    }
}

fn placeholders(text: &str) -> impl Iterator<Item = Span> {
    let spans = text
        .match_indices(PLACEHOLDER)
        .map(|(at, _)| at..skip(text, at + PLACEHOLDER.len(), |byte| byte.is_ascii_digit()));
    spans.filter(|span| span.len() > PLACEHOLDER.len())
}

/// Widens a placeholder that the model took for a variable to the whole reference.
fn with_sigil(command: &str, span: Span, shell: Shell) -> Span {
    let forms: &[(&str, &str)] = match shell {
        Shell::Cmd => &[("%", "%"), ("$", "")],
        Shell::PowerShell => &[("${env:", "}"), ("$env:", ""), ("${", "}"), ("$", "")],
        Shell::Fish => &[("{$", "}"), ("${", "}"), ("$", "")],
        Shell::Bash | Shell::Sh | Shell::Zsh => &[("${", "}"), ("$", "")],
    };
    let widened = forms.iter().find_map(|(open, close)| {
        let start = span.start.checked_sub(open.len())?;
        (has_at(command, start, open) && has_at(command, span.end, close)).then(|| start..span.end + close.len())
    });
    widened.unwrap_or(span)
}
