//! What stands inside the panel's border, for each mode and overlay.

use sayso_core::text;

use super::{Mode, Overlay, Panel};
use crate::Tone;
use crate::live::{Row, wrap};
use crate::markdown::Markdown;

/// A row, and the choice or setting that it belongs to.
pub(super) type Item = (Row, Option<usize>);

impl Panel {
    /// At most `height` rows.
    pub(super) fn body(&mut self, (width, height): (usize, usize)) -> Vec<Item> {
        let mut notes = self.notes(width);
        notes.truncate(height / 2);
        let room = height - notes.len();
        let mut items = match &self.overlay {
            Some(Overlay::Edit(editor)) => plain(editor.frame("edit> ", (width, room), false).rows),
            Some(Overlay::Output(editor)) => plain(editor.frame("", (width, room), false).rows),
            Some(Overlay::Settings(view)) => {
                let items = view.rows(&self.settings, width).into_iter().zip((0..).map(Some));
                around(items.collect(), view.selected, room)
            }
            Some(Overlay::Details) => {
                let rows = wrap(None, self.choices.get(self.selected).map_or("", |choice| &choice.details), width);
                self.scroll = self.scroll.min(rows.len().saturating_sub(room));
                plain(rows.into_iter().skip(self.scroll).take(room))
            }
            None => {
                let mut input = self.editor.frame("> ", (width, room.div_ceil(2)), false).rows;
                input.extend(self.context_rows().into_iter().take(room.saturating_sub(input.len() + 1)));
                let room = room - input.len();
                match self.mode {
                    Mode::Ask => plain(self.chat_rows(width, room).into_iter().chain(input)),
                    _ => [plain(input), around(self.choice_items(width), self.selected, room)].concat(),
                }
            }
        };
        items.extend(plain(notes));
        items
    }

    /// The command that failed, and what becomes of the output.
    fn context_rows(&self) -> Vec<Row> {
        let label = |text| Row::of(Tone::Dim, text);
        let failed = match self.opening.last.as_ref().filter(|_| self.opening.has_failed) {
            _ if self.mode != Mode::Fix => None,
            Some(last) => Some(
                label("failed  ")
                    .and(None, &last.command)
                    .and(Tone::Warning, &format!(" · status {}", last.status.unwrap_or(1))),
            ),
            None => Some(label("no command has failed; describe the problem")),
        };
        let output = self.output().filter(|_| self.is_attached || self.mode == Mode::Fix).map(|output| {
            let fate = match (self.is_attached, self.responder.is_hosted) {
                (false, _) => "held back".into(),
                (true, false) => "attached".into(),
                (true, true) => format!("for {}", self.responder.name),
            };
            let tokens = text::tokens(output).min(self.settings.window_tokens as usize * 3 / 8);
            label("output  ").and(None, &format!("about {} · {fate}", text::count(tokens, "token")))
        });
        failed.into_iter().chain(output).collect()
    }

    fn choice_items(&self, width: usize) -> Vec<Item> {
        let (mut items, inner) = (Vec::new(), width.saturating_sub(2));
        for (index, choice) in self.choices.iter().enumerate() {
            let is_selected = index == self.selected;
            let mut rows = wrap(is_selected.then_some(Tone::Strong), &choice.command, inner);
            let level = Row::of(Tone::of(choice.level), choice.level.name());
            let facts = level.and(Tone::Dim, &format!(" · {} · {}", choice.confidence, choice.impact));
            rows.extend(facts.wrapped(inner).into_iter().take(2));
            rows.extend(choice.explanation.lines().take(1).map(|line| Row::of(Tone::Dim, line)));
            for (place, row) in rows.into_iter().enumerate() {
                let margin = match place {
                    0 if is_selected => "▸ ".into(),
                    0 => format!("{} ", index + 1),
                    _ => "  ".into(),
                };
                items.push((Row::of(None, &margin).then(row), Some(index)));
            }
        }
        items
    }

    fn chat_rows(&mut self, width: usize, room: usize) -> Vec<Row> {
        let earlier = self.chat.iter().map(|exchange| (&exchange.request, &exchange.reply));
        let mut backwards = Vec::new();
        // Only as much is laid out as can come into view.
        for (question, answer) in earlier.chain(self.question.iter().map(|question| (question, &self.streamed))).rev() {
            let mut rows = wrap(Tone::Strong, &format!("? {question}"), width);
            rows.extend(Markdown::rows(answer).iter().flat_map(|row| row.wrapped(width)));
            backwards.extend(rows.into_iter().rev());
            if backwards.len() >= room + self.scroll {
                break;
            }
        }
        self.scroll = self.scroll.min(backwards.len().saturating_sub(room));
        backwards.into_iter().skip(self.scroll).take(room).rev().collect()
    }

    fn notes(&self, width: usize) -> Vec<Row> {
        let mut rows = Vec::new();
        if self.mode != Mode::Ask && self.overlay.is_none() {
            let last_line = self.streamed.trim_end().lines().next_back();
            rows.extend(last_line.map(|line| Row::of(Tone::Dim, &format!("… {line}"))));
        }
        rows.splice(
            ..0,
            self.remark.iter().filter(|_| self.overlay.is_none()).flat_map(|remark| wrap(None, remark, width)),
        );
        if let Some(error) = &self.error {
            let hint = error.hint.as_ref().map(|hint| format!(": {hint}")).unwrap_or_default();
            rows.splice(..0, wrap(Tone::Warning, &format!("{}{hint}", error.message), width));
        }
        rows
    }

    /// The most needed first.
    pub(super) fn keys(&self) -> Vec<&'static str> {
        let is_current = self.asked.as_deref() == Some(self.editor.text().trim());
        let mut keys = match &self.overlay {
            Some(Overlay::Details) => return vec!["↑↓ scroll", "esc back"],
            Some(Overlay::Edit(_)) => return vec!["enter check", "esc back"],
            Some(Overlay::Output(_)) => return vec!["enter keep", "^U cut line", "esc back"],
            Some(Overlay::Settings(view)) if view.editor.is_some() => return vec!["enter save", "esc back"],
            Some(Overlay::Settings(_)) => return vec!["enter change", "esc back"],
            None if is_current
                && self.choices.get(self.selected).is_some_and(|choice| choice.hindrance().is_some()) =>
            {
                vec!["^X edit first", "^N more", "^D details"]
            }
            None if is_current && !self.choices.is_empty() => vec!["enter insert", "^N more", "^X edit", "^D details"],
            None if self.is_held => vec!["enter send"],
            None if self.mode == Mode::Ask && !self.chat.is_empty() => vec!["enter ask", "^N new chat", "tab mode"],
            None => vec!["enter ask", "tab mode"],
        };
        match (self.output(), self.is_attached) {
            (Some(_), true) => keys.extend(["^T hold back", "^L see output"]),
            (Some(_), false) => keys.push("^T attach output"),
            (None, _) => {}
        }
        keys.extend(["^S settings", "esc close"]);
        keys
    }
}

fn plain(rows: impl IntoIterator<Item = Row>) -> Vec<Item> {
    rows.into_iter().map(|row| (row, None)).collect()
}

/// The `room` rows that show the most of the selected item, from its start.
fn around(items: Vec<Item>, selected: usize, room: usize) -> Vec<Item> {
    let is_selected = |item: &Item| item.1 == Some(selected);
    let (first, last) = (items.iter().position(is_selected), items.iter().rposition(is_selected));
    let skipped = (last.unwrap_or(0) + 1).saturating_sub(room).min(first.unwrap_or(0));
    items.into_iter().skip(skipped).take(room).collect()
}
