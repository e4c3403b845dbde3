//! A subcommand, script, target, branch or value that the program does not know.

use super::vocabulary::{self, Vocabulary};
use crate::data::{self, is_among};
use crate::machine::{packages, programs, project};
use crate::output::tokens;
use crate::part::Part;
use crate::{Diagnosis, near};

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    if !(part.case.is_blind || part.case.says("unknown-name") || part.case.says("nameless-complaint")) {
        return None;
    }
    part.operands()
        .take(8)
        .find_map(|at| of_operand(part, at))
        .or_else(|| (1..part.len()).find_map(|at| of_value(part, at)))
}

fn of_operand(part: Part, at: usize) -> Option<Diagnosis> {
    let (case, word) = (part.case, part.word(at));
    let is_blamed = case.blames("unknown-name", word) || case.blames("unknown-name", &format!("{word}.service"));
    // Some tools only list what would have been right.
    let is_implied = || case.says("nameless-complaint") && !tokens(&case.output.text).any(|token| token == word);
    if word.is_empty() || !(is_blamed || case.is_blind || is_implied()) {
        return None;
    }
    let Vocabulary { noun, names, is_closed } = vocabulary::at(part, at);
    let is_known = |name: &str| names.iter().any(|known| known == name);
    let is_plugin = || programs::is_installed(&format!("{}-{word}", part.program()));
    if is_known(word) || (case.is_blind && (!is_closed || case.exists(word) || is_plugin())) {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("`{}` has no {noun} `{word}`", part.program()));
    if let Some((fixed, reason)) = rearranged(part, at, &is_known) {
        return Some(diagnosis.sure(fixed, reason));
    }
    // A mistyped verb is one thing. A guess at what is to be deleted is another.
    if case.destroys() && at > 1 {
        return None;
    }
    if let Some(package) = package_of(part, word) {
        return Some(diagnosis.likely(part.replace(at, package), format!("its package is `{package}`")));
    }
    let limit = if case.is_blind { near::ONE_SLIP } else { near::TWO_SLIPS };
    let alike = || names.iter().filter(|name| noun != "branch" || near::has_same_digits(word, name));
    let suggested = suggested(part, word);
    let is_sure = !suggested.is_empty() || !case.is_blind;
    let synonym = || synonyms(word).find(|other| is_known(other)).map(String::from).filter(|_| !case.is_blind);
    let mut found = near::nearest(word, suggested.iter().chain(alike()), limit);
    found.extend(found.is_empty().then(synonym).flatten());
    if found.is_empty() && !case.is_blind {
        found = near::nearest(word, &suggested, near::LOOSE);
        found.extend(found.is_empty().then(|| completed(word, &names)).flatten());
        found.extend(found.is_empty().then(|| near::only(word, listed(part), near::ONE_SLIP)).flatten());
    }
    // `install` is near `uninstall`, and means the opposite.
    found.retain(|real| real.strip_prefix("un") != Some(word) && word.strip_prefix("un") != Some(real));
    let is_sure = is_sure && found.len() == 1;
    let offer =
        |it: Diagnosis, real: &String| it.fix(part.replace(at, &case.quoted(real)), format!("use `{real}`"), is_sure);
    (!found.is_empty()).then(|| found.iter().fold(diagnosis, offer))
}

/// The name of a program or a module was given for that of its package.
fn package_of(part: Part, word: &str) -> Option<&'static str> {
    let package = match part.word(1) {
        "install" if part.starts_with("pip/pip3") => data::value("python-packages", word),
        "install" if packages::is_manager(part.program()) => packages::package(word),
        _ => None,
    };
    package.filter(|package| *package != word && *package != "*")
}

/// `--color=alwys`
fn of_value(part: Part, at: usize) -> Option<Diagnosis> {
    let (flag, value) = part.word(at).split_once('=').filter(|(flag, _)| flag.starts_with('-'))?;
    let real = part
        .case
        .blames("unknown-name", value)
        .then(|| near::only(value, suggested(part, value), near::TWO_SLIPS))??;
    let fixed = part.replace(at, &part.case.quoted(&format!("{flag}={real}")));
    Some(Diagnosis::new(format!("`{flag}` has no value `{value}`")).sure(fixed, format!("use `{real}`")))
}

