//! Secrets that only words introduce: plain sentences, SQL, `.netrc`, long flags and settings without an `=`.

use crate::judge::{self, LONGEST_HARMLESS};
use crate::name::{self, Sign};
use crate::spans::Span;
use crate::text::{
    byte, byte_before, ends_line, has_at, is_among, is_blank, is_name, is_newline, runs, skip, skip_back,
};
use crate::value::{self, Value};

/// Words after which the value may follow.
const LINKS: &[&str] = &["is", "was", "to", "be", "as", "now", "by", "of", "ist", "es", "est", "->", "=", "-", ":"];
/// Words that open an aside, as in "the password for the staging server is".
const ASIDES: &[&str] = &["for", "of", "on", "in", "from", "with", "should", "will", "has", "i", "you", "provided"];
const LONGEST_ASIDE: usize = 7;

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
        let mention = Mention { text, word, start, end, sign, before, is_identified };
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
}

impl Mention<'_> {
    /// Takes the value that the mention introduces, and returns its end.
    fn take(&self, found: &mut Vec<Span>) -> Option<usize> {
        let text = self.text;
        let mut at = self.first_candidate()?;
        let mut linked = false;
        for distance in 0..=LONGEST_ASIDE {
            let value = value::read(text, at);
            let is_flag_value = distance == 0 && self.word.starts_with('-');
            let word =
                if value.quoted || is_flag_value { value.text } else { value.text.trim_end_matches(['.', '?', ':']) };
            let is_long = value.text.len() > LONGEST_HARMLESS;
            let fits =
                if distance == 0 { self.fits_directly(&value, word) } else { linked && self.fits_link(&value, word) };
            if fits {
                found.push(value.span.start..value.span.start + word.len());
            }
            if fits || is_long {
                return Some(value.span.end);
            }
            linked = is_among(word, LINKS) || value.text.ends_with(':');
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
            (b'"' | b'\'', b',') if byte_before(text, self.start.saturating_sub(1)) == b'(' => {
                skip(text, end + 2, is_blank)
            }
            (b' ' | b'\t', _) => skip(text, end, is_blank),
            _ => return None,
        };
        Some(next)
    }

    fn fits_directly(&self, value: &Value, word: &str) -> bool {
        let text = self.text;
        if self.is_identified
            || !judge::is_secret(word, self.sign)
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
        let is_setting = self.word.contains('_') || matches!(self.word, "requirepass" | "masterauth" | "rootpw");
        let is_set = is_among(self.before[1], &["set", "setx", "setenv", "env", "-x", "-gx", "-Ux"]) || starts_line;
        let is_whole_setting = is_setting && is_set && ends_line(text, value.end()) && !judge::is_message(word);
        match self.sign {
            Sign::Password => value.quoted || is_netrc || is_whole_setting || judge::is_unusual(word),
            _ => is_whole_setting || self.fits_token(word) && !(self.sign == Sign::Weak && self.word.ends_with('s')),
        }
    }

    /// Whether a flag is followed by its description, as in a program's help.
    fn is_described(&self, value: &Value) -> bool {
        value.span.start > self.end + 1 && judge::is_wordy(value.text)
    }

    fn fits_link(&self, value: &Value, word: &str) -> bool {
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
fn describes(word: &str) -> bool {
    #[rustfmt::skip]
    const STATES: &[&str] = &[
        "weak", "strong", "correct", "right", "long", "short", "old", "gone", "lost", "safe", "secure", "blank", "bad",
        "good", "fine", "broken", "forgotten", "stolen", "different", "simple", "easy", "insecure", "there", "secret",
    ];
    judge::is_message(word)
        || is_among(word, STATES)
        || word.contains('-')
        || ["ed", "ing", "ble", "al", "ive", "ory", "ary", "ent", "ant", "ous", "ly"]
            .iter()
            .any(|ending| word.ends_with(ending))
}
