//! What the last command printed, read from a terminal that offers its text. The command is never run again.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(1);
const MAX_BYTES: u64 = 16 << 20;
/// One of these is in the panel's first row.
const PANEL_MODES: [&str; 3] = ["[Command]", "[Fix]", "[Ask]"];

pub fn output_of(command: &str) -> Option<String> {
    let mut terminals = include_str!("../data/terminals.txt").lines().filter(|line| !line.starts_with('#'));
    let (words, value) = terminals.find_map(|line| {
        let (variable, words) = line.split_once(' ')?;
        Some((words, std::env::var(variable).ok()?))
    })?;
    let mut words = words.split(' ').map(|word| word.replace("{}", &value));
    let mut reader = Command::new(words.next()?);
    let mut child =
        reader.args(words).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (stdout, (sender, receiver)) = (child.stdout.take()?, mpsc::channel());
    std::thread::spawn(move || {
        let mut text = Vec::new();
        sender.send(stdout.take(MAX_BYTES).read_to_end(&mut text).map(|_| text))
    });
    let text = receiver.recv_timeout(PATIENCE);
    let _ = (child.kill(), child.wait());
    output_on(&String::from_utf8_lossy(&text.ok()?.ok()?), command)
}

/// The lines between the last prompt that shows `command` and the next prompt.
fn output_on(screen: &str, command: &str) -> Option<String> {
    let lines: Vec<&str> = screen.trim_end().lines().map(str::trim_end).collect();
    let panel =
        lines.iter().rposition(|line| line.starts_with("╭─ ") && PANEL_MODES.iter().any(|mode| line.contains(mode)));
    let (present_prompt, lines) = lines[..panel.unwrap_or(lines.len())].split_last()?;
    let first_line = command.lines().next()?.trim();
    let (start, prompt) = lines
        .iter()
        .enumerate()
        .rev()
        .find_map(|(index, line)| Some((index, prompt_before(first_line, line, present_prompt)?)))?;
    let rest = lines.get(start + command.lines().count()..)?;
    // Prompts may differ from each other. Only sayso's own lines can have come between the command and now.
    let is_later_prompt = |line: &str| {
        line.starts_with(prompt) && prompt.len() > 1 || line.split(' ').skip(1).any(|word| word == "sayso")
    };
    let mut output = &rest[..rest.iter().position(|line| is_later_prompt(line)).unwrap_or(rest.len())];
    // A prompt's earlier lines stand above both prompts.
    let starts_alike = |one: &str, other: &str| one.chars().take(8).eq(other.chars().take(8));
    for above in lines[..start].iter().rev().take(2) {
        match output.split_last() {
            Some((last, before)) if starts_alike(last, above) && !before.is_empty() && !last.contains(": ") => {
                output = before
            }
            _ => break,
        }
    }
    Some(output.join("\n").trim_end().to_owned())
}

/// Errors repeat the command too, as in `command not found: gti`. A prompt ends in a sign, or starts as the present one.
fn prompt_before<'a>(command: &str, line: &'a str, present_prompt: &str) -> Option<&'a str> {
    let stands_alone = |&(at, _): &(usize, &str)| {
        let rest = &line[at + command.len()..];
        line[..at].ends_with(' ') && (rest.is_empty() || rest.starts_with("  "))
    };
    let prompt = &line[..line.match_indices(command).find(stands_alone)?.0];
    let is_sign = |character: char| "$%#>".contains(character) || !character.is_ascii() && !character.is_alphanumeric();
    let starts_alike = prompt.chars().next().is_some_and(|first| is_sign(first) && present_prompt.starts_with(first));
    (prompt.trim_end().ends_with(is_sign) || starts_alike).then_some(prompt)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_lies_between_two_prompts() {
        for (screen, command, output) in [
            ("$ ls x\nold\n$ ls x\nls: no x\n$ sayso fix\n\n", "ls x", Some("ls: no x")),
            (
                "me% gti\nzsh: command not found: gti\nme%\n╭─ Command [Fix]\n│ >\n╰─",
                "gti",
                Some("zsh: command not found: gti"),
            ),
            ("➜  app make      12:00\nmake: no\n➜  app", "make", Some("make: no")),
            ("\n~/app on main\n❯ make\nfailed\n\n~/app on main took 3s\n❯", "make", Some("failed")),
            ("$ false\n$ sayso fix\ncancelled\n$ sayso fix", "false", Some("")),
            ("$ for a in b\n> do c; done\nno c\n$", "for a in b\ndo c; done", Some("no c")),
            ("1 $ ls x\nno x\n2 $ sayso explain\n3 $  cat diary\nprivate\n4 $", "ls x", Some("no x")),
            ("something else\n$", "make", None),
        ] {
            assert_eq!(output_on(screen, command).as_deref(), output, "{screen}");
        }
    }
}
