//! Slips in the shell's own language.

use sayso_core::Shell;
use sayso_guard::outline::outline;

use crate::Diagnosis;
use crate::case::Case;
use crate::data::{self, is_among};
use crate::machine::programs;
use crate::part::Part;

pub fn diagnose(case: &Case) -> Option<Diagnosis> {
    if case.shell == Shell::PowerShell {
        return None;
    }
    if case.unparsed.is_some() || case.says("syntax") {
        return unquoted_brackets(case).or_else(|| unparsed(case));
    }
    case.parts().find_map(|part| spaced_assignment(part).or_else(|| tight_test(part)).or_else(|| unmatched(part)))
}

/// Tries small repairs, and keeps the first that parses.
fn unparsed(case: &Case) -> Option<Diagnosis> {
    case.unparsed?;
    let command = case.command;
    let has_inner_apostrophe = |word: &&str| word.trim_matches('\'').matches('\'').count() == 1 && !word.contains('"');
    let apostrophe = command.split(' ').find(has_inner_apostrophe).filter(|word| !word.contains('='));
    let mut repairs = vec![(command.replacen("| |", "|", 1), "a `|` is doubled".to_owned())];
    if let Some((before, address)) =
        command.strip_suffix('>').and_then(|rest| rest.rsplit_once('<')).filter(|it| it.1.contains("://"))
    {
        repairs.push((format!("{before}{}", case.quoted(address)), "the address was pasted with its brackets".into()));
    }
    if let Some(word) = apostrophe {
        let quoted = command.find('\'').zip(command.rfind('\'')).filter(|(first, last)| first < last);
        let repaired = match quoted.map(|(first, last)| (first..last + 1, &command[first + 1..last])) {
            Some((span, inner)) if !inner.contains(['$', '`', '"', '\\', '!']) => {
                case.splice(span, &format!("\"{inner}\""))
            }
            _ => command.replacen(word, &word.replace('\'', "\\'"), 1),
        };
        repairs.push((repaired, "an apostrophe opens a quote".to_owned()));
    }
    for (other, own) in [('\'', '"'), ('"', '\'')] {
        let start = command.strip_suffix(other).filter(|start| !start.contains(other) && start.contains(own));
        repairs.extend(start.map(|start| (format!("{start}{own}"), "the quotes do not match".to_owned())));
    }
    repairs.extend(closed_before_files(case).map(|closed| (closed, "a closing quote is missing".to_owned())));
    for end in ["\"", "'", ")", "; done", "; fi", "; }", "; end"] {
        if command.ends_with('\\') {
            break;
        }
        repairs.push((
            format!("{command}{end}"),
            format!("a closing `{}` is missing", end.trim_start_matches([';', ' '])),
        ));
    }
    for keyword in ["do", "then"] {
        repairs.push((command.replacen("; ", &format!("; {keyword} "), 1), format!("`{keyword}` is missing")));
        repairs.push((command.replacen(&format!(" {keyword}; "), &format!(" {keyword} "), 1), "a `;` is extra".into()));
    }
    let separate = |text: String, keyword: &str| {
        let joined = format!(" {keyword}");
        let is_bare = |&(at, _): &(usize, &str)| {
            !text[..at].ends_with([';', '&']) && !text[at + joined.len()..].starts_with(|c: char| c != ' ' && c != ';')
        };
        let place = text.match_indices(&joined).find(is_bare).map(|(at, _)| at);
        place.map_or(text.clone(), |at| format!("{};{}", &text[..at], &text[at..]))
    };
    let separated = ["do", "then", "done", "fi"].into_iter().fold(command.to_owned(), separate);
    repairs.push((separated, "a `;` is missing before a keyword".into()));
    repairs
        .push((command.trim_end_matches(['|', '&', ' ', '\\']).to_owned(), "the command ends in an operator".into()));
    let (repaired, cause) = repairs.into_iter().find(|(repaired, _)| outline(repaired, case.shell).is_ok())?;
    Some(Diagnosis::new(cause).likely(repaired, "mend the syntax"))
}

