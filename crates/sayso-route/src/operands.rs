//! Weighs how much the words after a program's name read as a sentence rather than as its operands.

use crate::Surroundings;
use crate::lexicon::Class;
use crate::script;
use crate::token::{Shape, Token};

/// The weight at which a line is a request.
pub const ENOUGH: i32 = 6;
/// Two of these make a request.
pub const HALF: i32 = ENOUGH / 2;
/// Tips the balance only together with other signs.
const SLIGHT: i32 = 1;
/// What `the` or `my` weighs. Shell syntax later in the line outweighs one, but not one with a preposition.
const STRONG: i32 = ENOUGH + 2;
/// A sentence shows itself early, and each word that counts costs a look at the disk.
const WORDS_WEIGHED: usize = 24;
/// Up to this many words can be a few operands, or one name without its quotes.
const FEW_WORDS: usize = 3;

/// The weight of `operands` after a program of the class `program`.
pub fn weigh(program: Class, operands: &[Token], around: &dyn Surroundings) -> i32 {
    let has_subcommand = program.is(Class::TOOLS) && opens_with_subcommand(operands);
    if program.is(Class::RUNNERS) && operands.first().is_some_and(|script| script.shape == Shape::Other) {
        return 0;
    }
    let is_skipped = |token: &&Token| program.is(Class::PLAIN_FLAGS) && token.shape == Shape::Flag;
    let flags = operands.iter().take_while(is_skipped).count();
    let operands = &operands[flags..];
    let reading = Reading { program, has_subcommand, after_flags: flags > 0 };

    // What follows a flag may be its value, as in `git commit -m fix the bug`, so only the words before one count.
    let end = operands.iter().position(|token| reading.ends_at(token)).unwrap_or(operands.len());
    let (words, rest) = operands.split_at(end);
    let names_programs = words.iter().all(|token| token.is(Class::PROGRAM)) && rest.is_empty();
    if names_programs || is_pair_of_names(program, words) || reading.ends_in_names(words) {
        return 0;
    }

    let (mut weight, mut signs) = (0, 0);
    for (at, token) in words.iter().enumerate().take(WORDS_WEIGHED) {
        let own = reading.weight(words, at);
        if own > 0 && !around.exists(token.text) {
            weight += own;
            signs += 1;
        }
    }
    if signs < reading.signs_needed(words) {
        weight = weight.min(HALF);
    }
    if weight > 0 {
        weight += SLIGHT * words.iter().skip(3).take(4).filter(|token| token.is(Class::LANGUAGE)).count() as i32;
    }
    if rest.iter().any(Token::is_syntax) {
        weight -= ENOUGH;
    }
    if ends_as_question(operands) {
        weight += ENOUGH;
    }
    weight
}

/// `all` is a target in `make all install`, and not in `make all scripts executable`.
fn opens_with_subcommand(operands: &[Token]) -> bool {
    let Some((first, rest)) = operands.split_first() else { return false };
    let is_about_things = || rest.iter().any(|token| token.is(Class::THINGS) || token.is(Class::ADVERBS));
    first.is(Class::SUBCOMMANDS) && !(first.word == "all" && is_about_things())
}

struct Reading {
    program: Class,
    /// The first operand is one that such a tool takes, which makes a command far likelier.
    has_subcommand: bool,
    /// Flags came first, so only grammar can still make a sentence of it.
    after_flags: bool,
}

impl Reading {
    fn ends_at(&self, token: &Token) -> bool {
        token.is_syntax()
            || matches!(token.text, "echo" | "printf")
            || self.program.is(Class::TOOLS) && token.is(Class::TEXT_FOLLOWS)
    }

    /// How many words must each suggest a sentence. Any one word can be a name or part of one, so it does not decide
    /// a line that is also a well-formed command, unless running that command by mistake would do harm.
    fn signs_needed(&self, words: &[Token]) -> usize {
        let (subcommand, operands) = words.split_at(usize::from(self.has_subcommand).min(words.len()));
        let opens_sentence = self.program.is(Class::LANGUAGE) || !self.program.is(Class::PROGRAM);
        let is_well_formed = operands.len() <= FEW_WORDS + subcommand.len()
            && (self.has_subcommand || !opens_sentence)
            && !operands.iter().any(is_only_prose);
        let does_harm = self.program.is(Class::DESTRUCTIVE)
            || subcommand.iter().any(|token| token.is(Class::DESTRUCTIVE))
            || operands.iter().any(|token| token.text.contains('*'));
        if is_well_formed && !does_harm { 2 } else { 1 }
    }

