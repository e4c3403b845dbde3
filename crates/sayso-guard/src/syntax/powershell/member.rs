//! .NET in PowerShell: types, casts, properties, methods and indexes.

use super::Parser;
use super::expression::{derived, output};
use super::word::is_quote;
use crate::syntax::cursor::Parsed;
use crate::syntax::{Fault, MAX_NESTING, Node, Part, Word};
use crate::targets::listed;

/// Properties that name the same file as their object.
const PATHS: &str = "fullname path pspath providerpath";
/// Members that yield text. Its `Replace` is harmless, and that of a file is not.
const TEXTS: &str = "fullname path name basename extension directoryname line tostring trim* tolower toupper substring";

pub fn type_name(written: &str) -> String {
    let name = written.trim().to_ascii_lowercase();
    name.strip_prefix("system.").unwrap_or(&name).trim_end_matches("[]").into()
}

impl Parser<'_> {
    pub(super) fn type_literal(&mut self) -> Parsed<String> {
        self.expect("[")?;
        let (start, mut open) = (self.at, 1);
        while open > 0 {
            match self.next_char()? {
                "[" => open += 1,
                "]" => open -= 1,
                text if text.chars().all(|c| c.is_ascii_alphanumeric() || "._+, ".contains(c)) => {}
                _ => return Err(Fault::Invalid(start)),
            }
        }
        Ok(type_name(&self.text[start..self.at - 1]))
    }

    /// A static member, or a type. Any mention of a type counts as a cast to it, which may call a constructor.
    pub(super) fn typed(&mut self) -> Parsed<Vec<Word>> {
        let start = self.at;
        let mut name = format!("[{}]", self.type_literal()?);
        let mut arguments = Vec::new();
        if self.eat("::") {
            name = format!("{name}::{}", self.member_name()?);
            if self.eat("(") {
                arguments = self.call_arguments()?;
            }
        } else if self
            .rest()
            .trim_start_matches(' ')
            .starts_with(|c: char| "$@([{".contains(c) || is_quote(c) || c.is_ascii_digit())
        {
            self.skip_blanks()?;
            arguments = self.nested(Self::unary)?;
        }
        let call = self.call(name, arguments, start);
        self.members(start, output(vec![call], start..self.at))
    }

    fn call(&self, name: String, arguments: Vec<Word>, start: usize) -> Node {
        let span = start..self.at;
        let head = [Word::quoted(name, span.clone()), Word::quoted("--", span.clone())];
        Node::call(head.into_iter().chain(arguments).collect(), span)
    }

    fn member_name(&mut self) -> Parsed<String> {
        let name = self.take_while(|c| c.is_alphanumeric() || c == '_');
        if name.is_empty() { Err(self.fault()) } else { Ok(name.to_ascii_lowercase()) }
    }

    fn call_arguments(&mut self) -> Parsed<Vec<Word>> {
        self.skip_lines()?;
        let arguments = if self.peek() == Some(b')') { Vec::new() } else { self.expression(true)? };
        self.token(")")?;
        Ok(arguments)
    }

    pub(super) fn members(&mut self, start: usize, mut words: Vec<Word>) -> Parsed<Vec<Word>> {
        let mut is_text = self.text[start..].starts_with(is_quote) || self.text[start..].starts_with("$env:");
        // Each member wraps what came before, so a chain counts as nesting.
        for _ in self.depth..MAX_NESTING {
            if self.eat("[") {
                self.skip_lines()?;
                words.extend(self.expression(true)?);
                self.token("]")?;
                (words, is_text) = (derived(words, start..self.at), false);
                continue;
            }
            if self.eat("::") {
                words.push(Word::of(Part::Opaque("a member of a type that is worked out as it runs"), start..self.at));
            } else if self.rest().starts_with("..") || !(self.eat(".") || self.eat("?.")) {
                return Ok(words);
            }
            let name = if self.rest().starts_with(|c| is_quote(c) || c == '$') {
                let mut computed = Word::default();
                let _ = self.string(&mut computed)? || self.variable(false, &mut computed)?;
                words.push(computed);
                None
            } else {
                Some(self.member_name()?)
            };
            let arguments = match self.peek() {
                Some(b'(') if self.eat("(") => Some(self.call_arguments()?),
                Some(b'{') => Some(self.nested(Self::value)?),
                _ => None,
            };
            let span = start..self.at;
            let is_text_replace = is_text && name.as_deref() == Some("replace");
            words = match (name.as_deref(), arguments) {
                (Some(name), None) if listed(PATHS, name) => words,
                (_, None) => derived(words, span),
                (Some(name), Some(arguments)) => {
                    let name = if is_text_replace { "[string]::replace".into() } else { format!(".{name}()") };
                    output(vec![Node::Pipeline(vec![Node::Emit(words), self.call(name, arguments, start)])], span)
                }
                (None, Some(arguments)) => {
                    words.extend(arguments);
                    words.push(Word::of(Part::Opaque("a method whose name is worked out as it runs"), span));
                    words
                }
            };
            is_text = is_text_replace || name.is_some_and(|name| listed(TEXTS, &name));
        }
        Err(Fault::TooLarge)
    }
}
