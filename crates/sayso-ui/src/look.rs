//! How text is dressed for one destination: in colour, without it, or plain.

use sayso_core::Level;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// Labelled lines, with no symbols and no redrawing.
    pub plain: bool,
    pub colour: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Strong,
    Dim,
    Warning,
    Alarm,
    Added,
    /// Where the next key goes. It is no colour, and is always shown.
    Cursor,
}

impl Tone {
    pub fn of(level: Level) -> Self {
        match level {
            Level::Read => Self::Dim,
            Level::Sensitive | Level::Change => Self::Warning,
            Level::Danger | Level::Blocked => Self::Alarm,
        }
    }
}

impl Look {
    pub fn new(plain: bool, is_terminal: bool) -> Self {
        let plain = plain || std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        let no_colour = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        Self { plain, colour: is_terminal && !plain && !no_colour }
    }

    pub fn paint(self, tone: Tone, text: impl std::fmt::Display) -> String {
        let code = match tone {
            Tone::Cursor => "7",
            _ if !self.colour => return text.to_string(),
            Tone::Strong => "1",
            Tone::Dim => "2",
            Tone::Warning => "33",
            Tone::Alarm => "1;31",
            Tone::Added => "32",
        };
        format!("\x1b[{code}m{text}\x1b[0m")
    }

    /// The empty line between the parts of a card.
    pub fn gap(self) -> &'static str {
        if self.plain { "" } else { "\n" }
    }

    /// A key and what it does.
    pub fn action(self, key: &str, does: &str) -> String {
        match (self.plain, does) {
            (true, "details") => format!("{key} for {does}"),
            (true, _) => format!("{key} to {does}"),
            (false, _) => format!("{key} {does}"),
        }
    }

    /// Several short items on one line.
    pub fn list(self, items: &[impl AsRef<str>]) -> String {
        items.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(if self.plain { ", " } else { " · " })
    }
}