/// The words are right, and their order or spacing is not.
fn rearranged(part: Part, at: usize, is_known: &dyn Fn(&str) -> bool) -> Option<(String, &'static str)> {
    let (word, next) = (part.word(at), part.word(at + 1));
    if at == 2 && part.starts_with("npm run install/ci/update") {
        return Some((part.remove(1), "it is a command, and no script"));
    }
    if at != 1 || part.starts_with("make/just") {
        return None;
    }
    if word == part.program() {
        return Some((part.remove(at), "name the program once"));
    }
    if part.starts_with("npm") && project::scripts(&part.case.failed.site.folder).iter().any(|script| script == word) {
        return Some((part.insert_before(at, "run"), "a script needs `npm run`"));
    }
    if part.starts_with("cargo") && data::is_listed("cargo-plugins", word) {
        return Some((part.case.after(&format!("cargo install cargo-{word}")), "install the plugin"));
    }
    let is_resource = part.starts_with("kubectl") && vocabulary::subcommands("kubectl get").iter().any(|it| it == word);
    if is_resource && !is_known(next) {
        return Some((part.insert_before(at, "get"), "a resource needs a verb"));
    }
    if (is_resource || part.starts_with("systemctl")) && is_known(next) {
        return Some((part.replace_all(1..3, &format!("{next} {}", part.text(1..2))), "the verb comes first"));
    }
    if let Some((verb, name)) = run_together(part, word, is_known) {
        return Some((part.replace(at, &format!("{verb} {}", part.case.quoted(name))), "add the space"));
    }
    let (known, rest) = word.split_at(word.find(['.', '-']).filter(|&end| is_known(&word[..end]))?);
    let is_argument = rest == "." || rest.starts_with("--") || (rest.starts_with('-') && rest.len() <= 3);
    is_argument.then(|| (part.replace(at, &format!("{known} {}", part.case.quoted(rest))), "add the space"))
}

/// A subcommand and a name that it takes, typed as one word: `runbuild`, `stashpop`.
fn run_together<'a>(part: Part, word: &'a str, is_known: &dyn Fn(&str) -> bool) -> Option<(&'a str, &'a str)> {
    word.char_indices().map(|(at, _)| word.split_at(at)).filter(|(verb, _)| is_known(verb)).find(|&(verb, name)| {
        let names = if verb == "run" && part.starts_with("npm/pnpm/yarn/bun") {
            project::scripts(&part.case.failed.site.folder)
        } else {
            vocabulary::subcommands(&format!("{} {verb}", part.program()))
        };
        names.iter().any(|known| known == name)
    })
}

/// The words after the tool's own "did you mean" or its list of choices.
fn suggested(part: Part, wrong: &str) -> Vec<String> {
    let after = part.case.output.after("suggests").unwrap_or_default();
    let without_remarks = after.lines().map(|line| line.split(" # ").next().unwrap_or_default());
    let offers =
        without_remarks.take_while(|line| !data::phrases("closing").any(|start| line.trim().starts_with(start)));
    let is_offer = |token: &&str| {
        !token.starts_with('-') && *token != wrong && *token != part.program() && !data::is_listed("filler", token)
    };
    offers.flat_map(tokens).take(400).filter(is_offer).map(String::from).collect()
}

/// The first word of each indented line, which is how help texts list their commands.
fn listed(part: Part<'_>) -> impl Iterator<Item = &str> {
    let indented = part.case.output.text.lines().filter(|line| line.starts_with([' ', '\t']));
    indented.filter_map(|line| tokens(line).next()).filter(|token| !token.starts_with('-'))
}

fn synonyms(word: &str) -> impl Iterator<Item = &'static str> {
    data::groups("synonyms").filter(move |group| is_among(group, word)).flat_map(|group| group.split(' '))
}

/// The only name that starts with `word`, or ends in it after a slash: `login` for `feature/login`.
fn completed(word: &str, names: &[String]) -> Option<String> {
    let ends = |name: &str| name.rsplit_once('/').is_some_and(|it| it.1 == word) && !name.starts_with("origin/");
    let starts = |name: &str| name.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_numeric));
    let mut fitting = names.iter().filter(|name| word.len() >= 3 && (starts(name) || ends(name)));
    fitting.next().filter(|first| fitting.all(|other| other == *first)).cloned()
}
