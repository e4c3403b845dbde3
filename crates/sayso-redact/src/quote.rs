//! Writes a value into a command so that the shell reads it as text, or says why that cannot be done.

use sayso_core::Shell;

use crate::PLACEHOLDER;
use crate::place::{self, Document, Place};
use crate::spans::Span;
use crate::text::{byte, byte_before, is_among, is_identifier, is_name, runs, skip, skip_back};

/// Programs and builtins that read their arguments or input as code, which undoes one level of quoting.
#[rustfmt::skip]
const EVALUATORS: &[&str] = &[
    "eval", "source", "trap", "alias", "let", "declare", "typeset", "sh", "bash", "dash", "ash", "ksh", "zsh", "fish",
    "csh", "tcsh", "pwsh", "powershell", "cmd", "call", "iex", "invoke-expression", "ssh", "su", "runuser", "watch",
    "xargs", "parallel", "script", "tmux", "screen", "at", "crontab", "expect", "awk", "sed", "perl", "python", "ruby",
    "node", "php", "osascript", "flock",
];

const POWERSHELL_SINGLE_QUOTES: &str = "'‘’‚‛";
const POWERSHELL_DOUBLE_SPECIALS: &str = "`$\"“”„";

/// Completes "cannot put the secret back: ...".
pub type Refusal = &'static str;

/// Returns the part of the command to replace, which covers the placeholder, and what to replace it by.
pub fn insert(command: &str, placeholder: Span, value: &str, shell: Shell) -> Result<(Span, String), Refusal> {
    let before = &command[..placeholder.start];
    let place = place::after(before, shell);
    if place == Place::Comment {
        return Ok((placeholder.clone(), command[placeholder].to_owned()));
    }
    if value.chars().any(|c| c.is_control() && !matches!(c, '\n' | '\t')) {
        return Err("it holds a control character");
    }
    if place == Place::Unsafe || joins_variable(before, place, shell) {
        return Err("it would join the syntax before it");
    }
    if starts_command(before, place, shell) {
        return Err("it would run as a program");
    }
    if !is_plain(value) && is_evaluated(command, &placeholder) {
        return Err("another program could read it as code");
    }
    if breaks_inner_quotes(place, value) {
        return Err("it would end a string inside the argument");
    }
    let text = match (place, shell) {
        (Place::Bare, Shell::PowerShell) => return powershell_word(command, placeholder, value),
        (Place::Double(_), Shell::Cmd) if !value.contains(['"', '%', '!', '\n']) && !value.ends_with('\\') => {
            value.to_owned()
        }
        (Place::Unknown, _) | (_, Shell::Cmd) if is_plain(value) => value.to_owned(),
        (_, Shell::Cmd) => return Err("cmd cannot quote it there"),
        (Place::Single(_), _) => in_single_quotes(value, shell),
        (Place::Bare, _) => format!("'{}'", in_single_quotes(value, shell)),
        (Place::Double(_), Shell::PowerShell) => escape(value, POWERSHELL_DOUBLE_SPECIALS, '`'),
        // Inside double quotes, nothing escapes `!` from history expansion.
        (Place::Double(_), _) => format!("\"'{}'\"", in_single_quotes(value, shell)),
        (Place::Document(document), _) => in_document(value, document)?,
        _ => return Err("the quoting around it is too involved"),
    };
    Ok((placeholder, text))
}

/// Every way in which [`insert`] may spell a value.
pub fn spellings(value: &str) -> [String; 6] {
    [
        value.to_owned(),
        in_single_quotes(value, Shell::Sh),
        in_single_quotes(value, Shell::Fish),
        in_single_quotes(value, Shell::PowerShell),
        escape(value, POWERSHELL_DOUBLE_SPECIALS, '`'),
        in_expanding_document(value),
    ]
}

/// Whether the value is text to every shell, at any depth of quoting.
fn is_plain(value: &str) -> bool {
    byte(value, 0).is_ascii_alphanumeric() && value.bytes().all(|byte| is_name(byte) || b"+/=".contains(&byte))
}

