//! What each input does in the panel. None but Enter submits or inserts anything.

use sayso_core::Error;

use super::settings::{Outcome, SettingsView};
use super::{Effect, Job, Mode, Overlay, Panel};
use crate::live::{Editor, Input};

const PAGE_ROWS: usize = 8;

impl Panel {
    pub fn take(&mut self, input: Input) -> Option<Effect> {
        let input = match input {
            Input::Ctrl('c') | Input::Closed => return Some(Effect::Close),
            Input::Wheel { up: true } => Input::Up,
            Input::Wheel { up: false } => Input::Down,
            Input::Click(row) => Input::Click((*self.row_items.get(row)?)?),
            input => input,
        };
        match self.overlay.take() {
            Some(overlay) => self.take_in(overlay, &input),
            None if self.editor.take(&input) => None,
            None => self.take_in_mode(&input),
        }
    }

    fn take_in_mode(&mut self, input: &Input) -> Option<Effect> {
        let is_current = self.asked.as_deref() == Some(self.editor.text().trim());
        let chosen = self.choices.get(self.selected).filter(|_| is_current);
        match (input, self.mode, chosen) {
            (Input::Escape, ..) => return Some(Effect::Close),
            (Input::Tab, Mode::Command, _) | (Input::BackTab, Mode::Ask, _) => return self.switch(Mode::Fix),
            (Input::Tab, Mode::Fix, _) | (Input::BackTab, Mode::Command, _) => return self.switch(Mode::Ask),
            (Input::Tab | Input::BackTab, ..) => return self.switch(Mode::Command),
            (Input::Enter | Input::Ctrl('n' | 'x'), ..)
                if self.choices.iter().any(|choice| choice.is_being_judged) && is_current => {}
            (Input::Enter, _, Some(choice)) => match choice.hindrance() {
                None => return Some(Effect::Insert(choice.command.clone())),
                Some(why) => self.error = Some(Error::refused(why).hint("edit it first, with ctrl-x")),
            },
            (Input::Enter, ..) if self.status.is_some() && !self.is_held && (is_current || self.mode == Mode::Ask) => {}
            (Input::Ctrl('n'), Mode::Ask, _) => {
                self.reset();
                self.chat.clear();
                return Some(Effect::Start(Job::ForgetChat));
            }
            (Input::Ctrl('n'), _, Some(_)) => {
                (self.status, self.is_held, self.remark, self.error) = (Some("thinking"), false, None, None);
                return Some(Effect::Start(Job::OneMore));
            }
            (Input::Enter | Input::Ctrl('n'), ..) => return self.submit(true),
            (Input::Ctrl('x'), _, Some(choice)) => self.overlay = Some(Overlay::Edit(Editor::new(&choice.command))),
            (Input::Ctrl('d'), _, Some(_)) => (self.overlay, self.scroll) = (Some(Overlay::Details), 0),
            (Input::Ctrl('t' | 'l'), ..) if self.output().is_none() => {
                let error = Error::failed("there is no output to attach");
                self.error = Some(error.hint("it is read from tmux, Herdr, WezTerm or kitty"));
            }
            (Input::Ctrl('t'), ..) => (self.is_attached, self.asked) = (!self.is_attached, None),
            (Input::Ctrl('l'), ..) => self.overlay = self.output().map(|text| Overlay::Output(Editor::new(text))),
            (Input::Ctrl('s'), ..) => {
                if self.status.is_some() {
                    self.reset();
                }
                (self.overlay, self.error) = (Some(Overlay::Settings(SettingsView::default())), None);
                return Some(Effect::Start(Job::Check));
            }
            (Input::Up | Input::PageUp, Mode::Ask, _) => self.scroll += rows_for(input),
            (Input::Down | Input::PageDown, Mode::Ask, _) => self.scroll = self.scroll.saturating_sub(rows_for(input)),
            (Input::Up, ..) => self.selected = self.selected.saturating_sub(1),
            (Input::Down, ..) if self.selected + 1 < self.choices.len() => self.selected += 1,
            (&Input::Click(index), ..) => self.selected = index,
            _ => {}
        }
        None
    }

    fn switch(&mut self, mode: Mode) -> Option<Effect> {
        self.reset();
        (self.mode, self.is_attached) = (mode, mode == Mode::Fix);
        let is_plain_fix = mode == Mode::Fix && self.editor.text().is_empty();
        is_plain_fix.then(|| self.start_fix()).flatten().or(Some(Effect::Start(Job::Stop)))
    }

    /// The overlay closes unless it is put back.
    fn take_in(&mut self, mut overlay: Overlay, input: &Input) -> Option<Effect> {
        let mut job = None;
        match (&mut overlay, input) {
            (Overlay::Settings(view), _) => match view.take(input, &self.settings) {
                Outcome::Close => return None,
                Outcome::Set(key, value) => (job, self.error) = (Some(Job::Set(key, value)), None),
                Outcome::Stay => {}
            },
            (_, Input::Escape) | (Overlay::Details, Input::Ctrl('d') | Input::Enter) => return None,
            (Overlay::Details, Input::Down | Input::PageDown) => self.scroll += rows_for(input),
            (Overlay::Details, Input::Up | Input::PageUp) => self.scroll = self.scroll.saturating_sub(rows_for(input)),
            (Overlay::Details, _) => {}
            (Overlay::Edit(editor), Input::Enter) if editor.text().trim().is_empty() => return None,
            (Overlay::Edit(editor), Input::Enter) => {
                // Until its verdict has come, Enter must not insert the text that was there before.
                self.choices[self.selected].is_being_judged = true;
                (self.status, self.error) = (Some("checking"), None);
                return Some(Effect::Start(Job::Edit(self.selected, editor.text().into())));
            }
            (Overlay::Output(editor), Input::Enter) => {
                (self.output, self.is_attached, self.asked) = (Some(Some(editor.text().into())), true, None);
                return None;
            }
            (Overlay::Edit(editor) | Overlay::Output(editor), _) => drop(editor.take(input)),
        }
        self.overlay = Some(overlay);
        job.map(Effect::Start)
    }
}

fn rows_for(input: &Input) -> usize {
    if matches!(input, Input::PageUp | Input::PageDown) { PAGE_ROWS } else { 1 }
}
