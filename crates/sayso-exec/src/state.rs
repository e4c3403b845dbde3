//! What a shell reports about its steps and itself, and how its exports reach the next shell.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::process::Command;

/// Variables that every shell sets for itself.
const SHELLS_OWN: [&str; 4] = ["_", "PWD", "OLDPWD", "SHLVL"];

/// A variable and its new value, or none when it was unset.
pub type Export = (OsString, Option<OsString>);

/// How earlier plans changed the environment. `None` is a variable that was unset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Exports(BTreeMap<OsString, Option<OsString>>);

impl Exports {
    /// Keeps `name` from every command.
    pub fn withhold(&mut self, name: &str) {
        self.0.insert(name.into(), None);
    }

    pub(crate) fn apply(&self, command: &mut Command) {
        for (name, value) in &self.0 {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }

    /// Takes over the variables of a shell's final environment that `trusted` accepts.
    pub(crate) fn update(&mut self, reported: &BTreeMap<OsString, OsString>, trusted: impl Fn(&OsStr) -> bool) {
        let names = std::env::vars_os().map(|(name, _)| name).chain(self.0.keys().chain(reported.keys()).cloned());
        let names: Vec<_> = names.filter(|name| trusted(name) && !SHELLS_OWN.iter().any(|own| name == own)).collect();
        for name in names {
            let value = reported.get(&name).cloned();
            self.0.insert(name, value);
        }
    }
}

/// The records that the driver script wrote.
#[derive(Debug, Default)]
pub(crate) struct Records {
    pub statuses: Vec<i32>,
    pub folder: Option<PathBuf>,
    pub environment: BTreeMap<OsString, OsString>,
    /// As it was before the first step, where that was reported too.
    first_environment: Option<BTreeMap<OsString, OsString>>,
}

impl Records {
    /// `status` is that of the shell, which was given this many steps.
    pub fn parse(bytes: &[u8], steps: usize, status: i32) -> Self {
        let mut records = Self::default();
        let mut is_in_state = false;
        for record in bytes.split(|&byte| byte == 0) {
            match record {
                [] => is_in_state = false,
                _ if is_in_state => {
                    if let Some(equals) = record.iter().position(|&byte| byte == b'=') {
                        let [name, value] = [&record[..equals], &record[equals + 1..]].map(OsStr::from_bytes);
                        records.environment.insert(name.to_owned(), value.to_owned());
                    }
                }
                [b'S', status @ ..] => records.statuses.extend(String::from_utf8_lossy(status).parse::<i32>()),
                [b'D', folder @ ..] => {
                    if records.folder.replace(OsStr::from_bytes(folder).into()).is_some() {
                        records.first_environment = Some(std::mem::take(&mut records.environment));
                    }
                    is_in_state = true;
                }
                _ => {}
            }
        }
        // A step that calls `exit` or `exec` ends the shell before it can report.
        if records.statuses.len() < steps && records.statuses.last().is_none_or(|&last| last == 0) {
            records.statuses.push(status);
        }
        records
    }

    /// What the steps themselves did to the environment. A shell changes more as it starts.
    pub fn exported(&self, trusted: impl Fn(&OsStr) -> bool) -> Vec<Export> {
        let Some(first) = self.first_environment.as_ref().filter(|_| !self.environment.is_empty()) else {
            return Vec::new();
        };
        let names = self.environment.keys().chain(first.keys().filter(|name| !self.environment.contains_key(*name)));
        let is_changed = |name: &&OsString| first.get(*name) != self.environment.get(*name);
        let names = names.filter(is_changed).filter(|name| trusted(name) && !SHELLS_OWN.iter().any(|own| *name == own));
        names.map(|name| (name.clone(), self.environment.get(name).cloned())).collect()
    }
}
