//! The front end for PowerShell: statement lists, pipelines and commands.
//!
//! tree-sitter-powershell is reported to miss typographic quotes and dashes, which can hide a command, and to reject
//! `--flag=value`. The tests compare this parser with PowerShell's own.
//!
//! .NET is lowered to calls, so that rules can judge it: `[IO.File]::Delete(x)` calls `[io.file]::delete`, a cast calls
//! `[int]`, and a method such as `.trim()` has its object piped in. A script block is judged where it is written, as
//! if it ran once for each piped item, and its value is `{` followed by its output.

mod expression;
mod member;
mod statement;
mod word;

use super::cursor::{Cursor, Parsed};
use super::{Fault, Node, Part, Redirect, RedirectKind, Scope, Script, Word};
pub use member::type_name;

struct PowerShell;
type Parser<'a> = Cursor<'a, PowerShell>;

pub fn parse(text: &str) -> Parsed<Script> {
    let mut parser = Parser::start(text, PowerShell);
    let script = parser.body()?;
    parser.finish(script)
}

impl Parser<'_> {
    fn skip_blanks(&mut self) -> Parsed<()> {
        loop {
            self.take_while(|c| c.is_whitespace() && !is_newline(c));
            if self.eat("<#") {
                self.at += self.rest().find("#>").ok_or(Fault::Unfinished)? + 2;
            } else if self.rest().get(..9).is_some_and(|start| start.eq_ignore_ascii_case("#requires")) {
                // It loads modules.
                return Err(self.fault());
            } else if self.eat("#") {
                self.take_while(|c| !is_newline(c));
            } else if self.rest().strip_prefix('`').is_some_and(|rest| rest.starts_with(char::is_whitespace)) {
                self.at += 1;
                if self.next_char()? == "\r" {
                    self.eat("\n");
                }
                self.peek().ok_or(Fault::Unfinished)?;
            } else {
                return Ok(());
            }
        }
    }

    fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks()?;
        while self.eat_if(is_newline) {
            self.skip_blanks()?;
        }
        Ok(())
    }

    fn at_end(&self) -> bool {
        self.peek_char().is_none_or(|c| is_newline(c) || ";)}|&".contains(c))
    }

    /// Whether more statements follow, after any separators.
    fn has_statement(&mut self) -> Parsed<bool> {
        self.skip_lines()?;
        while self.eat(";") {
            self.skip_lines()?;
        }
        Ok(!matches!(self.peek(), None | Some(b')' | b'}')))
    }

    fn list(&mut self) -> Parsed<Script> {
        let mut script = Script::new();
        while self.has_statement()? {
            self.nested(|parser| parser.statement(&mut script))?;
        }
        Ok(script)
    }

    fn pipelines(&mut self, script: &mut Script) -> Parsed<()> {
        let start = script.len();
        self.chain(script, Self::pipeline, Self::skip_lines)?;
        if self.eat("&") {
            let body = script.split_off(start);
            script.push(Node::Block(Scope::Background, body));
        } else if !self.at_end() {
            return Err(self.fault());
        }
        Ok(())
    }

    fn pipeline(&mut self) -> Parsed<Node> {
        let mut stages = vec![if self.at_expression() { self.expression_statement()? } else { self.command()? }];
        loop {
            // A pipe may also start the next line.
            let end = self.at;
            self.skip_lines()?;
            if self.rest().starts_with("||") || !self.eat("|") {
                self.at = end;
                return Ok(Node::piped(stages));
            }
            self.skip_lines()?;
            if self.at_expression() {
                return Err(self.fault());
            }
            stages.push(self.command()?);
        }
    }

    fn command(&mut self) -> Parsed<Node> {
        let (start, mut words, mut redirects) = (self.at, Vec::new(), Vec::new());
        let is_dot = self.rest().strip_prefix('.').is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_whitespace() || "{($".contains(c) || word::is_quote(c))
        });
        let is_called = self.eat("&") || (is_dot && self.eat("."));
        self.skip_blanks()?;
        if self.at_end() {
            return Err(self.fault());
        }
        let block = if is_called && self.peek() == Some(b'{') { Some(self.script_block()?) } else { None };
        if block.is_none() {
            let mut name = if is_called { self.argument()? } else { vec![self.bare_word()?] };
            // A variable may hold a script block, and a name that is put together is a way to hide one.
            if name.len() != 1 || !matches!(name[0].parts[..], [Part::Quoted(_)]) {
                name.push(Word::of(Part::Effect("runs a command whose name is worked out as it runs"), start..self.at));
            }
            words = name;
        }
        while self.skip_blanks().map(|()| !self.at_end())? {
            if !self.redirect(&mut redirects)? {
                self.parameter_or_arguments(&mut words)?;
            }
        }
        let node = match block {
            Some(body) => {
                let (name, span) = (format!("{{{start}"), start..self.at);
                words.insert(0, Word::quoted(&name, span.clone()));
                let body = Node::Block(Scope::Maybe, body).into();
                Node::Block(
                    Scope::Once,
                    vec![Node::Function { name, body, span: span.clone() }, Node::call(words, span)],
                )
            }
            None => match self.with_commas(&words) {
                Some(joined) => {
                    let span = start..self.at;
                    let other = expression::output(vec![Node::call(joined, span.clone())], span.clone());
                    Node::Block(Scope::Once, vec![Node::Expression(other), Node::call(words, span)])
                }
                None => Node::call(words, start..self.at),
            },
        };
        Ok(node.redirected(redirects))
    }

    /// A cmdlet receives `a,b` as two items and a program receives it as one word, so both readings are judged.
    fn with_commas(&self, words: &[Word]) -> Option<Vec<Word>> {
        let is_joined = |left: &Word, right: &Word| self.text.get(left.span.end..right.span.start) == Some(",");
        if !words.windows(2).any(|pair| is_joined(&pair[0], &pair[1])) {
            return None;
        }
        let copy = |part: &Part| match part {
            Part::Bare(text) => Part::Bare(text.clone()),
            Part::Quoted(text) => Part::Quoted(text.clone()),
            Part::Variable { name, .. } => Part::variable(name, false),
            _ => Part::Derived(Vec::new()),
        };
        let join = |items: &[Word]| {
            let parts =
                items.iter().flat_map(|item| [Part::Quoted(",".into())].into_iter().chain(item.parts.iter().map(copy)));
            Word { parts: parts.skip(1).collect(), span: items[0].span.start..items[items.len() - 1].span.end }
        };
        Some(words.chunk_by(is_joined).map(join).collect())
    }

    fn parameter_or_arguments(&mut self, words: &mut Vec<Word>) -> Parsed<()> {
        let start = self.at;
        if self.eat("--%") {
            self.take_while(|c| !is_newline(c) && c != '|');
            words.push(Word::of(Part::Opaque("`--%`, which passes text on unparsed"), start..self.at));
            return Ok(());
        }
        let mut name = None;
        if self.eat_if(is_dash) {
            let letters = self.take_while(|c| c.is_alphanumeric() || "_?-".contains(c));
            let is_whole = self.peek_char().is_none_or(|c| word::ends_word(c) && c != ',');
            if !letters.is_empty() && (is_whole || (!letters.starts_with('-') && self.eat(":"))) {
                let text = format!("-{}", &self.text[start..self.at].trim_start_matches(is_dash));
                let text = if letters.starts_with('-') { format!("-{letters}") } else { text };
                name = Some(Word::of(Part::Bare(text), start..self.at));
                if sets_variable(letters) {
                    words.push(Word::of(Part::Effect("stores output in a variable"), start..self.at));
                }
                if is_whole {
                    words.extend(name);
                    return Ok(());
                }
                self.skip_blanks()?;
            } else if self.ahead(|c| !word::ends_word(c) && !word::is_quote(c)).contains('`') {
                // A backtick escapes nothing in a parameter's name, but does in a word that only looks like one.
                return Err(Fault::Invalid(start));
            } else {
                self.at = start;
            }
        }
        loop {
            for word in self.argument()? {
                words.push(match name.take() {
                    Some(name) => {
                        Word { parts: name.parts.into_iter().chain(word.parts).collect(), span: start..self.at }
                    }
                    None => word,
                });
            }
            self.skip_blanks()?;
            if !self.eat(",") {
                return Ok(());
            }
            self.skip_lines()?;
        }
    }

    fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
        let stream = usize::from(self.peek().is_some_and(|byte| b"123456*".contains(&byte)));
        if !self.rest()[stream..].starts_with('>') {
            return Ok(false);
        }
        self.at += stream + 1;
        if self.eat("&1") {
            // After a bare word this is no redirection, so what follows is no comment.
            return if self.peek() == Some(b'#') { Err(self.fault()) } else { Ok(true) };
        }
        let kind = if self.eat(">") { RedirectKind::Append } else { RedirectKind::Write };
        self.skip_blanks()?;
        let start = self.at;
        let targets = self.argument().map_err(|fault| if self.at == start { Fault::Invalid(start) } else { fault })?;
        if !self.text[start..self.at].eq_ignore_ascii_case("$null") {
            redirects.extend(targets.into_iter().map(|target| Redirect { kind, target }));
        }
        Ok(true)
    }
}

/// Common parameters such as `-OutVariable`, which every cmdlet takes.
fn sets_variable(parameter: &str) -> bool {
    let parameter = parameter.to_ascii_lowercase();
    ["ov", "ev", "wv", "pv"].contains(&parameter.as_str())
        || ["outv", "errorv", "warningv", "informationv", "pipelinev"].iter().any(|start| parameter.starts_with(start))
}

fn is_newline(character: char) -> bool {
    matches!(character, '\n' | '\r')
}

fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2013}'..='\u{2015}')
}