    /// Where a name is due, the last two words are one without its quotes, or two that are no phrase: `git add this that`.
    fn ends_in_names(&self, words: &[Token]) -> bool {
        let [before @ .., first, last] = words else { return false };
        let is_name_due = match before {
            [] => self.program.is(Class::READERS),
            [script] if script.shape == Shape::Other => self.program.is(Class::TOOLS),
            [verb] => self.has_subcommand && verb.is(Class::NAMING),
            [_, verb] if self.program.is(Class::WORDY) => verb.is(Class::SUBCOMMANDS),
            [_, operand] => self.has_subcommand && !operand.is(Class::LANGUAGE) && operand.word.is_ascii(),
            _ => false,
        };
        let points = |token: &Token| matches!(token.text, "this" | "that" | "these" | "those");
        let is_name = first.text == "my" && !last.is(Class::THINGS) && !last.ends_in_question_mark();
        is_name_due && (is_name || points(first) && points(last))
    }

    fn weight(&self, words: &[Token], at: usize) -> i32 {
        let (token, next) = (&words[at], words.get(at + 1));
        if at == 0 && (self.has_subcommand || self.is_pattern(next)) {
            return 0;
        }
        if is_title_case(token) && next.is_some_and(|next| next.text.starts_with(char::is_uppercase)) {
            return 0;
        }
        if self.program.is(Class::VERBS) && !self.has_subcommand && opens_long_phrase(&words[at..]) {
            return ENOUGH;
        }
        if !token.word.is_ascii() && !token.is(Class::LANGUAGE) && token.shape != Shape::Contraction {
            return self.foreign_weight(token, at);
        }
        let comma = if token.ends_clause() && next.is_some_and(|next| next.is(Class::LANGUAGE)) { HALF } else { 0 };
        // `which` and `who` take programs and users, so other words after them ask a question.
        let asked = self.program.is(Class::QUESTIONS) && token.is(Class::LANGUAGE) && !token.is(Class::PROGRAM);
        let asked = if asked && token.word.len() > 2 { HALF } else { 0 };
        comma + self.structure_weight(token, next).max(self.content_weight(words, at)).max(asked)
    }

    /// `grep the notes.txt` has a pattern and a file; `grep the logs` has neither.
    fn is_pattern(&self, next: Option<&Token>) -> bool {
        self.program.is(Class::PATTERNS) && !next.is_some_and(|next| next.is(Class::LANGUAGE))
    }

    fn structure_weight(&self, token: &Token, next: Option<&Token>) -> i32 {
        let leads = |class| next.is_some_and(|next| next.is(class));
        let leads_phrase = leads(Class::NOUN_PHRASE)
            || leads(Class::GRAMMAR)
            || next.is_some_and(|next| next.is_wordlike() && next.word.len() > 5);
        match token.word.as_str() {
            _ if token.shape == Shape::Contraction => STRONG,
            _ if self.program.is(Class::WORDY) && !token.is(Class::GRAMMAR) && !token.is(Class::QUESTIONS) => 0,
            "i" if token.text == "I" && next.is_some_and(|next| next.is_wordlike() && next.word.len() > 1) => STRONG,
            // Also a name, as in `touch a b c`.
            "a" | "an" | "i" if leads(Class::LANGUAGE) && next.is_some_and(|next| next.word.len() > 2) => ENOUGH,
            "a" | "an" | "i" => HALF * i32::from(next.is_some_and(|next| next.is_wordlike() && next.word.len() > 2)),
            // Also a target, as in `make all install`.
            "all" if next.is_some_and(|next| next.text.len() == 1 && next.is_wordlike()) => 0,
            "all" if leads(Class::LANGUAGE) && !(self.has_subcommand && leads(Class::SUBCOMMANDS)) => ENOUGH,
            "all" if next.is_some() && !self.program.is(Class::TOOLS) => ENOUGH,
            // Also packages, as in `npm install which debug`.
            _ if token.is(Class::QUESTIONS) && (self.has_subcommand || token.is(Class::PROGRAM)) => {
                if leads(Class::GRAMMAR) || leads(Class::NOUN_PHRASE) { ENOUGH } else { SLIGHT }
            }
            "please" | "pls" | "plz" => STRONG,
            _ if token.is(Class::GRAMMAR) || token.is(Class::QUESTIONS) => next.map_or(HALF + SLIGHT, |_| STRONG),
            _ if token.is(Class::ADVERBS) => self.unless_subcommand(ENOUGH),
            _ if !token.is(Class::STRUCTURE) || next.is_none() => 0,
            _ if token.is(Class::PARTICLES) && !leads_phrase => 2 * SLIGHT,
            _ if token.word.chars().count() == 1 || token.is(Class::COMMON) => SLIGHT,
            _ if self.program.is(Class::NAMES) && !leads(Class::LANGUAGE) => HALF,
            _ => self.unless_subcommand(ENOUGH),
        }
    }

