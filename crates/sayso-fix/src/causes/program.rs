//! A program that the shell cannot find: mistyped, elsewhere, known by another name, or not installed.

use crate::case::Case;
use crate::machine::{packages, programs, project};
use crate::output::tokens;
use crate::part::Part;
use crate::{Diagnosis, data, near, quote};

use super::{suggestion, vocabulary};

const NOT_FOUND: i32 = 127;

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    let (case, name) = (part.case, part.word(0));
    if name.is_empty() || !is_missing(part, name) {
        return None;
    }
    if name.contains('/') {
        return split(part, name);
    }
    let absent = || Diagnosis::new(format!("`{name}` is not installed"));
    let is_real = packages::is_known(name) || data::is_listed("common-programs", name);
    elsewhere(part, name)
        .or_else(|| other_name(part, name))
        .or_else(|| other_manager(part, name))
        .or_else(|| Some(absent().likely(case.after(&packages::provide(name)?), "install it")))
        .or_else(|| (!is_real).then(|| mistyped(part, name))?)
        .or_else(|| Some(absent().sure(case.after(&suggestion::install(case)?), "install it, as the shell suggests")))
        .or_else(|| Some(Diagnosis::new(format!("there is no program called `{name}`"))))
}

/// A script or a build stopped because a program that it calls is missing.
pub fn needed_by_another(case: &Case) -> Option<Diagnosis> {
    let lines = case.output.lines_of("missing-program");
    let is_beside_complaint = |line: &str, name: &str| {
        let forms = [format!("{name}: command not"), format!("{name}: not found"), format!("not found: {name}")];
        forms.iter().any(|form| line.contains(form))
    };
    let name = lines.iter().find_map(|line| tokens(line).find(|name| is_beside_complaint(line, name)))?;
    let diagnosis = Diagnosis::new(format!("`{name}` is needed and is not installed"));
    let is_here = !case.parts().any(|part| part.is_listed("run-elsewhere") || part.word(0) == name);
    match packages::provide(name).filter(|_| is_here) {
        Some(install) => Some(diagnosis.likely(case.after(&install), "install it")),
        None => Some(diagnosis),
    }
}

fn is_missing(part: Part, name: &str) -> bool {
    let case = part.case;
    if case.blames("missing-program", name) || (name.contains('/') && case.blames("missing-path", name)) {
        return true;
    }
    // In a pipeline, and under `sudo`, the status is another program's.
    let fits_status = case.status_may_be(NOT_FOUND) || case.calls.len() > 1;
    let is_for_root = || part.is_elevated() && programs::is_executable(&case.path("/usr/sbin").join(name));
    case.is_blind
        && fits_status
        && !(part.call.is_builtin || part.call.is_function || case.failed.names.iter().any(|known| known == name))
        && !(programs::is_installed(name) || (name.contains('/') && case.exists(name)) || is_for_root())
}

fn elsewhere(part: Part, name: &str) -> Option<Diagnosis> {
    let (case, site, word) = (part.case, part.case.failed.site, part.case.quoted(name));
    let is_script = name.rsplit_once('.').is_some_and(|it| data::value("interpreters", it.1).is_some());
    if programs::is_executable(&case.path(name)) {
        let diagnosis = Diagnosis::new(format!("`{name}` is in this folder, where the shell does not look"));
        return Some(diagnosis.sure(part.replace(0, &format!("./{word}")), "run it by its path"));
    }
    if is_script && case.path(name).is_file() {
        let interpreter = data::value("interpreters", name.rsplit('.').next()?)?;
        let diagnosis = Diagnosis::new(format!("`{name}` is a file in this folder, and not a program"));
        return Some(diagnosis.likely(part.insert_before(0, interpreter), format!("run it with {interpreter}")));
    }
    if case.path("node_modules/.bin").join(name).exists() || project::node_dependencies(&site.folder).contains(&word) {
        let diagnosis = Diagnosis::new(format!("`{name}` belongs to this project and is not on the PATH"));
        return Some(diagnosis.sure(part.insert_before(0, "npx"), "run the project's copy"));
    }
    let environment = project::python_environment(&site.folder).map(|folder| format!("{folder}/bin"));
    let on_path = programs::folders();
    let folder = environment.into_iter().chain(data::words("program-folders").map(String::from)).find(|folder| {
        let folder = folder.strip_prefix("~/").map_or_else(|| case.path(folder), |rest| site.home.join(rest));
        !on_path.contains(&folder) && programs::is_executable(&folder.join(name))
    })?;
    let diagnosis = Diagnosis::new(format!("`{name}` is in `{folder}`, which is not on the PATH"));
    let fixed = part.replace(0, &format!("{folder}/{word}"));
    Some(diagnosis.sure(fixed, "run it by its path").prevented_by(format!("add `{folder}` to PATH")))
}

fn other_name(part: Part, name: &str) -> Option<Diagnosis> {
    let if_installed = || data::value("renamed-if-installed", name).filter(|other| programs::is_installed(other));
    let other = data::value("other-names", name).or_else(if_installed)?;
    let diagnosis = Diagnosis::new(format!("there is no `{name}` here; its work is done by `{other}`"));
    Some(diagnosis.likely(part.replace(0, other), format!("use `{other}`")))
}

