//! The names that can stand at a place in a call: subcommands, scripts, targets, branches and the like.

use crate::data::{self, is_among};
use crate::machine::git::{self, Repository};
use crate::machine::{entries, project};
use crate::part::Part;

const SUBCOMMANDS: &str = include_str!("../../data/subcommands.txt");
const UNIT_FOLDERS: [&str; 2] = ["/etc/systemd/system", "/usr/lib/systemd/system"];

pub struct Vocabulary {
    pub noun: &'static str,
    pub names: Vec<String>,
    /// Little else can stand there, so a near miss is a mistake even when the output is unknown.
    pub is_closed: bool,
}

/// `command` is a program, or a program and a subcommand.
pub fn subcommands(command: &str) -> Vec<String> {
    let lines = data::lines(SUBCOMMANDS).filter_map(|line| line.split_once(": "));
    let own = lines.filter(|(commands, _)| commands.split(", ").any(|listed| listed == command));
    own.flat_map(|(_, names)| names.split(' ')).map(String::from).collect()
}

pub fn at(part: Part, at: usize) -> Vocabulary {
    let (site, program) = (part.case.failed.site, part.program());
    let folder = &site.folder;
    let earlier: Vec<&str> = part.operands().take_while(|&other| other < at).map(|other| part.word(other)).collect();
    let (first, previous) = (earlier.first().copied().unwrap_or_default(), part.word(at - 1));
    let is_first = earlier.is_empty();
    let of_git =
        |names: fn(&Repository) -> Vec<String>| Repository::around(folder).as_ref().map(names).unwrap_or_default();
    let syncs = is_among("push pull fetch", first);
    let (noun, names, is_closed) = match program {
        "make" | "gmake" if !part.has("-C -f") => ("target", project::make_targets(folder), true),
        "just" if is_first => ("recipe", project::just_recipes(folder), true),
        "npm" | "pnpm" | "yarn" | "bun" if is_among("run run-script", previous) => {
            ("script", project::scripts(folder), true)
        }
        "pnpm" | "yarn" | "bun" if is_first => {
            let programs = entries(&folder.join("node_modules/.bin"));
            ("script or command", [project::scripts(folder), subcommands(program), programs].concat(), true)
        }
        "git" if is_first => {
            ("command", [subcommands("git"), git::settings("alias", folder, &site.home)].concat(), true)
        }
        "git" if syncs && earlier.len() == 1 => ("remote", of_git(Repository::remotes), true),
        "git" if is_among("-b -c -m", previous) => ("name", Vec::new(), false),
        "git" if syncs || data::is_listed("revision-takers", first) => {
            ("branch", of_git(Repository::revisions), is_among("checkout switch merge rebase push", first))
        }
        "cargo" if previous == "--bin" => ("binary", project::stems(&folder.join("src/bin")), false),
        "cargo" if previous == "--example" => ("example", project::stems(&folder.join("examples")), false),
        "cargo" if previous == "--test" => ("test", project::stems(&folder.join("tests")), false),
        "cargo" if is_among("-p --package", previous) => ("package", entries(&folder.join("crates")), false),
        "docker" if first == "compose" && earlier.len() > 1 => ("service", project::compose_services(folder), false),
        "docker-compose" if !is_first => ("service", project::compose_services(folder), false),
        "systemctl" if !is_first => {
            let units = UNIT_FOLDERS.iter().flat_map(|units| project::stems(units.as_ref()));
            ("unit", units.chain(subcommands("service NAME")).collect(), false)
        }
        "ssh" if is_first => ("host", project::ssh_hosts(&site.home), false),
        _ if previous == "-m" && program.starts_with("python") => ("module", subcommands("python -m"), false),
        _ if is_first => ("command", subcommands(program), at == 1),
        _ => {
            let nested = subcommands(&format!("{program} {}", earlier.last().unwrap_or(&"")));
            // What came before may be a flag's value, as in `kubectl -n web get`.
            let is_after_value = at > 2 && part.word(at - 2).starts_with('-') && nested.is_empty();
            ("name", if is_after_value { subcommands(program) } else { nested }, false)
        }
    };
    Vocabulary { noun, names, is_closed }
}
