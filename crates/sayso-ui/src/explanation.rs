//! A command explained: each part with its meaning, then the verdict and the side effects.

use sayso_core::{Level, Touch, text};
use sayso_explain::{Kind, Part, Source};
use sayso_guard::Judged;

use crate::card::{self, Row as CardRow};
use crate::live::{Row, wrap};
use crate::{Look, Tone, escape_line};

/// A longer part gets a line to itself.
const MAX_COLUMN: usize = 26;
const SHOWN_TARGETS: usize = 6;

/// `columns` is absent where lines need not be broken.
pub fn text(parts: &[Part], judged: &Judged, look: Look, columns: Option<usize>) -> String {
    let meaning = |part: &Part| match part.source {
        Source::Unknown => (Some(Tone::Warning), format!("unknown: {}", part.meaning)),
        _ => (None, part.meaning.clone()),
    };
    let label = |part: &Part| {
        let tone = matches!(part.kind, Kind::Program | Kind::Subcommand).then_some(Tone::Strong);
        Row::of(None, &"  ".repeat(part.depth.min(6) + 1)).and(tone, &text::clip(&part.text, 70))
    };
    let column = parts
        .iter()
        .map(|part| label(part).width() + 2)
        .filter(|&width| width <= MAX_COLUMN)
        .max()
        .unwrap_or(MAX_COLUMN);
    let mut shown = String::new();
    for part in parts {
        let (mut label, (tone, meaning)) = (label(part), meaning(part));
        if look.plain {
            shown += &format!("{}: {}\n", escape_line(&part.text), escape_line(&meaning));
            continue;
        }
        if label.width() + 2 > column || meaning.is_empty() {
            shown += &(std::mem::take(&mut label).painted(look) + "\n");
        }
        for row in
            wrap(tone, &meaning, columns.map_or(usize::MAX / 8, |columns| columns.saturating_sub(column).max(12)))
        {
            shown += &(std::mem::take(&mut label).filled(column).then(row).painted(look).trim_end().to_owned() + "\n");
        }
    }
    let verdict = card::reasons(judged).into_iter().map(|(level, reason)| CardRow::new(level.name(), reason));
    shown + look.gap() + &card::lines(&verdict.chain(side_effects(judged)).collect::<Vec<_>>(), look)
}

/// As far as its text tells.
pub fn side_effects(judged: &Judged) -> Vec<CardRow> {
    let (effects, mut rows) = (judged.effects(), Vec::new());
    for (touch, label) in
        [(Touch::Deletes, "deletes"), (Touch::Writes, "writes"), (Touch::Appends, "appends"), (Touch::Alters, "alters")]
    {
        let paths = effects.targets.iter().filter(|target| target.touch == touch).map(|target| &target.path);
        let near = paths.map(|path| path.strip_prefix(&judged.site().folder).unwrap_or(path).display().to_string());
        let mut names: Vec<String> = near.map(|name| if name.is_empty() { ".".into() } else { name }).collect();
        if names.len() > SHOWN_TARGETS {
            let more = names.drain(SHOWN_TARGETS..).count();
            names.push(format!("{more} more"));
        }
        rows.extend((!names.is_empty()).then(|| CardRow::new(label, names.join(", "))));
    }
    if judged.level() > Level::Sensitive && effects.may_change_files && !effects.targets_are_complete {
        rows.push(CardRow::new("effect", "it may change files that its text does not name"));
    }
    rows.extend(effects.beyond.iter().map(|beyond| CardRow::new("effect", format!("it {}", beyond.text()))));
    rows
}
