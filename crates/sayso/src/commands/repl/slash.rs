//! The REPL's `/` commands. Most are subcommands under another name.

use sayso_core::settings::{Definition, Provider, SettingsFile};
use sayso_core::{Error, Plan, Request, Result};
use sayso_engine::{Context, Thread};
use sayso_local::Library;
use sayso_providers::OpenAiCompatible;
use sayso_store::{Filter, Journal};
use sayso_ui::prompt::Completion;
use sayso_ui::{Attention, escape_line};

use super::Repl;
use crate::app::App;
use crate::args::{self, Invocation};
use crate::commands::{self, explain};
use crate::{models, rules};

const COMMANDS: [(&str, &str); 15] = [
    ("/help", "list the commands and keys"),
    ("/mode", "choose what runs without a question"),
    ("/model", "show the model, or switch to one until you leave"),
    ("/models", "list the models to choose from"),
    ("/explain", "explain a command, by default the last"),
    ("/history", "list or search earlier runs"),
    ("/last", "show the latest run"),
    ("/redo", "take back an undo, or else offer the last plan again"),
    ("/undo", "take back a run"),
    ("/errors", "list the runs that failed"),
    ("/clear", "clear the screen and forget the earlier turns"),
    ("/notify", "turn the bell and notifications on or off"),
    ("/forget-sudo", "make sudo ask for the password again"),
    ("/docs", "read the guide"),
    ("/exit", "leave"),
];

const KEYS: [(&str, &str); 5] = [
    ("shift-tab", "cycle the modes"),
    ("alt-enter", "start a new line; so does a final ` \\`"),
    ("ctrl-r", "search earlier requests"),
    ("ctrl-c", "drop the line, or stop the request"),
    ("ctrl-d", "leave"),
];

/// `served` are the models that the server has listed.
pub fn completions(app: &App, served: &[String]) -> Vec<Completion> {
    let mut all: Vec<Completion> = COMMANDS.map(|(name, about)| (name.into(), about.into())).into();
    let modes = [("auto", "run a read unasked"), ("ask", "ask before everything"), ("plan", "run nothing")];
    all.extend(modes.map(|(name, about)| (format!("/mode {name}"), about.into())));
    all.extend(["on", "off"].map(|state| (format!("/notify {state}"), String::new())));
    let library = Library::new(&app.folders);
    all.extend(library.entries().into_iter().map(|entry| (format!("/model {}", entry.name), entry.about)));
    all.extend(served.iter().map(|name| (format!("/model {name}"), "on your server".into())));
    all
}

impl Repl<'_> {
    pub(super) fn slash(&mut self, name: &str, rest: &str) -> Result<()> {
        let output = self.app.output;
        match (name, rest) {
            ("help" | "", _) => {
                let rows: Vec<_> =
                    COMMANDS.iter().chain(&KEYS).map(|&(name, about)| (name, about.to_owned())).collect();
                output.data(&sayso_ui::table(&rows, output.data_look))?;
            }
            ("mode", "") => output.note(&Definition::find("mode")?.text(&self.app.settings)),
            ("mode", mode) => self.app.settings.set("mode", mode)?,
            ("model", "") => self.subcommand("model status", "")?,
            ("model", name) => self.switch_model(name)?,
            ("models", _) if self.app.settings.provider == Provider::Custom => {
                self.served = OpenAiCompatible::new(&self.app.settings)?.models(&self.app.cancel)?;
                output.data(&self.served.iter().map(|name| format!("{}\n", escape_line(name))).collect::<String>())?;
            }
            ("models", _) => self.subcommand("model list", "")?,
            ("history" | "last" | "undo", _) => self.subcommand(name, rest)?,
            ("errors", _) => self.subcommand("history --errors", rest)?,
            ("explain", _) => {
                let command = if rest.is_empty() { self.last_plan()? } else { rest.into() };
                let context = Context::here(self.app.settings.shell, &self.app.folders)?;
                explain::show(
                    &self.app,
                    &rules::guard_for(&self.app, &context)?.judge(Plan::single(command), context.site),
                    false,
                )?;
            }
            ("redo", _) if self.last_run_is_undo()? => self.subcommand("undo --redo", rest)?,
            ("redo", _) => self.run(&self.last_plan()?)?,
            ("forget-sudo", _) => self.run("sudo -K")?,
            ("clear", _) => {
                self.thread = Thread::default();
                self.terminal()
                    .map(|terminal| terminal.write(if terminal.look.plain { "" } else { "\x1b[H\x1b[2J" }))?;
            }
            ("notify", _) => self.switch_notifying(rest)?,
            ("docs", _) => self.terminal()?.page_markdown(include_str!("../../../../../docs/guide.md"))?,
            ("exit" | "quit", _) => self.is_over = true,
            _ => return Err(Error::usage(format!("there is no command `/{name}`")).hint("see `/help`")),
        }
        Ok(())
    }

    fn subcommand(&self, start: &str, rest: &str) -> Result<()> {
        match args::parse(start.split(' ').chain(rest.split_whitespace()).map(Into::into).collect())? {
            Invocation::Subcommand(common, command) => {
                commands::dispatch(&App { yes: common.yes, json: common.json, ..self.app.clone() }, command).map(drop)
            }
            Invocation::Text(help) => self.app.output.data(&help),
            Invocation::Request(..) | Invocation::Verb(..) => {
                Err(Error::usage(format!("`{start}` does not take `{rest}`")).hint("add `--help`"))
            }
        }
    }

    fn run(&mut self, command: &str) -> Result<()> {
        self.turn(Request::new("run this command", None), Some(Plan::single(command)))
    }

    fn last_plan(&self) -> Result<String> {
        let plan = self.thread.last_plan().map(String::from);
        plan.ok_or_else(|| Error::usage("there has been no command yet").hint("say what you want first"))
    }

    fn last_run_is_undo(&self) -> Result<bool> {
        let latest = |journal: Journal| journal.runs(&Filter { count: 1, ..Filter::default() });
        Ok(Journal::open_existing(&self.app.folders.data)?
            .map_or(Ok(Vec::new()), latest)?
            .iter()
            .any(|run| run.is_undo))
    }

    /// A name that is no on-device model's is the server's, where one is in use.
    fn switch_model(&mut self, name: &str) -> Result<()> {
        let mut app = self.app.clone();
        let on_device =
            Library::new(&app.folders).entries().iter().any(|entry| entry.name == name) || name.ends_with(".gguf");
        if on_device && app.settings.provider == Provider::Custom {
            app.settings.provider = Provider::Auto;
        }
        app.settings.set("model", name)?;
        let name = models::open(&app)?.name();
        self.app.settings = app.settings;
        self.app.output.note(&format!("{name} answers until you leave"));
        Ok(())
    }

    fn switch_notifying(&mut self, state: &str) -> Result<()> {
        let state = if state.is_empty() { (!self.app.settings.notify).to_string() } else { state.into() };
        self.app.settings.set("notify", &state)?;
        SettingsFile::update(&self.app.folders.settings_file(), |file| file.set("notify", &state))?;
        self.app.attention = Attention::new(self.app.settings.notify);
        self.app.output.note(if self.app.settings.notify { "notifications are on" } else { "notifications are off" });
        Ok(())
    }
}
