//! What the front ends share: a position in the text, the count of nesting, and `&&` chains.

use super::{Fault, MAX_NESTING, Node, Scope, Script};

pub type Parsed<T> = Result<T, Fault>;

/// Each front end adds its grammar as methods for its own `Dialect`.
pub struct Cursor<'a, Dialect> {
    pub text: &'a str,
    pub at: usize,
    pub depth: usize,
    pub dialect: Dialect,
}

impl<'a, Dialect> Cursor<'a, Dialect> {
    pub fn start(text: &'a str, dialect: Dialect) -> Self {
        Self { text, at: 0, depth: 0, dialect }
    }

    pub fn peek_char(&self) -> Option<char> {
        self.rest().chars().next()
    }

    pub fn ahead(&self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        &rest[..rest.find(|c| !wanted(c)).unwrap_or(rest.len())]
    }

    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.ahead(wanted).len())
    }

    pub fn eat_if(&mut self, wanted: impl Fn(char) -> bool) -> bool {
        self.peek_char().filter(|&c| wanted(c)).map(|c| self.at += c.len_utf8()).is_some()
    }

    pub fn finish<T>(&self, parsed: T) -> Parsed<T> {
        if self.peek().is_some() { Err(self.fault()) } else { Ok(parsed) }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn next_char(&mut self) -> Parsed<&'a str> {
        let rest = self.rest();
        let length = rest.chars().next().ok_or(Fault::Unfinished)?.len_utf8();
        self.at += length;
        Ok(&rest[..length])
    }

    pub fn take(&mut self, length: usize) -> &'a str {
        let taken = &self.rest()[..length];
        self.at += length;
        taken
    }

    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
        }
        found
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { Err(self.fault()) }
    }

    pub fn fault(&self) -> Fault {
        if self.peek().is_none() { Fault::Unfinished } else { Fault::Invalid(self.at) }
    }

    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(Fault::TooLarge);
        }
        self.depth += 1;
        let parsed = parse(self);
        self.depth -= 1;
        parsed
    }

    /// Pipelines joined by `&&` and `||`. Each run of `&&` is one flat block, so a long chain does not nest.
    pub fn chain(
        &mut self,
        script: &mut Script,
        pipeline: fn(&mut Self) -> Parsed<Node>,
        skip_lines: fn(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        script.push(pipeline(self)?);
        let (mut scope, mut run) = (Scope::OnSuccess, Script::new());
        loop {
            if self.eat("||") {
                script.extend((!run.is_empty()).then(|| Node::Block(scope, std::mem::take(&mut run))));
                scope = Scope::OnFailure;
            } else if !self.eat("&&") {
                break;
            }
            skip_lines(self)?;
            run.push(pipeline(self)?);
        }
        if !run.is_empty() {
            script.push(Node::Block(scope, run));
        }
        Ok(())
    }
}