/// `grep 'a b notes.txt`: a pattern or a script ends where the files begin.
fn closed_before_files(case: &Case) -> Option<String> {
    let (command, opening) = (case.command, case.command.find(['\'', '"'])?);
    let quote = &command[opening..=opening];
    let program = command.split(' ').next()?;
    if !is_among("grep egrep fgrep rg sed awk jq", program) || command.matches(quote).count() != 1 {
        return None;
    }
    let mut ends = command.match_indices(' ').map(|(at, _)| at).filter(|&at| at > opening + 1);
    let end = ends.find(|&at| command[at..].split_whitespace().all(|word| case.exists(word)))?;
    Some(case.splice(end..end, quote))
}

/// `cat report (1).txt`: the longest run of words around a bracket that names a file.
fn unquoted_brackets(case: &Case) -> Option<Diagnosis> {
    let (command, bracket) = (case.command, case.command.find(['(', '\''])?);
    let starts = command[..bracket].match_indices(' ').map(|(at, _)| at + 1).take(8);
    let ends = || command[bracket..].match_indices(' ').map(|(at, _)| bracket + at).take(8).chain([command.len()]);
    let mut spans = starts.flat_map(|start| ends().map(move |end| start..end));
    let span = spans.find(|span| case.exists(&command[span.clone()]))?;
    let name = &command[span.clone()];
    let cause = format!("the shell reads the marks in `{name}` as syntax");
    Some(Diagnosis::new(cause).sure(case.splice(span, &case.quoted(name)), "quote the name"))
}

/// `NAME = value`, `export NAME= value`, `$NAME=value`.
fn spaced_assignment(part: Part) -> Option<Diagnosis> {
    let at = usize::from(is_among("export alias local readonly", part.word(0)));
    let is_variable = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let (name, next) = (part.text(at..at + 1), part.text(at + 1..at + 2));
    let is_program = || at == 0 && (part.call.is_builtin || programs::is_installed(name));
    let (words, joined) = if is_variable(name) && next.starts_with('=') && !is_program() {
        let end = (at + if next == "=" { 3 } else { 2 }).min(part.len());
        (at..end, (at..end).map(|at| part.text(at..at + 1)).collect())
    } else if at == 1 && name.strip_suffix('=').is_some_and(is_variable) && part.len() == 3 {
        (1..3, format!("{name}{next}"))
    } else {
        let assignment = name.strip_prefix('$').filter(|it| it.split_once('=').is_some_and(|it| is_variable(it.0)))?;
        (at..at + 1, assignment.to_owned())
    };
    let diagnosis = Diagnosis::new("an assignment is written `NAME=value`, with no spaces and no `$`");
    (part.case.shell != Shell::Fish).then(|| diagnosis.sure(part.replace_all(words, &joined), "mend the assignment"))
}

/// `[-f a]`
fn tight_test(part: Part) -> Option<Diagnosis> {
    let text = part.text(0..part.len());
    let inner = text.strip_prefix('[')?.strip_suffix(']').filter(|inner| !inner.starts_with('['))?;
    let spaced = format!("[ {} ]", inner.trim());
    let fixed = (!inner.starts_with(' ') || !inner.ends_with(' ')).then(|| part.replace_all(0..part.len(), &spaced))?;
    Some(Diagnosis::new("`[` and `]` need spaces around them").sure(fixed, "add the spaces"))
}

/// zsh and fish refuse a wildcard that matches nothing, even one that is meant for the program.
fn unmatched(part: Part) -> Option<Diagnosis> {
    let is_for_program = |at: usize| {
        let text = part.text(at..at + 1);
        text.contains([':', '=', '^'])
            || (text.ends_with(']') && !text.contains('*'))
            || data::is_listed("pattern-flags", part.word(at - 1))
            || part.is_listed("pattern-takers")
    };
    let is_blamed = |at: usize| {
        let (case, text) = (part.case, part.text(at..at + 1));
        let is_sure_to_fail = case.is_blind && case.shell == Shell::Zsh && text.contains([':', '[']);
        let is_find_pattern = part.starts_with("find") && (case.is_blind || case.says("expanded-pattern"));
        !text.contains(['\'', '"', '$', '\\'])
            && (case.blames("no-match", text)
                || (part.call.words[at].is_pattern && (is_sure_to_fail || is_find_pattern)))
    };
    let at = (1..part.len()).find(|&at| is_for_program(at) && is_blamed(at))?;
    let pattern = part.text(at..at + 1);
    let diagnosis = Diagnosis::new(format!("the shell took `{pattern}` for a wildcard of its own"));
    Some(diagnosis.sure(part.replace(at, &part.case.quoted(pattern)), "quote it"))
}
