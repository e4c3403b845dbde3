//! Makes text stay text: in a shell's word, and inside the small languages that commands carry.

use sayso_core::Shell;

/// One word that the shell passes on as exactly `text`. It is quoted only where it must be.
pub fn word(text: &str, shell: Shell) -> String {
    shell.word(text)
}

/// A path as one word that no program takes for an option, nor `awk` for an assignment.
pub fn path(path: &str, shell: Shell) -> String {
    word(&operand(path), shell)
}

pub(crate) fn operand(path: &str) -> String {
    let is_misread =
        path.starts_with(['-', '+', '!', '(', '~']) || (path.contains('=') && !path.starts_with(['/', '.']));
    if is_misread { format!("./{path}") } else { path.to_owned() }
}

/// `text` in single quotes.
pub fn single(text: &str, shell: Shell) -> String {
    shell.quoted(text)
}

/// `text` for a place between double quotes.
pub(crate) fn within_double(text: &str, shell: Shell) -> String {
    match shell {
        Shell::Fish => escape(text, "\\\"$"),
        Shell::PowerShell => prefix(text, "`\"$“”„", '`'),
        _ => escape(text, "\\\"$`"),
    }
}

/// `text` as a literal of the language that `form` names. `None` where it cannot be written.
pub(crate) fn within(form: &str, text: &str) -> Option<String> {
    let is_one_line = !text.contains('\n');
    Some(match form {
        "regex" if is_one_line => escape(text, r"\.*[^$"),
        "sed" if is_one_line => escape(text, r"\.*[^$/"),
        "ere" if is_one_line => escape(text, r"\.*[^$+?(){}|"),
        "sub" if is_one_line => escape(text, r"\&/"),
        "glob" => escape(text, r"\*?["),
        "like" => prefix(text, "`*?[]", '`'),
        "str" => format!("\"{}\"", escape(text, "\\\"").replace('\n', r"\n").replace('\t', r"\t")),
        "json" if is_number(text) || ["true", "false", "null"].contains(&text) => text.to_owned(),
        "json" => within("str", text)?,
        "sql" => format!("'{}'", text.replace('\'', "''")),
        "ident" => format!("\"{}\"", text.replace('"', "\"\"")),
        "raw" => text.to_owned(),
        _ => return None,
    })
}

/// Every cell of a sample is tested, several times, so this makes one pass.
pub(crate) fn is_number(text: &str) -> bool {
    let bytes = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let (whole, rest) = bytes.split_at(bytes.iter().take_while(|byte| byte.is_ascii_digit()).count());
    let is_fraction =
        matches!(rest, [b'.', digits @ ..] if !digits.is_empty() && digits.iter().all(u8::is_ascii_digit));
    !matches!(whole, [] | [b'0', _, ..]) && (rest.is_empty() || is_fraction)
}

fn escape(text: &str, special: &str) -> String {
    prefix(text, special, '\\')
}

fn prefix(text: &str, special: &str, mark: char) -> String {
    text.chars().flat_map(|c| special.contains(c).then_some(mark).into_iter().chain([c])).collect()
}
