//! The REPL's prompt: an editor with a history, a menu of `/` commands and a status bar.

use sayso_core::{Cancel, Mode, Result};

use crate::live::{Editor, Frame, Input, Row, Screen};
use crate::{Terminal, Tone, escape};

const MENU_ROWS: usize = 8;

/// A whole line to complete to, and what it does.
pub type Completion = (String, String);

pub struct Prompt<'a> {
    /// Oldest first.
    pub history: &'a [String],
    pub completions: &'a [Completion],
    pub mode: &'a mut Mode,
    /// What the status bar shows after the mode.
    pub status: &'a [String],
}

#[derive(Default)]
struct State {
    editor: Editor,
    /// Of the menu's entries.
    selected: usize,
    /// How far back in the history the text is from, and the text that it has replaced.
    recalled: Option<(usize, String)>,
    /// The text to search for, and how many matches to pass over.
    search: Option<(Editor, usize)>,
}

impl Prompt<'_> {
    /// Nothing when the user leaves.
    pub fn read(&mut self, terminal: &Terminal) -> Result<Option<String>> {
        if terminal.look.plain {
            terminal.call_user();
            terminal.write(&format!("{}, {}> ", self.mode_name(), escape(&self.status.join(", "))));
            return terminal.read_line();
        }
        let (mut screen, mut state) = (Screen::here(terminal)?, State::default());
        let line = loop {
            screen.draw(|size| self.frame(&state, size));
            match screen.next(Cancel::POLL)? {
                Some(Input::Closed) => return Ok(None),
                Some(Input::Ctrl('d')) if state.editor.text().is_empty() => return Ok(None),
                Some(Input::Ctrl('l')) => screen.clear(),
                Some(input) if state.search.is_some() => self.search(&mut state, &input),
                Some(input) => match self.take(&mut state, &input) {
                    Some(line) => break line,
                    None => continue,
                },
                None => {}
            }
        };
        drop(screen);
        terminal.write(&format!("{} {}\n", terminal.look.paint(Tone::Dim, ">"), escape(&line).replace('\n', "\n  ")));
        Ok(Some(line))
    }

    /// Returns the line once it is entered.
    fn take(&mut self, state: &mut State, input: &Input) -> Option<String> {
        let menu = self.menu(state);
        match (input, menu.get(state.selected)) {
            (Input::Up, Some(_)) => state.selected = (state.selected + menu.len() - 1) % menu.len(),
            (Input::Down, Some(_)) => state.selected = (state.selected + 1) % menu.len(),
            (Input::Tab, Some((line, _))) => {
                *state = State { editor: Editor::new(format!("{line} ")), ..State::default() }
            }
            // `/model ` with nothing after it chooses no model.
            (Input::Enter, Some((line, _))) if state.selected > 0 || !state.editor.text().ends_with(' ') => {
                return Some(line.clone());
            }
            _ if state.editor.take(input) => {
                (state.selected, state.recalled) =
                    (0, state.recalled.take().filter(|_| matches!(input, Input::Up | Input::Down)))
            }
            (Input::Enter, _) => return Some(state.editor.text().into()),
            (Input::Ctrl('d'), _) => drop(state.editor.take(&Input::Delete)),
            (Input::Ctrl('c') | Input::Escape, _) => *state = State::default(),
            (Input::Ctrl('r'), _) => state.search = Some(Default::default()),
            (Input::Up | Input::Ctrl('p'), _) => self.recall(state, 1),
            (Input::Down | Input::Ctrl('n'), _) => self.recall(state, -1),
            (Input::BackTab, _) => {
                *self.mode = match self.mode {
                    Mode::Auto => Mode::Ask,
                    Mode::Ask => Mode::Plan,
                    Mode::Plan => Mode::Auto,
                };
            }
            _ => {}
        }
        None
    }

    fn recall(&self, state: &mut State, step: isize) {
        let (age, typed) = state.recalled.take().unwrap_or_else(|| (0, state.editor.text().into()));
        let age = age.saturating_add_signed(step).min(self.history.len());
        state.editor = Editor::new(self.history.get(self.history.len() - age).unwrap_or(&typed));
        state.recalled = Some((age, typed));
    }

    fn search(&self, state: &mut State, input: &Input) {
        let Some((mut wanted, passed)) = state.search.take() else { return };
        match input {
            Input::Escape | Input::Ctrl('c' | 'g') => {}
            Input::Ctrl('r') => {
                let passed = passed + usize::from(self.found(&wanted, passed + 1).is_some());
                state.search = Some((wanted, passed));
            }
            Input::Char(_) | Input::Backspace | Input::Paste(_) => {
                wanted.take(input);
                state.search = Some((wanted, 0));
            }
            Input::Focus(_) => state.search = Some((wanted, passed)),
            _ => state.editor = Editor::new(self.found(&wanted, passed).unwrap_or(state.editor.text())),
        }
    }

    fn found(&self, wanted: &Editor, passed: usize) -> Option<&str> {
        let wanted = wanted.text().to_lowercase();
        self.history.iter().rev().filter(|line| line.to_lowercase().contains(&wanted)).nth(passed).map(String::as_str)
    }

    /// Arguments are offered once their command is typed.
    fn menu(&self, state: &State) -> Vec<Completion> {
        let typed = state.editor.text();
        let is_open = typed.starts_with('/') && state.recalled.is_none() && state.search.is_none();
        let fits = |(line, _): &&Completion| line.starts_with(typed) && line.contains(' ') == typed.contains(' ');
        let mut menu: Vec<_> = self.completions.iter().filter(|_| is_open).filter(fits).cloned().collect();
        menu.sort_by_key(|(line, _)| line != typed);
        menu
    }

    fn frame(&self, state: &State, (columns, rows): (usize, usize)) -> Frame {
        let mut frame = match &state.search {
            Some((wanted, passed)) => {
                let mut frame = wanted.frame("search> ", (columns, 1), true);
                frame.rows.push(
                    self.found(wanted, *passed)
                        .map_or(Row::of(Tone::Dim, "  no match"), |line| Row::of(None, &format!("  {line}"))),
                );
                frame
            }
            None => state.editor.frame("> ", (columns, rows.saturating_sub(2)), true),
        };
        let (menu, room) = (self.menu(state), MENU_ROWS.min(rows.saturating_sub(frame.rows.len() + 1)));
        let widest = menu.iter().map(|(line, _)| line.len()).max().unwrap_or(0);
        let entries = menu.iter().enumerate().skip((state.selected + 1).saturating_sub(room)).take(room);
        frame.rows.extend(entries.map(|(index, (line, about))| {
            let (mark, tone) = if index == state.selected { ("▸", Some(Tone::Strong)) } else { (" ", None) };
            Row::of(tone, &format!("{mark} {line:<widest$}  ")).and(Tone::Dim, about)
        }));
        let status = format!(" · {}", self.status.join(" · "));
        frame.rows.extend(Row::of(Tone::Strong, &self.mode_name()).and(Tone::Dim, &status).wrapped(columns));
        frame
    }

    fn mode_name(&self) -> String {
        format!("{:?}", self.mode).to_lowercase()
    }
}
