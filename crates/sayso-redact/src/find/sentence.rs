//! Secrets that only words introduce: plain sentences, SQL, `.netrc`, long flags and settings without an `=`.

use crate::judge::{self, LONGEST_HARMLESS};
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::{
    byte, byte_before, ends_line, ends_operands, has_at, is_among, is_blank, is_name, is_newline, runs, skip, skip_back,
};
use crate::value::{self, Value};

/// Words after which the value may follow.
const LINKS: &[&str] = &["is", "was", "to", "be", "as", "now", "by", "of", "ist", "es", "est", "->", "=", "-", ":"];
/// Words that open an aside, as in "the password for the staging server is".
const ASIDES: &[&str] = &["for", "of", "on", "in", "from", "with", "should", "will", "has", "i", "you", "provided"];
const LONGEST_ASIDE: usize = 7;
/// Before `key` or `token`, these say that it is a credential.
const QUALIFIERS: &[&str] = &["api", "access", "secret", "auth", "bearer", "license"];
/// Words that set a variable or an option.
const SETTERS: &[&str] =
    &["set", "setx", "setenv", "env", "config", "-x", "-gx", "-xg", "-Ux", "-xU", "--export", "--global"];
/// Verbs after which "password to" is followed by the new one.
const CHANGES: &[&str] = &["set", "change", "reset", "update", "rotate", "changed", "updated", "setting", "changing"];
/// Words that hand over a credential, as in "with password".
const HANDOVERS: &[&str] = &["with", "using", "use", "and"];
const OWNERS: &[&str] = &["my", "our", "the", "s", "his", "her", "their", "its"];
/// Words that start the next part of a request, so that the word before them was the whole value.
const SEQUELS: &[&str] = &["and", "then", "to", "into", "on", "for", "at", "in", "please"];
/// How far before the mention its verb may be, in bytes.
const VERB_REACH: usize = 48;

pub fn find(text: &str, found: &mut Vec<Span>) {
    let mut searched = 0;
    let mut previous = ["", ""];
    for (start, word) in runs(text, is_name) {
        let end = start + word.len();
        let before = std::mem::replace(&mut previous, ["", word]);
        previous[0] = before[1];
        if start < searched {
            continue;
        }
        let is_identified = word.eq_ignore_ascii_case("identified");
        let sign =
            if is_identified { Some(Sign::Password) } else { name::may_sign(word).then(|| name::sign(word)).flatten() };
        let Some(sign) = sign.filter(|_| !matches!(byte_before(text, start), b'/' | b'$')) else { continue };
        let is_qualified = is_among(word, &["key", "token"]) && is_among(before[1], QUALIFIERS);
        let sign = if is_qualified { Sign::Token } else { sign };
        let mention = Mention { text, word, start, end, sign, before, is_identified, is_qualified };
        searched = mention.take(found).unwrap_or(end);
    }
}

struct Mention<'a> {
    text: &'a str,
    word: &'a str,
    start: usize,
    end: usize,
    sign: Sign,
    /// The two words before it.
    before: [&'a str; 2],
    is_identified: bool,
    is_qualified: bool,
}

