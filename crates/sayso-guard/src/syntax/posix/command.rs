//! Simple commands, with their assignments, redirections and here-documents.

use std::cell::OnceCell;
use std::rc::Rc;

use sayso_core::Shell;

use super::{Parsed, Parser};
use crate::syntax::{Assignment, Command, Fault, Node, Part, Redirect, RedirectKind, Word, is_name, name_length};

/// A here-document whose body starts after the next line break.
pub(super) struct PendingDocument {
    delimiter: String,
    expands: bool,
    strips_tabs: bool,
    body: Rc<OnceCell<Word>>,
}

/// Longest first, since the first that fits is taken.
const OPERATORS: [&str; 12] = ["&>>", "<<<", "<<-", "&>", "<<", "<>", "<&", ">>", ">|", ">&", "<", ">"];
const DECLARERS: [&str; 5] = ["declare", "export", "local", "readonly", "typeset"];

impl Parser<'_> {
    pub(super) fn simple_command(&mut self) -> Parsed<Node> {
        let start = self.at;
        let mut command = Command { span: start..start, ..Command::default() };
        let mut redirects = Vec::new();
        loop {
            if self.redirect(&mut redirects)? {
                // Redirections may stand anywhere among the words.
            } else if !self.at_word() || (self.dialect.shell == Shell::Zsh && self.token() == "}") {
                break;
            } else if let Some(assignment) = self.assignment(&command.words)? {
                command.assignments.push(assignment);
            } else {
                command.words.push(self.word()?);
            }
            command.span.end = self.at;
            self.skip_blanks();
        }
        if let [word] = command.words.as_slice()
            && let Some(name) = word.bare()
            && command.span == word.span
            && self.eat_empty_parentheses()
        {
            return self.function(name, start);
        }
        if command.span.is_empty() {
            return Err(self.fault());
        }
        let node = Node::Command(command);
        Ok(if redirects.is_empty() { node } else { Node::Redirected(Box::new(node), redirects) })
    }

    fn assignment(&mut self, before: &[Word]) -> Parsed<Option<Assignment>> {
        let start = self.at;
        let (name, after) = self.rest().split_at(name_length(self.rest()));
        let declares_list = |first: &Word| after.starts_with("=(") && DECLARERS.contains(&first.bare().unwrap_or(""));
        let appends = after.starts_with("+=");
        if !is_name(name) || !(appends || after.starts_with('=')) || !before.first().is_none_or(declares_list) {
            return Ok(None);
        }
        self.at += name.len() + 1 + usize::from(appends);
        let earlier = || Part::variable(name, false);
        let mut values = Vec::new();
        if self.eat("(") {
            values.extend(appends.then(|| Word { parts: vec![earlier()], span: start..self.at }));
            values.extend(self.words_until_parenthesis()?);
        } else {
            let mut value = if self.at_word() { self.word()? } else { Word::default() };
            value.parts.splice(0..0, [if appends { earlier() } else { Part::Quoted(String::new()) }]);
            for part in &mut value.parts {
                if let Part::Variable { splits, .. } | Part::Output { splits, .. } = part {
                    *splits = false;
                }
            }
            values.push(value);
        }
        Ok(Some(Assignment { name: name.into(), values, span: start..self.at }))
    }

    /// Takes a redirection if one starts here.
    pub(super) fn redirect(&mut self, redirects: &mut Vec<Redirect>) -> Parsed<bool> {
        let start = self.at;
        let rest = self.rest().trim_start_matches(|c: char| c.is_ascii_digit());
        if !rest.starts_with(['<', '>', '&'])
            || rest.starts_with("<(")
            || rest.starts_with(">(")
            || self.range_length().is_some()
        {
            return Ok(false);
        }
        // To dash, `&>` ends a background command and starts another.
        let ampersand_counts = self.dialect.shell != Shell::Sh && rest.len() == self.rest().len();
        let fits = |operator: &&str| rest.starts_with(operator) && (ampersand_counts || !operator.starts_with('&'));
        let Some(operator) = OPERATORS.into_iter().find(fits) else { return Ok(false) };
        self.at = self.text.len() - rest.len() + operator.len();
        let _ = self.dialect.shell == Shell::Zsh && operator.ends_with('>') && self.eat("!");
        self.skip_blanks();
        let mut target = self.word()?;
        let is_descriptor = target.bare().is_some_and(|text| text.bytes().all(|b| b.is_ascii_digit() || b == b'-'));
        let kind = match operator {
            "<&" | ">&" if is_descriptor => return Ok(true),
            "<<" | "<<-" => {
                target.parts = vec![self.announce_document(&target, operator == "<<-")?];
                RedirectKind::Text
            }
            "<<<" => RedirectKind::Text,
            "<" | "<&" => RedirectKind::Read,
            ">>" | "&>>" => RedirectKind::Append,
            _ => RedirectKind::Write,
        };
        target.span.start = start;
        redirects.push(Redirect { kind, target });
        Ok(true)
    }

    fn announce_document(&mut self, marker: &Word, strips_tabs: bool) -> Parsed<Part> {
        let mut delimiter = String::new();
        for part in &marker.parts {
            let (Part::Bare(text) | Part::Quoted(text)) = part else { return Err(Fault::Invalid(marker.span.start)) };
            delimiter.push_str(text);
        }
        let body = Rc::new(OnceCell::new());
        let expands = marker.bare().is_some();
        self.dialect.documents.push(PendingDocument { delimiter, expands, strips_tabs, body: Rc::clone(&body) });
        Ok(Part::Deferred(body))
    }

    pub(super) fn read_documents(&mut self) -> Parsed<()> {
        for document in std::mem::take(&mut self.dialect.documents) {
            let start = self.at;
            let end = self.skip_document(&document)?;
            let mut body = Word { parts: Vec::new(), span: start..end };
            if document.expands {
                self.section(start, end).expanding_text(&mut body, None).map_err(|fault| fault.within(start))?;
            } else {
                body.push_text(&self.text[start..end], true);
            }
            document.body.get_or_init(|| body);
        }
        Ok(())
    }

    /// Moves past the closing line, and returns where the body ends.
    fn skip_document(&mut self, document: &PendingDocument) -> Parsed<usize> {
        let (mut end, mut joined) = (self.at, String::new());
        for line in self.rest().split_inclusive('\n') {
            self.at += line.len();
            let line = line.strip_suffix('\n').unwrap_or(line);
            let line = if document.strips_tabs { line.trim_start_matches('\t') } else { line };
            joined.push_str(line);
            // Continued lines are joined before they are compared with the delimiter.
            if document.expands && (line.len() - line.trim_end_matches('\\').len()) % 2 == 1 {
                joined.pop();
            } else if joined == document.delimiter {
                return Ok(end);
            } else {
                joined.clear();
                end = self.at;
            }
        }
        Err(Fault::Unfinished)
    }
}

impl Fault {
    /// The same fault in a part that is already closed, which more lines cannot mend.
    pub(super) fn within(self, start: usize) -> Self {
        if self == Self::TooLarge { self } else { Self::Invalid(start) }
    }
}
