//! fish's words: quotes, escapes, variables and substitutions.

use super::{Parser, ends_word};
use crate::escapes;
use crate::syntax::cursor::Parsed;
use crate::syntax::{Fault, Operator, Part, Word, name_length};

impl Parser<'_> {
    pub(super) fn word(&mut self) -> Parsed<Word> {
        let (start, mut word) = (self.at, Word::default());
        if self.eat("~") {
            let user = self.take_while(|c| c.is_alphanumeric() || "_-.".contains(c));
            word.parts.push(if user.is_empty() {
                Part::variable("HOME", false)
            } else {
                Part::Quoted(format!("/home/{user}"))
            });
        }
        // Inside braces and brackets, blanks and operators are part of the word.
        let (mut braces, mut in_brackets) = (0usize, false);
        while braces > 0 || in_brackets || self.peek_char().is_some_and(|c| !ends_word(c)) {
            let at = self.at;
            match self.next_char()? {
                "'" => self.quoted("'", &mut word)?,
                "\"" => self.quoted("\"", &mut word)?,
                "\\" => self.escape(&mut word)?,
                "(" => word.parts.push(self.substitution(true)?),
                "$" => word.parts.push(self.dollar(true)?),
                ")" => return Err(Fault::Invalid(at)),
                " " | "\t" | "\n"
                    if braces > 0
                        && (self.text[..at].trim_end().ends_with(['{', ','])
                            || self.rest().trim_start().starts_with([',', '}'])) =>
                {
                    self.take_while(char::is_whitespace);
                }
                bracket @ ("[" | "]") => {
                    in_brackets = bracket == "[" && at > start;
                    word.push_text(bracket, true);
                }
                text => {
                    braces = (braces + usize::from(text == "{"))
                        .checked_sub(usize::from(text == "}"))
                        .ok_or(Fault::Invalid(at))?;
                    word.push_text(text, false);
                }
            }
        }
        Ok(Word { span: start..self.at, ..word })
    }

    fn quoted(&mut self, quote: &str, word: &mut Word) -> Parsed<()> {
        let expands = quote == "\"";
        word.push_text("", true);
        while !self.eat(quote) {
            match self.next_char()? {
                "\\" if expands && self.eat("\n") => {}
                "\\" if self.rest().starts_with(quote)
                    || self.peek() == Some(b'\\')
                    || (expands && self.peek() == Some(b'$')) =>
                {
                    word.push_text(self.take(1), true);
                }
                "$" if expands => word.parts.push(self.dollar(false)?),
                text => word.push_text(text, true),
            }
        }
        Ok(())
    }

    fn escape(&mut self, word: &mut Word) -> Parsed<()> {
        match self.next_char()? {
            "\n" if self.peek().is_none() => return Err(Fault::Unfinished),
            "\n" => {}
            letter @ ("n" | "t" | "r" | "e") => word.push_text(&escapes::decode(&format!("\\{letter}")), true),
            text if "xXuUc01234567".contains(text) => word.parts.push(Part::Opaque("characters spelled as numbers")),
            text if "abfv".contains(text) => word.parts.push(Part::Derived(Vec::new())),
            text => word.push_text(text, true),
        }
        Ok(())
    }

    fn substitution(&mut self, splits: bool) -> Parsed<Part> {
        let script = self.nested(Self::list)?;
        self.expect(")")?;
        let output = Part::Output { script, splits };
        Ok(match self.index(splits)? {
            Some(index) => Part::Derived(vec![Word::of(output, index.span.clone()), index]),
            None => output,
        })
    }

    fn dollar(&mut self, splits: bool) -> Parsed<Part> {
        if self.eat("(") {
            return self.substitution(splits);
        }
        let is_indirect = !self.take_while(|c| c == '$').is_empty();
        let name = match self.take(name_length(self.rest())) {
            "" => return Err(Fault::Invalid(self.at)),
            _ if is_indirect => return Ok(Part::Opaque("a variable that another variable names")),
            "argv" => "@",
            name => name,
        };
        let operator = self.index(true)?.map_or(Operator::Plain, Operator::Edited);
        Ok(Part::Variable { name: name.into(), operator, splits })
    }

    fn index(&mut self, is_possible: bool) -> Parsed<Option<Word>> {
        let (start, mut word) = (self.at, Word::default());
        if !is_possible || !self.eat("[") {
            return Ok(None);
        }
        while !self.eat("]") {
            match self.next_char()? {
                "(" => word.parts.push(self.nested(|parser| parser.substitution(false))?),
                "$" => word.parts.push(self.nested(|parser| parser.dollar(false))?),
                text if "0123456789.- ".contains(text) => word.push_text(text, true),
                _ => return Err(Fault::Invalid(start)),
            }
        }
        Ok(Some(Word { span: start..self.at, ..word }))
    }
}
