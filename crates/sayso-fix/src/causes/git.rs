//! A branch that is not tied to one on a remote, or does not exist yet.

use crate::Diagnosis;
use crate::machine::git::{Repository, settings};
use crate::part::Part;

const FATAL: i32 = 128;

pub fn diagnose(part: Part) -> Option<Diagnosis> {
    let (case, site) = (part.case, part.case.failed.site);
    if !part.starts_with("git push/pull") || part.operands().count() > 1 || part.call.follows_cd {
        return None;
    }
    let repository = Repository::around(&site.folder)?;
    let (branch, remote) = (repository.branch()?, repository.main_remote()?);
    let is_push = part.word(1) == "push";
    let is_evident = || {
        let needs_none = is_push && !settings("push", &site.folder, &site.home).is_empty();
        !repository.has_upstream(&branch) && !needs_none && case.status_may_be(if is_push { FATAL } else { 1 })
    };
    if !(case.says("no-upstream") || (case.is_blind && is_evident())) {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("the branch `{branch}` has no upstream"));
    let (last, both) = (part.len() - 1, format!("{} {}", case.quoted(&remote), case.quoted(&branch)));
    if is_push {
        let flag = if part.has("-u --set-upstream") { "" } else { "--set-upstream " };
        let diagnosis = diagnosis.sure(part.insert_after(last, &format!("{flag}{both}")), "push it and set one");
        return Some(diagnosis.prevented_by("run `git config --global push.autoSetupRemote true`"));
    }
    let (upstream, once) = (format!("{remote}/{branch}"), part.insert_after(last, &both));
    let tie = format!("git branch --set-upstream-to={} {}", case.quoted(&upstream), case.quoted(&branch));
    let is_fetched = repository.refs("remotes").contains(&upstream);
    let diagnosis = if is_fetched { diagnosis.sure(case.after(&tie), "set one, then pull") } else { diagnosis };
    Some(diagnosis.likely(once, "name the branch this once"))
}

/// A name that is near no branch and no path, and is shaped like that of a branch.
pub fn new_branch(part: Part) -> Option<Diagnosis> {
    let (case, name) = (part.case, part.word(2));
    if !part.starts_with("git checkout/switch") || part.len() != 3 || !case.blames("no-such-branch", name) {
        return None;
    }
    let (start, _) = name.split_once(['/', '-'])?;
    let repository = Repository::around(&case.failed.site.folder)?;
    let is_remote = repository.remotes().iter().any(|remote| remote == start);
    if start.is_empty() || name.contains(['.', '*', '~', '^']) || case.exists(start) || is_remote {
        return None;
    }
    let create = part.insert_after(1, if part.word(1) == "switch" { "-c" } else { "-b" });
    let diagnosis = Diagnosis::new(format!("there is no branch `{name}`")).likely(create, "create it");
    Some(match repository.main_remote() {
        Some(_) => diagnosis.likely(case.after("git fetch"), "fetch it, if someone else made it"),
        None => diagnosis,
    })
}
