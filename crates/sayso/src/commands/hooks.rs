//! `sayso init`, `hooks`, `on` and `off`, and the question that a hook asks about a line.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use sayso_core::settings::{PanelKey, SettingsFile};
use sayso_core::{Context as _, Error, Folders, Result, Settings, Shell, real_path, replace_file};
use sayso_engine::{Context, find_program};
use sayso_hooks::Order;
use sayso_hooks::startup::{self, Startup};
use sayso_route::{Route, Surroundings};
use sayso_ui::Output;
use serde_json::json;

use crate::app::App;
use crate::args::{Hooks, HooksAction};

/// Damaged settings are reported, and must not leave a shell without its hooks.
pub fn init(shell: Shell, saves: bool, output: Output) -> Result<()> {
    let folders = Folders::from_environment()?;
    let settings = App::settings_in_force(&folders).inspect_err(|error| output.warning(error));
    let code = sayso_hooks::init(shell, settings.as_ref().unwrap_or(&Settings::default()), &own_name())?;
    if saves && settings.is_ok() {
        // Without it, the next shell only starts a little later.
        let _ = replace_file(&startup::saved_code(shell, &folders), code.as_bytes());
    }
    output.data(&code)
}

/// After an upgrade or a change of settings, the next shell asks for its code anew.
pub fn drop_stale_code(folders: &Folders) {
    for shell in [Shell::Bash, Shell::Zsh, Shell::Fish, Shell::PowerShell] {
        let path = startup::saved_code(shell, folders);
        let current = || sayso_hooks::init(shell, &App::settings_in_force(folders)?, &own_name());
        if std::fs::read_to_string(&path).is_ok_and(|saved| current() != Ok(saved)) {
            let _ = std::fs::remove_file(path);
        }
    }
}

/// As it was called, so that a shell finds it in the same way.
fn own_name() -> String {
    let called = std::env::args().next().unwrap_or_else(|| "sayso".into());
    let absolute = called.contains('/').then(|| std::path::absolute(&called).ok()).flatten();
    absolute
        .filter(|path| find_program("sayso").as_ref() != Some(path))
        .map_or("sayso".into(), |path| path.display().to_string())
}

/// This machine, and what the user's shell says about the line's first word.
pub struct Here<'a> {
    pub folder: &'a Path,
    pub known_to_shell: Option<&'a str>,
}

impl Surroundings for Here<'_> {
    fn is_command(&self, name: &str) -> bool {
        self.known_to_shell == Some(name) || find_program(name).is_some()
    }

    fn exists(&self, path: &str) -> bool {
        self.folder.join(path).symlink_metadata().is_ok()
    }
}

/// Prints the line that hands a sentence to sayso. The status is 1 for a command.
pub fn route(shell: Shell, kind_of_first_word: &str, output: Output) -> Result<i32> {
    let line = std::env::var("SAYSO_LINE").unwrap_or_default();
    let first = line.split(' ').next().unwrap_or_default();
    // Whatever follows a name of the user's own is its arguments.
    let is_users_own =
        first == "sayso" || matches!(kind_of_first_word, "alias" | "function") && find_program(first).is_none();
    let here =
        Here { folder: Path::new("."), known_to_shell: (!matches!(kind_of_first_word, "" | "none")).then_some(first) };
    if is_users_own || matches!(sayso_route::route(&line, &here), Route::Shell) {
        return Ok(1);
    }
    output.data(&format!("{}\n", sayso_hooks::as_request(&line, shell))).map(|()| 0)
}

pub fn pause(app: &App, paused: bool) -> Result<()> {
    let hook = app.hook.as_ref().ok_or_else(|| {
        Error::failed("this shell has not loaded the hooks").hint("run `sayso hooks install`, then open a new terminal")
    })?;
    hook.order(Order::Pause(paused))?;
    app.output.note(if paused { "the hooks are off in this terminal, until `sayso on`" } else { "the hooks are on" });
    Ok(())
}

pub fn run(app: &App, &Hooks { action, named, named_by_option, no_sentences }: &Hooks) -> Result<()> {
    let shell = Context::here(named.or(named_by_option), &app.folders)?.site.shell;
    let path = startup::file_of(shell, &app.folders)?;
    let before = match std::fs::read(&path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => None,
        bytes => Some(bytes.cannot(format_args!("read `{}`", path.display()))?),
    };
    let (file, loader) = (Startup { path: &path, bytes: before.as_deref() }, startup::loader(shell, &own_name()));
    let after =
        if matches!(action, HooksAction::Uninstall) { file.without_block()? } else { Some(file.with_block(&loader)?) };
    let (is_same, name) = (after == before, app.short_path(&path));
    let save = || match &after {
        _ if is_same => Ok(()),
        // Replacing the file would cut these links.
        Some(bytes) if path.metadata().map_or(path.is_symlink(), |file| file.nlink() > 1) => {
            std::fs::write(&path, bytes).cannot(format_args!("write `{}`", path.display()))
        }
        Some(bytes) => {
            replace_file(&path, bytes).map_err(|error| error.hint(format!("edit it yourself; its line is: {loader}")))
        }
        None => std::fs::remove_file(real_path(&path)).cannot(format_args!("remove `{}`", path.display())),
    };
    match action {
        HooksAction::Diff if is_same => app.output.note(&format!("`{name}` loads the hooks already")),
        HooksAction::Diff if app.json => {}
        HooksAction::Diff => {
            let [before, after] =
                [&before, &after].map(|bytes| String::from_utf8_lossy(bytes.as_deref().unwrap_or_default()));
            app.output.data(&format!(
                "--- {name}\n+++ {name}\n{}",
                sayso_ui::changes::diff(&before, &after, app.output.data_look)
            ))?;
        }
        HooksAction::Install => {
            let sentences = wants_sentences(app, no_sentences, is_same)?;
            save()?;
            if sentences != app.settings.sentences {
                SettingsFile::update(&app.folders.settings_file(), |file| {
                    file.set("sentences", &sentences.to_string())
                })?;
            }
            app.output.note(&format!(
                "`{name}` loads the hooks{}",
                if is_same { " already" } else { ", from the next terminal on" }
            ));
            if app.settings.panel_key == PanelKey::Usual {
                app.output.note(
                    "Ctrl+O opens the panel; if you have bound that key, choose another with the setting `panel_key`",
                );
            }
        }
        HooksAction::Uninstall if is_same && file.loads_hooks() => {
            return Err(
                Error::failed(format!("`{name}` loads the hooks with a line of your own")).hint("delete that line")
            );
        }
        HooksAction::Uninstall => {
            save()?;
            app.output.note(&format!("`{name}` does not load the hooks{}", if is_same { "" } else { " any more" }));
        }
    }
    if !matches!(action, HooksAction::Diff) {
        let _ = std::fs::remove_file(startup::saved_code(shell, &app.folders));
    }
    if app.json {
        app.output.json(&json!({ "shell": shell, "file": path.to_string_lossy(), "differs": !is_same }))
    } else {
        Ok(())
    }
}

/// With nobody to ask, only `--yes` turns them on.
fn wants_sentences(app: &App, refused: bool, is_installed: bool) -> Result<bool> {
    match app.terminal() {
        _ if refused => Ok(false),
        _ if is_installed => Ok(app.settings.sentences),
        _ if app.yes => Ok(true),
        Some(terminal) => terminal.offer("send sentences that you type at the prompt to sayso?"),
        None => Ok(app.settings.sentences),
    }
}
