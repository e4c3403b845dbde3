//! From the terminal's bytes to keys, pastes, mouse and focus.

use std::time::Duration;

use sayso_core::Result;
use terminput::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind, ScrollDirection};

use crate::Terminal;

/// The bytes of an arrow key come closer together than this, and those of two key presses do not.
const SEQUENCE_GAP: Duration = Duration::from_millis(25);
/// Over a slow link, a paste may pause.
const PASTE_GAP: Duration = Duration::from_secs(2);
const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";
/// A longer paste is dropped whole.
const MAX_PASTE_BYTES: usize = 256 << 10;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Input {
    Char(char),
    Ctrl(char),
    Alt(char),
    Enter,
    /// Enter with a modifier.
    NewLine,
    Tab,
    BackTab,
    Backspace,
    Delete,
    Escape,
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Paste(String),
    /// On this row, from zero: of the terminal, or of the frame when a [`super::Screen`] reports it.
    Click(usize),
    Wheel {
        up: bool,
    },
    /// The terminal's answer to where its cursor is.
    CursorRow(usize),
    Focus(bool),
    /// The terminal has gone.
    Closed,
    Other,
}

impl Terminal {
    /// Reads no byte beyond one input, since the rest may be meant for whatever runs next.
    pub(crate) fn read_input(&self) -> Result<Input> {
        let mut bytes = Vec::new();
        let input = loop {
            let Some(byte) = self.read_byte()? else { break Input::Closed };
            bytes.push(byte);
            if bytes == PASTE_START {
                break self.read_paste()?;
            }
            let may_go_on = bytes == b"\x1b" && self.has_input(SEQUENCE_GAP);
            match decode(&bytes) {
                Some(input) if !may_go_on => break input,
                None if !self.has_input(SEQUENCE_GAP * 8) => break Input::Other,
                _ => {}
            }
        };
        self.attention.notice(&input);
        Ok(input)
    }

    fn read_paste(&self) -> Result<Input> {
        let (mut bytes, mut is_too_long) = (Vec::new(), false);
        while !bytes.ends_with(PASTE_END) && self.has_input(PASTE_GAP) {
            let Some(byte) = self.read_byte()? else { return Ok(Input::Closed) };
            bytes.push(byte);
            if bytes.len() > MAX_PASTE_BYTES {
                is_too_long = true;
                bytes.drain(..bytes.len() - PASTE_END.len());
            }
        }
        if is_too_long {
            self.write("\x07");
            return Ok(Input::Other);
        }
        let text = String::from_utf8_lossy(bytes.strip_suffix(PASTE_END).unwrap_or(&bytes));
        Ok(Input::Paste(text.replace("\r\n", "\n").replace('\r', "\n")))
    }
}

/// Nothing while more bytes are needed.
fn decode(bytes: &[u8]) -> Option<Input> {
    match bytes {
        b"\n" => return Some(Input::Enter),
        b"\x08" => return Some(Input::Backspace),
        b"\x1b\x1b" => return Some(Input::Escape),
        [0x1b, b'[', place @ .., b'R'] => {
            let row = str::from_utf8(place).ok().and_then(|place| place.split(';').next()?.parse::<usize>().ok());
            return Some(row.map_or(Input::Other, |row| Input::CursorRow(row.saturating_sub(1))));
        }
        _ => {}
    }
    Some(match Event::parse_from(bytes).transpose()? {
        Ok(Event::Key(key)) => from_key(key),
        Ok(Event::FocusGained) => Input::Focus(true),
        Ok(Event::FocusLost) => Input::Focus(false),
        Ok(Event::Mouse(mouse)) => match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => Input::Click(mouse.row.into()),
            MouseEventKind::Scroll(ScrollDirection::Up) => Input::Wheel { up: true },
            MouseEventKind::Scroll(ScrollDirection::Down) => Input::Wheel { up: false },
            _ => Input::Other,
        },
        _ => Input::Other,
    })
}

fn from_key(KeyEvent { code, modifiers, .. }: KeyEvent) -> Input {
    let by_word = modifiers.intersects(KeyModifiers::CTRL | KeyModifiers::ALT);
    match code {
        KeyCode::Char(letter) if modifiers.contains(KeyModifiers::CTRL) => Input::Ctrl(letter),
        KeyCode::Char(letter) if modifiers.contains(KeyModifiers::ALT) => Input::Alt(letter),
        KeyCode::Char(letter) => Input::Char(letter),
        KeyCode::Enter if modifiers.is_empty() => Input::Enter,
        KeyCode::Enter => Input::NewLine,
        KeyCode::Tab if modifiers.contains(KeyModifiers::SHIFT) => Input::BackTab,
        KeyCode::Tab => Input::Tab,
        KeyCode::Backspace if by_word => Input::Ctrl('w'),
        KeyCode::Backspace => Input::Backspace,
        KeyCode::Left if by_word => Input::Alt('b'),
        KeyCode::Right if by_word => Input::Alt('f'),
        KeyCode::Left => Input::Left,
        KeyCode::Right => Input::Right,
        KeyCode::Delete => Input::Delete,
        KeyCode::Esc => Input::Escape,
        KeyCode::Up => Input::Up,
        KeyCode::Down => Input::Down,
        KeyCode::Home => Input::Home,
        KeyCode::End => Input::End,
        KeyCode::PageUp => Input::PageUp,
        KeyCode::PageDown => Input::PageDown,
        _ => Input::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sequence_is_one_input_and_none_before_its_end() {
        for (bytes, input) in [
            ("中", Input::Char('中')),
            ("\x1b[1;5D", Input::Alt('b')),
            ("\x1b[13;2u", Input::NewLine),
            ("\x1b[Z", Input::BackTab),
            ("\x1b[<0;5;7M", Input::Click(6)),
            ("\x1b[<64;5;7M", Input::Wheel { up: true }),
            ("\x1b[12;1R", Input::CursorRow(11)),
            ("\x1b[O", Input::Focus(false)),
        ] {
            let bytes = bytes.as_bytes();
            assert_eq!(decode(bytes), Some(input));
            assert!((2..bytes.len()).all(|length| decode(&bytes[..length]).is_none()), "{bytes:?}");
        }
    }
}
