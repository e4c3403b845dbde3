//! A real interactive shell on a terminal, with sayso's hooks loaded between two pieces of start-up code.

use std::ops::{Deref, DerefMut};

use crate::{Home, Terminal, eventually};

const PROMPT: &str = "ready>";

pub struct Prompt(Terminal);

impl Home {
    /// `program` is bash, zsh, fish or pwsh, by name or by path.
    pub fn prompt(&self, program: &str, before: &str, after: &str) -> Prompt {
        Prompt::start(self.interactive(program, before, after))
    }

    pub fn interactive(&self, program: &str, before: &str, after: &str) -> std::process::Command {
        let (file, start, load) = match program.rsplit('/').next().unwrap() {
            "bash" => (".bashrc", "PS1='ready> '", r#"eval "$(sayso init bash)""#),
            "zsh" => (".zshrc", "PS1='ready> '", r#"eval "$(sayso init zsh)""#),
            "fish" => (
                ".config/fish/config.fish",
                "set fish_greeting; set fish_autosuggestion_enabled 0; function fish_prompt; echo -n 'ready> '; end",
                "sayso init fish | source",
            ),
            _ => (
                ".config/powershell/Microsoft.PowerShell_profile.ps1",
                "function prompt { 'ready> ' }; Set-PSReadLineOption -PredictionSource None",
                "sayso init powershell | Out-String | Invoke-Expression",
            ),
        };
        self.write(&format!("../{file}"), format!("{start}\n{before}\n{load}\n{after}\n"));
        // Without this folder, fish reads every manual page in the background.
        for folder in [".local/share", ".cache"] {
            self.write(&format!("../{folder}/fish/generated_completions/.keep"), "");
        }
        let mut command = self.program(program);
        command.args(program.ends_with("pwsh").then_some("-NoLogo")).env("POWERSHELL_UPDATECHECK", "Off");
        command.env("POWERSHELL_TELEMETRY_OPTOUT", "1");
        command
    }
}

impl Prompt {
    pub fn start(command: std::process::Command) -> Self {
        let mut prompt = Self(Terminal::start(command));
        prompt.expect_line("");
        prompt
    }

    /// Waits until the cursor follows this text at the prompt.
    #[track_caller]
    pub fn expect_line(&mut self, text: &str) -> &mut Self {
        let wanted = format!("{PROMPT} {text}");
        let is_there = || self.before_cursor().trim_end().ends_with(wanted.trim_end());
        assert!(eventually(is_there), "no {wanted:?} before the cursor on:\n{}", self.screen());
        self
    }

    #[track_caller]
    pub fn type_line(&mut self, line: &str) -> &mut Self {
        self.press(line);
        self.expect_line(line)
    }

    /// Once this shows, the shell has read every key before it.
    #[track_caller]
    pub fn type_more(&mut self, text: &str) -> &mut Self {
        let line = self.before_cursor().rsplit_once(&format!("{PROMPT} ")).unwrap().1.to_owned();
        self.press(text);
        self.expect_line(&(line + text))
    }

    /// Enters the line, and does not wait for it to end.
    #[track_caller]
    pub fn enter(&mut self, line: &str) -> &mut Self {
        self.type_line(line).press("\r");
        self
    }

    /// Enters the line on a cleared screen, and returns what it printed.
    #[track_caller]
    pub fn run(&mut self, line: &str) -> String {
        self.press("\x0c");
        assert!(eventually(|| self.screen().matches(PROMPT).count() == 1), "not cleared:\n{}", self.screen());
        self.enter(line).finish();
        let screen = self.screen();
        let rows: Vec<&str> = screen.lines().skip_while(|row| !row.contains(PROMPT)).skip(1).collect();
        rows[..rows.len() - 1].join("\n").trim().to_owned()
    }

    /// Waits for a second prompt, which is empty.
    #[track_caller]
    pub fn finish(&mut self) -> &mut Self {
        self.expect_times(PROMPT, 2);
        self.expect_line("")
    }
}

impl Deref for Prompt {
    type Target = Terminal;

    fn deref(&self) -> &Terminal {
        &self.0
    }
}

impl DerefMut for Prompt {
    fn deref_mut(&mut self) -> &mut Terminal {
        &mut self.0
    }
}
