//! `sayso config`: reads and changes the settings file.

use std::path::Path;
use std::process::Command;

use sayso_core::settings::{DEFINITIONS, Definition, SettingsFile};
use sayso_core::{Context, Error, Result, Settings, replace_file};
use sayso_engine::find_program;
use sayso_ui::escape_line;
use serde_json::Value;

use crate::app::App;
use crate::args::ConfigAction;

pub fn run(app: &App, action: ConfigAction) -> Result<()> {
    let path = app.folders.settings_file();
    match action {
        ConfigAction::Get { key } => {
            let (definition, settings) = (Definition::find(&key)?, App::settings_in_force(&app.folders)?);
            if app.json {
                app.output.json(&as_json(definition, &settings))
            } else {
                app.output.exact_line(&definition.text(&settings))
            }
        }
        ConfigAction::Set { key, value } => {
            SettingsFile::update(&path, |file| file.set(&key, &value))?;
            if let Some(variable) =
                Definition::find(&key)?.variable.filter(|variable| std::env::var_os(variable).is_some())
            {
                app.output.note(&format!("`{variable}` is set, and overrides this setting"));
            }
            Ok(())
        }
        ConfigAction::Unset { key } => SettingsFile::update(&path, |file| file.unset(&key)),
        ConfigAction::List => {
            // People paste this list into reports, and an address may hold a password.
            let settings = App::settings_in_force(&app.folders)?;
            let base_url = settings.base_url.as_deref().map(|url| sayso_redact::redact(url).into_owned());
            list(app, &Settings { base_url, ..settings })
        }
        ConfigAction::Edit => edit(&path),
        ConfigAction::Path if app.json => app.output.json(&path.to_string_lossy().into()),
        ConfigAction::Path => app.output.exact_line(&path.to_string_lossy()),
    }
}

fn list(app: &App, settings: &Settings) -> Result<()> {
    if app.json {
        return app
            .output
            .json(&DEFINITIONS.iter().map(|definition| (definition.key, as_json(definition, settings))).collect());
    }
    let line = |definition: &Definition| {
        format!("{} = {}\n", definition.key, escape_line(&(definition.get)(settings).to_string()))
    };
    app.output.data(&DEFINITIONS.iter().map(line).collect::<String>())
}

fn as_json(definition: &Definition, settings: &Settings) -> Value {
    let value = (definition.get)(settings);
    value.as_bool().map(Value::from).or(value.as_integer().map(Value::from)).unwrap_or_else(|| value.as_str().into())
}

fn edit(path: &Path) -> Result<()> {
    if !path.exists() {
        let defaults = Settings::default();
        let entry = |definition: &Definition| {
            format!("# {}\n# {} = {}\n\n", definition.about, definition.key, (definition.get)(&defaults))
        };
        replace_file(path, DEFINITIONS.iter().map(entry).collect::<String>().as_bytes())?;
    }
    let chosen =
        ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok()).find(|editor| !editor.is_empty());
    let editor = chosen
        .or_else(|| ["editor", "nano", "vi"].into_iter().find(|name| find_program(name).is_some()).map(String::from));
    let editor = editor.ok_or_else(|| Error::failed("cannot find an editor").hint("set `EDITOR`"))?;
    // By convention the variable is shell text, such as `code --wait`. The path stays an argument.
    let status = Command::new("/bin/sh")
        .args(["-c", &format!("{editor} \"$1\""), "sh"])
        .arg(path)
        .status()
        .cannot("start the editor")?;
    if !status.success() {
        return Err(
            Error::failed(format!("the editor `{editor}` ended with {status}")).hint("check `VISUAL` and `EDITOR`")
        );
    }
    SettingsFile::read(path)?.settings().map(drop)
}
