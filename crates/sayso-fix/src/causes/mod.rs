//! Tries each kind of cause in turn, and holds every fix to the same limits.

mod archive;
mod flag;
mod folder;
mod git;
mod module;
mod name;
mod pasted;
mod path;
mod permission;
mod port;
mod program;
mod suggestion;
mod syntax;
mod usage;
mod vocabulary;

use sayso_core::{Shell, text};
use sayso_guard::outline::outline;

use crate::case::Case;
use crate::part::Part;
use crate::{Diagnosis, Failed, harmless, is_forceful, rules};
pub use pasted::has_pasted_marks;

const MAX_COMMAND_BYTES: usize = 4096;
const MAX_FIXES: usize = 3;

enum Cause {
    OfLine(fn(&Case) -> Option<Diagnosis>),
    OfCall(fn(Part) -> Option<Diagnosis>),
}

/// A slip in the text comes before what the slip led to, and a narrow cause before a wide one.
const CAUSES: [Cause; 19] = [
    Cause::OfLine(pasted::diagnose),
    Cause::OfLine(syntax::diagnose),
    Cause::OfCall(permission::of_script),
    Cause::OfLine(module::diagnose),
    Cause::OfCall(archive::diagnose),
    Cause::OfCall(usage::diagnose),
    Cause::OfCall(git::diagnose),
    Cause::OfLine(rules::diagnose),
    Cause::OfCall(program::diagnose),
    Cause::OfCall(name::diagnose),
    Cause::OfCall(flag::diagnose),
    Cause::OfCall(permission::diagnose),
    Cause::OfCall(path::diagnose),
    Cause::OfCall(folder::diagnose),
    Cause::OfCall(git::new_branch),
    Cause::OfLine(port::diagnose),
    Cause::OfLine(suggestion::diagnose),
    Cause::OfLine(program::needed_by_another),
    Cause::OfLine(rules::explain),
];

/// `None` when nothing is wrong, or nothing is known.
pub fn diagnose(failed: &Failed) -> Option<Diagnosis> {
    if failed.command.len() > MAX_COMMAND_BYTES || failed.site.shell == Shell::Cmd {
        return None;
    }
    let case = Case::new(failed);
    if harmless::is_harmless(&case) {
        return None;
    }
    let mut without_fix = None;
    for found in CAUSES.iter().flat_map(|cause| findings(cause, &case)).map(|found| vetted(found, &case)) {
        if !found.fixes.is_empty() {
            return Some(found);
        }
        without_fix.get_or_insert(found);
    }
    without_fix
}

fn findings(cause: &Cause, case: &Case) -> Vec<Diagnosis> {
    match cause {
        Cause::OfLine(diagnose) => diagnose(case).into_iter().collect(),
        Cause::OfCall(diagnose) => case.parts().filter_map(diagnose).collect(),
    }
}

fn vetted(mut diagnosis: Diagnosis, case: &Case) -> Diagnosis {
    diagnosis.fixes.retain(|fix| {
        !fix.command.is_empty()
            && fix.command != case.command
            && !fix.command.contains(|c: char| c.is_control() && c != '\t')
            && outline(&fix.command, case.shell).is_ok()
            && !is_forceful(&fix.command, case.failed)
    });
    diagnosis.fixes.truncate(MAX_FIXES);
    diagnosis.cause = text::clip(&diagnosis.cause.replace(char::is_control, " "), 300);
    diagnosis
}
