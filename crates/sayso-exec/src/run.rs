//! From an approved plan to a report: starts the shell, connects its streams, and reads what became of each step.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use sayso_core::{Context, Result, Step};
use sayso_guard::Approved;
use sayso_sandbox::Sandbox;

use crate::driver;
use crate::input::{self, Input};
use crate::keeper::{Keeper, Kept};
use crate::pty::{self, Pty};
use crate::relay::{Channel, Observer, Relay, Relayed};
use crate::signals::Signals;
use crate::state::{Export, Exports, Records};

pub struct Options<'a> {
    /// The program of the plan's shell.
    pub program: &'a Path,
    pub input: &'a Input,
    /// Applied to the shell, and updated from it.
    pub exports: &'a mut Exports,
    /// A line to print before each step, or none at all.
    pub announcements: &'a [String],
    /// Another plan will follow, and needs this one's output, folder and exports.
    pub followed: bool,
    pub observer: Option<&'a mut dyn Observer>,
    /// The caller lives on after the plan, and takes over its folder and exports.
    pub keeps_state: bool,
    /// This many of the last steps are handed back, for the user's own shell to run.
    pub own_shell_steps: usize,
    /// Standard output is taken, so the plan's goes to standard error.
    pub output_to_stderr: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub status: i32,
    /// One for each step that ended.
    pub step_statuses: Vec<i32>,
    /// Ctrl+C or a signal ended the plan, which is no failure to mend.
    pub interrupted: bool,
    pub stopped_by_sandbox: bool,
    /// The end of what the last step printed, as plain text.
    pub output: String,
    /// Where the shell ended up, when it said.
    pub folder: Option<PathBuf>,
    /// Empty unless the caller keeps the state.
    pub exported: Vec<Export>,
    /// The approved steps that the user's own shell is to run now.
    pub handed_back: Vec<Step>,
    pub kept: Option<Kept>,
}

/// Without a keeper, nothing is saved for an undo.
pub fn run(approved: Approved, mut options: Options<'_>, mut keeper: Option<Keeper>) -> Result<Report> {
    let judged = approved.judged();
    let (plan, site) = (judged.plan(), judged.site());
    let shown_on_terminal = !options.output_to_stderr && io::stdout().is_terminal();
    let terminal = shown_on_terminal.then(Pty::open).transpose().cannot("open a pseudo-terminal")?;
    let terminal_path = terminal.as_ref().map(|(pty, _)| pty.path.as_path());
    let sandbox =
        approved.must_be_confined().then(|| Sandbox::new(&judged.access().grants, terminal_path)).transpose()?;

    let mut command =
        sandbox.as_ref().map_or_else(|| Command::new(options.program), |sandbox| sandbox.command(options.program));
    options.exports.apply(&mut command);
    let extras = driver::Extras {
        announcements: options.announcements,
        reports_start: options.keeps_state,
        reports_end: options.keeps_state || options.followed,
        left_out: options.own_shell_steps,
    };
    driver::load(&mut command, judged, extras)?;
    let relayed =
        start(command, terminal, &options, keeper.as_mut()).and_then(|relay| relay.until_exit(options.observer.take()));
    let kept = keeper.map(Keeper::finish);
    let Relayed { status, ended_by, tail, report } =
        relayed.cannot(format_args!("run `{}` in `{}`", options.program.display(), site.folder.display()))?;

    let (run_here, left) = plan.steps.split_at(plan.steps.len() - options.own_shell_steps);
    let records = Records::parse(&report, run_here.len(), status);
    // A confined program could forge the report, so only what the judged text names may leave the sandbox.
    let text = plan.commands();
    let is_trusted = |name: &OsStr| {
        let mut words = text.split(|character: char| !character.is_alphanumeric() && character != '_');
        sandbox.is_none() || words.any(|word| word == name)
    };
    if !records.environment.is_empty() {
        options.exports.update(&records.environment, is_trusted);
    }
    let exported = records.exported(is_trusted);
    let output = tail.text();
    let announced =
        options.announcements.get(records.statuses.len().saturating_sub(1)).map(strip_ansi_escapes::strip_str);
    let last_output = announced.and_then(|line| Some(output.rsplit_once(&format!("{line}\n"))?.1.to_owned()));
    Ok(Report {
        status: ended_by.map_or(status, |signal| 128 + signal),
        step_statuses: records.statuses,
        interrupted: ended_by.is_some(),
        stopped_by_sandbox: sandbox.is_some_and(|sandbox| sandbox.stopped_something(&output, status == 0)),
        output: last_output.unwrap_or(output),
        folder: records.folder,
        exported,
        handed_back: if status == 0 && ended_by.is_none() { left.to_vec() } else { Vec::new() },
        kept,
    })
}

fn start(
    mut command: Command,
    terminal: Option<(Pty, File)>,
    options: &Options<'_>,
    keeper: Option<&mut Keeper>,
) -> io::Result<Relay> {
    let (pty, slave) = terminal.unzip();
    let mut channels = connect_outputs(&mut command, pty.as_ref().zip(slave.as_ref()), options)?;
    match (options.input, &slave) {
        (Input::Replay(_), _) => command.stdin(Stdio::piped()),
        (Input::Inherit, Some(slave)) if io::stdin().is_terminal() => command.stdin(slave.try_clone()?),
        (Input::Inherit | Input::Consumed, _) => &mut command,
    };
    if let Some(slave) = &slave {
        pty::start_in_session(&mut command, slave);
    }
    channels.push(Channel { from: OwnedFd::from(driver::open_report(&mut command)?).into(), to: None });
    // Last, so that what is watched is the shell and not the work of starting it.
    keeper.map_or(Ok(()), |keeper| keeper.attach(&mut command))?;

    let signals = Signals::watch()?;
    let mut child = command.spawn()?;
    if let (Some(stdin), Input::Replay(text)) = (child.stdin.take(), options.input.clone()) {
        // The plan need not read all of it.
        std::thread::spawn(move || text.lock().ok().map(|mut text| input::replay(&mut text, stdin)));
    }
    Ok(Relay { child: child.id() as libc::pid_t, pty, channels, signals })
}

/// Standard error always passes through sayso, for the cause of a failure. Redirected standard output does so only
/// when it is needed, or when both go to one place and must keep their order.
fn connect_outputs(
    command: &mut Command,
    terminal: Option<(&Pty, &File)>,
    options: &Options<'_>,
) -> io::Result<Vec<Channel>> {
    let stderr = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    let stdout =
        if options.output_to_stderr { stderr.try_clone()? } else { io::stdout().as_fd().try_clone_to_owned()?.into() };
    let identity = |file: &File| file.metadata().map(|found| (found.dev(), found.ino()));
    let same_place = identity(&stdout)? == identity(&stderr)?;
    let mut channels = Vec::new();
    let mut pipe_to = |to: File| -> io::Result<File> {
        let (reader, writer) = io::pipe()?;
        // With more room, a program that prints much waits less often.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&reader, crate::relay::BUFFER_BYTES);
        channels.push(Channel { from: OwnedFd::from(reader).into(), to: Some(to) });
        Ok(OwnedFd::from(writer).into())
    };
    let output = match terminal {
        Some((_, slave)) => slave.try_clone()?,
        None if same_place || options.followed || options.observer.is_some() => pipe_to(stdout.try_clone()?)?,
        None => stdout.try_clone()?,
    };
    command.stderr(if same_place { output.try_clone()? } else { pipe_to(stderr)? }).stdout(output);
    if let Some((pty, _)) = terminal {
        channels.push(Channel { from: pty.master.try_clone()?, to: Some(stdout) });
    }
    Ok(channels)
}
