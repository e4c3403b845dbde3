//! The front end for cmd, as typed at its prompt: lists, groups, `if` and `for`.
//!
//! cmd has no published grammar and no way to parse without running, so where its behaviour is in doubt an operator
//! counts as one, even after `rem`.

mod word;

use super::cursor::{Cursor, Parsed};
use super::{Assignment, Fault, Node, Part, Redirect, RedirectKind, Scope, Script, Word};

#[derive(Default)]
struct Cmd {
    /// How many groups are open. Outside them, `)` is text.
    groups: usize,
    /// The letters of the enclosing `for` loops.
    loops: Vec<char>,
}

type Parser<'a> = Cursor<'a, Cmd>;

pub fn parse(text: &str) -> Parsed<Script> {
    let mut parser = Parser::start(text, Cmd::default());
    let script = parser.lines()?;
    parser.finish(script)
}

impl Parser<'_> {
    fn skip_blanks(&mut self) -> Parsed<()> {
        self.take_while(is_blank);
        Ok(())
    }

    fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.take_while(is_blank);
        let found = self.rest().split_at_checked(keyword.len()).is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(keyword) && rest.chars().next().is_none_or(|c| is_blank(c) || "(\n".contains(c))
        });
        self.at += if found { keyword.len() } else { 0 };
        self.take_while(is_blank);
        found
    }

    fn at_end(&self) -> bool {
        self.peek_char().is_none_or(|c| "\n&|".contains(c) || (c == ')' && self.dialect.groups > 0))
    }

    fn lines(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        loop {
            self.take_while(|c| is_blank(c) || c == '\n');
            if matches!(self.peek(), None | Some(b')')) {
                return Ok(script);
            }
            script.extend(self.line()?);
        }
    }

    fn line(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        loop {
            self.chain(&mut script, Self::pipeline, Self::skip_blanks)?;
            if !self.eat("&") || self.skip_blanks().is_ok() && self.at_end() {
                return Ok(script);
            }
        }
    }

    fn pipeline(&mut self) -> Parsed<Node> {
        let mut stages = Vec::new();
        loop {
            let start = self.at;
            stages.push(self.nested(Self::statement)?);
            let is_last = self.rest().starts_with("||") || !self.eat("|");
            // Each stage is parsed again by a new cmd, where an escaped operator is a real one.
            if (stages.len() > 1 || !is_last)
                && ["^&", "^>", "^<", "^^"].iter().any(|escape| self.text[start..self.at].contains(escape))
            {
                let hidden = Word::of(Part::Opaque("an escape that a pipeline undoes"), start..self.at);
                stages.push(Node::Expression(vec![hidden]));
            }
            if is_last {
                return Ok(Node::piped(stages));
            }
        }
    }

    fn statement(&mut self) -> Parsed<Node> {
        self.take_while(|c| is_blank(c) || c == '@');
        let start = self.at;
        if self.eat_keyword("if") {
            return self.condition();
        } else if self.eat_keyword("for") {
            return self.for_loop(start);
        } else if self.at_end() {
            return Err(Fault::Invalid(self.at));
        }
        let group = if self.eat("(") { Some(self.group(Self::lines)?) } else { None };
        let (mut words, mut redirects) = (Vec::new(), Vec::new());
        while self.skip_blanks().is_ok() && !self.at_end() {
            let digits = usize::from(self.peek().is_some_and(|byte| byte.is_ascii_digit()));
            if self.rest()[digits..].starts_with(['<', '>']) {
                self.at += digits;
                redirects.extend(self.redirect()?);
            } else if group.is_some() {
                break;
            } else {
                words.push(match words.first() {
                    Some(name) => self.argument(name)?,
                    None => self.name()?,
                });
            }
        }
        let node = group.map_or_else(|| Node::call(words, start..self.at), |body| Node::Block(Scope::Once, body));
        Ok(node.redirected(redirects))
    }

    fn group<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.dialect.groups += 1;
        let inside = parse(self)?;
        self.dialect.groups -= 1;
        self.expect(")")?;
        Ok(inside)
    }

    fn redirect(&mut self) -> Parsed<Option<Redirect>> {
        let kind = match self.next_char()? {
            "<" => RedirectKind::Read,
            _ if self.eat(">") => RedirectKind::Append,
            _ => RedirectKind::Write,
        };
        if self.eat("&") {
            return if self.eat_if(|c| c.is_ascii_digit()) { Ok(None) } else { Err(Fault::Invalid(self.at)) };
        }
        Ok(Some(Redirect { kind, target: self.operand("")? }))
    }

    fn condition(&mut self) -> Parsed<Node> {
        self.eat_keyword("/i");
        self.eat_keyword("not");
        let mut words = Vec::new();
        if !["exist", "defined", "errorlevel", "cmdextversion"].iter().any(|test| self.eat_keyword(test)) {
            words.push(self.operand("=")?);
            self.skip_blanks()?;
            if !self.eat("==") && !["equ", "neq", "lss", "leq", "gtr", "geq"].iter().any(|test| self.eat_keyword(test))
            {
                return Err(Fault::Invalid(self.at));
            }
        }
        words.push(self.operand("=")?);
        let mut script = vec![Node::Expression(words), Node::Block(Scope::Maybe, self.line()?)];
        if self.eat_keyword("else") {
            script.push(Node::Block(Scope::Maybe, self.line()?));
        }
        Ok(Node::Block(Scope::Once, script))
    }

    fn for_loop(&mut self, start: usize) -> Parsed<Node> {
        let (mut reads_text, mut root) = (false, None);
        while self.peek() != Some(b'%') || self.ahead(|c| !is_blank(c)).trim_start_matches('%').chars().count() > 1 {
            if self.eat_keyword("/f") {
                reads_text = true;
            } else if !["/d", "/l", "/r"].iter().any(|option| self.eat_keyword(option)) {
                root = Some(self.operand("")?);
                self.skip_blanks()?;
            }
        }
        self.take_while(|c| c == '%');
        let letter = self.next_char()?.chars().next().unwrap_or_default();
        if !self.eat_keyword("in") || !self.eat("(") {
            return Err(Fault::Invalid(self.at));
        }
        let mut values = self.group(|parser| parser.set(reads_text))?;
        let span = start..self.at;
        if reads_text {
            values = vec![Word::of(Part::Derived(values), span.clone())];
        } else if let Some(root) = root {
            values.push(Word { parts: root.parts.into_iter().chain([Part::Quoted(r"\x\*".into())]).collect(), ..root });
        }
        if !self.eat_keyword("do") {
            return Err(Fault::Invalid(self.at));
        }
        self.dialect.loops.push(letter);
        let body = Node::Block(Scope::Repeated, self.line()?);
        self.dialect.loops.pop();
        Ok(Node::Block(Scope::Once, vec![Node::Each(Assignment { name: loop_variable(letter), values, span }), body]))
    }

    /// What a loop goes over. With `/f`, that is the output of a quoted command or the content of files.
    fn set(&mut self, reads_text: bool) -> Parsed<Vec<Word>> {
        let mut values = Vec::new();
        loop {
            self.take_while(|c| is_blank(c) || c == '\n');
            let start = self.at;
            let output = |command: &[&str], word: Word| {
                let span = word.span.clone();
                let words = command.iter().map(|&text| Word::quoted(text, span.clone())).chain([word]).collect();
                Word::of(Part::Output { script: vec![Node::call(words, span.clone())], splits: false }, span)
            };
            values.push(match self.peek() {
                None | Some(b')') => return Ok(values),
                Some(b'\'' | b'`') if reads_text => output(&["cmd", "/c"], self.quoted_command()?),
                _ if reads_text => output(&["type"], self.operand("")?),
                _ => self.operand("")?,
            });
            if self.at == start {
                return Err(Fault::Invalid(start));
            }
        }
    }
}

fn loop_variable(letter: char) -> String {
    format!("for{}", u32::from(letter))
}

fn is_blank(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\r' | ',' | ';')
}
