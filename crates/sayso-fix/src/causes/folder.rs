//! A folder that is missing, or that stands where a file was expected, and the other way round.

use super::path;
use crate::part::Part;
use crate::{Diagnosis, data};

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    (!part.call.follows_cd).then(|| missing(part).or_else(|| unexpected(part)).or_else(|| file_for_folder(part)))?
}

fn missing(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    if !(case.is_blind || case.says("missing-path") || case.says("missing-folder")) {
        return None;
    }
    let is_destination = |at: usize| at + 1 == part.len() && part.is_listed("copiers");
    let sources = || part.operands().skip(usize::from(part.starts_with("git"))).filter(|&at| at + 1 < part.len());
    // A missing source is the likelier cause, and no folder would mend it.
    if part.is_listed("copiers") && sources().any(|at| part.path(at).is_some_and(|source| !case.exists(&source))) {
        return None;
    }
    let written = (1..part.len()).filter(|&at| path::is_written(part, at)).map(|at| {
        let is_folder = data::is_among("-C -d", part.word(at - 1)) || (is_destination(at) && sources().count() > 1);
        (&part.call.words[at], is_folder)
    });
    let redirected = part.call.redirections.iter().filter(|each| each.writes).map(|each| (&each.target, false));
    let (word, folder) = written.chain(redirected).find_map(|(word, is_folder)| {
        let path = part.path_of(word).filter(|path| !path.contains(':') && !path.starts_with('-'))?;
        let folder = if is_folder { path.trim_end_matches('/') } else { path.rsplit_once('/')?.0 };
        (!folder.is_empty() && !case.exists(folder)).then(|| (word, folder.to_owned()))
    })?;
    let diagnosis = Diagnosis::new(format!("the folder `{folder}` does not exist"));
    Some(match part.program() {
        "mkdir" if part.has_letter("p") => return None,
        "mkdir" => diagnosis.sure(part.insert_after(0, "-p"), "create the parents too"),
        _ => diagnosis.likely(case.after(&format!("mkdir -p {}", part.path_like(&folder, word))), "create it first"),
    })
}

fn unexpected(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    let last = if part.is_listed("copiers") { part.len() - 1 } else { part.len() };
    let is_folder = |&at: &usize| at < last && part.path(at).is_some_and(|path| case.path(&path).is_dir());
    let at = part.operands().chain([0]).find(is_folder);
    let is_said = case.says("is-folder");
    if !(is_said || (case.is_blind && at.is_some())) {
        return None;
    }
    let diagnosis = Diagnosis::new(match at {
        Some(at) => format!("`{}` is a folder", part.text(at..at + 1)),
        None => format!("`{}` was given a folder", part.program()),
    });
    let has_recursion = part.has_letter("rRa") || part.has("--recursive --archive");
    if part.is_listed("recursers") && !has_recursion {
        let after = usize::from(part.starts_with("git"));
        return Some(diagnosis.fix(part.insert_after(after, "-r"), "include what it holds", !part.destroys()));
    }
    match at? {
        0 if part.len() == 1 && part.word(0).contains('/') => {
            Some(diagnosis.likely(part.insert_before(0, "cd"), "go there"))
        }
        1 if part.len() == 2 && part.starts_with("cat/less/more/head/tail/bat") => {
            Some(diagnosis.likely(part.replace(0, "ls"), "list it"))
        }
        _ => is_said.then_some(diagnosis),
    }
}

fn file_for_folder(part: Part) -> Option<Diagnosis> {
    let path = part.path(1).filter(|path| part.starts_with("cd") && part.case.path(path).is_file())?;
    let diagnosis = Diagnosis::new(format!("`{path}` is a file"));
    Some(match path.rsplit_once('/').filter(|(folder, _)| !folder.is_empty() && !part.case.destroys()) {
        Some((folder, _)) => {
            diagnosis.likely(part.replace(1, &part.path_like(folder, &part.call.words[1])), "go to its folder")
        }
        None => diagnosis,
    })
}
