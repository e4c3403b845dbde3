//! cmd's words: quotes, `^`, and `%` expansions.

use super::{Parser, loop_variable};
use crate::syntax::cursor::Parsed;
use crate::syntax::{Fault, Part, Word, windows};

/// These builtins end at punctuation, as in `cd..` and `echo.`.
const JOINED: [&str; 8] = ["cd", "chdir", "echo", "dir", "del", "erase", "rd", "rmdir"];

impl Parser<'_> {
    pub(super) fn name(&mut self) -> Parsed<Word> {
        let (start, letters) = (self.at, self.ahead(|c| c.is_ascii_alphabetic()));
        let after = &self.rest()[letters.len()..];
        // `echo.bat` may be a file.
        let is_joined = after.starts_with(['.', '\\', '('])
            && (letters.eq_ignore_ascii_case("cd") && !after.starts_with('.')
                || !after[1..].starts_with(char::is_alphanumeric));
        if is_joined && JOINED.iter().any(|name| name.eq_ignore_ascii_case(letters)) {
            return Ok(Word::quoted(self.take(letters.len()), start..self.at));
        }
        let name = self.word(if letters.is_empty() || after.starts_with(':') { ",;" } else { ",;/=" })?;
        self.take_while(|c| c == '=');
        Ok(name)
    }

    /// Builtins split their arguments at commas and semicolons. Other programs receive those as text.
    pub(super) fn argument(&mut self, name: &Word) -> Parsed<Word> {
        let name = &self.text[name.span.clone()];
        let is_builtin =
            JOINED.iter().chain(&["type", "copy", "move"]).any(|builtin| builtin.eq_ignore_ascii_case(name));
        self.word(if is_builtin { ",;" } else { "" })
    }

    pub(super) fn operand(&mut self, stops: &str) -> Parsed<Word> {
        self.skip_blanks()?;
        let word = self.word(&format!(",;{stops}"))?;
        if word.span.is_empty() { Err(self.group_fault()) } else { Ok(word) }
    }

    /// Only an open group makes cmd ask for another line.
    fn group_fault(&self) -> Fault {
        if self.dialect.groups > 0 { self.fault() } else { Fault::Invalid(self.at) }
    }

    pub(super) fn word(&mut self, stops: &str) -> Parsed<Word> {
        let (start, mut word, mut in_quotes) = (self.at, Word::default(), false);
        // A quote ends with its line.
        while let Some(next) = self.peek_char().filter(|&c| c != '\n') {
            if !in_quotes && (self.at_end() || " \t\r<>".contains(next) || stops.contains(next)) {
                break;
            }
            if next == '"' {
                in_quotes = !in_quotes;
                self.at += 1;
                word.push_text("", true);
            } else {
                self.piece(in_quotes, &mut word)?;
            }
        }
        Ok(Word { span: start..self.at, ..word })
    }

    /// The command of a `for /f`, as the text that a new cmd receives.
    pub(super) fn quoted_command(&mut self) -> Parsed<Word> {
        let (start, quote, mut word, mut in_quotes) = (self.at, self.next_char()?, Word::default(), false);
        while in_quotes
            || !self.rest().strip_prefix(quote).is_some_and(|rest| rest.trim_start_matches(' ').starts_with(')'))
        {
            if self.peek() == Some(b'\n') || (!in_quotes && self.at_end()) {
                return Err(self.fault());
            }
            in_quotes ^= self.peek() == Some(b'"');
            self.piece(in_quotes, &mut word)?;
        }
        self.at += 1;
        Ok(Word { span: start..self.at, ..word })
    }

    fn piece(&mut self, in_quotes: bool, word: &mut Word) -> Parsed<()> {
        match self.next_char()? {
            // Variables are expanded before escapes are read.
            "^" if !in_quotes && self.peek() == Some(b'%') => {}
            "^" if !in_quotes => {
                self.eat("\n");
                word.push_text(self.next_char()?, true);
            }
            "%" => self.percent(in_quotes, word),
            text => word.push_text(text, true),
        }
        Ok(())
    }

    fn percent(&mut self, in_quotes: bool, word: &mut Word) {
        let (start, name) = (self.at, self.ahead(|c| c.is_ascii_alphanumeric() || c == '_'));
        let name = self
            .rest()
            .get(..name.len() + 5)
            .filter(|name| name.to_ascii_lowercase().ends_with("(x86)"))
            .unwrap_or(name);
        let after = &self.rest()[name.len()..];
        let is_loop = name.len() == 1 && name.starts_with(self.dialect.loops.as_slice());
        let edit = after.strip_prefix(':').and_then(|edit| Some(&edit[..edit.find(['%', '\n'])?]));
        if !name.is_empty() && !is_loop && after.starts_with('%') {
            self.at += name.len() + 1;
            windows::push_variable(word, if name.eq_ignore_ascii_case("cd") { "PWD" } else { name }, !in_quotes);
        } else if let Some(edit) = edit.filter(|_| !name.is_empty() && !is_loop) {
            self.at += name.len() + edit.len() + 2;
            let value = Word::of(Part::variable(&name.to_ascii_uppercase(), false), start..self.at);
            // The replacement is spliced in before operators are looked for.
            let is_plain =
                !edit.contains(['&', '|', '<', '>', '^', '"', '(', ')']) && after[1 + edit.len()..].starts_with('%');
            word.parts.push(if is_plain {
                Part::Derived(vec![value])
            } else {
                Part::Opaque("a replacement that holds operators")
            });
        } else if self.eat("*") {
            word.parts.push(Part::variable("@", false));
        } else if let Some(&innermost) = self.dialect.loops.last() {
            self.eat("%");
            let modifiers = if self.eat("~") { self.ahead(|c| c.is_ascii_alphabetic()) } else { "" };
            self.at += modifiers.rfind(self.dialect.loops.as_slice()).unwrap_or(0);
            match self.peek_char().filter(|c| c.is_ascii_alphabetic()) {
                // `tokens=` gives values to the letters after the loop's own.
                Some(letter) => {
                    self.at += 1;
                    let letter = if self.dialect.loops.contains(&letter) { letter } else { innermost };
                    word.parts.push(Part::variable(&loop_variable(letter), false));
                }
                None => word.parts.push(Part::Derived(Vec::new())),
            }
        } else {
            word.push_text("%", true);
        }
    }
}
