//! Words: quotes, tildes, pattern groups, backticks and process substitutions.

use sayso_core::Shell;

use super::{Parsed, Parser, ends_word};
use crate::syntax::{Fault, Part, Script, Word, name_length};

impl<'a> Parser<'a> {
    pub(super) fn at_word(&self) -> bool {
        self.peek().is_some_and(|byte| !ends_word(byte)) || self.at_channel() || self.range_length().is_some()
    }

    /// The length of a zsh pattern for numbers, such as `<1-20>`, that starts here.
    pub(super) fn range_length(&self) -> Option<usize> {
        let rest = self.rest().trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = rest.strip_prefix('<').filter(|_| self.dialect.shell == Shell::Zsh)?;
        let after = |text: &'a str, mark| text.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(mark);
        Some(self.rest().len() - after(after(rest, '-')?, '>')?.len())
    }

    fn at_channel(&self) -> bool {
        matches!(self.rest().as_bytes(), [b'<' | b'>', b'(', ..])
    }

    pub(super) fn word(&mut self) -> Parsed<Word> {
        if !self.at_word() {
            return Err(self.fault());
        }
        let mut word = Word { parts: Vec::new(), span: self.at..self.at };
        if self.dialect.shell == Shell::Zsh && self.eat("=(") {
            word.parts.push(Part::Channel { script: self.substitution()?, feeds_script: false });
        }
        self.tilde(&mut word);
        while let Some(byte) = self.peek() {
            match byte {
                b'(' if self.opens_pattern(&word) => self.pattern_group(&mut word)?,
                b'<' if self.range_length().is_some() => {
                    self.at += self.range_length().unwrap_or(1);
                    word.push_text("[0-9]*", false);
                }
                _ if ends_word(byte) && !self.at_channel() => break,
                _ => self.piece(&mut word)?,
            }
        }
        word.span.end = self.at;
        Ok(word)
    }

    pub(super) fn tilde(&mut self, word: &mut Word) {
        let Some(rest) = self.rest().strip_prefix('~') else { return };
        let length = if rest.starts_with(['+', '-']) { 1 } else { name_length(rest) };
        if rest.as_bytes().get(length).is_some_and(|&byte| !matches!(byte, b'/' | b'}') && !ends_word(byte)) {
            return;
        }
        self.at += 1 + length;
        word.parts.push(match &rest[..length] {
            "" => Part::variable("HOME", false),
            "+" => Part::variable("PWD", false),
            "-" => Part::variable("OLDPWD", false),
            "root" => Part::Quoted("/root".into()),
            user => Part::Quoted(format!("/home/{user}")),
        });
    }

    /// Takes one quoted string, expansion or run of plain text.
    pub(super) fn piece(&mut self, word: &mut Word) -> Parsed<()> {
        if self.at_channel() {
            let feeds_script = self.take(2) == ">(";
            word.parts.push(Part::Channel { script: self.substitution()?, feeds_script });
            return Ok(());
        }
        match self.next_char()? {
            "\\" => match self.next_char()? {
                "\n" if self.peek().is_none() => return Err(Fault::Unfinished),
                "\n" => {}
                escaped => word.push_text(escaped, true),
            },
            "'" => {
                let length = self.rest().find('\'').ok_or(Fault::Unfinished)?;
                word.push_text(self.take(length), true);
                self.at += 1;
            }
            "\"" => self.expanding_text(word, Some(b'"'))?,
            "$" => self.nested(|parser| parser.dollar(word, false))?,
            "`" => self.backticks(word, false)?,
            first => {
                self.at -= first.len();
                let is_plain = |byte: &u8| !ends_word(*byte) && !b"\\'\"$`}]".contains(byte);
                let length =
                    first.len() + self.rest().as_bytes()[first.len()..].iter().take_while(|b| is_plain(b)).count();
                word.push_text(self.take(length), false);
            }
        }
        Ok(())
    }

