//! Which quoting is in force at the end of the first part of a command.
//!
//! Only plain syntax is followed. After anything else, the place is unknown.

use sayso_core::Shell;

use crate::text::{byte, byte_before, has_at, is_blank, is_identifier, skip};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place<'a> {
    Bare,
    /// Holds the text since the opening quote.
    Single(&'a str),
    Double(&'a str),
    Document(Document<'a>),
    Comment,
    Unknown,
    /// Any text would change the meaning of what is before it, such as a backslash.
    Unsafe,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Document<'a> {
    pub delimiter: &'a str,
    pub expands: bool,
    strips_tabs: bool,
}

pub fn after(text: &str, shell: Shell) -> Place<'_> {
    if shell == Shell::Cmd {
        return in_cmd(text);
    }
    let mut reader = Reader { text, shell, at: 0, open: Vec::new(), pending: None };
    while reader.at < text.len() {
        if let Err(place) = reader.step() {
            return place;
        }
    }
    match reader.open.last() {
        _ if reader.at > text.len() => Place::Unsafe,
        Some(&(b'\'', start)) => Place::Single(&text[start..]),
        Some(&(b'"', start)) => Place::Double(&text[start..]),
        _ => Place::Bare,
    }
}

fn in_cmd(text: &str) -> Place<'_> {
    let line = text.rsplit('\n').next().unwrap_or_default();
    match line.rsplit_once('"') {
        _ if text.contains('^') || line.contains(['%', '!']) => Place::Unknown,
        Some((_, quoted)) if line.matches('"').count() % 2 == 1 => Place::Double(quoted),
        _ => Place::Bare,
    }
}

struct Reader<'a> {
    text: &'a str,
    shell: Shell,
    at: usize,
    /// The open quotes and parentheses, each with the offset after it.
    open: Vec<(u8, usize)>,
    /// A here-document that starts after this line.
    pending: Option<Document<'a>>,
}

