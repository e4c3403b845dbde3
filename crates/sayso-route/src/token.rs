//! Cuts a line into tokens and says what each looks like.
//!
//! This is no shell's grammar: the line may be for any of four shells, or a sentence that none of them can parse.

use crate::lexicon::Class;
use crate::script;

/// What a line is has long been plain by then.
const MOST_TOKENS: usize = 128;
const OPERATORS: &[char] = &['|', ';', '&', '<', '>'];
const OPENING: &[char] = &['(', '¿', '¡', '“', '«'];
const CLOSING: &[char] = &[',', '.', '?', '!', ':', ')', '”', '»', '…', '？', '。', '！', '，', '؟'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Letters only, with any punctuation around them.
    Word,
    /// `what's`, `l'espace`.
    Contraction,
    /// `-l`, `--all`, or Windows' `/q`.
    Flag,
    /// A run of `| ; & < >`, or the start of a block or a condition.
    Operator,
    /// A path, a number, a glob, a quoted string, a hyphenated name or an expansion.
    Other,
}

#[derive(Debug)]
pub struct Token<'a> {
    /// As typed.
    pub text: &'a str,
    /// In lower case, without the punctuation around it.
    pub word: String,
    pub shape: Shape,
    pub class: Class,
}

impl<'a> Token<'a> {
    fn new(text: &'a str) -> Self {
        let word = text.trim_start_matches(OPENING).trim_end_matches(CLOSING).to_lowercase();
        let shape = if text.starts_with(OPERATORS) || text == "{" || text.starts_with("($") {
            Shape::Operator
        } else if matches!(text.as_bytes(), [b'-', _, ..] | [b'/', b'a'..=b'z' | b'A'..=b'Z']) {
            Shape::Flag
        } else if is_contraction(&word) {
            Shape::Contraction
        } else if !word.is_empty() && word.chars().all(script::is_letter) {
            Shape::Word
        } else {
            Shape::Other
        };
        Token { text, class: Class::of(&word), word, shape }
    }

    pub fn is(&self, class: Class) -> bool {
        self.class.is(class)
    }

    pub fn is_wordlike(&self) -> bool {
        matches!(self.shape, Shape::Word | Shape::Contraction)
    }

    pub fn is_syntax(&self) -> bool {
        matches!(self.shape, Shape::Flag | Shape::Operator)
    }

    pub fn ends_in_question_mark(&self) -> bool {
        self.text.ends_with(['?', '？', '؟'])
    }

    /// Whether it is a word that ends a clause, as in `yes, do it`.
    pub fn ends_clause(&self) -> bool {
        self.is_wordlike() && self.text.ends_with([',', '，'])
    }
}

/// The first tokens of the line, up to any comment.
pub fn split(line: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while tokens.len() < MOST_TOKENS && !rest.is_empty() && !rest.starts_with('#') {
        let (text, after) = rest.split_at(token_length(rest));
        tokens.push(Token::new(text));
        rest = after.trim_start();
    }
    tokens
}

fn token_length(rest: &str) -> usize {
    if rest.starts_with(OPERATORS) {
        return rest.find(|c| !OPERATORS.contains(&c)).unwrap_or(rest.len());
    }
    let ends = |c: char| c.is_whitespace() || OPERATORS.contains(&c);
    let bare = &rest[..rest.find(ends).unwrap_or(rest.len())];
    // The apostrophe of `what's` or `users'` opens no string.
    let trimmed = bare.trim_end_matches(CLOSING);
    if is_contraction(&trimmed.to_lowercase()) || trimmed.strip_suffix("s'").is_some_and(is_letters) {
        return bare.len();
    }
    let mut quote = None;
    let mut chars = rest.char_indices();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (None | Some('"'), '\\') => _ = chars.next(),
            (None, '"' | '\'' | '`') => quote = Some(c),
            (None, c) if ends(c) => return at,
            (Some(open), c) if c == open => quote = None,
            _ => {}
        }
    }
    rest.len()
}

/// English endings and Romance elisions only, so that `o'brien` stays a name.
fn is_contraction(word: &str) -> bool {
    let Some((before, after)) = word.split_once(['\'', '’']) else { return false };
    let english = matches!(after, "s" | "t" | "d" | "m" | "re" | "ve" | "ll");
    let elided = matches!(before, "l" | "d" | "j" | "c" | "n" | "m" | "s" | "qu" | "cos" | "dov" | "dell" | "aujourd");
    is_letters(before) && (english || elided && after.split('-').all(is_letters))
}

fn is_letters(text: &str) -> bool {
    !text.is_empty() && text.chars().all(char::is_alphabetic)
}
