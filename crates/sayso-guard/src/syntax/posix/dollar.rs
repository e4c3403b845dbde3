//! What follows a dollar sign: variables, substitutions, arithmetic and strings with escapes.

use sayso_core::Shell;

use super::{Parsed, Parser};
use crate::escapes;
use crate::syntax::{Fault, Operator, Part, Word, name_length};

impl<'a> Parser<'a> {
    pub(super) fn dollar(&mut self, word: &mut Word, quoted: bool) -> Parsed<()> {
        while self.eat("\\\n") {}
        let splits = !quoted;
        if let Some(part) = self.arithmetic()? {
            word.parts.push(part);
        } else if self.eat("(") {
            word.parts.push(Part::Output { script: self.substitution()?, splits });
        } else if self.eat("{") {
            self.braced(word, quoted)?;
        } else if self.eat("[") {
            word.parts.push(Part::Arithmetic(self.word_until("]", true)?));
        } else if !quoted && self.eat("'") {
            self.escaped_string(word)?;
        } else if !quoted && self.eat("\"") {
            self.expanding_text(word, Some(b'"'))?;
        } else if self.dialect.shell == Shell::Zsh && self.rest().starts_with(['~', '=', '^']) {
            word.parts.push(Part::Opaque("an expansion that can run code"));
        } else {
            let is_positional = self.peek().is_some_and(|byte| byte.is_ascii_digit());
            match if is_positional { self.take(1) } else { self.parameter() } {
                "" => word.push_text("$", true),
                name => word.parts.push(Part::variable(name, splits)),
            }
        }
        Ok(())
    }

    fn parameter(&mut self) -> &'a str {
        let is_special = self.peek().is_some_and(|byte| b"@*#?$!-".contains(&byte));
        match self.take(if is_special { 1 } else { name_length(self.rest()) }) {
            "*" => "@",
            name => name,
        }
    }

    /// Takes `((...))`, unless the parentheses close apart, which makes them two subshells.
    pub(super) fn arithmetic(&mut self) -> Parsed<Option<Part>> {
        let Some(rest) = self.rest().strip_prefix("((") else { return Ok(None) };
        let mut open = 1;
        let closes = |byte| {
            open += i32::from(byte == b'(') - i32::from(byte == b')');
            open == 0
        };
        let length = rest.bytes().position(closes).ok_or(Fault::Unfinished)?;
        if !rest[length..].starts_with("))") {
            return Ok(None);
        }
        let (start, end) = (self.at + 2, self.at + 2 + length);
        let mut word = Word { parts: Vec::new(), span: start..end };
        self.section(start, end).expanding_text(&mut word, None).map_err(|fault| fault.within(start))?;
        // A quoted parenthesis would make the shell close the expression somewhere else.
        let hides_end = |part: &Part| matches!(part, Part::Quoted(text) if text.contains(['\'', '"', '\\']));
        if word.parts.iter().any(hides_end) {
            word.parts.push(Part::Opaque("quotes inside arithmetic"));
        }
        self.at = end + 2;
        Ok(Some(Part::Arithmetic(word)))
    }

    fn braced(&mut self, word: &mut Word, quoted: bool) -> Parsed<()> {
        let mut flags = "";
        if self.dialect.shell == Shell::Zsh && self.peek() == Some(b'(') {
            flags = self.take(self.rest().find(')').ok_or(Fault::Unfinished)? + 1);
        }
        let indirect = !self.rest().starts_with("!}") && self.eat("!");
        let measured = !self.rest().starts_with("#}") && self.eat("#");
        let name = self.parameter();
        let whole_list = self.eat("[@]") || self.eat("[*]");
        let rest = self.rest();
        let runs_code = flags.contains(['e', 'P', '%', '~', '#']) || rest.starts_with("@P") || rest.starts_with("::=");
        if name.is_empty() || runs_code || (indirect && !whole_list) {
            word.parts.push(Part::Opaque("an expansion that can run code"));
        }
        let operator = if flags.is_empty() && !measured && !indirect && self.eat("}") {
            Operator::Plain
        } else if self.eat(":-") || self.eat("-") || self.eat(":=") || self.eat("=") {
            Operator::Or(self.word_until("}", quoted)?)
        } else if self.eat(":+") || self.eat("+") {
            let operator = Operator::Or(self.word_until("}", quoted)?);
            word.parts.push(Part::Variable { name: String::new(), operator, splits: !quoted });
            return Ok(());
        } else if self.eat(":?") || self.eat("?") {
            let message = self.word_until("}", quoted)?;
            if !message.parts.iter().all(|part| matches!(part, Part::Bare(_) | Part::Quoted(_))) {
                word.parts.push(Part::Arithmetic(message));
            }
            Operator::Required
        } else if measured || indirect {
            Operator::Measured(self.word_until("}", quoted)?)
        } else {
            Operator::Edited(self.word_until("}", quoted)?)
        };
        word.parts.push(Part::Variable { name: name.into(), operator, splits: !quoted || whole_list });
        Ok(())
    }

    fn word_until(&mut self, closer: &str, quoted: bool) -> Parsed<Word> {
        let mut word = Word { parts: Vec::new(), span: self.at..self.at };
        self.tilde(&mut word);
        while !self.eat(closer) {
            let start = self.at;
            self.piece(&mut word)?;
            // Inside double quotes, whether single quotes protect anything depends on the operator and the shell.
            let piece = &self.text[start..self.at];
            if quoted
                && (piece.starts_with('\'') || piece.starts_with("$'"))
                && piece[1..].contains(['$', '`', '}', '"'])
            {
                word.parts.push(Part::Opaque("quotes that shells read differently"));
            }
        }
        word.span.end = self.at;
        Ok(word)
    }

    fn escaped_string(&mut self, word: &mut Word) -> Parsed<()> {
        let start = self.at;
        loop {
            match self.next_char()? {
                "'" => break,
                "\\" if self.next_char()? == "'" && self.dialect.shell == Shell::Sh => {
                    word.parts.push(Part::Opaque("quotes that shells read differently"));
                }
                _ => {}
            }
        }
        let text = escapes::decode(&self.text[start..self.at - 1]);
        // The shell drops everything from a zero byte on.
        word.push_text(text.split('\0').next().unwrap_or_default(), true);
        Ok(())
    }
}