impl<'a> Reader<'a> {
    /// Reads one piece of syntax, or stops with the place if that is already decided.
    fn step(&mut self) -> Result<(), Place<'a>> {
        let (text, at) = (self.text, self.at);
        let (current, next) = (byte(text, at), byte(text, at + 1));
        let inside = self.open.last().map(|&(opener, _)| opener);
        let escape = if self.shell == Shell::PowerShell { b'`' } else { b'\\' };
        self.at += 1;
        match (inside, current) {
            // PowerShell takes typographic quotes for quotes.
            (_, 0x80..) if self.shell == Shell::PowerShell => return Err(Place::Unknown),
            (Some(b'\''), b'\'') | (Some(b'"'), b'"') | (Some(b'('), b')') => drop(self.open.pop()),
            (Some(b'\''), b'\\') if self.shell == Shell::Fish => self.at += 1,
            (Some(b'\''), _) => {}
            _ if current == escape => self.at += 1,
            (_, b'`') => return Err(Place::Unknown),
            (_, b'$') if matches!(next, b'{' | b'[') => self.at = plain_variable_end(text, at).ok_or(Place::Unknown)?,
            // PowerShell ends a subexpression by counting parentheses, also those in quotes.
            (_, b'$') if next == b'(' && self.shell == Shell::PowerShell => return Err(Place::Unknown),
            (_, b'$') if next == b'(' => {
                self.at += 1;
                self.enter_parenthesis()?;
            }
            (Some(b'"'), _) => {}
            _ => self.step_bare(current, next)?,
        }
        Ok(())
    }

    fn step_bare(&mut self, current: u8, next: u8) -> Result<(), Place<'a>> {
        let (text, at) = (self.text, self.at - 1);
        let is_posix = matches!(self.shell, Shell::Bash | Shell::Sh | Shell::Zsh);
        let follows_blank =
            byte_before(text, at).is_ascii_whitespace() && !matches!(byte(text, at.wrapping_sub(2)), b'\\' | b'`');
        match (current, next) {
            (b'$', b'\'' | b'"') | (b'@', b'\'' | b'"') if (current == b'$') == is_posix => return Err(Place::Unknown),
            (b'\'' | b'"', _) => self.open.push((current, self.at)),
            (b'(', _) => self.enter_parenthesis()?,
            // Subscripts and the operands of `[[` may be evaluated, however they are quoted.
            (b'[', _) if !is_blank(next) => return Err(Place::Unknown),
            (b'#', _) if follows_blank => {
                self.at = skip(text, at, |byte| byte != b'\n');
                if self.at == text.len() {
                    return Err(Place::Comment);
                }
                // At its prompt, zsh has no comments unless an option is set.
                if self.shell == Shell::Zsh && text[at..self.at].contains(['\'', '"', '`', '\\', '(', '<']) {
                    return Err(Place::Unknown);
                }
            }
            (b'#', _) | (b'\r', _) => return Err(Place::Unknown),
            (b'-', b'%') if self.shell == Shell::PowerShell => return Err(Place::Unknown),
            // The patterns of `case` close parentheses that never opened.
            (b'c', b'a') if !self.open.is_empty() && has_at(text, at, "case") => return Err(Place::Unknown),
            (b'<', b'<') if byte(text, at + 2) == b'<' => self.at += 2,
            (b'<', b'<') if is_posix => self.read_delimiter()?,
            (b'\n', _) if self.pending.is_some() => self.read_document()?,
            _ => {}
        }
        Ok(())
    }

    fn enter_parenthesis(&mut self) -> Result<(), Place<'a>> {
        let is_arithmetic = byte(self.text, self.at) == b'(';
        self.open.push((b'(', self.at));
        if is_arithmetic || self.pending.is_some() { Err(Place::Unknown) } else { Ok(()) }
    }

    fn read_delimiter(&mut self) -> Result<(), Place<'a>> {
        let text = self.text;
        let strips_tabs = byte(text, self.at + 1) == b'-';
        let word = skip(text, self.at + 1 + usize::from(strips_tabs), is_blank);
        let quote = Some(byte(text, word)).filter(|byte| b"'\"\\".contains(byte));
        let start = word + usize::from(quote.is_some());
        let end = skip(text, start, is_identifier);
        let closer = quote.filter(|&quote| quote != b'\\');
        self.at = end + usize::from(closer.is_some());
        if self.at >= text.len() {
            return Err(Place::Unsafe);
        }
        let is_plain = closer.is_none_or(|quote| byte(text, end) == quote) && b" \n|;>".contains(&byte(text, self.at));
        if start == end || !is_plain || self.pending.is_some() || !self.open.is_empty() {
            return Err(Place::Unknown);
        }
        self.pending = Some(Document { delimiter: &text[start..end], expands: quote.is_none(), strips_tabs });
        Ok(())
    }

    fn read_document(&mut self) -> Result<(), Place<'a>> {
        let document = self.pending.take().ok_or(Place::Unknown)?;
        for line in self.text[self.at..].split_inclusive('\n') {
            self.at += line.len();
            let unindented = if document.strips_tabs { line.trim_start_matches('\t') } else { line };
            if unindented.strip_suffix('\n') == Some(document.delimiter) {
                return Ok(());
            }
            if document.expands && line.ends_with('\\') {
                return Err(Place::Unsafe);
            }
            let nests =
                |(at, _)| matches!(byte(line, at + 1), b'(' | b'{' | b'[') && plain_variable_end(line, at).is_none();
            if document.expands
                && (line.contains(['`', '[']) || line.ends_with("\\\n") || line.match_indices('$').any(nests))
            {
                return Err(Place::Unknown);
            }
        }
        Err(Place::Document(document))
    }
}

/// The end of the `${NAME}` at an offset.
fn plain_variable_end(text: &str, dollar: usize) -> Option<usize> {
    let name_end = skip(text, dollar + 2, is_identifier);
    (byte(text, dollar + 1) == b'{' && byte(text, name_end) == b'}').then_some(name_end + 1)
}