/// Whether the value would extend `$name`, or be read as the modifier or scope in `$name:`.
fn joins_variable(before: &str, place: Place, shell: Shell) -> bool {
    let stays_adjacent =
        shell == Shell::PowerShell || shell == Shell::Zsh && !matches!(place, Place::Bare | Place::Double(_));
    let before = before.strip_suffix(':').filter(|_| stays_adjacent).unwrap_or(before);
    let sigil = &before[..skip_back(before, before.len(), is_identifier)];
    let expands = !matches!(place, Place::Single(_) | Place::Document(Document { expands: false, .. }));
    expands && (sigil.ends_with('$') || sigil.ends_with("${"))
}

fn starts_command(before: &str, place: Place, shell: Shell) -> bool {
    let before = match place {
        Place::Bare => before,
        Place::Single("") | Place::Double("") => &before[..before.len() - 1],
        _ => return false,
    };
    let before = before.trim_end_matches([' ', '\t']);
    match shell {
        // There, a string is only run by the call operator.
        Shell::PowerShell => before.ends_with('&'),
        _ => before.is_empty() || before.ends_with([';', '|', '&', '(', '\n']) && !before.ends_with("\\\n"),
    }
}

/// An evaluator later in the same simple command does not count, since `sshpass -p SECRET ssh` passes it nothing.
fn is_evaluated(command: &str, placeholder: &Span) -> bool {
    let next_command = skip(command, placeholder.end, |byte| !b"|;&\n(".contains(&byte));
    runs(command, is_name).filter(|&(at, _)| at < placeholder.start || at > next_command).any(|(_, word)| {
        let program = word.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        is_among(program, EVALUATORS)
    })
}

/// Whether the value stands in a string of JSON or SQL, say, and holds that string's quote or escape.
fn breaks_inner_quotes(place: Place, value: &str) -> bool {
    let (Place::Single(inner) | Place::Double(inner)) = place else { return false };
    ['"', '\''].into_iter().any(|quote| inner.matches(quote).count() % 2 == 1 && value.contains([quote, '\\']))
}

fn escape(value: &str, specials: &str, escape: char) -> String {
    value.chars().flat_map(|c| specials.contains(c).then_some(escape).into_iter().chain([c])).collect()
}

fn in_single_quotes(value: &str, shell: Shell) -> String {
    match shell {
        Shell::Fish => escape(value, "\\'", '\\'),
        Shell::PowerShell => value
            .chars()
            .flat_map(|c| std::iter::repeat_n(c, 1 + usize::from(POWERSHELL_SINGLE_QUOTES.contains(c))))
            .collect(),
        _ => value.replace('\'', r"'\''"),
    }
}

fn in_expanding_document(value: &str) -> String {
    escape(value, "\\$`", '\\')
}

fn in_document(value: &str, document: Document) -> Result<String, Refusal> {
    if value.contains('\t') || value.split('\n').any(|line| document.delimiter.contains(line)) {
        return Err("it could end the here-document");
    }
    Ok(if document.expands { in_expanding_document(value) } else { value.to_owned() })
}

/// PowerShell does not join a quoted string to its neighbours, so the whole word goes into the quotes.
fn powershell_word(command: &str, placeholder: Span, value: &str) -> Result<(Span, String), Refusal> {
    let is_literal = |byte| is_name(byte) || b"/:=@+?".contains(&byte);
    let word_start = skip_back(command, placeholder.start, is_literal);
    let assigns = byte_before(command, word_start) == b'$' && byte_before(command, placeholder.start) == b'=';
    let start = if assigns { placeholder.start } else { word_start };
    let end = skip(command, placeholder.end, is_literal);
    let (prefix, suffix) = (&command[start..placeholder.start], &command[placeholder.end..end]);
    let is_whole =
        (assigns || b" \t\n(,".contains(&byte_before(command, start))) && b" \t\r\n),;|".contains(&byte(command, end));
    if !is_whole || prefix.contains(PLACEHOLDER) || suffix.contains(PLACEHOLDER) {
        return Err("it is part of a word that cannot be quoted");
    }
    Ok((start..end, format!("'{prefix}{}{suffix}'", in_single_quotes(value, Shell::PowerShell))))
}
