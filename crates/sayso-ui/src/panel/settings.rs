//! The panel's settings, and the checks that are listed below them.

use sayso_core::Settings;
use sayso_core::settings::Definition;

use crate::Tone;
use crate::live::{Editor, Input, Row};

/// Each one's label and key.
const SHOWN: [(&str, &str); 7] = [
    ("provider", "provider"),
    ("model", "model"),
    ("effort", "effort"),
    ("thinking", "thinking"),
    ("endpoint", "base_url"),
    ("choices", "choices"),
    ("height", "panel_rows"),
];

/// One thing that sayso relies on, and how it stands on this machine.
#[derive(Clone, Debug)]
pub struct Check {
    pub name: &'static str,
    pub is_fine: bool,
    pub text: String,
}

#[derive(Default)]
pub(super) struct SettingsView {
    pub selected: usize,
    pub editor: Option<Editor>,
    pub checks: Vec<Check>,
}

pub(super) enum Outcome {
    Stay,
    Set(&'static str, String),
    Close,
}

impl SettingsView {
    pub fn take(&mut self, input: &Input, settings: &Settings) -> Outcome {
        let definition = SHOWN.get(self.selected).and_then(|(_, key)| Definition::find(key).ok());
        match (input, &mut self.editor, definition) {
            (Input::Escape, Some(_), _) => self.editor = None,
            (Input::Enter, Some(editor), Some(definition)) => {
                let value = editor.text().to_owned();
                self.editor = None;
                return Outcome::Set(definition.key, value);
            }
            (_, Some(editor), _) => drop(editor.take(input)),
            (Input::Escape | Input::Ctrl('s'), ..) => return Outcome::Close,
            (Input::Up, ..) => self.selected = self.selected.saturating_sub(1),
            (Input::Down, ..) => self.selected = (self.selected + 1).min(SHOWN.len() + self.checks.len() - 1),
            (&Input::Click(index), ..) => self.selected = index,
            (Input::Enter, _, Some(definition)) => {
                let (names, value) = ((definition.names)(), definition.text(settings));
                match names.iter().position(|name| *name == value) {
                    Some(index) => return Outcome::Set(definition.key, names[(index + 1) % names.len()].into()),
                    None => self.editor = Some(Editor::new(value)),
                }
            }
            _ => {}
        }
        Outcome::Stay
    }

    /// One for each setting and check.
    pub fn rows(&self, settings: &Settings, width: usize) -> Vec<Row> {
        let label = |index: usize, name: &str| format!("{} {name:<9} ", if index == self.selected { "▸" } else { " " });
        let setting = |(index, (name, key)): (usize, &(&str, &str))| match &self.editor {
            Some(editor) if index == self.selected => {
                editor.frame(&label(index, name), (width, 1), false).rows.swap_remove(0)
            }
            _ => {
                let value = Definition::find(key).map(|definition| definition.text(settings)).unwrap_or_default();
                Row::of(Tone::Dim, &label(index, name)).and(None, &sayso_redact::redact(&value))
            }
        };
        let check = |(check, index): (&Check, usize)| {
            let (tone, word) = if check.is_fine { (Tone::Added, "ok") } else { (Tone::Warning, "no") };
            Row::of(Tone::Dim, &label(index, check.name)).and(tone, word).and(None, &format!(" {}", check.text))
        };
        SHOWN.iter().enumerate().map(setting).chain(self.checks.iter().zip(SHOWN.len()..).map(check)).collect()
    }
}