impl Mention<'_> {
    /// Takes the value that the mention introduces, and returns its end.
    fn take(&self, found: &mut Vec<Span>) -> Option<usize> {
        let text = self.text;
        let mut at = self.first_candidate()?;
        let mut link = None;
        for distance in 0..=LONGEST_ASIDE {
            let value = value::read(text, at);
            let is_flag_value = distance == 0 && self.word.starts_with('-');
            let word =
                if value.quoted || is_flag_value { value.text } else { value.text.trim_end_matches(['.', '?', ':']) };
            let is_long = value.text.len() > LONGEST_HARMLESS;
            let fits = if distance == 0 {
                self.fits_directly(&value, word)
            } else {
                link.is_some_and(|link| self.fits_link(link, &value, word))
            };
            if fits {
                found.push(value.span.start..value.span.start + word.len());
            }
            if fits || is_long {
                return Some(value.span.end);
            }
            let linked = is_among(word, LINKS) || value.text.ends_with(':');
            link = linked.then_some(word);
            let ends_sentence = !linked && word.len() < value.text.len();
            at = skip(text, value.end(), is_blank);
            if at <= value.end() || ends_sentence || distance == 0 && !linked && !is_among(word, ASIDES) {
                break;
            }
        }
        None
    }

    fn first_candidate(&self) -> Option<usize> {
        let (text, end) = (self.text, self.end);
        let next = match (byte(text, end), byte(text, end + 1)) {
            // `setPassword("…")`
            (b'(', b'"' | b'\'') if self.sign == Sign::Password && !has_at(self.word, 0, "get") => end + 1,
            // `define('DB_PASSWORD', '…')`
            (b'"' | b'\'', _) => {
                let is_space = |byte: u8| byte.is_ascii_whitespace();
                let opener = byte_before(text, skip_back(text, self.start.saturating_sub(1), is_space));
                let comma = skip(text, end + 1, is_space);
                (opener == b'(' && byte(text, comma) == b',').then(|| skip(text, comma + 1, is_space))?
            }
            (b' ' | b'\t', _) => skip(text, end, is_blank),
            _ => return None,
        };
        Some(next)
    }

    fn fits_directly(&self, value: &Value, word: &str) -> bool {
        let text = self.text;
        let is_plain = !judge::is_secret(word, self.sign);
        if self.is_identified
            || is_plain && !((self.is_qualified || name::is_certain(self.word)) && judge::is_credential(word))
            || !value.quoted && word.starts_with(['-', '=', '>', '<', '('])
        {
            return false;
        }
        if !is_blank(byte(text, self.end)) {
            return value.quoted && (byte(text, self.end) == b'(' || self.word.contains('_') || !judge::is_wordy(word));
        }
        if self.word.starts_with('-') {
            return value.quoted || !judge::is_message(word) && !word.starts_with("pass:") && !self.is_described(value);
        }
        let is_netrc = self.word == "password" && self.before[0] == "login" && !judge::is_message(word);
        let starts_line = is_newline(byte_before(text, skip_back(text, self.start, is_blank)));
        let is_setting = self.word.contains(['_', '.']) || matches!(self.word, "requirepass" | "masterauth" | "rootpw");
        let is_variable = !self.word.contains(char::is_lowercase);
        // npm scopes a setting by its registry, as in `//host/:_authToken`.
        let is_scoped = text[..self.start].ends_with("/:");
        let is_set = is_scoped
            || is_among(self.before[1], SETTERS)
            || self.before[0] == "set" && self.before[1].starts_with('-');
        let is_whole_setting = !judge::is_message(word)
            && (is_set && (is_setting || is_variable) && ends_operands(text, value.end())
                || starts_line && is_setting && (is_variable || !is_plain) && ends_line(text, value.end()));
        let mut lead = self.lead().skip(usize::from(self.is_qualified)).skip_while(|word| is_among(word, OWNERS));
        let is_handed = lead.next().is_some_and(|word| is_among(word, HANDOVERS)) && self.ends_clause(value);
        if is_handed && self.is_chosen(word) {
            return true;
        }
        match self.sign {
            Sign::Password => value.quoted || is_netrc || is_whole_setting || judge::is_unusual(word),
            _ => is_whole_setting || self.fits_token(word) && !(self.sign == Sign::Weak && self.word.ends_with('s')),
        }
    }

    /// Whether a flag is followed by its description, as in a program's help.
    fn is_described(&self, value: &Value) -> bool {
        value.span.start > self.end + 1 && judge::is_wordy(value.text)
    }

    /// Whether the clause ends with the value, which a description such as "reset link" would not.
    fn ends_clause(&self, value: &Value) -> bool {
        let next = skip(self.text, value.end(), is_blank);
        let sequel = self.text.get(next..skip(self.text, next, is_name)).unwrap_or_default();
        next == value.end() || sequel.is_empty() || is_among(sequel, SEQUELS)
    }

    /// Whether a plain word is the credential itself, given that the sentence has a place for one there.
    fn is_chosen(&self, word: &str) -> bool {
        (self.sign == Sign::Password || self.is_qualified)
            && judge::is_credential(word)
            && word.chars().all(char::is_alphabetic)
            && !describes(word)
    }

    /// The words before the mention, nearest first.
    fn lead(&self) -> impl Iterator<Item = &str> {
        let start = self.text.ceil_char_boundary(self.start.saturating_sub(VERB_REACH));
        self.text[start..self.start].rsplit([' ', '\'', '\n']).skip(1)
    }

    /// Whether the link states the value: "the password for the database is", "set the password to".
    fn states(&self, link: &str, value: &Value) -> bool {
        let lead_has = |list| self.lead().take(5).any(|word| is_among(word, list));
        let is_last = !is_blank(byte(self.text, value.end())) || has_at(self.text, value.end(), " and ");
        link == "is" && is_last && (lead_has(OWNERS) || self.start == 0)
            || link == "to" && lead_has(CHANGES) && self.ends_clause(value)
    }

    fn fits_link(&self, link: &str, value: &Value, word: &str) -> bool {
        if self.is_chosen(word) && !self.is_identified && self.states(link, value) {
            return true;
        }
        if self.sign != Sign::Password {
            let is_pin = self.word.eq_ignore_ascii_case("pin") && word.len() >= 4 && word.parse::<u32>().is_ok();
            return is_pin || self.fits_token(word);
        }
        if self.is_identified {
            return byte(self.text, value.span.end) == b'\'' && judge::is_secret(word, Sign::Password)
                || self.word == "IDENTIFIED" && judge::is_unusual(word);
        }
        let is_number = word.len() >= 5 && word.bytes().all(|byte| byte.is_ascii_digit());
        let is_stated = has_at(self.text, self.end, " is ") && value.span.start == self.end + " is ".len();
        let is_last = !is_blank(byte(self.text, value.end())) || has_at(self.text, value.end(), " and ");
        judge::is_secret(word, Sign::Password)
            && (value.quoted && byte(self.text, value.span.end) != b'`' && !has_at(self.text, self.end, " for ")
                || is_number
                || judge::is_unusual(word) && !self.names_owner(value)
                || is_stated
                    && is_last
                    && self.before.iter().any(|word| is_among(word, &["my", "our", "the"]))
                    && !describes(word))
    }

    /// Whether the word is who the password belongs to, as in "the password of user42".
    fn names_owner(&self, value: &Value) -> bool {
        self.text[..value.span.start].ends_with(" of ") && !judge::is_random(value.text)
    }

    fn fits_token(&self, word: &str) -> bool {
        let is_key_id =
            self.sign == Sign::Weak && judge::is_hex(word) && !is_among(self.before[1], &["api", "access", "secret"]);
        let is_public = is_among(self.before[1], &["public", "host", "cache"]);
        let is_short_token = self.sign == Sign::Token && word.len() >= 10 && judge::is_random(word);

        let is_key = self.sign == Sign::Token || self.before[1].eq_ignore_ascii_case("api");
        !is_key_id
            && !is_public
            && (is_short_token || is_key && judge::is_uuid(word) || judge::is_secret(word, Sign::Weak))
    }
}

