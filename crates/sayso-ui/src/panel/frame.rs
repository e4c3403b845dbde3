//! The panel's border: mode, model, folder and status above, and time, tokens and speed below.

use sayso_core::text;
use unicode_width::UnicodeWidthStr;

use super::{Mode, Overlay, Panel};
use crate::Tone;
use crate::live::{Frame, Row, pack};

/// The border is open to the right, since a narrowed terminal would break every row that reached across it.
const BORDER: usize = 2;
/// A guess, since the shell does not tell.
const PROMPT_WIDTH: usize = 24;

impl Panel {
    pub fn frame(&mut self, (columns, rows): (usize, usize)) -> Frame {
        let width = columns.saturating_sub(BORDER).max(2);
        // The shell draws its prompt again from the top, which must stay on the screen. It may have two lines.
        let prompt_rows = 1 + self
            .opening
            .typed
            .split('\n')
            .map(|line| (line.width() + PROMPT_WIDTH) / columns.max(1) + 1)
            .sum::<usize>();
        let height = rows.saturating_sub(prompt_rows).min(self.settings.panel_rows as usize).saturating_sub(2).max(1);
        let mut keys =
            pack(self.keys(), width - 1).into_iter().map(|line| Row::of(Tone::Dim, &line)).take(1 + height / 6);
        // The keys stand in the border while it has nothing to tell.
        let (footer, keys): (_, Vec<Row>) = match self.spending() {
            Some(spending) => (Row::of(Tone::Dim, &spending), keys.take(height - 1).collect()),
            None => (keys.next().unwrap_or_default(), Vec::new()),
        };
        let mut items = self.body((width, height - keys.len()));
        items.extend(keys.into_iter().map(|row| (row, None)));
        self.row_items = [None].into_iter().chain(items.iter().map(|item| item.1)).collect();
        let edged = |edge: &str, row: Row| Row::of(Tone::Dim, edge).then(row).clipped(columns);
        let inside = items.into_iter().map(|(row, _)| edged("│ ", row));
        let rows = [edged("╭─ ", self.header(width - 1))].into_iter().chain(inside).chain([edged("╰─ ", footer)]);
        Frame { rows: rows.collect(), cursor: None }
    }

    fn header(&self, width: usize) -> Row {
        let status = match (&self.overlay, self.status) {
            (Some(Overlay::Settings(_)), _) => "settings",
            (_, Some(status)) => status,
            _ if self.error.is_some() => "failed",
            _ => "ready",
        };
        let modes = |shows_all: bool| {
            [Mode::Command, Mode::Fix, Mode::Ask].into_iter().fold(Row::default(), |row, mode| {
                match mode == self.mode {
                    true => row.and(Tone::Strong, &format!("[{mode:?}] ")),
                    false => row.and(Tone::Dim, &if shows_all { format!("{mode:?} ") } else { String::new() }),
                }
            })
        };
        let (model, folder) = (self.responder.name.as_str(), self.opening.folder.as_str());
        let whole = modes(true).and(Tone::Dim, &format!("─ {model} · {folder} · {status}"));
        if whole.width() <= width {
            return whole;
        }
        let [model, folder] =
            [model, folder].map(|name| name.rsplit('/').find(|part| !part.is_empty()).unwrap_or(name));
        let modes = modes(width > 60);
        let room = width.saturating_sub(modes.width() + status.len() + 6);
        let model = Row::of(Tone::Dim, model).clipped(room - folder.width().min(room / 2));
        let folder = Row::of(Tone::Dim, folder).clipped(room - model.width());
        modes.then(model).and(Tone::Dim, " · ").then(folder).and(Tone::Dim, &format!(" · {status}"))
    }

    fn spending(&self) -> Option<String> {
        let (time, usage) = self.spent.filter(|_| self.overlay.is_none())?;
        let mut parts = vec![match time.as_secs_f64() {
            ..1.0 => format!("{} ms", time.as_millis()),
            seconds => format!("{seconds:.1} s"),
        }];
        if usage.reply_tokens > 0 {
            parts.push(text::count((usage.prompt_tokens + usage.reply_tokens) as usize, "token"));
            parts.extend(
                usage.reply_seconds.map(|seconds| format!("{:.0} tokens/s", usage.reply_tokens as f64 / seconds)),
            );
        }
        Some(parts.join(" · "))
    }
}
