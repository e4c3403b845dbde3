//! The user's own additions to the guard: their rules, and the commands that they always allow.
//!
//! Both come from the configuration folder alone, so that no project can lower a verdict.

use std::path::{Path, PathBuf};

use sayso_core::{Error, Folders, Result, lock_folder, read_user_file, replace_file};
use sayso_engine::Context;
use sayso_guard::{Guard, Shape};

use crate::app::App;

/// With the aliases and functions of the user's shell, when the commands are for that shell.
pub fn guard_for(app: &App, context: &Context) -> Result<Guard> {
    let mut guard = load_guard(&app.folders)?;
    for command in app.hook.iter().filter(|hook| hook.shell == context.site.shell).flat_map(|hook| hook.user_commands())
    {
        if command.is_alias {
            guard.add_alias(command.name, command.body)
        } else {
            guard.add_function(command.name, command.body)
        }
    }
    Ok(guard)
}

pub fn load_guard(folders: &Folders) -> Result<Guard> {
    let mut guard = Guard::default();
    let path = folders.config.join("rules.toml");
    guard.add_rules(&read_user_file(&path)?).map_err(|error| damaged(&path, &error.message))?;
    guard.allow(allowed(folders)?);
    Ok(guard)
}

pub fn allowed(folders: &Folders) -> Result<Vec<Shape>> {
    let path = allowed_file(folders);
    let text = read_user_file(&path)?;
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines()).filter(|(_, line)| !line.trim().is_empty());
    let shape =
        |(number, line)| serde_json::from_str(line).map_err(|_| damaged(&path, &format!("line {number} is no entry")));
    lines.map(shape).collect()
}

pub fn change_allowed(folders: &Folders, change: impl FnOnce(&mut Vec<Shape>) -> Result<()>) -> Result<()> {
    let _lock = lock_folder(&folders.config)?;
    let mut shapes = allowed(folders)?;
    change(&mut shapes)?;
    let lines: String = shapes.iter().map(|shape| format!("{}\n", serde_json::json!(shape))).collect();
    replace_file(&allowed_file(folders), lines.as_bytes())
}

fn allowed_file(folders: &Folders) -> PathBuf {
    folders.config.join("allowed.jsonl")
}

fn damaged(path: &Path, problem: &str) -> Error {
    Error::failed(format!("cannot use `{}`: {problem}", path.display())).hint("mend that line, or move the file away")
}
