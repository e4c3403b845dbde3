//! A command that the tool itself tells the user to run. Output is untrusted, so few such commands are taken.

use sayso_guard::outline::outline;

use crate::case::Case;
use crate::machine::packages;
use crate::part::Part;
use crate::{Diagnosis, data, quote};

pub fn diagnose(case: &Case) -> Option<Diagnosis> {
    let is_own = |command: &&str| {
        let mut words = command.strip_prefix("sudo ").unwrap_or(command).split(' ');
        let (program, verb) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        case.parts().any(|part| part.word(0) == program && (part.is_elevated() || !command.starts_with("sudo ")))
            && !data::is_listed("interpreters-and-wrappers", program)
            && !verb.is_empty()
            && !command.split(' ').any(|word| data::is_listed("unhelpful-words", word))
            && !destroys(command, case)
    };
    let (command, reason) = match offers(case).into_iter().find(is_own) {
        Some(command) => (command.to_owned(), "the tool suggests it"),
        None => (install(case).filter(|_| !case.says("missing-program"))?, "install what the tool asks for"),
    };
    let verb = command.split(' ').nth(1).unwrap_or_default();
    // The same subcommand is the failed command put right. Another one prepares for it.
    let is_repeat = case.parts().find(|part| part.word(1) == verb && command.starts_with(part.word(0)));
    let fixed = is_repeat.map_or_else(|| case.after(&command), |part| part.replace_all(0..part.len(), &command));
    Some(Diagnosis::new(format!("the output asks for `{command}`")).sure(fixed, reason))
}

/// A system package manager's install of plain names.
pub fn install(case: &Case) -> Option<String> {
    offers(case).into_iter().find_map(|command| {
        let plain = command.strip_prefix("sudo ").unwrap_or(command);
        let words: Vec<_> = plain.split(' ').collect();
        let [manager, "install" | "add" | "-S", names @ ..] = &words[..] else { return None };
        let is_plain = packages::is_manager(manager) && !names.is_empty() && names.iter().all(|it| quote::is_name(it));
        is_plain.then(|| if *manager == "brew" { plain.to_owned() } else { format!("{}{plain}", packages::as_root()) })
    })
}

/// The plain commands that follow a phrase such as "run" or "to add it", in quotes or on a line of their own.
fn offers<'a>(case: &'a Case) -> Vec<&'a str> {
    let Some(after) = case.output.after("instructs") else { return Vec::new() };
    let (mut found, mut distance) = (Vec::new(), 0);
    let start = case.output.text[..case.output.text.len() - after.len()].rfind('\n').map_or(0, |at| at + 1);
    for line in case.output.text[start..].lines().filter(|line| !line.trim().is_empty()).take(60) {
        let lower = line.to_ascii_lowercase();
        let instruction = data::phrases("instructs").filter_map(|phrase| lower.find(phrase)).min();
        // A server's words are not the tool's.
        if line.starts_with("remote:") {
            continue;
        }
        if let Some(at) = instruction {
            found.extend(line[at..].split('\'').skip(1).step_by(2));
            distance = 0;
        } else if distance <= 2 {
            let whole = line.trim_start_matches("hint:").split(" #").next().unwrap_or_default();
            found.push(whole.trim().trim_start_matches("$ "));
        }
        distance += 1;
    }
    let is_plain = |command: &&str| command.chars().all(|c| c.is_ascii_alphanumeric() || " _./-=@+,".contains(c));
    found.into_iter().filter(is_plain).filter(|command| command.len() < 200 && !command.ends_with('.')).collect()
}

fn destroys(command: &str, case: &Case) -> bool {
    let calls = outline(command, case.shell).map(|found| found.calls).unwrap_or_default();
    calls.iter().filter(|call| !call.words.is_empty()).any(|call| Part { case, call }.destroys())
}
