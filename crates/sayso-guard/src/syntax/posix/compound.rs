//! Compound commands: groups, conditions, loops, `case`, `[[ ]]` and functions.

use std::rc::Rc;

use sayso_core::Shell;

use super::{Parsed, Parser, ends_word};
use crate::syntax::{Assignment, Node, Part, Scope, Script, Word, is_name};

impl Parser<'_> {
    pub(super) fn command(&mut self) -> Parsed<Node> {
        if self.at_list_end() {
            return Err(self.fault());
        }
        let node = match self.token() {
            "" if self.peek() == Some(b'(') => self.parenthesised()?,
            "{" => self.group()?,
            "if" => self.conditional()?,
            "while" | "until" => self.while_loop()?,
            "for" | "select" => self.for_loop()?,
            "case" => self.case()?,
            "[[" if self.dialect.shell != Shell::Sh => self.test()?,
            "function" => return self.named_function(),
            "coproc" => {
                self.skip_token();
                return Ok(Node::Block(Scope::Background, vec![self.nested(Self::command)?]));
            }
            _ => return self.simple_command(),
        };
        let mut redirects = Vec::new();
        self.skip_blanks();
        while self.redirect(&mut redirects)? {
            self.skip_blanks();
        }
        Ok(if redirects.is_empty() { node } else { Node::Redirected(Box::new(node), redirects) })
    }

    fn skip_token(&mut self) {
        self.at += self.token().len();
        self.skip_blanks();
    }

    fn body(&mut self) -> Parsed<Script> {
        let body = self.list()?;
        if body.is_empty() { Err(self.fault()) } else { Ok(body) }
    }

    fn body_until(&mut self, closer: &str) -> Parsed<Script> {
        let body = self.body()?;
        self.expect_keyword(closer)?;
        Ok(body)
    }

    fn arithmetic_command(&mut self) -> Parsed<Option<Node>> {
        let start = self.at;
        let expression = |part| Node::Expression(vec![Word { parts: vec![part], span: start..start + 2 }]);
        Ok(self.arithmetic()?.map(expression))
    }

    fn parenthesised(&mut self) -> Parsed<Node> {
        // To dash, `((x))` is two subshells.
        if self.dialect.shell != Shell::Sh
            && let Some(node) = self.arithmetic_command()?
        {
            return Ok(node);
        }
        self.at += 1;
        let body = self.body()?;
        self.expect(")")?;
        Ok(Node::Block(Scope::Subshell, body))
    }

    fn group(&mut self) -> Parsed<Node> {
        self.skip_token();
        let mut body = self.body_until("}")?;
        self.skip_blanks();
        if self.dialect.shell == Shell::Zsh && self.eat_keyword("always") {
            body.extend(self.nested(Self::short_body)?);
        }
        Ok(Node::Block(Scope::Once, body))
    }

    fn conditional(&mut self) -> Parsed<Node> {
        self.skip_token();
        let mut script = self.body()?;
        if self.at_short_body() {
            return self.short_branches(script);
        }
        self.expect_keyword("then")?;
        script.push(Node::then(self.body()?));
        while self.eat_keyword("elif") {
            script.push(Node::Block(Scope::Maybe, self.body_until("then")?));
            script.push(Node::Block(Scope::Maybe, self.body()?));
        }
        if self.eat_keyword("else") {
            script.push(Node::Block(Scope::Maybe, self.body()?));
        }
        self.expect_keyword("fi")?;
        Ok(Node::branches(script))
    }

    /// zsh takes braces right after a condition that ends by itself, as in `if [[ a ]] { b }`.
    fn at_short_body(&self) -> bool {
        self.dialect.shell == Shell::Zsh && self.token() == "{"
    }

    fn short_body(&mut self) -> Parsed<Script> {
        self.skip_blanks();
        if !self.at_short_body() {
            return Err(self.fault());
        }
        let group = self.group()?;
        self.skip_blanks();
        Ok(vec![group])
    }

    fn short_branches(&mut self, mut script: Script) -> Parsed<Node> {
        script.push(Node::then(self.short_body()?));
        while self.eat_keyword("elif") {
            script.push(Node::Block(Scope::Maybe, self.body()?));
            script.push(Node::Block(Scope::Maybe, self.short_body()?));
        }
        if self.eat_keyword("else") {
            script.push(Node::Block(Scope::Maybe, self.short_body()?));
        }
        Ok(Node::branches(script))
    }

    fn while_loop(&mut self) -> Parsed<Node> {
        self.skip_token();
        let mut script = self.body()?;
        if self.at_short_body() {
            script.extend(self.short_body()?);
        } else {
            self.expect_keyword("do")?;
            script.extend(self.body_until("done")?);
        }
        Ok(Node::Block(Scope::Repeated, script))
    }

    fn for_loop(&mut self) -> Parsed<Node> {
        self.skip_token();
        let head = match self.arithmetic_command()? {
            Some(head) => head,
            None => self.loop_variable()?,
        };
        self.skip_blanks();
        self.eat(";");
        self.skip_lines()?;
        let mut body = Script::new();
        if self.eat_keyword("do") {
            body = self.body_until("done")?;
        } else if self.dialect.shell == Shell::Zsh {
            self.chain(&mut body, Self::pipeline, Self::skip_lines)?;
        } else if self.token() == "{" {
            body.push(self.group()?);
        } else {
            return Err(self.fault());
        }
        Ok(Node::Block(Scope::Maybe, vec![head, Node::Block(Scope::Repeated, body)]))
    }

    fn loop_variable(&mut self) -> Parsed<Node> {
        let name = self.token();
        if !is_name(name) {
            return Err(self.fault());
        }
        let span = self.at..self.at + name.len();
        self.skip_token();
        self.skip_lines()?;
        let mut values = Vec::new();
        if self.eat_keyword("in") {
            self.skip_blanks();
            while self.at_word() {
                values.push(self.word()?);
                self.skip_blanks();
            }
        } else if self.dialect.shell == Shell::Zsh && self.eat("(") {
            values = self.words_until_parenthesis()?;
        } else {
            values.push(Word { parts: vec![Part::variable("@", false)], span: span.clone() });
        }
        Ok(Node::Each(Assignment { name: name.into(), values, span }))
    }

    pub(super) fn words_until_parenthesis(&mut self) -> Parsed<Vec<Word>> {
        let mut words = Vec::new();
        self.skip_lines()?;
        while !self.eat(")") {
            words.push(self.word()?);
            self.skip_lines()?;
        }
        Ok(words)
    }

    fn case(&mut self) -> Parsed<Node> {
        self.skip_token();
        let mut script = vec![Node::Expression(vec![self.word()?])];
        self.skip_lines()?;
        self.expect_keyword("in")?;
        self.skip_lines()?;
        while !self.eat_keyword("esac") {
            self.eat("(");
            loop {
                self.skip_blanks();
                script.push(Node::Expression(vec![self.word()?]));
                self.skip_blanks();
                if !self.eat("|") {
                    break;
                }
            }
            self.expect(")")?;
            script.push(Node::Block(Scope::Maybe, self.list()?));
            if !(self.eat(";;&") || self.eat(";;") || self.eat(";&") || self.token() == "esac") {
                return Err(self.fault());
            }
            self.skip_lines()?;
        }
        Ok(Node::Block(Scope::Once, script))
    }

    fn test(&mut self) -> Parsed<Node> {
        self.skip_token();
        let mut words = Vec::new();
        while !self.eat_keyword("]]") {
            match self.peek() {
                _ if self.at_word() => words.push(self.word()?),
                Some(byte) if byte != b';' && ends_word(byte) => self.at += 1,
                _ => return Err(self.fault()),
            }
            // A `#` inside a regular expression's group starts no comment.
            if self.peek() == Some(b'#') {
                self.at += 1;
            }
            self.skip_lines()?;
        }
        Ok(Node::Expression(words))
    }

    fn named_function(&mut self) -> Parsed<Node> {
        self.skip_token();
        let (name, start) = (self.token(), self.at);
        if name.is_empty() || name.contains(['$', '`', '\'', '"', '\\', '{']) {
            return Err(self.fault());
        }
        self.skip_token();
        self.eat_empty_parentheses();
        self.function(name, start)
    }

    pub(super) fn eat_empty_parentheses(&mut self) -> bool {
        let after = self.rest().strip_prefix('(').and_then(|rest| rest.trim_start_matches(' ').strip_prefix(')'));
        after.inspect(|after| self.at = self.text.len() - after.len()).is_some()
    }

    pub(super) fn function(&mut self, name: &str, start: usize) -> Parsed<Node> {
        self.skip_lines()?;
        let body = Rc::new(self.nested(Self::command)?);
        Ok(Node::Function { name: name.into(), body, span: start..self.at })
    }
}
