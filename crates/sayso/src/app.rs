//! What every command starts from: the folders, the settings in force, and the ways to reach the user.

use std::path::Path;
use std::sync::Arc;

use sayso_core::settings::SettingsFile;
use sayso_core::{Cancel, Error, Folders, Result, Settings};
use sayso_engine::Caller;
use sayso_hooks::Hook;
use sayso_ui::{Attention, Output, Terminal};
use sayso_undo::Store;

use crate::args::Common;

#[derive(Clone)]
pub struct App {
    pub folders: Folders,
    pub settings: Settings,
    pub output: Output,
    pub cancel: Cancel,
    /// `--json` was given.
    pub json: bool,
    /// `--yes` was given.
    pub yes: bool,
    /// `--model` was given.
    pub names_model: bool,
    /// Present when a shell's hook started sayso.
    pub hook: Option<Arc<Hook>>,
    pub caller: Caller,
    /// The request's line starts with a space, so its words are kept nowhere.
    pub is_private: bool,
    pub attention: Attention,
}

impl App {
    /// The settings file, then the environment, then `overrides` from the options.
    pub fn load(common: &Common, overrides: Vec<(&'static str, String)>, output: &mut Output) -> Result<Self> {
        let mut app = Self::without_settings_file(common, output)?;
        app.settings = SettingsFile::read(&app.folders.settings_file())?.settings()?;
        if app.hook.is_some() {
            crate::commands::hooks::drop_stale_code(&app.folders);
        }
        app.names_model = overrides.iter().any(|(key, _)| *key == "model");
        app.apply(common, overrides, output)?;
        Ok(app)
    }

    /// For the commands that must work while that file is damaged.
    pub fn without_settings_file(common: &Common, output: &mut Output) -> Result<Self> {
        let (folders, settings, cancel) = (Folders::from_environment()?, Settings::default(), Cancel::default());
        let hook = std::env::var_os(Hook::VARIABLE).and_then(|path| Hook::open(path.as_ref())).map(Arc::new);
        // SAFETY: no other thread has been started yet. The file is no business of the programs that sayso starts.
        unsafe { std::env::remove_var(Hook::VARIABLE) };
        let (caller, attention) = (if hook.is_some() { Caller::Hook } else { Caller::Other }, Attention::default());
        let is_private = hook.as_ref().is_some_and(|hook| hook.is_private());
        let Common { json, yes, .. } = *common;
        let mut app = Self {
            folders,
            settings,
            output: *output,
            cancel,
            json,
            yes,
            names_model: false,
            hook,
            caller,
            is_private,
            attention,
        };
        app.apply(common, Vec::new(), output)?;
        Ok(app)
    }

    /// The file's and the environment's, for a command that was started without the file.
    pub fn settings_in_force(folders: &Folders) -> Result<Settings> {
        let mut settings = SettingsFile::read(&folders.settings_file())?.settings()?;
        settings.override_with(&Settings::environment_overrides()).map(|()| settings)
    }

    fn apply(&mut self, common: &Common, overrides: Vec<(&'static str, String)>, output: &mut Output) -> Result<()> {
        self.settings.override_with(&[Settings::environment_overrides(), overrides].concat())?;
        self.settings.plain |= common.plain;
        *output = Output::new(self.settings.plain);
        self.output = *output;
        Ok(())
    }

    pub fn terminal(&self) -> Option<Terminal> {
        Terminal::open(self.settings.plain, &self.cancel, &self.attention)
    }

    /// What the shell's last command printed, where the terminal offers it.
    pub fn last_output(&self) -> Option<String> {
        sayso_hooks::screen::output_of(&self.hook.as_ref().filter(|hook| !hook.is_unsure())?.last()?.command)
    }

    /// With `~` for the home folder.
    pub fn short_path(&self, path: &Path) -> String {
        let inside = path.strip_prefix(&self.folders.home).map(|rest| Path::new("~").join(rest).components().collect());
        inside.unwrap_or_else(|_| path.to_owned()).display().to_string()
    }

    pub fn undo_store(&self) -> Store {
        Store::new(&self.folders, &self.settings)
    }

    /// Succeeds after `--yes` or a yes on the terminal. `question` completes "cannot ask whether to ...".
    pub fn confirm(&self, question: &str) -> Result<()> {
        if self.yes {
            return Ok(());
        }
        let terminal = self.terminal().ok_or_else(|| {
            Error::refused(format!("there is no terminal to ask whether to {question}")).hint("pass `--yes` to agree")
        })?;
        if terminal.confirm(&format!("{question}?"))? { Ok(()) } else { Err(Error::refused("nothing was changed")) }
    }
}
