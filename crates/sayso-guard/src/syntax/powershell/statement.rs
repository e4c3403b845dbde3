//! PowerShell's statements that start with a keyword, and script blocks.

use super::Parser;
use super::word::{ends_word, variable_name};
use crate::syntax::cursor::Parsed;
use crate::syntax::{Assignment, Node, Part, Scope, Script, Word};

/// Declarations that load or compile code, or that change how what follows runs.
const REJECTED: [&str; 9] =
    ["using", "class", "enum", "trap", "data", "workflow", "configuration", "dynamicparam", "from"];

impl Parser<'_> {
    fn keyword(&self) -> String {
        self.ahead(|c| !ends_word(c)).to_ascii_lowercase()
    }

    /// The keyword may be on a later line.
    fn eat_keyword(&mut self, keyword: &str) -> Parsed<bool> {
        let start = self.at;
        self.skip_lines()?;
        let found = self.keyword() == keyword;
        self.at = if found { self.at + keyword.len() } else { start };
        Ok(found)
    }

    pub(super) fn token(&mut self, token: &str) -> Parsed<()> {
        self.skip_lines()?;
        self.expect(token)
    }

    pub(super) fn statement(&mut self, script: &mut Script) -> Parsed<()> {
        let (start, keyword) = (self.at, self.keyword());
        self.at += keyword.len();
        match keyword.as_str() {
            "if" => loop {
                script.extend([self.condition()?, self.block(Scope::Maybe)?]);
                if !self.eat_keyword("elseif")? {
                    if self.eat_keyword("else")? {
                        script.push(self.block(Scope::Maybe)?);
                    }
                    break;
                }
            },
            "while" => script.push(Node::Block(Scope::Repeated, vec![self.condition()?, self.block(Scope::Maybe)?])),
            "do" => {
                let body = self.block(Scope::Maybe)?;
                if !self.eat_keyword("while")? && !self.eat_keyword("until")? {
                    self.skip_lines()?;
                    return Err(self.fault());
                }
                script.push(Node::Block(Scope::Repeated, vec![body, self.condition()?]));
            }
            "for" => {
                self.token("(")?;
                let header = self.list()?;
                self.token(")")?;
                let steps = header.into_iter().map(|step| Node::Block(Scope::Maybe, vec![step]));
                script.push(Node::Block(Scope::Repeated, steps.chain([self.block(Scope::Maybe)?]).collect()));
            }
            "foreach" => self.for_each(start, script)?,
            "switch" => self.switch(start, script)?,
            "try" => self.try_catch(script)?,
            "function" | "filter" => script.push(self.function(start)?),
            "begin" | "process" | "end" => script.push(self.block(Scope::Repeated)?),
            "return" | "throw" | "exit" | "break" | "continue" => {
                self.skip_blanks()?;
                if !self.at_end() {
                    self.pipelines(script)?;
                }
            }
            _ => {
                self.at = start;
                if REJECTED.contains(&keyword.as_str()) {
                    return Err(self.fault());
                }
                self.pipelines(script)?;
            }
        }
        self.skip_blanks()
    }

    fn condition(&mut self) -> Parsed<Node> {
        self.token("(")?;
        Ok(Node::Expression(self.parenthesised()?))
    }

    fn block(&mut self, scope: Scope) -> Parsed<Node> {
        self.token("{")?;
        let body = self.list()?;
        self.expect("}")?;
        Ok(Node::Block(scope, body))
    }

    fn for_each(&mut self, start: usize, script: &mut Script) -> Parsed<()> {
        self.token("(")?;
        let name = self.declared()?;
        if !self.eat_keyword("in")? {
            return Err(self.fault());
        }
        let each = Node::Each(Assignment { name, values: self.parenthesised()?, span: start..self.at });
        script.push(Node::Block(Scope::Maybe, vec![each, self.block(Scope::Repeated)?]));
        Ok(())
    }

    fn declared(&mut self) -> Parsed<String> {
        self.token("$")?;
        let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
        if name.is_empty() { Err(self.fault()) } else { Ok(variable_name(name)) }
    }

    fn switch(&mut self, start: usize, script: &mut Script) -> Parsed<()> {
        while self.eat_keyword("-regex")? || self.eat_keyword("-wildcard")? || self.eat_keyword("-casesensitive")? {}
        self.token("(")?;
        let each = Node::Each(Assignment { name: "_".into(), values: self.parenthesised()?, span: start..self.at });
        let mut arms = Script::new();
        self.token("{")?;
        while self.has_statement()? {
            arms.extend([Node::Expression(self.argument()?), self.block(Scope::Maybe)?]);
        }
        script.push(Node::Block(Scope::Maybe, vec![each, Node::Block(Scope::Repeated, arms)]));
        self.expect("}")
    }

    fn try_catch(&mut self, script: &mut Script) -> Parsed<()> {
        script.push(self.block(Scope::Maybe)?);
        let handlers = script.len();
        while self.eat_keyword("catch")? {
            while self.skip_lines().map(|()| self.eat(",") || self.peek() == Some(b'['))? {
                self.skip_lines()?;
                self.type_literal()?;
            }
            script.push(self.block(Scope::Maybe)?);
        }
        if self.eat_keyword("finally")? {
            script.push(self.block(Scope::Maybe)?);
        }
        if script.len() == handlers {
            self.skip_lines()?;
            return Err(self.fault());
        }
        Ok(())
    }

    fn function(&mut self, start: usize) -> Parsed<Node> {
        self.skip_lines()?;
        let name = self.take_while(|c| c.is_alphanumeric() || "-_:".contains(c)).rsplit(':').next().unwrap_or_default();
        if name.is_empty() {
            return Err(self.fault());
        }
        let span = start..self.at;
        self.skip_lines()?;
        let mut body = if self.peek() == Some(b'(') { self.parameters()? } else { Script::new() };
        self.skip_lines()?;
        body.extend(self.script_block()?);
        Ok(Node::Function { name: name.into(), body: Node::Block(Scope::Maybe, body).into(), span })
    }

    /// Any argument may bind to any parameter.
    fn parameters(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        self.token("(")?;
        while self.skip_lines().map(|()| !self.eat(")"))? {
            let (start, mut values) = (self.at, Vec::new());
            while self.peek() == Some(b'[') {
                let name = format!("[{}]", self.type_literal()?);
                script.push(Node::call(vec![Word::quoted(name, start..self.at)], start..self.at));
                self.skip_lines()?;
            }
            let name = self.declared()?;
            self.skip_lines()?;
            if self.eat("=") {
                values = self.expression(false)?;
            }
            values.push(Word::of(Part::variable("@", true), start..self.at));
            script.push(Node::Each(Assignment { name, values, span: start..self.at }));
            self.skip_lines()?;
            self.eat(",");
        }
        Ok(script)
    }

    pub(super) fn body(&mut self) -> Parsed<Script> {
        let mut script = if self.eat_keyword("param")? { self.nested(Self::parameters)? } else { Script::new() };
        script.extend(self.list()?);
        Ok(script)
    }

    pub(super) fn script_block(&mut self) -> Parsed<Script> {
        let start = self.at;
        self.expect("{")?;
        let body = self.body()?;
        self.expect("}")?;
        let span = start..self.at;
        let each = Assignment { name: "_".into(), values: vec![Word::of(Part::Input, span.clone())], span };
        Ok(vec![Node::Each(each), Node::Block(Scope::Repeated, body)])
    }
}
