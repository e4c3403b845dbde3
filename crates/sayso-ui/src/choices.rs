//! Several plans to choose from: each as a short entry, and the key that picks one.

use std::time::Duration;

use sayso_core::Result;
use sayso_engine::{Confidence, Forecast, Review, Source, as_one_command};

use crate::terminal::{Key, Keys};
use crate::{Look, Terminal, Tone, card, escape_line, outlook};

/// `number` counts from 1.
pub fn entry(number: usize, review: &Review, explanation: &str, look: Look) -> String {
    let command = as_one_command(review.judged.plan(), review.judged.site().shell);
    let (command, level) = (escape_line(&command), review.judged.level());
    let (explanation, impact) = (escape_line(explanation), escape_line(&impact(review)).into_owned());
    let confidence = confidence(review);
    if look.plain {
        return format!("choice {number}: {command}\nwhy: {explanation}\n{level}: {impact}\nevidence: {confidence}\n");
    }
    let facts = look.list(&[look.paint(Tone::of(level), level), impact, confidence]);
    format!(
        "\n  {number}. {}\n     {}\n     {facts}\n",
        look.paint(Tone::Strong, command),
        look.paint(Tone::Dim, format_args!("# {explanation}"))
    )
}

/// What it would do to the files, or else what the guard says of it.
pub fn impact(review: &Review) -> String {
    let problem = review.problems.iter().flatten().next().cloned();
    let rows = outlook::rows(review).into_iter().filter(|row| !["undo", "note", "preview"].contains(&row.label));
    let rows: Vec<_> =
        rows.map(|row| format!("{} {}", row.label, row.text.split(": ").next().unwrap_or_default())).collect();
    let seen = (!rows.is_empty()).then(|| rows.join("; "));
    problem.or(seen).unwrap_or_else(|| card::reasons(&review.judged).swap_remove(0).1)
}

pub fn confidence(review: &Review) -> String {
    format!("{} confidence, {}", name(review.confidence()), evidence(review))
}

pub fn evidence(review: &Review) -> &'static str {
    match (review.source, &review.forecast) {
        (Source::User, _) => "yours",
        (Source::Memory, _) => "accepted before",
        (Source::Phrasebook, _) => "matched",
        (Source::Rule { .. }, _) => "by rule",
        (_, Some(Forecast::Previewed { .. })) => "tried",
        _ if review.problems.is_some() => "checked",
        _ => "unchecked",
    }
}

fn name(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::None => "no",
        Confidence::Low => "low",
        Confidence::Medium => "medium",
        Confidence::High => "high",
    }
}

/// While this lives, keys arrive one by one.
pub struct Picker<'a> {
    terminal: &'a Terminal,
    keys: Keys<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picked {
    /// From zero.
    Choice(usize),
    Nothing,
}

impl<'a> Picker<'a> {
    pub fn start(terminal: &'a Terminal) -> Result<Self> {
        Ok(Self { terminal, keys: terminal.keys()? })
    }

    pub fn ask(&self, offered: usize) {
        let look = self.terminal.look;
        let numbers = if offered == 1 { "1".into() } else { format!("1-{offered}") };
        let keys = look.list(&[look.action(&numbers, "choose"), look.action("esc", "cancel")]);
        self.terminal.write(&if look.plain {
            format!("keys: {keys}:\n")
        } else {
            format!("\n  {}\n", look.paint(Tone::Dim, keys))
        });
    }

    pub fn poll(&self, offered: impl Fn() -> usize, patience: Duration) -> Result<Option<Picked>> {
        Ok(match self.terminal.has_input(patience).then(|| self.keys.next()).transpose()? {
            Some(Key::Escape | Key::Letter('n' | 'q')) => Some(Picked::Nothing),
            Some(Key::Enter) => Some(Picked::Choice(0)),
            Some(Key::Letter(digit @ '1'..='9')) => {
                Some(digit as usize - '1' as usize).filter(|&index| index < offered()).map(Picked::Choice)
            }
            _ => None,
        })
    }
}
