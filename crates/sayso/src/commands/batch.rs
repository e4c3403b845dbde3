//! `sayso batch`: one JSON line out for each one in, for scripts and editors.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;

use sayso_core::{Context, Error, Result, Shell, Site};
use sayso_fix::Failed;
use sayso_guard::Guard;
use sayso_manual::Manual;
use sayso_route::Route;
use serde::Deserialize;
use serde_json::{Value, json};

use super::hooks::Here;
use crate::app::App;
use crate::args::BatchKind;
use crate::rules;

const MAX_LINE_BYTES: u64 = 64 << 20;

#[derive(Deserialize)]
struct VerdictCase {
    cmd: String,
    shell: Option<Shell>,
    cwd: Option<PathBuf>,
    #[serde(default)]
    aliases: BTreeMap<String, String>,
    #[serde(default)]
    functions: BTreeMap<String, String>,
}

#[derive(Deserialize)]
struct RouteCase {
    line: String,
    #[serde(default)]
    cwd: PathBuf,
}

#[derive(Deserialize)]
struct FixCase {
    #[serde(default)]
    command: String,
    status: Option<i32>,
    output: Option<String>,
    shell: Option<Shell>,
    cwd: Option<PathBuf>,
}

#[derive(Deserialize)]
struct RedactCase {
    text: String,
}

pub fn run(app: &App, kind: BatchKind) -> Result<()> {
    match kind {
        BatchKind::Verdict => {
            let guard = rules::load_guard(&app.folders)?;
            let here = sayso_engine::current_folder()?;
            each_line(app, |case: VerdictCase| {
                let folder = case.cwd.as_ref().map_or_else(|| here.clone(), |cwd| here.join(cwd));
                verdict(
                    &guard,
                    &Site { shell: case.shell.unwrap_or(Shell::Bash), folder, home: app.folders.home.clone() },
                    case,
                )
            })
        }
        BatchKind::Route => each_line(app, |case: RouteCase| {
            let route = sayso_route::route(&case.line, &Here { folder: &case.cwd, known_to_shell: None });
            json!({ "route": if matches!(route, Route::Shell) { "shell" } else { "request" } })
        }),
        BatchKind::Fix => {
            let (manual, here) = (Manual::from_environment(&app.folders.cache), sayso_engine::current_folder()?);
            each_line(app, |case: FixCase| {
                let folder = case.cwd.as_ref().map_or_else(|| here.clone(), |cwd| here.join(cwd));
                fixes(
                    &case,
                    &Site { shell: case.shell.unwrap_or(Shell::Bash), folder, home: app.folders.home.clone() },
                    &manual,
                )
            })
        }
        BatchKind::Redact => each_line(app, |case: RedactCase| json!({ "text": sayso_redact::redact(&case.text) })),
    }
}

fn verdict(guard: &Guard, site: &Site, case: VerdictCase) -> Value {
    let mut guard = std::borrow::Cow::Borrowed(guard);
    case.aliases.into_iter().for_each(|(name, body)| guard.to_mut().add_alias(name, body));
    case.functions.into_iter().for_each(|(name, body)| guard.to_mut().add_function(name, body));
    sayso_ui::json::verdict(&case.cmd, &guard.verdicts(&[&case.cmd], site)[0])
}

fn fixes(case: &FixCase, site: &Site, manual: &Manual) -> Value {
    let failed = Failed {
        command: &case.command,
        status: case.status,
        output: case.output.as_deref(),
        site,
        names: &[],
        manual,
    };
    let found = (!sayso_fix::is_nothing_wrong(&failed)).then(|| sayso_fix::diagnose(&failed)).flatten();
    let commands: Vec<_> = found.iter().flat_map(|found| &found.fixes).map(|fix| &fix.command).collect();
    let (cause, prevention) =
        (found.as_ref().map(|found| &found.cause), found.as_ref().and_then(|found| found.prevention.as_ref()));
    json!({ "fixes": commands, "cause": cause, "prevention": prevention })
}

/// A line that cannot be read gets an `error` in its place, so that the answers stay in step with the questions.
fn each_line<Case: for<'de> Deserialize<'de>>(app: &App, answer: impl Fn(Case) -> Value) -> Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin());
    let (mut line, mut answers) = (Vec::new(), String::new());
    let mut first_unreadable = None;
    for number in 1.. {
        // Answers wait only while further questions are at hand: an editor reads each before it sends the next.
        if !input.buffer().contains(&b'\n') {
            app.output.data(&std::mem::take(&mut answers))?;
        }
        line.clear();
        if input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).cannot("read the input")? == 0 {
            break;
        }
        if line.len() as u64 == MAX_LINE_BYTES {
            return Err(Error::usage(format!("line {number} is longer than 64 MiB")).hint("split it into several"));
        }
        let text = String::from_utf8_lossy(&line);
        let text = text.trim_start_matches('\u{feff}').trim();
        if !text.is_empty() {
            let value = serde_json::from_str(text).map(&answer).unwrap_or_else(|error| {
                first_unreadable.get_or_insert(number);
                json!({ "error": error.to_string() })
            });
            answers += &format!("{value}\n");
        }
    }
    first_unreadable.map_or(Ok(()), |number| {
        Err(Error::usage(format!("cannot read line {number}"))
            .hint("each line is one UTF-8 JSON object; see `sayso batch --help`"))
    })
}
