//! PowerShell's expressions. Each lowers to a list of words, one for each item of its value.
//!
//! Precedence does not matter here: whatever an operator computes is unknown text made from all of its operands.

use super::word::is_quote;
use super::{Parser, is_dash};
use crate::syntax::cursor::Parsed;
use crate::syntax::{Assignment, Command, Fault, Node, Operator, Part, Scope, Script, Span, Word};
use crate::targets::listed;

const COMPARISONS: &str = "eq ne gt ge lt le like notlike match notmatch replace contains notcontains in notin split";
const OPERATORS: &str = "and or xor band bor bxor shl shr join is isnot f";

pub fn derived(sources: Vec<Word>, span: Span) -> Vec<Word> {
    vec![Word::of(Part::Derived(sources), span)]
}

pub fn output(script: Script, span: Span) -> Vec<Word> {
    vec![Word::of(Part::Output { script, splits: true }, span)]
}

impl Parser<'_> {
    pub(super) fn at_expression(&self) -> bool {
        self.peek_char().is_some_and(|c| "$@([{!+,".contains(c) || is_quote(c) || is_dash(c))
            || self.number_length() > 0
    }

    /// Zero for a name that only starts like a number, such as `7z`.
    fn number_length(&self) -> usize {
        let token = self.ahead(|c| c.is_alphanumeric() || "._\\".contains(c));
        let token = token.split("..").next().unwrap_or_default();
        let lowered = token.to_ascii_lowercase();
        let digits = ["kb", "mb", "gb", "tb", "pb", "l", "d"]
            .iter()
            .find_map(|unit| lowered.strip_suffix(unit))
            .unwrap_or(&lowered);
        let is_number = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.') && digits.parse::<f64>().is_ok()
            || lowered.strip_prefix("0x").is_some_and(|hex| u64::from_str_radix(hex, 16).is_ok());
        if is_number { token.len() } else { 0 }
    }

    pub(super) fn expression_statement(&mut self) -> Parsed<Node> {
        let start = self.at;
        let words = self.expression(true)?;
        let target = &self.text[start..self.at];
        if let Some(operator) =
            ["=", "+=", "-=", "*=", "/=", "%=", "??="].into_iter().find(|operator| self.eat(operator))
        {
            self.skip_lines()?;
            let mut script = Script::new();
            self.nested(|parser| parser.statement(&mut script))?;
            let values = match <[Node; 1]>::try_from(script) {
                Ok([Node::Emit(values)]) => values,
                Ok(node) => output(node.into(), start..self.at),
                Err(script) => output(script, start..self.at),
            };
            return Ok(assignment(target, words, operator == "=", values, start..self.at));
        }
        let mut redirects = Vec::new();
        while self.redirect(&mut redirects)? {
            self.skip_blanks()?;
        }
        Ok(Node::Emit(words).redirected(redirects))
    }

    pub(super) fn expression(&mut self, takes_commas: bool) -> Parsed<Vec<Word>> {
        let start = self.at;
        self.skip_lines()?;
        // `+` joins text only when the left side is text.
        let mut is_text = self.rest().starts_with(is_quote)
            || ["$env:", "$home"]
                .iter()
                .any(|name| self.rest().get(..5).is_some_and(|start| start.eq_ignore_ascii_case(name)));
        let (mut words, mut is_list) = (self.nested(Self::unary)?, true);
        loop {
            self.skip_blanks()?;
            let Some(operator) = self.operator(takes_commas)? else { break };
            self.skip_lines()?;
            if operator == "as" {
                let name = format!("[{}]", self.type_literal()?);
                words.extend(output(
                    vec![Node::call(vec![Word::quoted(name, start..self.at)], start..self.at)],
                    start..self.at,
                ));
            } else {
                words.extend(self.nested(Self::unary)?);
            }
            is_list &= operator == ",";
            is_text &= operator == "+";
        }
        let span = start..self.at;
        Ok(match (is_list, is_text) {
            (true, _) => words,
            (_, true) => {
                vec![Word { parts: words.into_iter().flat_map(|word| word.parts).map(unsplit).collect(), span }]
            }
            _ => derived(words, span),
        })
    }

    fn operator(&mut self, takes_commas: bool) -> Parsed<Option<String>> {
        let (start, rest) = (self.at, self.rest());
        if ["+=", "-=", "*=", "/=", "%=", "??=", "*>"].iter().any(|other| rest.starts_with(other)) {
            return Ok(None);
        }
        if self.eat_if(is_dash) {
            let name = self.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase();
            let is_comparison = |name| listed(COMPARISONS, name);
            let is_known = name.is_empty()
                || name == "as"
                || listed(OPERATORS, &name)
                || is_comparison(&name)
                || name.strip_prefix(['c', 'i']).is_some_and(is_comparison);
            return if is_known { Ok(Some(name)) } else { Err(Fault::Invalid(start)) };
        }
        let symbols = ["..", "??", "+", "*", "/", "%", "?", ":", ","];
        Ok(symbols
            .into_iter()
            .filter(|symbol| takes_commas || *symbol != ",")
            .find(|symbol| self.eat(symbol))
            .map(Into::into))
    }

    pub(super) fn unary(&mut self) -> Parsed<Vec<Word>> {
        let start = self.at;
        if self.eat_if(|c| is_dash(c) || "!+,".contains(c)) {
            let name = self.take_while(|c| c.is_ascii_alphabetic()).to_ascii_lowercase();
            if !["", "not", "bnot", "join", "split"].contains(&name.as_str()) {
                return Err(Fault::Invalid(start));
            }
            self.skip_lines()?;
            let mut operand = self.nested(Self::unary)?;
            if self.text[start..self.at].chars().take(2).all(|c| is_dash(c) || c == '+')
                && self.text[start..self.at].contains(['.', '['])
            {
                operand.push(Word::of(Part::Effect(SETS_MEMBER), start..self.at));
            }
            return Ok(derived(operand, start..self.at));
        }
        let words = match self.number_length() {
            0 if self.peek() == Some(b'[') => self.typed()?,
            0 => self.value()?,
            length => vec![Word::quoted(self.take(length), start..self.at)],
        };
        let target = &self.text[start..self.at];
        if self.eat("++") || self.eat("--") {
            return Ok(output(vec![assignment(target, words, false, Vec::new(), start..self.at)], start..self.at));
        }
        Ok(words)
    }

    /// A variable, string, group, table or script block, with the members that follow it.
    pub(super) fn value(&mut self) -> Parsed<Vec<Word>> {
        let (start, mut word) = (self.at, Word::default());
        let words = if self.eat("(") {
            self.parenthesised()?
        } else if self.eat("@(") || self.eat("$(") {
            let script = self.list()?;
            self.expect(")")?;
            output(script, start..self.at)
        } else if self.eat("@{") {
            self.nested(Self::table)?
        } else {
            if self.peek() == Some(b'{') {
                let script = vec![Node::Block(Scope::Maybe, self.script_block()?)];
                word.parts = vec![Part::Quoted("{".into()), Part::Output { script, splits: false }];
            } else if !(self.string(&mut word)? || self.variable(true, &mut word)?) {
                return Err(self.fault());
            }
            vec![Word { span: start..self.at, ..word }]
        };
        self.members(start, words)
    }

    /// What follows an opening parenthesis.
    pub(super) fn parenthesised(&mut self) -> Parsed<Vec<Word>> {
        let (start, mut script) = (self.at, Script::new());
        self.skip_lines()?;
        self.nested(|parser| parser.pipelines(&mut script))?;
        self.token(")")?;
        Ok(output(script, start..self.at))
    }

    fn table(&mut self) -> Parsed<Vec<Word>> {
        let (start, mut words) = (self.at, Vec::new());
        while self.has_statement()? {
            if self.take_while(|c| c.is_alphanumeric() || c == '_').is_empty() {
                words.extend(self.unary()?);
            }
            self.skip_blanks()?;
            self.expect("=")?;
            self.skip_lines()?;
            let mut script = Script::new();
            self.statement(&mut script)?;
            words.extend(output(script, start..self.at));
        }
        self.expect("}")?;
        Ok(derived(words, start..self.at))
    }
}

