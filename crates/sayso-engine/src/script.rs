//! A plan as one command that stops at the first failure, for printing, copying and `--single`.

use sayso_core::{Plan, Shell};

pub fn as_one_command(plan: &Plan, shell: Shell) -> String {
    let commands: Vec<&str> = plan.steps.iter().map(|step| step.command.as_str()).collect();
    if let [only] = commands[..] {
        return only.to_owned();
    }
    // Beside `&&`, a step's own `;`, `||`, `&` or comment would change what the others mean.
    let group = |command: &str| match shell {
        _ if !command.contains([';', '#', '\n'])
            && !command.contains("||")
            && !command.replace("&&", "").contains('&') =>
        {
            command.to_owned()
        }
        Shell::Fish => format!("begin\n{command}\nend"),
        Shell::Cmd => format!("({command})"),
        _ => format!("{{ {command}\n}}"),
    };
    match shell {
        // Windows PowerShell has no `&&`.
        Shell::PowerShell => {
            format!("{}{}", commands.join("\nif ($?) {\n"), "\n}".repeat(commands.len().saturating_sub(1)))
        }
        _ => commands.into_iter().map(group).collect::<Vec<_>>().join(" && "),
    }
}
