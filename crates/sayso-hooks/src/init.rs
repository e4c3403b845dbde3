//! `sayso init`: a shell's hook code, after the variables that set it up.

use sayso_core::settings::PanelKey;
use sayso_core::{Error, Result, Settings, Shell};
use sayso_route::gate;

pub const PANEL_ARGUMENT: &str = "--internal-panel";
/// Followed by the shell, and by what the line's first word is to it. The line is in `SAYSO_LINE`.
pub const ROUTE_ARGUMENT: &str = "--internal-route";

struct Dialect {
    /// Opens a block that runs only on a real terminal.
    start: &'static str,
    end: &'static str,
    hook: &'static str,
    sentences: &'static str,
}

const BASH: Dialect = Dialect {
    start: "if [[ $- == *i* && -t 0 && -t 2 ]]; then",
    end: "fi",
    hook: include_str!("../shell/hook.bash"),
    sentences: include_str!("../shell/sentences.bash"),
};

const ZSH: Dialect = Dialect {
    // Some prompts redirect the standard streams while the start-up file runs.
    start: "if [[ -o interactive && -o zle && -n ${TTY-} ]]; then",
    end: "fi",
    hook: include_str!("../shell/hook.zsh"),
    sentences: include_str!("../shell/sentences.zsh"),
};

const FISH: Dialect = Dialect {
    start: "if status is-interactive; and test -t 2",
    end: "end",
    hook: include_str!("../shell/hook.fish"),
    sentences: include_str!("../shell/sentences.fish"),
};

const POWERSHELL: Dialect = Dialect {
    start: "if (-not [Console]::IsInputRedirected -and (Get-Module PSReadLine)) {",
    end: "}",
    hook: include_str!("../shell/hook.ps1"),
    sentences: include_str!("../shell/sentences.ps1"),
};

/// `program` is how the shell is to call sayso.
pub fn init(shell: Shell, settings: &Settings, program: &str) -> Result<String> {
    let dialect = match shell {
        Shell::Bash => BASH,
        Shell::Zsh => ZSH,
        Shell::Fish => FISH,
        Shell::PowerShell => POWERSHELL,
        Shell::Sh | Shell::Cmd => return Err(unhookable(shell)),
    };
    let assign = |name: &str, value: &str| match shell {
        Shell::Fish => format!("set -g __sayso_{name} {}\n", shell.quoted(value)),
        Shell::PowerShell => format!("$global:__sayso_{name} = {}\n", shell.quoted(value)),
        _ => format!("__sayso_{name}={}\n", shell.quoted(value)),
    };
    let mut code = format!("{}\n{}", dialect.start, assign("program", program));
    code += &assign("key", &key_name(settings.panel_key, shell));
    code += &assign("key_is_chosen", if settings.panel_key == PanelKey::Usual { "" } else { "1" });
    code.extend(without_comments(dialect.hook));
    if settings.sentences {
        code += &assign("cues", &format!(" {} ", gate::cues().collect::<Vec<_>>().join(" ")));
        code += &assign("quiet", &format!(" {} ", gate::quiet_programs().collect::<Vec<_>>().join(" ")));
        code.extend(without_comments(dialect.sentences));
    }
    Ok(code + dialect.end + "\n")
}

pub(crate) fn unhookable(shell: Shell) -> Error {
    Error::usage(format!("there are no hooks for {shell}")).hint("name one of bash, zsh, fish and powershell")
}

/// An interactive zsh has no comments by default, and the others read less without them.
fn without_comments(code: &str) -> impl Iterator<Item = &str> {
    code.split_inclusive('\n').map(str::trim_start).filter(|line| !line.starts_with('#'))
}

fn key_name(key: PanelKey, shell: Shell) -> String {
    match (key, shell) {
        (PanelKey::None, _) => String::new(),
        (PanelKey::Usual, _) => key_name(PanelKey::Ctrl('o'), shell),
        (PanelKey::Ctrl(letter), Shell::Fish) => char::from(letter as u8 & 0x1f).into(),
        (PanelKey::Alt(letter), Shell::Fish) => format!("\x1b{letter}"),
        (PanelKey::Ctrl(letter), Shell::PowerShell) => format!("Ctrl+{letter}"),
        (PanelKey::Alt(letter), Shell::PowerShell) => format!("Alt+{letter}"),
        (PanelKey::Ctrl(letter), _) => format!(r"\C-{letter}"),
        (PanelKey::Alt(letter), _) => format!(r"\e{letter}"),
    }
}
