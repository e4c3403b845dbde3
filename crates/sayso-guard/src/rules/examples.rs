//! Running the examples of a rule file.

use sayso_core::{Level, Result, Shell, Site};

use crate::Guard;

/// Judges each example of a rule file, with its rules in place of any built-in ones of the same names, and returns
/// one line for each problem. Nothing is run.
pub fn check_rules(text: &str) -> Result<Vec<String>> {
    let mut guard = Guard { replaces_built_in: true, ..Guard::default() };
    guard.add_rules(text)?;
    let mut problems = Vec::new();
    for table in super::tables(text)? {
        if table.examples.is_empty() {
            problems.push(format!("line {}: `{}` has no examples", table.line, table.names));
        }
        let shell = table.keys().first().and_then(|key| Shell::from_program(key.split_once(':')?.0));
        let site =
            Site { shell: shell.unwrap_or(Shell::Bash), folder: "/home/user/app".into(), home: "/home/user".into() };
        for example in &table.examples {
            let (line, command) = (example.line, &example.value);
            let expected = Level::from_name(&example.key)
                .ok_or_else(|| super::mistake(line, &format!("unknown level `{}`", example.key)))?;
            for verdict in guard.verdicts(&[command], &site).iter().filter(|verdict| verdict.level != expected) {
                let (level, reason) = (verdict.level, &verdict.reasons[0].text);
                problems.push(format!("line {line}: `{command}` is {level} ({reason}), expected {expected}"));
            }
        }
    }
    Ok(problems)
}
