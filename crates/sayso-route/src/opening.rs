//! Judges a line by what its first word is: a command, a word of some language, or neither.

use crate::lexicon::Class;
use crate::operands::{self, ENOUGH, HALF};
use crate::token::{Shape, Token};
use crate::{Surroundings, script, typo};

/// More than any real line has. Each costs a search of `PATH`.
const MOST_WRAPPERS: usize = 4;

/// Whether a line that passed the gate is a request. `runs` is whether the shell could run its first word.
pub fn is_request(tokens: &[Token], runs: bool, around: &dyn Surroundings) -> bool {
    let (tokens, runs) = unwrap(tokens, runs, around);
    let Some((first, rest)) = tokens.split_first() else { return false };
    if first.is(Class::TAKES_TEXT) && (runs || !first.is(Class::LANGUAGE) || opens_with_subcommand(rest)) {
        false
    } else if runs {
        after_command(first, rest, around)
    } else if rest.is_empty() {
        alone(first)
    } else if is_short_alias(first, rest) {
        false
    } else if first.is(Class::PROGRAM) {
        after_missing_program(first, rest, around)
    } else if first.is(Class::LANGUAGE) || first.shape == Shape::Contraction || first.ends_clause() {
        after_plain_word(first, rest, around)
    } else {
        after_unknown_word(first, rest, around)
    }
}

