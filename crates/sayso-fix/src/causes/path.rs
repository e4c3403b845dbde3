//! A path that does not exist, when one like it does.

use std::path::Path;

use crate::case::Case;
use crate::machine::{self, entries};
use crate::part::Part;
use crate::{Diagnosis, data, near};

const MAX_WORDS_IN_NAME: usize = 8;

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    if part.call.follows_cd
        || !(case.is_blind || case.says("missing-path") || case.says("extra-operand") || case.says("missing-folder"))
    {
        return None;
    }
    unquoted_spaces(part)
        .or_else(|| (0..part.len()).take(12).find_map(|at| of_word(part, at)))
        .or_else(|| of_input(part))
}

/// These are the user's own words, so this is no guess, and holds for a deletion too.
fn unquoted_spaces(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    part.operands().take(12).find_map(|start| {
        let mut name = part.path(start)?;
        let mut is_broken = !case.exists(&name) || part.starts_with("cd");
        let ends = start + 1..part.len().min(start + MAX_WORDS_IN_NAME);
        let end = ends.take_while(|&at| !part.word(at).is_empty()).find(|&at| {
            name = format!("{name} {}", part.word(at));
            is_broken |= !case.exists(part.word(at)) && !part.destroys();
            case.exists(&name)
        })?;
        let fixed = part.replace_all(start..end + 1, &part.path_like(&name, &part.call.words[start]));
        let diagnosis = Diagnosis::new(format!("the spaces in `{name}` split it into several arguments"));
        is_broken.then(|| diagnosis.sure(fixed, "quote the name").prevented_by("complete names with Tab"))
    })
}

fn of_word(part: Part, at: usize) -> Option<Diagnosis> {
    let (case, path) = (part.case, part.path(at)?);
    let is_path = if at == 0 { path.contains('/') } else { !path.starts_with('-') };
    let is_refused = is_blamed(part, &path) || (is_written(part, at) && case.blames("missing-folder", &path));
    if !is_path || case.exists(&path) || !(is_refused || (case.is_blind && is_input(part, at))) {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("`{path}` does not exist"));
    if let Some(name) = path.strip_prefix("./").filter(|name| at == 0 && data::is_listed("common-programs", name)) {
        return (!data::is_listed("destructive-programs", name))
            .then(|| diagnosis.likely(part.replace(0, name), "run the installed one"));
    }
    let last = part.len() - 1;
    let real = if is_written(part, at) {
        // Only the folder is corrected, and only if nothing there would be replaced.
        let (folder, file) = path.rsplit_once('/')?;
        let real = format!("{}/{file}", respelled(case, folder, true)?);
        let source = part.word(at - 1).rsplit('/').next().unwrap_or_default();
        Some(real).filter(|real| !case.exists(&format!("{real}{}", if file.is_empty() { source } else { "" })))
    } else if part.starts_with("mv") && case.path(part.word(last)).is_file() {
        None
    } else {
        let wants_folder = part.starts_with("cd/pushd");
        respelled(case, &path, wants_folder).or_else(|| moved(case, &path))
    };
    // Checking a file out discards its changes, and a moved file replaces its namesake.
    let has_namesake =
        |real: &str| case.exists(&format!("{}/{}", part.word(last), real.rsplit('/').next().unwrap_or(real)));
    let overwrites =
        |real: &str| part.starts_with("git checkout") || (part.is_listed("copiers") && at < last && has_namesake(real));
    match real.filter(|real| !case.destroys() && !overwrites(real)) {
        Some(real) => {
            let fixed = part.replace(at, &part.path_like(&real, &part.call.words[at]));
            Some(diagnosis.likely(fixed, format!("`{real}` does")))
        }
        None => Some(diagnosis).filter(|_| !is_written(part, at) && (!case.is_blind || part.call.only_reads)),
    }
}

/// `sort < dtaa.txt`
fn of_input(part: Part) -> Option<Diagnosis> {
    let case = part.case;
    let input = &part.call.redirections.iter().find(|redirection| !redirection.writes)?.target;
    let path = part.path_of(input).filter(|path| !case.exists(path) && !case.destroys())?;
    let real = respelled(case, &path, false)?;
    let fixed = case.splice(input.span.clone(), &part.path_like(&real, input));
    Some(Diagnosis::new(format!("`{path}` does not exist")).likely(fixed, format!("`{real}` does")))
}

fn is_blamed(part: Part, path: &str) -> bool {
    // What is missing on another machine or in a container says nothing about the files here.
    !part.is_listed("run-elsewhere")
        && part.case.blames("missing-path", path.trim_start_matches("./").trim_end_matches('/'))
}

