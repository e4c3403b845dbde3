//! Running a plan against a copy-on-write view, with the same shell, script and variables as a real run.

use std::ffi::OsString;
use std::fs::Metadata;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use sayso_core::{Change, ChangeSet, Folders, Shell, real_path};
use sayso_guard::outline::{Call, Word, outline};
use sayso_guard::{Judged, Previewable};
use sayso_preview::{Ending, Job, Obstacle, Pending, Preview};
use sayso_undo::{Removal, Status};

use crate::state::{Exports, Records};
use crate::tail::Tail;
use crate::{Input, driver, trial};

/// How many of the plan's targets get their way prepared. More only slow the start.
const MAX_PLACES: usize = 64;

pub struct Rehearsal<'a> {
    /// The program of the plan's shell.
    pub program: &'a Path,
    pub input: &'a Input,
    pub exports: &'a Exports,
    pub folders: &'a Folders,
    pub time_limit: Duration,
}

/// A preview that is under way. Dropping it ends all its processes.
pub struct Previewing {
    /// Or the result, when no process was needed to learn it.
    pending: Result<Pending, Previewed>,
    steps: usize,
}

#[derive(Clone, Debug)]
pub struct Previewed {
    /// Only those until then, if something stopped it.
    pub changes: ChangeSet,
    pub obstacle: Option<Obstacle>,
    /// One for each step that ended.
    pub step_statuses: Vec<i32>,
    /// The end of what it printed, as plain text.
    pub output: String,
    /// Its standard error, where that was kept apart from `output`.
    pub errors: Option<String>,
}

impl From<Obstacle> for Previewed {
    fn from(obstacle: Obstacle) -> Self {
        Self {
            changes: ChangeSet::default(),
            obstacle: Some(obstacle),
            step_statuses: Vec::new(),
            output: String::new(),
            errors: None,
        }
    }
}

pub fn preview(previewable: &Previewable, rehearsal: &Rehearsal<'_>) -> Previewing {
    let judged = previewable.judged();
    let (steps, site) = (&judged.plan().steps, judged.site());
    if trial::is_tried_confined(judged) {
        return Previewing { pending: Err(trial::trial(judged, rehearsal)), steps: steps.len() };
    }
    if let Some(changes) = large_removal(judged, &real_path(&rehearsal.folders.data)) {
        let previewed =
            Previewed { changes, obstacle: None, step_statuses: vec![0], output: String::new(), errors: None };
        return Previewing { pending: Err(previewed), steps: 1 };
    }
    let mut command = Command::new(rehearsal.program);
    rehearsal.exports.apply(&mut command);
    let loaded = driver::load(&mut command, judged, driver::Extras::default());
    let job = Job {
        program: rehearsal.program.into(),
        arguments: [site.shell.name().into()].into_iter().chain(command.get_args().map(OsString::from)).collect(),
        variables: command.get_envs().map(|(name, value)| (name.into(), value.map(OsString::from))).collect(),
        folder: real_path(&site.folder).into(),
        places: judged.effects().targets.iter().take(MAX_PLACES).map(|target| target.path.clone().into()).collect(),
        protected: real_path(&rehearsal.folders.data).into(),
        spill: rehearsal.folders.cache.join("preview").into(),
        input: rehearsal.input.for_preview(),
        report_descriptor: driver::REPORT_DESCRIPTOR,
        time_limit: rehearsal.time_limit,
    };
    let pending =
        loaded.map_err(|error| Obstacle::Unavailable(error.message)).and_then(|()| sayso_preview::start(&job));
    Previewing { pending: pending.map_err(Previewed::from), steps: steps.len() }
}

/// The changes of a plan that is only `rm -r` of large folders, which are listed far sooner than removed from a view.
fn large_removal(judged: &Judged, protected: &Path) -> Option<ChangeSet> {
    let ([step], site) = (&judged.plan().steps[..], judged.site()) else { return None };
    let outline = outline(&step.command, site.shell).ok().filter(|_| site.shell != Shell::PowerShell)?;
    let [Call { words, assigned, redirections, is_conditional: false, is_tested: false, .. }] = &outline.calls[..]
    else {
        return None;
    };
    let words: Vec<&str> = words.iter().map(Word::literal).collect::<Option<_>>()?;
    let is_program = words.first() == Some(&"rm") && judged.effects().user_commands.is_empty();
    (is_program && assigned.is_empty() && redirections.is_empty()).then_some(())?;
    let program =
        std::env::split_paths(&std::env::var_os("PATH")?).find_map(|folder| folder.join("rm").canonicalize().ok())?;
    let removal = Removal::of(&program, words[1..].iter().map(OsString::from))?;
    let folder = real_path(&site.folder);
    let paths = removal.paths(|operand| {
        let path = folder.join(operand);
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    })?;
    let mut changes = Vec::new();
    let mut note = |path: &Path, file: &Metadata| {
        let Status { kind, bytes, .. } = Status::of(file);
        changes.push(Change::deleted(path.into(), kind, bytes));
    };
    let is_apart = |path: &Path| !protected.starts_with(path) && !path.starts_with(protected);
    let goes_whole = paths.iter().all(|path| is_apart(path) && removal.takes_whole(path, &mut note));
    (goes_whole && !changes.is_empty()).then(|| ChangeSet::new(changes))
}

impl Previewing {
    pub fn wait(&self, patience: Duration) -> Option<Previewed> {
        let Preview { changes, ending } = match &self.pending {
            Ok(pending) => pending.wait(patience)?,
            Err(known) => return Some(known.clone()),
        };
        Some(match ending {
            Ending::Stopped(obstacle) => Previewed { changes, ..obstacle.into() },
            // Root has fewer rights there than for real.
            Ending::Finished { output, .. }
                if rustix::process::geteuid().is_root() && Tail::of(&output).text().contains("not permitted") =>
            {
                Previewed { changes, ..Obstacle::Limit("needs rights that a preview lacks".into()).into() }
            }
            Ending::Finished { status, output, report } => {
                let step_statuses = Records::parse(&report, self.steps, status).statuses;
                Previewed { changes, obstacle: None, step_statuses, output: Tail::of(&output).text(), errors: None }
            }
        })
    }
}
