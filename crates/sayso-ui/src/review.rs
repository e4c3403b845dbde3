//! Showing a card on the terminal and reading what the user wants done with it.

use sayso_core::{Plan, Result, Step};
use sayso_guard::{Consent, Gate, Judged};
use unicode_width::UnicodeWidthStr;

use crate::card::{self, Row};
use crate::terminal::{Key, Keys};
use crate::{Terminal, Tone, escape};

const WORD: &str = "yes";

#[derive(Debug, PartialEq, Eq)]
pub enum Choice {
    Run(Consent),
    /// Run it, and from now on every command of its shape.
    AllowAlways,
    Edit(Plan),
    Revise(String),
    Copy,
    Cancel,
}

/// `shape` is what "always allow" would cover, when it is on offer.
pub fn review(terminal: &Terminal, judged: &Judged, gate: Gate, rows: &[Row], shape: Option<&str>) -> Result<Choice> {
    let mut card = card::full(judged, rows, terminal.look);
    loop {
        let keys = terminal.keys()?;
        terminal.write(&(std::mem::take(&mut card) + &actions(terminal, gate, shape.is_some())));
        let key = read_action(terminal, &keys, gate, shape.is_some());
        drop(keys);
        terminal.write("\n");
        let choice = match key? {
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

fn actions(terminal: &Terminal, gate: Gate, may_allow: bool) -> String {
    let look = terminal.look;
    let action = |key: &str, does: &str| if look.plain { format!("{key} to {does}") } else { format!("{key} {does}") };
    let run = match gate {
        Gate::Word => Some(format!("type {WORD} to run")),
        Gate::Key | Gate::Open => Some(action("enter", "run")),
        Gate::Closed(_) => None,
    };
    let always = may_allow.then(|| action("a", "always allow"));
    let others = [("e", "edit"), ("r", "revise"), ("c", "copy")].map(|(key, does)| action(key, does));
    let items: Vec<String> = run.into_iter().chain(others).chain(always).chain([action("esc", "cancel")]).collect();
    if look.plain {
        return format!("keys: {}: ", look.list(&items));
    }
    // Lines break between actions, and leave room to type the word.
    let room = terminal.columns().checked_sub(WORD.len() + 4).unwrap_or(usize::MAX);
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.pop() {
            Some(line) if line.width() + 3 + item.width() <= room => lines.push(look.list(&[line, item])),
            full => lines.extend(full.into_iter().chain([item])),
        }
    }
    format!("  {} ", look.paint(Tone::Dim, lines.join("\n  ")))
}

/// The letter of the chosen action: `y` to run, and `n` to cancel.
fn read_action(terminal: &Terminal, keys: &Keys<'_>, gate: Gate, may_allow: bool) -> Result<char> {
    let mut typed = String::new();
    loop {
        match (keys.next()?, gate) {
            (Key::Escape, _) => return Ok('n'),
            (Key::Enter, Gate::Word) if typed == WORD => return Ok('y'),
            (Key::Enter | Key::Letter('y'), Gate::Key | Gate::Open) if typed.is_empty() => return Ok('y'),
            (Key::Enter, _) => return Ok('n'),
            (Key::Letter('a'), _) if may_allow && typed.is_empty() => return Ok('a'),
            (Key::Letter(letter @ ('e' | 'r' | 'c' | 'n' | 'q')), _) if typed.is_empty() => return Ok(letter),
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