    /// For lines with no grammar to go by: `find large files`, `kill node processes`.
    fn content_weight(&self, words: &[Token], at: usize) -> i32 {
        let (token, Some(before)) = (&words[at], at.checked_sub(1).map(|at| &words[at])) else { return 0 };
        if self.after_flags || self.program.is(Class::NAMES) || self.program.is(Class::WORDY) {
            return 0;
        }
        let after_verb = self.program.is(Class::VERBS) && before.is_wordlike();
        // `old docker images` has a name between the two.
        let qualifies = |token: &Token| token.is(Class::QUALIFIERS) || token.text == "a" && before.word.len() > 2;
        let qualified = before.is_wordlike() && words[at.saturating_sub(2)..at].iter().any(qualifies);
        if token.is(Class::THINGS) && (qualified || after_verb || before.text.parse::<u32>().is_ok()) {
            if qualified && self.program.is(Class::VERBS) { ENOUGH } else { self.unless_subcommand(ENOUGH) }
        } else if self.has_subcommand || self.program.is(Class::PATTERNS) {
            0
        } else if matches!(before.text, "port" | "process" | "pid") && token.word.parse::<u32>().is_ok() {
            ENOUGH
        } else if token.is(Class::NOUNS) && (qualified || before.is(Class::NOUNS)) {
            if after_verb && qualified { ENOUGH } else { HALF }
        } else {
            0
        }
    }

    /// A word outside ASCII that is in no list: a file's name, unless there are several or it has a sentence's marks.
    fn foreign_weight(&self, token: &Token, at: usize) -> i32 {
        let is_name = token.word.contains(['.', '/', '\\', '"', '\'', '_', '=']);
        let takes_names = self.program.is(Class::NAMES) || self.program.is(Class::PATTERNS) || self.has_subcommand;
        if is_name {
            0
        } else if script::has_sentence_marker(token.text) && !(at == 0 && self.program.is(Class::PATTERNS)) {
            STRONG
        } else if takes_names {
            SLIGHT
        } else if at == 0 && self.program.is(Class::TOOLS) || script::unspaced_length(token.text) >= 10 {
            ENOUGH
        } else {
            2 * SLIGHT
        }
    }

    fn unless_subcommand(&self, weight: i32) -> i32 {
        if self.has_subcommand { weight / 2 } else { weight }
    }
}

/// `mv in out`, `cp this that` and `mkdir my project`, but not `diff these files` or `touch all files`.
fn is_pair_of_names(program: Class, words: &[Token]) -> bool {
    let [first, second] = words else { return false };
    if first.is(Class::LINKS) && (second.is(Class::LINKS) || second.word == "out") && !second.is(Class::QUALIFIERS) {
        return true;
    }
    let names_new_thing = program.is(Class::NAMES) && !program.is(Class::VERBS) && first.word == "my";
    let is_determiner = first.is(Class::GRAMMAR) || first.word == "all" && second.is(Class::THINGS);
    (program.is(Class::PAIRS) || program.is(Class::NAMES))
        && first.word.is_ascii()
        && (!is_determiner || second.is(Class::STRUCTURE) || names_new_thing)
}

/// What nobody types as a bare operand.
fn is_only_prose(token: &Token) -> bool {
    token.shape == Shape::Contraction
        || matches!(token.text, "the" | "except")
        || token.ends_clause()
        || script::has_sentence_marker(token.text)
        || !token.text.is_ascii() && token.is(Class::STRUCTURE)
}

/// An article with names between it and its noun: `a python virtual environment`.
fn opens_long_phrase(words: &[Token]) -> bool {
    let [article, name, rest @ ..] = words else { return false };
    matches!(article.text, "a" | "an")
        && name.is_wordlike()
        && name.word.len() > 2
        && rest.iter().take(2).any(|token| token.is(Class::NOUNS) && token.word.len() > 2)
}

/// Before another capital, such a word is part of a name that lacks its quotes: `ls My Documents`.
fn is_title_case(token: &Token) -> bool {
    token.text.starts_with(char::is_uppercase) && token.text.ends_with(char::is_lowercase)
}

/// A final `?` is also a glob, so the line needs some grammar too.
fn ends_as_question(operands: &[Token]) -> bool {
    let words = || operands.iter().take_while(|token| token.shape != Shape::Operator);
    words().last().is_some_and(|last| last.ends_in_question_mark() && (last.is_wordlike() || last.text == "?"))
        && words().filter(|token| token.is(Class::LANGUAGE) && token.word.len() > 1).count() >= 2
}
