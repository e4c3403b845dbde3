//! `sayso` alone: one request after another, each of which may lean on those before.

mod slash;

use std::collections::HashSet;

use sayso_core::{Error, ErrorKind, Plan, Request, Result};
use sayso_engine::{Caller, Context, Thread};
use sayso_store::{Filter, Journal};
use sayso_ui::prompt::Prompt;
use sayso_ui::{Attention, Terminal};

use super::request::{self, Occasion, Outcome};
use crate::app::App;
use crate::args::Options;
use crate::models;

/// Of the journal's, for Up and Ctrl+R.
const RECALLED_RUNS: u32 = 1000;

struct Repl<'a> {
    app: App,
    options: &'a Options,
    thread: Thread,
    history: Vec<String>,
    /// The models that `/models` has found on the server.
    served: Vec<String>,
    is_over: bool,
}

pub fn run(app: App, options: &Options) -> Result<i32> {
    let app = App { caller: Caller::Repl, attention: Attention::new(app.settings.notify), ..app };
    let mut repl = Repl {
        history: earlier_requests(&app),
        app,
        options,
        thread: Thread::default(),
        served: Vec::new(),
        is_over: false,
    };
    repl.app.output.note("say what you want · / for commands · ctrl-d to leave");
    while !repl.is_over {
        let Some(line) = repl.read()? else { break };
        let line = line.trim_start_matches('\u{feff}');
        repl.app.is_private = line.starts_with(' ');
        if !repl.app.is_private && !line.trim().is_empty() {
            repl.history.retain(|earlier| earlier != line.trim());
            repl.history.push(line.trim().into());
        }
        match repl.obey(line.trim()) {
            Err(error) if error.kind == ErrorKind::Interrupted => repl.app.output.message("\n"),
            Err(error) => repl.app.output.error(&error),
            Ok(()) => {}
        }
        repl.app.cancel.clear();
    }
    Ok(0)
}

/// Oldest first, and each once.
fn earlier_requests(app: &App) -> Vec<String> {
    let journal = Journal::open_existing(&app.folders.data).ok().flatten();
    let runs = journal.and_then(|journal| journal.runs(&Filter { count: RECALLED_RUNS, ..Filter::default() }).ok());
    let mut seen = HashSet::new();
    let requests = runs.into_iter().flatten().filter(|run| !run.is_undo).filter_map(|run| run.request);
    let requests: Vec<_> =
        requests.filter(|words| !words.contains(sayso_redact::REDACTED) && seen.insert(words.clone())).collect();
    requests.into_iter().rev().collect()
}

impl Repl<'_> {
    fn terminal(&self) -> Result<Terminal> {
        self.app
            .terminal()
            .ok_or_else(|| Error::usage("there is no request, and no terminal").hint("see `sayso --help`"))
    }

    fn read(&mut self) -> Result<Option<String>> {
        // The last command may have removed the folder.
        if let (Err(_), Some(folder)) = (std::env::current_dir(), std::env::var_os("PWD")) {
            let _ = std::path::Path::new(&folder).ancestors().any(|folder| std::env::set_current_dir(folder).is_ok());
        }
        let (site, terminal) = (Context::here(self.app.settings.shell, &self.app.folders)?.site, self.terminal()?);
        let status = [models::responder(&self.app).name, site.shell.to_string(), self.app.short_path(&site.folder)];
        let completions = slash::completions(&self.app, &self.served);
        Prompt { history: &self.history, completions: &completions, mode: &mut self.app.settings.mode, status: &status }
            .read(&terminal)
    }

    fn obey(&mut self, line: &str) -> Result<()> {
        let (first, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        // `/etc/hosts` starts a request.
        let name = first
            .strip_prefix('/')
            .filter(|name| !name.contains('/') && (name.is_empty() || !std::path::Path::new(first).exists()));
        match name {
            Some(name) => self.slash(name, rest.trim()),
            None if line.is_empty() => Ok(()),
            None if matches!(line, "exit" | "quit") => self.slash("exit", ""),
            None if line == "help" => self.slash("help", ""),
            None if sayso_engine::asks_to_undo(line) => self.slash("undo", ""),
            None => self.turn(self.thread.request(line), None),
        }
    }

    fn turn(&mut self, request: Request, plan: Option<Plan>) -> Result<()> {
        let occasion = Occasion { plan, output_is_unseen: true, ..Occasion::default() };
        let Outcome { status, exchange, report } = request::carry_out(&self.app, self.options, request, occasion);
        if let Some(exchange) = exchange {
            self.thread.push(exchange, report.as_ref().map(|report| (report.output.as_str(), report.status)));
        }
        status.map(drop)
    }
}
