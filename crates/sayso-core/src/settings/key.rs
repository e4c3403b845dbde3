//! The key that opens the panel.

use std::fmt::{self, Display};

/// Ctrl with one of these is a signal, or the same byte as Backspace, Tab or Enter.
const TAKEN_WITH_CTRL: &str = "cdhijmqsz";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PanelKey {
    /// Ctrl+O, unless the user has bound that to something.
    Usual,
    None,
    Ctrl(char),
    Alt(char),
}

impl PanelKey {
    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let text = text.to_ascii_lowercase();
        match text.split_once(['-', '+']).map(|(modifier, key)| (modifier, key.as_bytes())) {
            None if text.is_empty() => Ok(Self::Usual),
            None if text == "none" => Ok(Self::None),
            Some(("ctrl", &[key @ b'a'..=b'z'])) if !TAKEN_WITH_CTRL.contains(char::from(key)) => {
                Ok(Self::Ctrl(key.into()))
            }
            Some(("alt", &[key @ b'a'..=b'z'])) => Ok(Self::Alt(key.into())),
            _ => {
                Err("`none`, or a letter with a modifier that the terminal leaves free, such as `ctrl-g` or `alt-s`"
                    .into())
            }
        }
    }
}

impl Display for PanelKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Usual => Ok(()),
            Self::None => f.write_str("none"),
            Self::Ctrl(key) => write!(f, "ctrl-{key}"),
            Self::Alt(key) => write!(f, "alt-{key}"),
        }
    }
}
