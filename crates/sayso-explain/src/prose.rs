//! Tells a command from a question, since `explain` is given both.

use sayso_core::Shell;
use sayso_guard::outline::{self, Piece};

use crate::descriptions;
use crate::table::{WORDS, is_among};

const OPENING_KEYWORDS: &str = "for while until if case select function begin switch";

pub fn looks_like_command(text: &str, is_installed: &dyn Fn(&str) -> bool) -> bool {
    let text = text.trim();
    let words: Vec<_> = text.split_whitespace().collect();
    let Some((&first, rest)) = words.split_first() else { return false };
    if is_among(OPENING_KEYWORDS, first) {
        return rest.is_empty() || (text.contains([';', '\n', '{']) && parses_with_syntax(text));
    }
    let name = first.split([';', '|', '&', '<', '>']).next().unwrap_or_default();
    let is_program = is_program(name, is_installed);
    let starts_with_syntax =
        first.starts_with(['(', '{', '[', '$', '!', ':', '>', '<']) || first.contains('=') || first.ends_with("()");
    let is_path = ["/", "./", "../", "~/"].iter().any(|start| first.starts_with(start));
    let bare = unquoted_words(rest);
    let leading_english = bare.iter().take_while(|word| !is_shell_word(word)).filter(|word| is_english(word)).count();
    let has_shell_word = rest.iter().any(|word| is_shell_word(word));
    if starts_with_syntax || is_path {
        return leading_english == 0 || parses_with_syntax(text);
    }
    if !is_program {
        // A program that is not installed still shows by the flag or operator right after it.
        let is_shaped = rest.iter().take(3).any(|word| is_flag(word) || is_among("| && || > >>", word));
        return is_shaped && !is_english(first) && leading_english == 0 && !bare.iter().any(|word| is_comparing(word));
    }
    if is_among("echo printf say", name) {
        return !bare.first().is_some_and(|word| is_comparing(word));
    }
    let has_operator = rest.iter().any(|word| is_among("| && || > >> <", word));
    let english = if WORDS.lists("wordy", name) { 0 } else { english_among_operands(&bare) };
    let is_question = bare.last().is_some_and(|last| {
        last.strip_suffix('?').is_some_and(|word| word.len() > 1 && word.chars().all(char::is_alphabetic))
    });
    // One such word can be an operand, as in `grep -c the notes.txt`.
    let is_prose = is_question || bare.iter().any(|word| is_comparing(word)) || english > usize::from(has_shell_word);
    (has_operator && leading_english < 2) || !is_prose
}

/// Leaves out the words that are as likely operands: `cp a b`, `man less`.
fn english_among_operands(words: &[&str]) -> usize {
    let is_operand = |at: usize| match words.get(at + 1) {
        Some(next) => words[at].len() == 1 && next.len() == 1,
        None => words[at].len() == 1 || descriptions::find(words[at], Shell::Bash).is_some(),
    };
    (0..words.len()).filter(|&at| (is_english(words[at]) || WORDS.lists("topic", words[at])) && !is_operand(at)).count()
}

fn is_program(name: &str, is_installed: &dyn Fn(&str) -> bool) -> bool {
    let is_cmdlet = name.contains('-') && descriptions::find(name, Shell::PowerShell).is_some();
    !name.is_empty() && (is_cmdlet || descriptions::find(name, Shell::Bash).is_some() || is_installed(name))
}

fn parses_with_syntax(text: &str) -> bool {
    let has_syntax = |pieces: Vec<Piece>| pieces.iter().any(|piece| !matches!(piece, Piece::Command(_)));
    [Shell::Zsh, Shell::Fish].into_iter().any(|shell| outline::pieces(text, shell).is_ok_and(has_syntax))
}

/// Up to the first quote, comment or message: `git commit -m fix the bug` has only lost its quotes.
fn unquoted_words<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let is_open = |word: &&str| {
        !word.starts_with(['"', '\'', '#']) && !word.contains("=\"") && !is_among("-m -am --message", word)
    };
    words.iter().copied().take_while(is_open).collect()
}

pub fn is_flag(word: &str) -> bool {
    word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphanumeric)
}

fn is_shell_word(word: &str) -> bool {
    is_flag(word) || word.trim_end_matches(['.', '?']).contains(['/', '.', '*', '$', '|', '>', '<', '=', '~', '"'])
}

fn is_english(word: &str) -> bool {
    WORDS.lists("grammar", &word.trim_end_matches([',', '?', '.']).to_lowercase()) || is_comparing(word)
}

fn is_comparing(word: &str) -> bool {
    WORDS.lists("comparing", word.trim_end_matches('.'))
}