const SETS_MEMBER: &str = "sets a property, which can change what the object stands for";

fn unsplit(mut part: Part) -> Part {
    if let Part::Variable { splits, .. } | Part::Output { splits, .. } = &mut part {
        *splits = false;
    }
    part
}

/// `source` is the text of `target`. With `replaces` unset, the new value is made from the old one too.
fn assignment(source: &str, mut target: Vec<Word>, replaces: bool, mut values: Vec<Word>, span: Span) -> Node {
    let source = source.trim().to_ascii_lowercase();
    let is_plain = source
        .strip_prefix('$')
        .is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || "_:".contains(c)));
    let name = match target.first().map(|word| word.parts.as_slice()) {
        Some([Part::Variable { name, operator: Operator::Plain, .. }]) if is_plain => Some(name.clone()),
        _ => None,
    };
    let reason = match name {
        _ if source == "$null" => return Node::Expression(values),
        _ if source.starts_with("$env:") => "sets a variable that programs receive",
        _ if source.contains("$ps") || source.contains(":ps") || source.ends_with("ofs") => {
            "changes a setting of the shell"
        }
        Some(name) => {
            if !replaces {
                values.append(&mut target);
                values = derived(values, span.clone());
            }
            let assignments = vec![Assignment { name, values, span: span.clone() }];
            return Node::Command(Command { assignments, words: Vec::new(), span });
        }
        None => SETS_MEMBER,
    };
    Node::Expression(target.into_iter().chain(values).chain([Word::of(Part::Effect(reason), span)]).collect())
}
