//! The script that runs a plan's steps one by one in a single shell, and reports on them.
//!
//! Steps reach the script as environment variables, which it takes out of the environment at once. So no step is
//! ever quoted or joined to another, and `pkill -f` does not find its own pattern in the shell's arguments.
//!
//! Reports go to descriptor 8 as records that end in NUL: `S` and a status for each step; then, when wanted or after
//! a failure, the state: `D` and the folder, each exported `NAME=value`, and an empty record. Where the changes to the
//! state are wanted, it is also reported before the first step.

use std::io::{self, PipeReader};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use sayso_core::{Error, Result, Shell, UserCommand};
use sayso_guard::Judged;

pub const REPORT_DESCRIPTOR: i32 = 8;

/// How one family of shells says each part of the script. `{n}` is a step's number.
struct Dialect {
    start: &'static str,
    take_step: &'static str,
    announce: &'static str,
    /// Runs a step that only defines a name.
    define: &'static str,
    run_step: &'static str,
}

/// What the script does beside running the steps.
#[derive(Clone, Copy, Default)]
pub struct Extras<'a> {
    /// Each is printed before the step of its number.
    pub announcements: &'a [String],
    pub reports_start: bool,
    pub reports_end: bool,
    /// This many of the last steps are not run.
    pub left_out: usize,
}

const POSIX: Dialect = Dialect {
    // Without the trap, the plan would go on after a program that handles Ctrl+C itself.
    start: r#"trap 'exit 130' INT; __sayso_state() { printf 'D%s\000' "$PWD" >&8; /usr/bin/env -0 >&8 2>/dev/null; printf '\000' >&8; }; "#,
    take_step: "__sayso_{n}=$SAYSO_STEP_{n} __sayso_say_{n}=$SAYSO_SAY_{n}; unset SAYSO_STEP_{n} SAYSO_SAY_{n}; ",
    announce: r#"printf '%s\n' "$__sayso_say_{n}" >&2; "#,
    define: r#"eval "$__sayso_{n}"; "#,
    run_step: concat!(
        r#"eval "$__sayso_{n}" 8>&-; __sayso=$?; printf 'S%s\000' "$__sayso" >&8; "#,
        r#"[ "$__sayso" = 0 ] || { __sayso_state; exit "$__sayso"; }; "#,
    ),
};

const FISH: Dialect = Dialect {
    start: r"function __sayso_state; printf 'D%s\0' $PWD >&8; /usr/bin/env -0 >&8 2>/dev/null; printf '\0' >&8; end; ",
    take_step: concat!(
        r#"set -g __sayso_{n} "$SAYSO_STEP_{n}"; set -g __sayso_say_{n} "$SAYSO_SAY_{n}"; "#,
        "set -e SAYSO_STEP_{n}; set -e SAYSO_SAY_{n}; true; ",
    ),
    announce: r"printf '%s\n' $__sayso_say_{n} >&2; ",
    define: "eval $__sayso_{n}; ",
    run_step: concat!(
        r"eval $__sayso_{n}; set -g __sayso $status; printf 'S%s\0' $__sayso >&8; ",
        "if test $__sayso != 0; __sayso_state; exit $__sayso; end; ",
    ),
};

const POWERSHELL: Dialect = Dialect {
    start: concat!(
        "$__sayso_pipe = [IO.FileStream]::new([Microsoft.Win32.SafeHandles.SafeFileHandle]::new([IntPtr]8, $false), 'Write'); ",
        "function __sayso_report($text) { $__sayso_pipe.Write([Text.Encoding]::UTF8.GetBytes($text + [char]0)); $__sayso_pipe.Flush() }; ",
        "function __sayso_state { __sayso_report ('D' + $PWD.ProviderPath); ",
        "Get-ChildItem Env: | ForEach-Object { __sayso_report ($_.Name + '=' + $_.Value) }; __sayso_report '' }; ",
    ),
    take_step: "$__sayso_{n} = $env:SAYSO_STEP_{n}; $__sayso_say_{n} = $env:SAYSO_SAY_{n}; $env:SAYSO_STEP_{n} = $env:SAYSO_SAY_{n} = $null; ",
    announce: "[Console]::Error.WriteLine($__sayso_say_{n}); ",
    define: ". ([scriptblock]::Create($__sayso_{n})); ",
    // `$?` must be read inside the block: outside, it only tells that the block was called.
    run_step: concat!(
        "$global:LASTEXITCODE = 0; $__sayso_ok = $false; ",
        "try { . ([scriptblock]::Create($__sayso_{n} + [char]10 + '$__sayso_ok = $?')) | Out-Default } ",
        "catch { [Console]::Error.WriteLine($_.Exception.Message) }; ",
        "$__sayso = if ($__sayso_ok) { 0 } elseif ($LASTEXITCODE) { $LASTEXITCODE } else { 1 }; ",
        "__sayso_report ('S' + $__sayso); if ($__sayso) { __sayso_state; exit $__sayso }; ",
    ),
};