    /// The inside of double quotes or, with no closer, of a here-document.
    pub(super) fn expanding_text(&mut self, word: &mut Word, closer: Option<u8>) -> Parsed<()> {
        loop {
            let is_plain = |byte: &u8| !b"\\$`".contains(byte) && Some(*byte) != closer;
            word.push_text(self.take(self.rest().bytes().take_while(is_plain).count()), true);
            if self.peek().is_none() && closer.is_none() {
                return Ok(());
            }
            match self.next_char()? {
                "$" => self.nested(|parser| parser.dollar(word, true))?,
                "`" => self.backticks(word, closer.is_some())?,
                "\\" => match self.peek() {
                    Some(b'\n') => self.at += 1,
                    Some(byte) if !is_plain(&byte) => word.push_text(self.take(1), true),
                    _ => word.push_text("\\", true),
                },
                _ => return Ok(()),
            }
        }
    }

    /// The script after an opening parenthesis. Here-documents announced outside it start after it.
    pub(super) fn substitution(&mut self) -> Parsed<Script> {
        let outer = std::mem::take(&mut self.dialect.documents);
        let script = self.list()?;
        if !std::mem::replace(&mut self.dialect.documents, outer).is_empty() {
            return Err(self.fault());
        }
        self.expect(")")?;
        Ok(script)
    }

    fn backticks(&mut self, word: &mut Word, quoted: bool) -> Parsed<()> {
        let start = self.at;
        let mut inner = String::new();
        loop {
            match self.next_char()? {
                "`" => break,
                "\\" => {
                    let escaped = self.next_char()?;
                    if !(matches!(escaped, "$" | "`" | "\\") || (quoted && escaped == "\"")) {
                        inner.push('\\');
                    }
                    inner.push_str(escaped);
                }
                other => inner.push_str(other),
            }
        }
        let script = if inner.len() == self.at - 1 - start {
            self.section(start, self.at - 1).whole()
        } else {
            // The padding keeps spans close to the source, which is longer by the escapes that were removed.
            let padded = " ".repeat(start) + &inner;
            Parser { at: start, ..Parser::new(&padded, self.dialect.shell, self.depth + 1) }.whole()
        };
        word.parts.push(Part::Output { script: script.map_err(|fault| fault.within(start))?, splits: !quoted });
        Ok(())
    }

    fn opens_pattern(&self, word: &Word) -> bool {
        let after_operator =
            matches!(word.parts.last(), Some(Part::Bare(text)) if text.ends_with(['?', '*', '+', '@', '!']));
        (after_operator || self.dialect.shell == Shell::Zsh) && !self.rest().starts_with("()")
    }

    /// An extended pattern, or zsh's glob qualifiers. Either is taken to match anything.
    fn pattern_group(&mut self, word: &mut Word) -> Parsed<()> {
        let (start, mut open, mut inside) = (self.at, 0, Word::default());
        loop {
            match self.peek() {
                Some(b'(') => open += 1,
                Some(b')') => open -= 1,
                _ => {
                    self.piece(&mut inside)?;
                    continue;
                }
            }
            self.at += 1;
            if open == 0 {
                break;
            }
        }
        let group = &self.text[start..self.at];
        if self.dialect.shell != Shell::Zsh {
            let negated = self.text[..start].ends_with('!');
            if let Some(Part::Bare(text)) = word.parts.last_mut() {
                text.pop();
            }
            let choices = group[1..group.len() - 1].replace('|', ",");
            let is_simple = !negated && inside.bare().is_some() && !choices.contains('(');
            word.push_text(&if is_simple { format!("{{{choices},{choices}*}}") } else { "*".into() }, false);
        } else if inside.bare().is_none() || qualifiers_run_code(group) {
            word.parts.push(Part::Opaque("a glob qualifier that can run code"));
        } else if group.contains('|') {
            word.push_text("*", false);
        }
        word.parts.extend(inside.parts.into_iter().filter(|part| !matches!(part, Part::Bare(_) | Part::Quoted(_))));
        Ok(())
    }
}

/// `e` and `+` run code, and `P` adds words. A `+` before a digit only compares a size or an age.
fn qualifiers_run_code(group: &str) -> bool {
    let is_alternation = group.contains('|') && !group.contains("#q");
    let names_function = group.split('+').skip(1).any(|after| !after.starts_with(|c: char| c.is_ascii_digit()));
    !is_alternation && (group.contains(['e', 'P']) || names_function)
}
