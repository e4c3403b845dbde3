//! Every setting: its key, its meaning, its default and the values that it takes.

mod file;
mod key;

use std::ops::RangeInclusive;

pub use file::SettingsFile;
pub use key::PanelKey;

use crate::{Error, Mode, Result, Shell};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provider {
    /// What is on this machine.
    Auto,
    Local,
    Custom,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Settings {
    pub provider: Provider,
    pub model: Option<String>,
    pub base_url: Option<String>,
    pub effort: Option<&'static str>,
    pub thinking: Option<bool>,
    pub mode: Mode,
    pub shell: Option<Shell>,
    pub plain: bool,
    pub sentences: bool,
    pub panel_key: PanelKey,
    pub panel_rows: u32,
    pub choices: u32,
    pub notify: bool,
    pub explain_results: bool,
    pub window_tokens: u32,
    pub threads: u32,
    pub idle_seconds: u32,
    pub timeout_seconds: u32,
    pub pipe_wait_seconds: u32,
    pub repair_seconds: u32,
    pub preview_seconds: u32,
    pub undo_megabytes: u32,
    pub undo_days: u32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            provider: Provider::Auto,
            model: None,
            base_url: None,
            effort: None,
            thinking: None,
            mode: Mode::Auto,
            shell: None,
            plain: false,
            sentences: false,
            panel_key: PanelKey::Usual,
            panel_rows: 18,
            choices: 3,
            notify: true,
            explain_results: false,
            window_tokens: 4096,
            threads: 0,
            idle_seconds: 900,
            timeout_seconds: 120,
            pipe_wait_seconds: 3,
            repair_seconds: 3,
            preview_seconds: 3,
            undo_megabytes: 10_000,
            undo_days: 14,
        }
    }
}

pub struct Definition {
    pub key: &'static str,
    pub about: &'static str,
    /// The environment variable that overrides the file.
    pub variable: Option<&'static str>,
    /// Its values, when they are a few names.
    pub names: fn() -> Vec<&'static str>,
    pub get: fn(&Settings) -> toml_edit::Value,
    /// Fails with a description of the values that it takes.
    set: fn(&mut Settings, &str) -> Result<(), String>,
}

const PROVIDERS: &[(&str, Provider)] =
    &[("auto", Provider::Auto), ("local", Provider::Local), ("custom", Provider::Custom)];
const MODES: &[(&str, Mode)] = &[("ask", Mode::Ask), ("auto", Mode::Auto), ("plan", Mode::Plan)];
const EFFORTS: &[(&str, Option<&str>)] = &[
    ("default", None),
    ("minimal", Some("minimal")),
    ("low", Some("low")),
    ("medium", Some("medium")),
    ("high", Some("high")),
    ("xhigh", Some("xhigh")),
    ("max", Some("max")),
];
const THINKING: &[(&str, Option<bool>)] = &[("default", None), ("on", Some(true)), ("off", Some(false))];

macro_rules! named {
    ($field:ident, $names:expr, $variable:expr, $about:literal) => {
        Definition {
            key: stringify!($field),
            about: $about,
            variable: $variable,
            names: || $names.iter().map(|(name, _)| *name).collect(),
            get: |settings| name_of($names, settings.$field).into(),
            set: |settings, text| choice($names, text).map(|value| settings.$field = value),
        }
    };
}

macro_rules! switch {
    ($field:ident, $variable:expr, $about:literal) => {
        Definition {
            key: stringify!($field),
            about: $about,
            variable: $variable,
            names: || vec!["false", "true"],
            get: |settings| settings.$field.into(),
            set: |settings, text| switch(text).map(|value| settings.$field = value),
        }
    };
}

macro_rules! number {
    ($field:ident, $range:expr, $about:literal) => {
        Definition {
            key: stringify!($field),
            about: $about,
            variable: None,
            names: Vec::new,
            get: |settings| i64::from(settings.$field).into(),
            set: |settings, text| number(text, $range).map(|value| settings.$field = value),
        }
    };
}