fn other_manager(part: Part, name: &str) -> Option<Diagnosis> {
    let installs = packages::is_manager(name) && data::is_among("install add -S", part.word(1)) && part.len() > 2;
    let manager = packages::manager().filter(|manager| installs && *manager != name)?;
    let install = packages::install(part.text(2..part.len()))?;
    let install = install.strip_prefix("sudo ").filter(|_| part.is_elevated()).unwrap_or(&install);
    let diagnosis = Diagnosis::new(format!("this system installs packages with `{manager}`"));
    Some(diagnosis.likely(part.replace_all(0..part.len(), install), format!("use `{manager}`")))
}

fn mistyped(part: Part, name: &str) -> Option<Diagnosis> {
    let familiar = || {
        let common = data::words("common-programs").map(String::from);
        part.case.failed.names.iter().cloned().chain(common)
    };
    // The next word tells more than the kind of slip does: `got status` is not `go status`.
    let takes_next = |program: &String| {
        near::only(name, [program], near::ONE_SLIP).is_some()
            && vocabulary::subcommands(program).iter().any(|known| known == part.word(1))
    };
    let respelled = |mut found: Vec<String>| {
        // Only swapped letters leave no doubt that a program which destroys was meant.
        found.retain(|it| !data::is_listed("destructive-programs", it) || near::only(name, [it], near::SWAP).is_some());
        found.sort_by_key(|it| !vocabulary::subcommands(it).contains(&part.word(1).to_owned()));
        let diagnosis = Diagnosis::new(format!("`{name}` is not a program; `{}` is", found.first()?));
        let is_sure = found.len() == 1;
        let offer = |it: Diagnosis, real: &String| {
            it.fix(part.replace(0, &part.case.quoted(real)), "correct the spelling", is_sure)
        };
        Some(found.iter().fold(diagnosis, offer))
    };
    // The shell knows a package of this very name, so only the plainest slip outweighs it.
    if suggestion::install(part.case).is_some() && !part.case.says("suggests") {
        return respelled(near::nearest(name, familiar(), near::SWAP));
    }
    misplaced_space(part, name)
        .or_else(|| respelled(near::nearest(name, familiar(), near::SWAP)))
        .or_else(|| split(part, name))
        .or_else(|| respelled(near::nearest(name, familiar().filter(takes_next), near::ONE_SLIP)))
        .or_else(|| respelled(near::nearest(name, familiar(), near::TWO_SLIPS - 1)))
        .or_else(|| without_program(part, name))
        .or_else(|| {
            let is_telling = name.len() >= 4 && !programs::is_installed(name);
            // One slip leaves the start or the end alone, which spares comparing thousands of names in full.
            let shares_an_end = |other: &String| {
                other.bytes().next() == name.bytes().next() || other.bytes().last() == name.bytes().last()
            };
            let alike =
                is_telling.then(programs::all)?.filter(|it| shares_an_end(it) && near::has_same_digits(name, it));
            respelled(near::nearest(name, alike, near::NEXT_KEY))
        })
}

/// `gitstatus`, `cd..`, `ls-la`.
fn split(part: Part, name: &str) -> Option<Diagnosis> {
    let is_argument = |program: &str, rest: &str| {
        let is_flag = rest.strip_prefix('-').is_some_and(|it| it.starts_with('-') || (1..=3).contains(&it.len()));
        is_flag
            || rest == "-"
            || part.case.exists(rest)
            || vocabulary::subcommands(program).iter().any(|known| known == rest)
            || (program == "sudo" && data::is_listed("common-programs", rest))
    };
    let mut splits = data::words("common-programs").filter_map(|program| Some((program, name.strip_prefix(program)?)));
    let (program, rest) = splits.find(|(program, rest)| {
        !rest.is_empty() && !data::is_listed("destructive-programs", program) && is_argument(program, rest)
    })?;
    let fixed = part.replace(0, &format!("{program} {}", part.case.quoted(rest)));
    Some(Diagnosis::new(format!("a space is missing after `{program}`")).sure(fixed, "add the space"))
}

/// `gi tstatus`, `gits tatus`, `doc ker ps`.
fn misplaced_space(part: Part, name: &str) -> Option<Diagnosis> {
    let joined = format!("{name}{}", Some(part.word(1)).filter(|next| quote::is_name(next))?);
    let fits = |program: &&str| {
        let rest = joined.strip_prefix(*program).filter(|_| *program != name && program.len() > 2);
        rest.is_some_and(|rest| rest.is_empty() || vocabulary::subcommands(program).iter().any(|known| known == rest))
    };
    let program = data::words("common-programs").find(fits)?;
    let fixed = part.replace_all(0..2, format!("{program} {}", &joined[program.len()..]).trim_end());
    Some(Diagnosis::new("a space is in the wrong place").sure(fixed, "move the space"))
}

/// A folder or a subcommand, typed without its program.
fn without_program(part: Part, name: &str) -> Option<Diagnosis> {
    let is_folder = part.len() == 1 && part.case.path(name).is_dir();
    let program = if is_folder { "cd" } else { data::value("left-out-programs", name)? };
    let diagnosis = Diagnosis::new(format!("`{name}` is not a program"));
    Some(diagnosis.likely(part.insert_before(0, program), format!("put `{program}` before it")))
}