/// Gives `command` the descriptor for its reports, and returns the other end.
pub fn open_report(command: &mut Command) -> io::Result<PipeReader> {
    let (reports, reporter) = io::pipe()?;
    // Numbered above the target, since copying a descriptor onto itself would leave it closed on exec.
    let reporter = rustix::io::fcntl_dupfd_cloexec(reporter, REPORT_DESCRIPTOR + 1)?;
    // SAFETY: `dup2` is safe between fork and exec.
    unsafe {
        command.pre_exec(move || match libc::dup2(reporter.as_raw_fd(), REPORT_DESCRIPTOR) {
            -1 => Err(io::Error::last_os_error()),
            _ => Ok(()),
        });
    }
    Ok(reports)
}

/// Makes `command`, which starts the shell, run the steps.
pub fn load(command: &mut Command, judged: &Judged, extras: Extras<'_>) -> Result<()> {
    let (site, steps) = (judged.site(), &judged.plan().steps);
    // Start-up files and inherited functions stay out, since they could make a name mean what the guard did not judge.
    let (dialect, options): (_, &[_]) = match site.shell {
        Shell::Bash => (POSIX, &["-p", "-O", "extglob", "-c"]),
        Shell::Sh => (POSIX, &["-c"]),
        Shell::Zsh => (POSIX, &["-f", "-c"]),
        Shell::Fish => (FISH, &["--no-config", "-c"]),
        Shell::PowerShell => (POWERSHELL, &["-NoProfile", "-NoLogo", "-Command"]),
        Shell::Cmd => {
            return Err(Error::failed("cannot run cmd on this system").hint("add `--print` to see the command"));
        }
    };
    let (mut taking, mut running) = (String::new(), String::new());
    let mut user_commands: Vec<_> = judged.effects().user_commands.iter().collect();
    // An alias would be expanded in the definition of a function.
    user_commands.sort_by_key(|user_command| user_command.is_alias);
    for (user_command, number) in user_commands.into_iter().zip(steps.len() + 1..) {
        command.env(format!("SAYSO_STEP_{number}"), definition(user_command, site.shell));
        taking += &[dialect.take_step, dialect.define].concat().replace("{n}", &number.to_string());
    }
    for (index, step) in steps[..steps.len() - extras.left_out].iter().enumerate() {
        let number = (index + 1).to_string();
        command.env(format!("SAYSO_STEP_{number}"), &step.command);
        taking += &dialect.take_step.replace("{n}", &number);
        if let Some(announcement) = extras.announcements.get(index) {
            command.env(format!("SAYSO_SAY_{number}"), announcement);
            running += &dialect.announce.replace("{n}", &number);
        }
        running += &dialect.run_step.replace("{n}", &number);
    }
    let [before, after] =
        [extras.reports_start, extras.reports_end].map(|wanted| if wanted { "__sayso_state; " } else { "" });
    // With CDPATH, `cd sub` could land in another folder than the one that the guard assumed.
    command
        .args(options)
        .arg([dialect.start, &taking, before, &running, after, "exit 0"].concat())
        .env_remove("CDPATH");
    // The shell names itself by this in its messages.
    command.arg0(site.shell.name()).current_dir(&site.folder).env("PWD", &site.folder);
    Ok(())
}

fn definition(UserCommand { name, body, is_alias }: &UserCommand, shell: Shell) -> String {
    match (shell, is_alias) {
        (Shell::Fish, _) => format!("function {}\n{body}\nend", shell.quoted(name)),
        (Shell::PowerShell, true) => format!("Set-Alias -Force {} {}", shell.quoted(name), shell.quoted(body)),
        (Shell::PowerShell, false) => {
            format!("Set-Item -LiteralPath {} {}", shell.quoted(&format!("Function:{name}")), shell.quoted(body))
        }
        (_, true) => {
            let enable = if shell == Shell::Bash { "shopt -s expand_aliases; " } else { "" };
            // A final blank would expand the next word too, which the guard has not followed.
            format!("{enable}\\alias -- {}", shell.quoted(&format!("{name}={}", body.trim_end())))
        }
        (Shell::Zsh, false) => format!("function {} {{\n{body}\n}}", shell.quoted(name)),
        (_, false) => format!("function {name} {{\n{body}\n}}"),
    }
}
