//! PowerShell's arguments: bare words, strings, here-strings, escapes and variables.

use super::{Parser, is_dash, is_newline};
use crate::syntax::cursor::Parsed;
use crate::syntax::{Fault, Part, Word, windows};

impl Parser<'_> {
    pub(super) fn argument(&mut self) -> Parsed<Vec<Word>> {
        let (start, rest) = (self.at, self.rest());
        if rest.strip_prefix('@').is_some_and(|name| name.starts_with(is_name_character)) {
            self.at += 1;
            let part = match self.take_while(is_name_character).eq_ignore_ascii_case("args") {
                true => Part::variable("@", true),
                false => Part::Effect("takes its parameters from a variable"),
            };
            return Ok(vec![Word::of(part, start..self.at)]);
        }
        // A variable with text after it is part of a longer word, as in `$HOME\notes`.
        let is_variable = rest.strip_prefix('$').is_some_and(|name| {
            let after = name.trim_start_matches(|c| is_name_character(c) || c == ':');
            let after = if name.starts_with('{') { name.split_once('}').map_or("", |split| split.1) } else { after };
            let is_member = after.strip_prefix('.').is_some_and(|member| !member.starts_with(['.', '\\', '/', '*']));
            after.len() < name.len()
                && (is_member
                    || after.starts_with("::")
                    || after.starts_with("?.")
                    || after.chars().next().is_none_or(|c| ends_word(c) || "[>".contains(c)))
        });
        if is_variable || rest.starts_with("$(") || rest.starts_with(|c| "({@".contains(c) || is_quote(c)) {
            let mut words = self.nested(Self::value)?;
            if let (true, Some(last)) =
                (rest.starts_with('$') && self.rest().starts_with(['\\', '/']), words.last_mut())
            {
                last.parts.extend(self.bare_word()?.parts);
            }
            return Ok(words);
        }
        Ok(vec![self.bare_word()?])
    }

    pub(super) fn bare_word(&mut self) -> Parsed<Word> {
        let (start, mut word) = (self.at, Word::default());
        if self.rest().starts_with(['<', '>']) {
            return Err(self.fault());
        }
        if self.eat_if(is_dash) {
            word.push_text("-", true);
        }
        while let Some(next) = self.peek_char().filter(|&c| !ends_word(c)) {
            // A redirection may follow a variable or a parameter with no blank, so here it always counts as one.
            if next == '>' {
                break;
            } else if next == '@' || !self.string(&mut word)? {
                self.piece(&mut word)?;
            }
        }
        if self.at == start { Err(self.fault()) } else { Ok(Word { span: start..self.at, ..word }) }
    }

    /// One character, escape or expansion of text in which those are active.
    fn piece(&mut self, word: &mut Word) -> Parsed<()> {
        if self.eat("$(") {
            let script = self.list()?;
            word.parts.push(Part::Output { script, splits: false });
            return self.expect(")");
        } else if self.variable(false, word)? {
            return Ok(());
        }
        let text = match self.next_char()? {
            "`" => match self.next_char()? {
                "n" | "r" => "\n",
                "t" => "\t",
                "u" if self.peek() == Some(b'{') => {
                    word.parts.push(Part::Opaque("characters spelled as numbers"));
                    ""
                }
                text if "0abefv".contains(text) => {
                    word.parts.push(Part::Derived(Vec::new()));
                    ""
                }
                text => text,
            },
            text => text,
        };
        word.push_text(text, true);
        Ok(())
    }

    /// Whether a string starts here.
    pub(super) fn string(&mut self, word: &mut Word) -> Parsed<bool> {
        let is_here = self.rest().strip_prefix('@').is_some_and(|rest| rest.starts_with(is_quote)) && self.eat("@");
        let expands = self.rest().starts_with(is_double);
        let closes = if expands { is_double } else { is_single };
        if !self.eat_if(closes) {
            return Ok(false);
        }
        if is_here {
            self.take_while(|c| c.is_whitespace() && !is_newline(c));
            if !self.rest().starts_with(is_newline) {
                return Err(self.fault());
            }
        }
        word.push_text("", true);
        loop {
            if is_here {
                let footer =
                    self.rest().strip_prefix(is_newline).and_then(|line| line.strip_prefix(closes)?.strip_prefix('@'));
                if let Some(rest) = footer {
                    self.at = self.text.len() - rest.len();
                    return Ok(true);
                }
                // An escape does not hide the closing line.
                if self.rest().strip_prefix('`').is_some_and(|rest| rest.starts_with(is_newline)) {
                    word.push_text(self.take(1), true);
                    continue;
                }
            } else if self.eat_if(closes) && !self.rest().starts_with(closes) {
                return Ok(true);
            }
            if expands { self.piece(word)? } else { word.push_text(self.next_char()?, true) }
        }
    }

    /// Whether a variable starts here.
    pub(super) fn variable(&mut self, splits: bool, word: &mut Word) -> Parsed<bool> {
        let start = self.at;
        let name = if self.eat("${") {
            let name = self.take_while(|c| !"}`{".contains(c));
            self.expect("}")?;
            name
        } else if self.eat("$")
            && (self.eat_if(|c| "$?^".contains(c)) || !self.take_while(is_name_character).is_empty())
        {
            while self.rest().strip_prefix(':').is_some_and(|rest| rest.starts_with(is_name_character)) {
                self.at += 1;
                self.take_while(is_name_character);
            }
            &self.text[start + 1..self.at]
        } else {
            self.at = start;
            return Ok(false);
        };
        let name = name.to_ascii_lowercase();
        match name.split_once(':').unwrap_or(("local", &name)) {
            (_, "") => return Err(Fault::Invalid(start)),
            ("env", name) => windows::push_variable(word, name, false),
            ("local" | "script" | "global" | "private" | "using", name) => match name {
                "true" | "false" => word.push_text(&format!("${name}"), true),
                "null" => word.push_text("", true),
                "input" => word.parts.push(Part::Input),
                "matches" | "error" | "$" | "^" => word.parts.push(Part::Derived(Vec::new())),
                "profile" => word
                    .parts
                    .extend([Part::variable("HOME", false), Part::Quoted("/.config/powershell/profile.ps1".into())]),
                name => word.parts.push(Part::variable(&variable_name(name), splits)),
            },
            _ => word.parts.push(Part::Opaque("a variable that stands for a file, a function or an alias")),
        }
        Ok(true)
    }
}

/// PowerShell's own variables are not those of the environment, so a prefix keeps them apart.
pub fn variable_name(written: &str) -> String {
    match written.to_ascii_lowercase().as_str() {
        "home" => "HOME".into(),
        "pwd" => "PWD".into(),
        "args" => "@".into(),
        "_" | "psitem" => "_".into(),
        name => format!("ps{name}"),
    }
}

pub fn ends_word(character: char) -> bool {
    character.is_whitespace() || "{}();,|&".contains(character)
}

pub fn is_quote(character: char) -> bool {
    is_single(character) || is_double(character)
}

fn is_single(character: char) -> bool {
    matches!(character, '\'' | '\u{2018}'..='\u{201b}')
}

fn is_double(character: char) -> bool {
    matches!(character, '"' | '\u{201c}'..='\u{201e}')
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}
