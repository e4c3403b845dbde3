//! Showing a card on the terminal and reading what the user wants done with it.

use sayso_core::{Plan, Result, Step};
use sayso_engine::Review;
use sayso_guard::{Consent, Gate};

use crate::live::pack;
use crate::terminal::{Key, Keys};
use crate::{Terminal, Tone, escape, outlook};

const WORD: &str = "yes";

/// A key, and what it does.
pub(crate) type Offer = (char, &'static str);
pub(crate) const DETAILS: Offer = ('d', "details");

#[derive(Debug, PartialEq, Eq)]
pub enum Choice {
    Run(Consent),
    /// Run it, and from now on every command of its shape.
    AllowAlways,
    /// Run it, and have the model explain the result.
    RunAndSumUp,
    Edit(Plan),
    Revise(String),
    WaiveUndo,
    Copy,
    Cancel,
}

/// What only the caller knows.
pub struct Extras<'a> {
    /// What "always allow" would cover, when it is on offer.
    pub shape: Option<&'a str>,
    pub explanation: &'a dyn Fn() -> String,
    pub has_model: bool,
}

/// `card` is what is not on the screen yet.
pub fn review(terminal: &Terminal, review: &Review, mut card: String, extras: &Extras<'_>) -> Result<Choice> {
    let shape = extras.shape;
    let Review { judged, gate, forecast, promise, .. } = review;
    let (gate, is_closed) = (*gate, matches!(gate, Gate::Closed(_)));
    let has_changes = forecast.as_ref().is_some_and(|forecast| !forecast.changes().is_empty());
    let offered = [
        has_changes.then_some(DETAILS),
        Some(('e', "edit")),
        Some(('r', "revise")),
        Some(('?', "explain")),
        Some(('c', "copy")),
        (extras.has_model && gate == Gate::Key).then_some(('x', "run and sum up")),
        (promise.offers_waiver && !is_closed).then_some(('u', "drop the undo")),
        shape.map(|_| ('a', "always allow")),
    ];
    let offered: Vec<_> = offered.into_iter().flatten().collect();
    loop {
        let choice = match ask(terminal, &std::mem::take(&mut card), gate, "run", &offered)? {
            'd' => terminal.page(&outlook::details(review, terminal.look)).map(|()| None)?,
            '?' => terminal.page(&format!("{}{}", terminal.look.gap(), (extras.explanation)())).map(|()| None)?,
            'x' => Some(Choice::RunAndSumUp),
            'u' => Some(Choice::WaiveUndo),
            'y' => Some(Choice::Run(if gate == Gate::Word { Consent::Word } else { Consent::Key })),
            'a' => {
                let question = format!(
                    "run `{}` now, and from now on without asking?",
                    crate::escape_line(shape.unwrap_or_default())
                );
                terminal.confirm(&question)?.then_some(Choice::AllowAlways)
            }
            'e' => edit(terminal, judged.plan())?.map(Choice::Edit),
            'r' => terminal.edit_line("revise", "")?.filter(|words| !words.trim().is_empty()).map(Choice::Revise),
            'c' => Some(Choice::Copy),
            _ => Some(Choice::Cancel),
        };
        if let Some(choice) = choice {
            return Ok(choice);
        }
    }
}

/// Shows `card` and the keys. Returns the letter of the chosen action: `y` to do `deed`, and `n` to cancel.
pub(crate) fn ask(terminal: &Terminal, card: &str, gate: Gate, deed: &str, offered: &[Offer]) -> Result<char> {
    let keys = terminal.keys()?;
    terminal.write(&format!("{card}{}", actions(terminal, gate, deed, offered)));
    let key = read_action(terminal, &keys, gate, offered);
    drop(keys);
    terminal.write("\n");
    key
}

fn actions(terminal: &Terminal, gate: Gate, deed: &str, offered: &[Offer]) -> String {
    let look = terminal.look;
    let agree = match gate {
        Gate::Word => Some(format!("type {WORD} to {deed}")),
        Gate::Key | Gate::Open => Some(look.action("enter", deed)),
        Gate::Closed(_) => None,
    };
    let others = offered.iter().map(|(key, does)| look.action(&key.to_string(), does));
    let items: Vec<String> = agree.into_iter().chain(others).chain([look.action("esc", "cancel")]).collect();
    if look.plain {
        return format!("keys: {}: ", look.list(&items));
    }
    // Lines break between actions, and leave room to type the word.
    let room = terminal.columns().checked_sub(WORD.len() + 4).unwrap_or(usize::MAX);
    format!("  {} ", look.paint(Tone::Dim, pack(items, room).join("\n  ")))
}

fn read_action(terminal: &Terminal, keys: &Keys<'_>, gate: Gate, offered: &[Offer]) -> Result<char> {
    let is_offered = |letter| offered.iter().any(|&(key, _)| key == letter);
    let mut typed = String::new();
    loop {
        match (keys.next()?, gate) {
            (Key::Escape, _) => return Ok('n'),
            (Key::Enter, Gate::Word) if typed == WORD => return Ok('y'),
            (Key::Enter | Key::Letter('y'), Gate::Key | Gate::Open) if typed.is_empty() => return Ok('y'),
            (Key::Enter, _) => return Ok('n'),
            (Key::Letter('n' | 'q'), _) if typed.is_empty() => return Ok('n'),
            (Key::Letter(letter), _) if typed.is_empty() && is_offered(letter) => return Ok(letter),
            // Any other letter starts a word, such as "wait", whose later letters must not count as keys.
            (Key::Letter(letter), _) => {
                typed.push(letter);
                terminal.write(&letter.to_string());
            }
            (Key::Backspace, _) if typed.pop().is_some() => terminal.write("\x08 \x08"),
            _ => {}
        }
    }
}

/// Each step in turn. One that is emptied is dropped.
fn edit(terminal: &Terminal, plan: &Plan) -> Result<Option<Plan>> {
    let mut steps = Vec::new();
    for (index, step) in plan.steps.iter().enumerate() {
        let label = if plan.steps.len() == 1 { "edit".to_owned() } else { format!("step {}", index + 1) };
        match terminal.edit_line(&label, &escape(&step.command))? {
            None => return Ok(None),
            Some(command) if command == step.command => steps.push(step.clone()),
            Some(command) if command.trim().is_empty() => {}
            // The model's reason was for other text, and so was its warning.
            Some(command) => steps.push(Step::new(command)),
        }
    }
    Ok((!steps.is_empty()).then_some(Plan { steps }))
}
