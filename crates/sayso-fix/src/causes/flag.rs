//! A flag that the program does not have.

use sayso_manual::Meaning;

use crate::output::tokens;
use crate::part::Part;
use crate::{Diagnosis, data, near};

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    if let Some(diagnosis) = split_from_dashes(part) {
        return Some(diagnosis);
    }
    let mut flags = (1..part.len()).filter(|&at| part.word(at).starts_with('-') && name(part, at).len() > 2);
    let (at, real, is_sure) = if part.case.is_blind {
        flags.find(|&at| name(part, at).len() > 5).and_then(|_| missing_from_manual(part))?
    } else {
        let is_refused = |at: &usize| part.case.says("unknown-flag") && is_blamed(part, name(part, *at));
        flags.filter(is_refused).find_map(|at| nearest(part, at).map(|(real, is_sure)| (at, real, is_sure)))?
    };
    let given = name(part, at);
    let value = part.text(at..at + 1).strip_prefix(given)?;
    let fixed = part.replace(at, &format!("{}{value}", part.case.quoted(&real)));
    let diagnosis = Diagnosis::new(format!("`{}` has no flag `{given}`", part.program()));
    Some(diagnosis.fix(fixed, format!("use `{real}`"), is_sure))
}

/// `ls - l`, `git commit -- amend`.
fn split_from_dashes(part: Part) -> Option<Diagnosis> {
    let at = (1..part.len()).find(|&at| match (part.word(at), part.word(at + 1)) {
        (_, name) if name.is_empty() || !part.case.blames("missing-path", name) => false,
        ("-", letters) => letters.len() <= 3 && letters.chars().all(char::is_alphabetic),
        (dashes, name) => dashes == "--" && data::is_listed("long-flags", name),
    })?;
    let fixed = part.replace_all(at..at + 2, &format!("{}{}", part.word(at), part.word(at + 1)));
    (!part.destroys()).then(|| Diagnosis::new("a space parts a flag from its dashes").sure(fixed, "remove it"))
}

/// Without its value.
fn name(part: Part<'_>, at: usize) -> &str {
    part.word(at).split('=').next().unwrap_or_default()
}

fn is_blamed(part: Part, flag: &str) -> bool {
    let bare = flag.trim_start_matches('-');
    let is_named =
        [flag, bare, &format!("-{bare}"), &format!("--{bare}")].iter().any(|it| part.case.blames("unknown-flag", it));
    // A long flag with one dash is read as a bundle, and one of its letters gets the blame.
    let is_bundle = !flag.starts_with("--") && bare.len() > 3;
    let letter_is_named = |letter: char| {
        part.case.blames("unknown-flag", &format!("'{letter}'"))
            || part.case.blames("unknown-flag", &format!("-{letter}"))
    };
    is_named || (is_bundle && bare.chars().any(letter_is_named))
}

/// Asks the output, then the manual, then a list of flags that many programs share.
fn nearest(part: Part, at: usize) -> Option<(String, bool)> {
    let given = name(part, at);
    let text = part.case.output.text.replace("[no-]", "");
    let shown: Vec<_> = tokens(&text).filter(|it| it.starts_with('-') && it.len() > 2).map(String::from).collect();
    // A complaint may echo the flag with its dashes changed.
    let is_echo = |flag: &String| part.case.blames("unknown-flag", flag) && !part.case.says("suggests");
    let shown: Vec<_> = shown.into_iter().filter(|flag| flag != given && !is_echo(flag)).collect();
    let documented = || {
        let manual = part.case.failed.manual;
        let page =
            manual.page(&format!("{}-{}", part.program(), part.word(1))).or_else(|| manual.page(part.program()))?;
        let spellings = page.flags.iter().flat_map(|flag| &flag.spellings);
        among(given, &spellings.map(|spelling| spelling.name.clone()).collect::<Vec<_>>())
    };
    let customary = || {
        let dashes = if data::is_listed("single-dash-programs", part.program()) { "-" } else { "--" };
        among(given, &data::words("long-flags").map(|name| format!("{dashes}{name}")).collect::<Vec<_>>())
    };
    let put_forward = || {
        let offer = tokens(part.case.output.after("suggests")?.lines().next()?).find(|it| it.starts_with('-'))?;
        near::only(given, [offer], near::LOOSE)
    };
    let certain = among(given, &shown).or_else(put_forward).or_else(documented).map(|real| (real, true));
    certain.or_else(|| Some((customary()?, false)))
}

fn among(given: &str, flags: &[String]) -> Option<String> {
    let letters = |flag: &str| flag.replace(['-', '_'], "");
    let wanted = letters(given);
    if flags.iter().any(|flag| flag == given) {
        return None;
    }
    // The first letter is what tells `--include` from `--exclude`, and `no` turns a flag round.
    let is_alike = |real: &String| {
        (real.get(..1) == wanted.get(..1) || real.get(1..2) == wanted.get(..1))
            && real.starts_with("no") == wanted.starts_with("no")
            && near::has_same_digits(real, &wanted)
    };
    let real = match flags.iter().any(|flag| letters(flag) == wanted) {
        true => wanted.clone(),
        false => near::only(&wanted, flags.iter().map(|flag| letters(flag)).filter(is_alike), near::TWO_SLIPS)?,
    };
    flags.iter().find(|flag| letters(flag) == real).cloned()
}

fn missing_from_manual(part: Part) -> Option<(usize, String, bool)> {
    let arguments = (!part.call.is_builtin).then(|| part.case.failed.manual.split(&part.call.words))?;
    arguments.into_iter().find_map(|argument| match argument.meaning {
        Meaning::MissingFlag { nearest: Some(real), .. } => Some((argument.word, real, true)),
        // The page may be incomplete, so only swapped or doubled letters count.
        Meaning::UnknownFlag { name } if name.len() > 5 => {
            let real = near::only(&name, data::words("long-flags").map(|name| format!("--{name}")), near::SWAP + 1)?;
            Some((argument.word, real, false))
        }
        _ => None,
    })
}
