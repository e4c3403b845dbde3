//! The user's own terminal, where questions are asked and answered whatever stdin and stdout are.

use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec};
use rustix::termios::{self, InputModes, LocalModes, OptionalActions, QueueSelector, SpecialCodeIndex, Termios};
use sayso_core::{Cancel, Context, Error, Result};

use crate::live::{Editor, Input, Screen};
use crate::{Attention, Look, Tone, escape};

pub struct Terminal {
    file: File,
    pub look: Look,
    pub(crate) cancel: Cancel,
    pub(crate) attention: Attention,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Letter(char),
    Enter,
    Space,
    Backspace,
    Escape,
    Other,
}

/// While this lives, keys arrive one by one and are not echoed.
pub(crate) struct Keys<'a> {
    terminal: &'a Terminal,
    usual_modes: Termios,
}

impl Terminal {
    pub fn open(plain: bool, cancel: &Cancel, attention: &Attention) -> Option<Self> {
        let file = OpenOptions::new().read(true).write(true).open("/dev/tty").ok()?;
        Some(Self { file, look: Look::new(plain, true), cancel: cancel.clone(), attention: attention.clone() })
    }

    /// A terminal that has gone shows up as the end of its input.
    pub fn write(&self, text: &str) {
        let _ = (&self.file).write_all(text.as_bytes());
    }

    /// Zero when the terminal does not say.
    pub fn columns(&self) -> usize {
        termios::tcgetwinsize(&self.file).map_or(0, |size| size.ws_col.into())
    }

    /// Zero when the terminal does not say.
    pub(crate) fn rows(&self) -> usize {
        termios::tcgetwinsize(&self.file).map_or(0, |size| size.ws_row.into())
    }

    /// Only `y` agrees, so that an Enter meant for something else cannot.
    pub fn confirm(&self, question: &str) -> Result<bool> {
        self.ask_whether(question, "[y/N]", &[Key::Letter('y')])
    }

    /// For what does no harm, so that Enter agrees too.
    pub fn offer(&self, question: &str) -> Result<bool> {
        self.ask_whether(question, "[Y/n]", &[Key::Letter('y'), Key::Enter])
    }

    fn ask_whether(&self, question: &str, answers: &str, agreeing: &[Key]) -> Result<bool> {
        let keys = self.keys()?;
        self.write(&format!("{question} {} ", self.look.paint(Tone::Dim, answers)));
        let key = keys.next();
        let agreed = key.as_ref().is_ok_and(|key| agreeing.contains(key));
        self.write(if agreed { "yes\n" } else { "no\n" });
        key.map(|_| agreed)
    }

    /// Keys that were pressed before now are dropped: they cannot answer a question that was not yet asked.
    pub(crate) fn keys(&self) -> Result<Keys<'_>> {
        let keys = self.keys_typed_ahead_too()?;
        keys.discard();
        Ok(keys)
    }

    pub(crate) fn keys_typed_ahead_too(&self) -> Result<Keys<'_>> {
        self.call_user();
        self.take_keys(LocalModes::ISIG | LocalModes::IEXTEN)
    }

    /// Ctrl+C still interrupts.
    pub(crate) fn keys_with_signals(&self) -> Result<Keys<'_>> {
        self.take_keys(LocalModes::empty())
    }

    fn take_keys(&self, also_without: LocalModes) -> Result<Keys<'_>> {
        let usual_modes = termios::tcgetattr(&self.file).cannot("read the terminal")?;
        let mut modes = usual_modes.clone();
        modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO | also_without);
        modes.input_modes.remove(InputModes::IXON | InputModes::ICRNL);
        modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        modes.special_codes[SpecialCodeIndex::VTIME] = 0;
        termios::tcsetattr(&self.file, OptionalActions::Now, &modes).cannot("read the terminal")?;
        Ok(Keys { terminal: self, usual_modes })
    }

    /// Lets the user write a line, starting from `initial`. Returns nothing when they back out.
    pub(crate) fn edit_line(&self, label: &str, initial: &str) -> Result<Option<String>> {
        if self.look.plain {
            self.write(&match initial {
                "" => format!("{label}: "),
                _ => format!("{label}, type it anew or press enter to keep it: "),
            });
            let typed = self.read_line()?;
            return Ok(typed.map(|line| if line.is_empty() { initial.to_owned() } else { line }));
        }
        let (mut screen, mut editor, label) = (Screen::here(self)?, Editor::new(initial), format!("  {label}> "));
        loop {
            screen.draw(|size| editor.frame(&label, size, true));
            match screen.next(Cancel::POLL)? {
                Some(Input::Escape | Input::Ctrl('c') | Input::Closed) => return Ok(None),
                Some(input) if !editor.take(&input) && input == Input::Enter => break,
                _ => {}
            }
        }
        drop(screen);
        self.write(&format!("{label}{}\n", escape(editor.text())));
        Ok(Some(editor.text().into()))
    }

    pub(crate) fn read_line(&self) -> Result<Option<String>> {
        let mut line = Vec::new();
        loop {
            match self.read_byte()? {
                Some(b'\n') => return Ok(Some(String::from_utf8_lossy(&line).into_owned())),
                Some(byte) => line.push(byte),
                None => return Ok(None),
            }
        }
    }

    /// Nothing at the end of the input.
    pub(crate) fn read_byte(&self) -> Result<Option<u8>> {
        while !self.has_input(Cancel::POLL) {
            self.cancel.check()?;
        }
        let mut byte = [0];
        Ok((&self.file).read_exact(&mut byte).ok().map(|()| byte[0]))
    }

    pub(crate) fn has_input(&self, patience: Duration) -> bool {
        let patience = Timespec::try_from(patience).unwrap_or_default();
        rustix::event::poll(&mut [PollFd::new(&self.file, PollFlags::IN)], Some(&patience)) == Ok(1)
    }
}

impl Keys<'_> {
    pub fn next(&self) -> Result<Key> {
        Ok(match self.terminal.read_input()? {
            Input::Ctrl('c') => return Err(Error::interrupted()),
            Input::Enter => Key::Enter,
            Input::Char(' ') => Key::Space,
            Input::Backspace => Key::Backspace,
            Input::Escape | Input::Ctrl('d') | Input::Closed => Key::Escape,
            Input::Char(letter) if letter.is_ascii_graphic() => Key::Letter(letter.to_ascii_lowercase()),
            _ => Key::Other,
        })
    }

    /// Drops the keys that have not been read.
    pub fn discard(&self) {
        let _ = termios::tcflush(&self.terminal.file, QueueSelector::IFlush);
        self.terminal.attention.forget_typed_ahead();
    }
}

impl Drop for Keys<'_> {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(&self.terminal.file, OptionalActions::Now, &self.usual_modes);
    }
}