/// Whether a plain word after "my password is" says something about the password.
pub fn describes(word: &str) -> bool {
    #[rustfmt::skip]
    const STATES: &[&str] = &[
        "weak", "strong", "correct", "right", "long", "short", "old", "gone", "lost", "safe", "secure", "blank", "bad",
        "good", "fine", "broken", "forgotten", "stolen", "different", "simple", "easy", "insecure", "there", "secret",
        "empty", "default", "expire", "random", "unclear", "longer", "shorter", "stronger", "weaker", "better", "public",
        "private", "unsafe", "somewhere", "elsewhere", "another", "whatever", "hidden", "unknown", "written", "known",
    ];
    /// Nouns and verbs that go with "password" in ordinary requests.
    #[rustfmt::skip]
    const COMPANIONS: &[&str] = &[
        "manager", "managers", "policy", "policies", "prompt", "prompts", "hashes", "length", "strength", "expiry",
        "field", "fields", "files", "store", "storage", "login", "logins", "access", "support", "recovery", "history",
        "rules", "check", "checks", "input", "entry", "header", "headers", "secrets", "variable", "column", "columns",
        "complexity", "security", "generator", "database", "resets", "changes", "match", "connect", "unlock", "below",
        "above", "before", "instead", "scopes", "limits", "usage", "errors", "contain", "include", "require", "strings", "values", "entries", "lines",
    ];
    judge::is_message(word)
        || is_among(word, STATES)
        || is_among(word, COMPANIONS)
        || word.contains('-')
        || ["ed", "ing", "ble", "al", "ive", "ory", "ary", "ent", "ant", "ous", "ly", "tion", "less"]
            .iter()
            .any(|ending| word.ends_with(ending))
}
