//! The user's aliases and functions, read from the ways in which each shell lists them.

use sayso_core::{Shell, UserCommand};
use sayso_guard::outline::outline;

/// `word` says what `value` is: one alias or function, or the shell's own listing of all.
pub fn read(word: &str, value: &str, shell: Shell) -> Vec<UserCommand> {
    let named = |name: &str, body: &str, is_alias| UserCommand { name: name.into(), body: body.into(), is_alias };
    let mut found = match (word.split_once(' '), word, shell) {
        (Some((kind, name)), ..) => vec![named(name, value, kind == "alias")],
        (_, "aliases", _) => bash_aliases(value).map(|(name, body)| named(&name, &body, true)).collect(),
        (_, "functions", Shell::Fish) => fish_functions(value).map(|(name, body)| named(name, &body, false)).collect(),
        (_, "functions", _) => bash_functions(value).map(|(name, body)| named(name, body, false)).collect(),
        _ => Vec::new(),
    };
    found.retain(|UserCommand { name, body, is_alias }| {
        let is_plain = name.chars().all(|character| character.is_alphanumeric() || "_-.:+@,".contains(character));
        let is_ours = name == "sayso" || name.starts_with("__sayso");
        !name.is_empty() && (is_plain || *is_alias) && !is_ours && !is_stub(body)
    });
    found
}

/// zsh has not read such a function yet.
pub fn is_stub(body: &str) -> bool {
    body.trim_start().starts_with("builtin autoload -X")
}

/// Whether a `!` in it names an earlier command, as it does at a prompt and not in a script.
pub fn recalls_history(command: &str) -> bool {
    let (mut quote, mut before, mut letters) = (None, ' ', command.chars().peekable());
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\'' | '"', None) => quote = Some(letter),
            (_, Some(open)) if letter == open => quote = None,
            (_, Some('\'')) => {}
            ('\\', _) => drop(letters.next()),
            ('!', _) if !"$[{".contains(before) && letters.peek().is_some_and(|next| !" \t\n=(\"".contains(*next)) => {
                return true;
            }
            _ => {}
        }
        before = letter;
    }
    false
}

/// The parts of `text` that each start with a line for which `is_head` holds.
fn sections(text: &str, is_head: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    let starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1));
    let starts: Vec<usize> = starts.filter(|&start| is_head(&text[start..])).chain([text.len()]).collect();
    (1..starts.len()).map(move |index| &text[starts[index - 1]..starts[index]])
}

fn bash_aliases(listing: &str) -> impl Iterator<Item = (String, String)> {
    sections(listing, |rest| rest.starts_with("alias ")).filter_map(|line| {
        let call = outline(line, Shell::Bash).ok()?.calls.pop()?;
        let (name, body) = call.words.last().filter(|word| word.is_fully_known)?.known.split_once('=')?;
        Some((name.into(), body.into()))
    })
}

fn bash_functions(listing: &str) -> impl Iterator<Item = (&str, &str)> {
    let is_head = |rest: &str| {
        let name_end = rest.find([' ', '\n']).filter(|&end| end > 0);
        name_end.is_some_and(|end| rest[end..].starts_with(" () \n{ \n"))
    };
    sections(listing, is_head).filter_map(|text| {
        let (name, body) = text.trim_end().split_once(" () \n")?;
        // An exported function is followed by a line that says so.
        Some((
            name,
            body.rsplit_once("\ndeclare -f").filter(|(_, rest)| !rest.contains('\n')).map_or(body, |parts| parts.0),
        ))
    })
}

/// Each follows a comment on where it was defined. Its named arguments become part of its body.
fn fish_functions(listing: &str) -> impl Iterator<Item = (&str, String)> {
    sections(listing, |rest| rest.starts_with("# Defined ")).filter_map(|text| {
        let (head, body) = text.split_once("\nfunction ")?.1.split_once('\n')?;
        let names = head.rsplit_once(" --argument").map_or("", |(_, names)| names).split(' ').skip(1);
        let names = names.take_while(|name| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_'));
        let arguments: String = names.zip(1..).map(|(name, place)| format!("set -l {name} $argv[{place}]\n")).collect();
        Some((head.split(' ').next()?, arguments + body.trim_end().strip_suffix("end")?))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_bare_mark_before_a_word_recalls_history() {
        for recalling in ["echo hi!!", "echo \"it's !rm\"", "rm !$"] {
            assert!(super::recalls_history(recalling), "{recalling}");
        }
        for plain in ["find . ! -name a", "awk '!seen[$0]++'", "echo \"done!\"", r"echo \!a $!x ${!a} [!a] != !(b)"] {
            assert!(!super::recalls_history(plain), "{plain}");
        }
    }
}