/// Steps over `sudo`, `time` and the like where a program follows, since that program decides what its operands mean.
fn unwrap<'a>(mut tokens: &'a [Token<'a>], mut runs: bool, around: &dyn Surroundings) -> (&'a [Token<'a>], bool) {
    for _ in 0..MOST_WRAPPERS {
        let [wrapper, next, ..] = tokens else { break };
        let is_mistyped = || !runs && wrapper.class == Class::NONE && typo::is_slip_for(&wrapper.word, "sudo");
        let is_program = || next.is(Class::PROGRAM) || around.is_command(next.text);
        if !(wrapper.is(Class::WRAPPERS) || is_mistyped()) || next.is(Class::STRUCTURE) || !is_program() {
            break;
        }
        (tokens, runs) = (&tokens[1..], true);
    }
    (tokens, runs)
}

/// A letter before one word is an alias from another machine, as in `z projects`, though it is a word somewhere.
fn is_short_alias(first: &Token, rest: &[Token]) -> bool {
    first.text.len() == 1
        && first.text != "I"
        && first.is_wordlike()
        && matches!(rest, [next] if !next.ends_in_question_mark())
}

/// Without `all`, which follows a verb more often than it follows a tool that is unknown here.
fn opens_with_subcommand(rest: &[Token]) -> bool {
    rest.first().is_some_and(|next| next.is(Class::SUBCOMMANDS) && next.word != "all")
}

fn after_command(first: &Token, rest: &[Token], around: &dyn Surroundings) -> bool {
    let texts: Vec<&str> = rest.iter().take(3).map(|token| token.word.as_str()).collect();
    match (first.text, texts.as_slice()) {
        ("who", ["am", "i"]) if !rest.iter().any(Token::ends_in_question_mark) => return false,
        ("for" | "select" | "case", [_, "in", ..]) => return is_sentence_despite_in(rest, around),
        ("for", _) if rest.first().is_some_and(|next| next.text.starts_with(['(', '/', '%'])) => return false,
        _ => {}
    }
    // An alias or a program unknown here may well take free text, as one for `git commit -m` does.
    let is_familiar = first.is(Class::PROGRAM) || first.is(Class::LANGUAGE);
    let goes_on_as_sentence = rest.first().is_some_and(|next| {
        next.is(Class::STRUCTURE) || next.shape == Shape::Contraction || script::has_sentence_marker(next.text)
    });
    (is_familiar || goes_on_as_sentence) && operands::weigh(first.class, rest, around) >= ENOUGH
}

/// `for x in …` is a loop whatever its words are, unless it has no shell syntax and much grammar.
fn is_sentence_despite_in(rest: &[Token], around: &dyn Surroundings) -> bool {
    let [name, _, items @ ..] = rest else { return false };
    (name.is(Class::THINGS) || name.is(Class::GRAMMAR))
        && !items.iter().any(Token::is_syntax)
        && operands::weigh(Class::NONE, items, around) >= ENOUGH
}

/// One word is a typo or a missing program, unless it is plainly said to someone.
fn alone(word: &Token) -> bool {
    word.is(Class::GREETINGS)
        || word.is_wordlike() && word.ends_in_question_mark()
        || script::unspaced_length(word.text) >= 4 && !has_extension(word.text)
        || script::has_sentence_marker(word.text)
}

fn has_extension(text: &str) -> bool {
    text.rsplit_once('.').is_some_and(|(_, end)| !end.is_empty() && end.is_ascii())
}

/// A well-known program that is not installed is read as if it were, so that it stays "command not found".
fn after_missing_program(first: &Token, rest: &[Token], around: &dyn Surroundings) -> bool {
    // `Kill Spotify` and `copy everything`, but not `copy a.txt b.txt` or `bundle install`.
    let is_prose = first.is(Class::LANGUAGE) && !first.is(Class::TOOLS) && !rest.iter().any(Token::is_syntax);
    let is_capitalised = first.text.starts_with(char::is_uppercase);
    let is_content = |token: &Token| token.is(Class::NOUN_PHRASE) || token.is(Class::GRAMMAR);
    // One noun is as likely to be the name of a file: `unzip pictures`.
    let has_plain_word = first.is(Class::VERBS)
        && (rest.len() > 1 || rest.iter().any(has_function))
        && rest.iter().any(|token| is_content(token) && !token.is(Class::SUBCOMMANDS));
    first.ends_clause()
        || is_prose
            && (is_capitalised
                || has_plain_word && rest.iter().all(|token| token.is_wordlike() && token.word.len() > 1))
        || operands::weigh(first.class, rest, around) >= ENOUGH
}

/// The shell could only answer "command not found", so the line is a request unless it is shaped like a command.
fn after_plain_word(first: &Token, rest: &[Token], around: &dyn Surroundings) -> bool {
    if first.is(Class::QUESTIONS) || first.is(Class::GRAMMAR) || first.shape == Shape::Contraction {
        // `it status` and `is -l` are slips for `git` and `ls`.
        return !is_slip(first, rest) && rest.iter().any(|token| token.shape != Shape::Flag);
    }
    if is_slip(first, rest) {
        return operands::weigh(Class::TOOLS, rest, around) >= ENOUGH;
    }
    let has_grammar = rest.iter().any(has_function);
    if rest.iter().any(Token::is_syntax) {
        let opens_with_word = rest.first().is_some_and(Token::is_wordlike);
        let quotes_command = matches!(first.word.as_str(), "explain" | "describe" | "fix" | "undo");
        let compares = rest.iter().any(|token| token.is(Class::THINGS));
        return opens_with_word && (has_grammar || quotes_command || compares);
    }
    if !has_grammar && is_script_call(first, rest) {
        return false;
    }
    // A noun before a subcommand is some tool: `server start`, `app deploy web`.
    let is_tool = rest.first().is_some_and(|next| next.is(Class::SUBCOMMANDS) && !next.is(Class::NOUN_PHRASE));
    let is_noun = first.is(Class::NOUNS) && !first.is(Class::VERBS);
    has_grammar || !is_noun || !is_tool && rest.iter().any(|token| token.is(Class::LANGUAGE))
}

/// Whether the word holds a sentence together, as opposed to naming something.
fn has_function(token: &Token) -> bool {
    token.is(Class::STRUCTURE) || token.shape == Shape::Contraction
}

/// People name scripts and aliases after English words, so one or two words after such a name are its arguments,
/// unless one of them is something that requests are about: `push origin main`, but not `restart nginx`.
fn is_script_call(first: &Token, rest: &[Token]) -> bool {
    let is_topic = |token: &Token| {
        token.is(Class::THINGS)
            || token.is(Class::ADVERBS)
            || !token.is(Class::SUBCOMMANDS) && (token.is(Class::NOUN_PHRASE) || token.is(Class::PROGRAM))
    };
    let is_name = first.text == first.word && first.text.is_ascii() && !first.is(Class::GREETINGS);
    is_name && rest.len() <= 2 && !rest.iter().any(|token| is_topic(token) || token.ends_in_question_mark())
}

/// A real word that is a slip for a tool before one of its subcommands: `get status`, `got push`.
fn is_slip(first: &Token, rest: &[Token]) -> bool {
    let reads_on = rest.iter().skip(1).any(|token| token.is(Class::STRUCTURE) || token.is(Class::NOUNS));
    opens_with_subcommand(rest) && !reads_on && typo::meant(&first.word).is(Class::TOOLS)
}

/// A typo, a program unknown here, or a word that the lists lack.
fn after_unknown_word(first: &Token, rest: &[Token], around: &dyn Surroundings) -> bool {
    let has_syntax = rest.iter().any(Token::is_syntax);
    if !first.word.is_ascii() && !has_extension(first.text) {
        let opens_with_flag = rest.first().is_some_and(|next| next.shape == Shape::Flag);
        return script::unspaced_length(first.text) > 0 || !opens_with_flag && !typo::is_in_wrong_layout(&first.word);
    }
    let meant = typo::meant(&first.word);
    if meant.is(Class::TAKES_TEXT) && !meant.is(Class::LANGUAGE) {
        return false;
    }
    let has_subcommand = opens_with_subcommand(rest);
    let program = if has_subcommand || meant.is(Class::TOOLS) { Class::union(&[meant, Class::TOOLS]) } else { meant };
    let mut weight = operands::weigh(program, rest, around);
    if meant == Class::NONE && !has_subcommand && !has_syntax && first.shape == Shape::Word {
        weight += unlisted_language_weight(rest);
    }
    // Without a function word, all that speaks for a sentence is words that a tool could take as well.
    let has_grammar = rest.iter().any(|token| has_function(token) || !token.text.is_ascii());
    weight >= if has_grammar { ENOUGH } else { ENOUGH + HALF }
}

/// A run of bare words with no subcommand among them is a sentence in a language that the lists do not cover.
fn unlisted_language_weight(rest: &[Token]) -> i32 {
    let weight = |token: &Token| match token.shape {
        Shape::Word if token.is(Class::SUBCOMMANDS) => -HALF,
        Shape::Word if token.is(Class::PROGRAM) && !token.is(Class::LANGUAGE) => 0,
        Shape::Word if !token.word.is_ascii() || token.is(Class::THINGS) || token.is(Class::VERBS) => HALF + 1,
        Shape::Word if token.word.len() > 1 => 2,
        _ => 0,
    };
    // A few unknown words could still be a tool's operands.
    (rest.iter().map(weight).sum::<i32>() - 1).max(0)
}
