//! Who takes over after a plan, and which of its steps have a point only in the user's own shell.

use sayso_core::{Plan, Shell, Step};
use sayso_guard::outline::{Call, Word, outline};

use crate::words::WORDS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Caller {
    /// Nothing of the plan's shell outlives it.
    #[default]
    Other,
    /// It goes on with the plan's folder and exports.
    Repl,
    /// The user's shell does so, and can run steps itself.
    Hook,
    /// It puts a plan at the user's prompt, and sayso runs nothing.
    Panel,
}

/// How many of the last steps only change a shell, in ways that its folder and exports do not carry.
pub fn own_shell_steps(plan: &Plan, shell: Shell) -> usize {
    let last: Vec<_> = plan.steps.iter().rev().map_while(|step| state_builtins(step, shell)).collect();
    last.iter()
        .rposition(|names| names.iter().any(|name| WORDS.own_shell_builtins.has(name)))
        .map_or(0, |index| index + 1)
}

/// Whether the plan ends by changing its shell, which is of no use unless that shell goes on.
pub fn ends_in_shell_state(plan: &Plan, shell: Shell) -> bool {
    let last = plan.steps.last().and_then(|step| outline(&step.command, shell).ok()?.calls.pop());
    last.is_some_and(|call| {
        state_builtin(&call).is_some() && (call.words.len() > 1 || state_builtin(&call) == Some("cd"))
    })
}

/// Nothing unless the step calls only those.
fn state_builtins(step: &Step, shell: Shell) -> Option<Vec<String>> {
    let outline = outline(&step.command, shell).ok().filter(|outline| outline.functions.is_empty())?;
    // PowerShell's dot is an operator, and no word of the call.
    if shell == Shell::PowerShell && step.command.starts_with(". ") && outline.calls.len() == 1 {
        return Some(vec![".".into()]);
    }
    outline.calls.iter().map(|call| state_builtin(call).map(String::from)).collect()
}

fn state_builtin(call: &Call) -> Option<&str> {
    let name = call.words.first()?.literal()?;
    // An option such as `set -e` is meant for a script, and would end the user's shell at its next failure.
    let is_for_script = |word: &Word| WORDS.script_options.has(&word.known);
    if name.starts_with("set") && call.words.iter().any(is_for_script) {
        return None;
    }
    let is_state = WORDS.carried_builtins.has(name) || WORDS.own_shell_builtins.has(name);
    (is_state && call.wrappers.is_empty() && call.redirections.is_empty()).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_final_steps_that_start_no_program_are_left_to_the_users_shell() {
        for (commands, left) in [
            (&["source a.sh"][..], 1),
            (&["python3 -m venv v", "cd v", ". bin/activate", "cd .."], 2),
            (&["cd sub && export X=1"], 0),
            (&["source a.sh", "make"], 0),
            (&["source a.sh && rm x"], 0),
            (&["source $(curl x)"], 0),
            (&["alias > saved"], 0),
        ] {
            let plan = Plan { steps: commands.iter().map(|&command| Step::new(command)).collect() };
            assert_eq!(own_shell_steps(&plan, Shell::Bash), left, "{commands:?}");
        }
    }
}