/// Without output, only a word that has to be an existing file is suspected.
fn is_input(part: Part, at: usize) -> bool {
    let is_after_pattern = part.starts_with("grep/rg/sed/awk/jq/chmod/chown") && part.operands().next() != Some(at);
    let is_script = part.starts_with("python/python3/node/bash/sh/ruby/perl/php") && at == 1;
    let is_after_flag = part.word(at.saturating_sub(1)).starts_with('-') && !part.word(at).contains(['.', '/']);
    let takes_files = part.is_listed("file-takers") && !(part.starts_with("git") && at == 1);
    at == 0 || is_script || (!is_after_flag && (is_after_pattern || takes_files))
}

pub fn is_written(part: Part, at: usize) -> bool {
    let is_destination = part.is_listed("copiers") && at + 1 == part.len() && part.operands().count() > 1;
    let is_archive = part.starts_with("tar/zip") && part.operands().any(|it| it == at) && at <= 2 && is_packing(part);
    at > 0
        && (is_destination
            || is_archive
            || part.starts_with("touch/mkdir/tee")
            || data::is_listed("output-flags", part.word(at - 1)) && !part.starts_with("git/make/grep"))
}

fn is_packing(part: Part) -> bool {
    part.starts_with("zip") || (part.word(1).contains('c') && !part.word(1).starts_with("--"))
}

/// Corrects each step of a path that does not exist, if only one entry is near it.
pub fn respelled(case: &Case, path: &str, wants_folder: bool) -> Option<String> {
    let steps: Vec<&str> = path.split('/').collect();
    let mut real = String::new();
    for (position, step) in steps.iter().enumerate() {
        let is_last = position + 1 == steps.len();
        if step.is_empty() || case.exists(&format!("{real}{step}")) {
            real += step;
        } else {
            real += &nearest_entry(&case.path(&real), step, wants_folder || !is_last)?;
        }
        real += if is_last { "" } else { "/" };
    }
    (real != path).then_some(real)
}

fn nearest_entry(folder: &Path, name: &str, wants_folder: bool) -> Option<String> {
    let names = entries(folder);
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut fitting = names.iter().filter(|it| fits(it) && (!wants_folder || folder.join(it).is_dir()));
        fitting.next().filter(|_| fitting.next().is_none()).cloned()
    };
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let has_twin_extension = |other: &str| {
        let others = other.strip_prefix(stem).and_then(|rest| rest.strip_prefix('.')).unwrap_or("/");
        data::groups("twin-extensions").any(|group| data::is_among(group, extension) && data::is_among(group, others))
    };
    // `a.txt` is no slip for `b.txt`, nor `main.c` for `main.h`: the extension does not make a short name long.
    let is_slip = |other: &str| {
        let (other_stem, other_extension) = other.rsplit_once('.').unwrap_or((other, ""));
        let is_near = |typed, real| near::only(typed, [real], near::TWO_SLIPS).is_some();
        near::has_same_digits(name, other)
            && match (stem == other_stem, extension == other_extension) {
                (true, _) => is_near(extension, other_extension),
                (_, true) => is_near(stem, other_stem),
                _ => true,
            }
    };
    let slips = || {
        let mut found = near::nearest(name, names.iter().filter(|it| is_slip(it)), near::TWO_SLIPS);
        found.retain(|it| !wants_folder || folder.join(it).is_dir());
        found.pop().filter(|_| found.is_empty())
    };
    only(&|other| other.eq_ignore_ascii_case(name) || other.strip_prefix('.') == Some(name))
        .or_else(|| only(&has_twin_extension))
        .or_else(|| only(&|other| other.strip_prefix(name).is_some_and(|rest| rest.starts_with('.'))))
        .or_else(slips)
        .or_else(|| {
            only(&|other| wants_folder && name.len() > 2 && other.to_lowercase().starts_with(&name.to_lowercase()))
        })
}

/// The same path, seen from a neighbouring folder.
fn moved(case: &Case, path: &str) -> Option<String> {
    let site = case.failed.site;
    let relative = path.trim_start_matches("./");
    if path.contains('\\') {
        return Some(path.replace('\\', "/")).filter(|it| case.exists(it));
    }
    if let Some(rest) = path.strip_prefix('/') {
        return case.exists(rest).then(|| rest.to_owned());
    }
    let here = site.folder.file_name()?.to_str()?;
    let below = || Some(format!("{}/{relative}", machine::only_subfolder_with(&site.folder, relative)?));
    let within = relative.strip_prefix(here).and_then(|rest| rest.strip_prefix('/')).map(String::from);
    let rooted = relative.contains('/').then(|| format!("/{relative}"));
    within
        .into_iter()
        .chain(rooted)
        .chain([format!("../{relative}")])
        .find(|it| relative != here && case.exists(it))
        .or_else(below)
}
