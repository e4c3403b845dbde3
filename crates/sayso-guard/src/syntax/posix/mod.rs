//! The front end for bash, sh and zsh: lists and pipelines.
//!
//! brush-parser 0.4 is fast enough on the calling thread (5 µs at the median on the corpus), but it reads
//! `( ( cmd ) )` as arithmetic, panics on huge numbers, takes seconds on unclosed parentheses and overflows the stack
//! on deep nesting. Containing that on a large-stack thread took 0.8 ms or more a command on a busy machine, and it
//! rejects zsh's glob qualifiers and short loops. This parser never backtracks and counts its depth. The tests compare
//! it with `bash -n`.

mod command;
mod compound;
mod dollar;
mod word;

use sayso_core::Shell;

use super::cursor::{Cursor, Parsed};
use super::{Node, Scope, Script};
use command::PendingDocument;

const CLOSERS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];

pub fn parse(text: &str, shell: Shell) -> Parsed<Script> {
    Parser::new(text, shell, 0).whole()
}

type Parser<'a> = Cursor<'a, Posix>;

struct Posix {
    shell: Shell,
    documents: Vec<PendingDocument>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, shell: Shell, depth: usize) -> Self {
        Self { text, at: 0, depth, dialect: Posix { shell, documents: Vec::new() } }
    }

    /// A parser for `start..end` alone, whose spans still count from the start of the whole text.
    fn section(&self, start: usize, end: usize) -> Self {
        Self { at: start, ..Self::new(&self.text[..end], self.dialect.shell, self.depth + 1) }
    }

    fn whole(&mut self) -> Parsed<Script> {
        let script = self.list()?;
        if self.peek().is_some() || !self.dialect.documents.is_empty() { Err(self.fault()) } else { Ok(script) }
    }

    /// The raw text up to the next blank or operator, which is how reserved words are recognised.
    fn token(&self) -> &'a str {
        let rest = self.rest();
        &rest[..rest.bytes().position(ends_word).unwrap_or(rest.len())]
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.token() == keyword && self.eat(keyword)
    }

    fn expect_keyword(&mut self, keyword: &str) -> Parsed<()> {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.fault()) }
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t') => self.at += 1,
                // A continuation at the very end stays, so that it is reported as unfinished.
                Some(b'\\') if self.rest().len() > 2 && self.eat("\\\n") => {}
                Some(b'#') => self.at += self.rest().find('\n').unwrap_or(self.rest().len()),
                _ => return,
            }
        }
    }

    fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.eat("\n") {
            self.read_documents()?;
            self.skip_blanks();
        }
        Ok(())
    }

    fn at_list_end(&self) -> bool {
        matches!(self.peek(), None | Some(b')' | b';')) || CLOSERS.contains(&self.token())
    }

    fn at_case_end(&self) -> bool {
        self.rest().starts_with(";;") || self.rest().starts_with(";&")
    }

    fn list(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        loop {
            self.skip_lines()?;
            if self.at_list_end() {
                return Ok(script);
            }
            let start = script.len();
            self.chain(&mut script, Self::pipeline, Self::skip_lines)?;
            if self.eat("&") {
                let _ = self.dialect.shell == Shell::Zsh && (self.eat("!") || self.eat("|"));
                let body = script.split_off(start);
                script.push(Node::Block(Scope::Background, body));
            } else if self.at_case_end() || !(self.eat(";") || self.peek() == Some(b'\n')) {
                return Ok(script);
            }
        }
    }

    fn pipeline(&mut self) -> Parsed<Node> {
        let start = self.at;
        while self.eat_keyword("!") || self.eat_time() {
            self.skip_blanks();
        }
        let is_negated = self.text[start..self.at].contains('!');
        let mut stages = Vec::new();
        loop {
            let stage = self.nested(Self::command)?;
            self.skip_blanks();
            let piped = !self.rest().starts_with("||") && (self.eat("|&") || self.eat("|"));
            if !piped && stages.is_empty() {
                return Ok(stage.negated_if(is_negated));
            }
            stages.push(stage);
            if !piped {
                return Ok(Node::Pipeline(stages));
            }
            self.skip_lines()?;
        }
    }

    /// `time` with flags is left to the rule for the program of that name.
    fn eat_time(&mut self) -> bool {
        self.rest().strip_prefix("time ").is_some_and(|rest| !rest.trim_start().starts_with('-')) && self.eat("time")
    }
}

fn ends_word(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\n' | b';' | b'&' | b'|' | b'<' | b'>' | b'(' | b')')
}