pub const DEFINITIONS: &[Definition] = &[
    named!(
        provider,
        PROVIDERS,
        Some("SAYSO_PROVIDER"),
        "Who answers: `local` is the on-device model, `custom` an OpenAI-compatible server, and `auto` what is on this machine."
    ),
    Definition {
        key: "model",
        about: "On-device: a name from `sayso model list`, a GGUF file, or `OWNER/REPO/FILE.gguf` on the hub. Else the server's name for it.",
        variable: Some("SAYSO_MODEL"),
        names: Vec::new,
        get: |settings| settings.model.as_deref().unwrap_or_default().into(),
        set: |settings, text| {
            settings.model = unless_empty(text);
            Ok(())
        },
    },
    Definition {
        key: "base_url",
        about: "The address of the `custom` server, such as `http://localhost:11434/v1`.",
        variable: Some("SAYSO_BASE_URL"),
        names: Vec::new,
        get: |settings| settings.base_url.as_deref().unwrap_or_default().into(),
        set: |settings, text| address(text).map(|url| settings.base_url = url),
    },
    named!(
        effort,
        EFFORTS,
        None,
        "How hard a server's model reasons: `minimal`, `low`, `medium`, `high`, `xhigh` or `max`."
    ),
    named!(thinking, THINKING, None, "`on` or `off`, for a server's model that can answer with or without reasoning."),
    named!(mode, MODES, None, "`ask` asks before everything, `auto` runs a `read` unasked, and `plan` runs nothing."),
    Definition {
        key: "shell",
        about: "The shell that commands are written for and run in. When empty, the one that started sayso.",
        variable: None,
        names: Vec::new,
        get: |settings| settings.shell.map_or("", Shell::name).into(),
        set: |settings, text| {
            let shell = unless_empty(text).map(|name| name.parse()).transpose();
            shell.map(|shell| settings.shell = shell).map_err(|_| "bash, sh, zsh, fish, powershell or cmd".into())
        },
    },
    switch!(
        plain,
        Some("SAYSO_PLAIN"),
        "Labelled lines with no colour, symbols or redrawing, for screen readers and logs."
    ),
    switch!(sentences, None, "Automatic mode: a sentence typed at the shell's prompt goes to sayso."),
    Definition {
        key: "panel_key",
        about: "The key that opens the panel, such as `ctrl-g` or `alt-s`, or `none`. When empty, Ctrl+O unless you have bound that.",
        variable: None,
        names: Vec::new,
        get: |settings| settings.panel_key.to_string().into(),
        set: |settings, text| PanelKey::parse(text).map(|key| settings.panel_key = key),
    },
    number!(panel_rows, 6..=100, "How many rows the panel may grow to."),
    number!(choices, 1..=5, "How many choices the panel and `sayso fix` show."),
    switch!(notify, None, "The REPL rings and sends a desktop notification when it waits and you have looked away."),
    switch!(
        explain_results,
        None,
        "After each run on a terminal, the model sees the output and explains it in a sentence."
    ),
    number!(window_tokens, 2048..=1_048_576, "How many tokens the model can see. Piped text gets at most half."),
    number!(threads, 0..=512, "CPU threads for the on-device model. 0 is one for each core, up to 8."),
    number!(idle_seconds, 0..=u32::MAX, "How long the on-device model stays in memory when unused. 0 is for ever."),
    number!(timeout_seconds, 1..=86_400, "How long a server may stay silent before sayso gives up."),
    number!(
        pipe_wait_seconds,
        0..=86_400,
        "How long a pipe may stay silent before sayso goes on; four times that once text has come. 0 waits for its end."
    ),
    number!(
        repair_seconds,
        0..=600,
        "How long after its first plan a server's model may be asked to mend it. With 0 it never is."
    ),
    number!(preview_seconds, 0..=600, "How long a preview or a trial may run. 0 turns them off."),
    number!(
        undo_megabytes,
        0..=u32::MAX,
        "How much is kept for undo, over all runs. The oldest go first. 0 turns undo off."
    ),
    number!(undo_days, 1..=36_500, "How long a run can be undone."),
];

impl Definition {
    /// Keys match in any letter case, and with `-` for `_`.
    pub fn find(key: &str) -> Result<&'static Self> {
        let wanted = key.to_ascii_lowercase().replace('-', "_");
        DEFINITIONS.iter().find(|definition| definition.key == wanted).ok_or_else(|| {
            let keys: Vec<_> = DEFINITIONS.iter().map(|definition| definition.key).collect();
            Error::usage(format!("there is no setting `{key}`")).hint(format!("the settings are {}", keys.join(", ")))
        })
    }

    /// The value as a user would type it.
    pub fn text(&self, settings: &Settings) -> String {
        plain_text(&(self.get)(settings)).unwrap_or_default()
    }
}

impl Settings {
    pub fn set(&mut self, key: &str, text: &str) -> Result<()> {
        let definition = Definition::find(key)?;
        (definition.set)(self, text.trim())
            .map_err(|expected| Error::usage(format!("`{}` must be {expected}, not `{text}`", definition.key)))
    }

    /// Applies what the environment and the options say, in that order, over the file's values.
    pub fn override_with(&mut self, overrides: &[(&str, String)]) -> Result<()> {
        let names = |wanted: &str| overrides.iter().any(|(key, _)| *key == wanted);
        let before = self.provider;
        for (key, text) in overrides {
            self.set(key, text)?;
        }
        // An address given for this run can only mean that it should be asked.
        if names("base_url") && !names("provider") {
            self.provider = Provider::Custom;
        }
        // The model that the file chose for one provider means nothing to another.
        let switched = (before == Provider::Custom) != (self.provider == Provider::Custom);
        if switched && before != Provider::Auto && !names("model") {
            self.model = None;
        }
        Ok(())
    }

    /// The overrides that the environment holds.
    pub fn environment_overrides() -> Vec<(&'static str, String)> {
        DEFINITIONS
            .iter()
            .filter_map(|definition| Some((definition.key, std::env::var(definition.variable?).ok()?)))
            .filter(|(_, text)| !text.is_empty())
            .collect()
    }
}

fn plain_text(value: &toml_edit::Value) -> Option<String> {
    match value {
        toml_edit::Value::String(text) => Some(text.value().clone()),
        toml_edit::Value::Integer(number) => Some(number.value().to_string()),
        toml_edit::Value::Boolean(switch) => Some(switch.value().to_string()),
        _ => None,
    }
}

fn unless_empty(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn name_of<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find(|(_, choice)| *choice == value).map_or("", |(name, _)| name)
}

fn choice<T: Copy>(choices: &[(&str, T)], text: &str) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found
        .map(|&(_, value)| value)
        .ok_or_else(|| format!("one of {}", choices.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")))
}

fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("true or false".into()),
    }
}

fn number(text: &str, range: RangeInclusive<u32>) -> Result<u32, String> {
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("a whole number from {} to {}", range.start(), range.end()))
}

fn address(text: &str) -> Result<Option<String>, String> {
    let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    if text.is_empty() || matches!(scheme.as_deref(), Some("http" | "https")) {
        Ok(unless_empty(text))
    } else {
        Err("an address that starts with `http://` or `https://`".into())
    }
}
