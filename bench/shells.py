"""What the hooks cost each shell: at its start, for a command that succeeds, and until the panel's first frame."""

import os
import shutil
from pathlib import Path
from statistics import median

from harness import SAYSO, WORK, output
from terminal import Terminal

# Each one's start-up file, and a prompt that says how many have been shown.
SHELLS = {
    "bash": (".bashrc", r"PS1='[$((++shown))]> '"),
    "zsh": (".zshrc", "setopt prompt_subst; precmd() { ((++shown)) }; PS1='[$shown]> '"),
    "fish": (
        ".config/fish/config.fish",
        "set fish_greeting; function count_up -e fish_prompt; set -g shown (math 0$shown + 1); end\n"
        'function fish_prompt; echo -n "[$shown]> "; end',
    ),
    "pwsh": (
        ".config/powershell/Microsoft.PowerShell_profile.ps1",
        "function prompt { '[' + ++$global:shown + ']> ' }",
    ),
}
SETUPS = {"none": None, "hooks": "--no-sentences", "automatic": "--yes", "by init": None}
INIT = {"fish": "sayso init fish | source", "pwsh": "sayso init powershell | Out-String | Invoke-Expression"}
COMMAND = "test -d . -a -d .."


def prepare(shell: str, setup: str) -> dict[str, str]:
    home = WORK / "homes" / f"{shell}-{setup}"
    shutil.rmtree(home, ignore_errors=True)
    for folder in ("run", ".local/share/fish/generated_completions", ".cache/fish/generated_completions"):
        (home / folder).mkdir(parents=True)
    name, prompt = SHELLS[shell]
    load = INIT.get(shell, f'eval "$(sayso init {shell})"') if setup == "by init" else ""
    (home / name).parent.mkdir(parents=True, exist_ok=True)
    (home / name).write_text(f"{prompt}\n{load}\n")
    path = f"{Path(SAYSO).parent}:{os.environ['PATH']}"
    variables = {"HOME": str(home), "XDG_RUNTIME_DIR": str(home / "run"), "PATH": path}
    variables |= {"TERM": "xterm", "LANG": "C.UTF-8", "POWERSHELL_UPDATECHECK": "Off"}
    if option := SETUPS[setup]:
        assignments = [f"{name}={value}" for name, value in variables.items()]
        output("env", "-i", *assignments, "sh", "-c", f"sayso hooks install {shell} {option} 2> /dev/null")
    return variables


def start(shell: str, variables: dict[str, str]) -> float:
    terminal = Terminal([shell], variables)
    seconds = terminal.until("[1]> ")
    terminal.close()
    return seconds


def hooks() -> None:
    for shell in filter(shutil.which, SHELLS):
        rounds, pause = (20, 0.1) if shell == "pwsh" else (200, 0.005)
        homes = {setup: prepare(shell, setup) for setup in SETUPS}
        starts: dict[str, list[float]] = {setup: [] for setup in SETUPS}
        commands: dict[str, list[float]] = {setup: [] for setup in SETUPS}
        for _ in range(rounds):
            for setup, variables in homes.items():
                starts[setup].append(start(shell, variables))
        terminals = {setup: Terminal([shell], variables) for setup, variables in homes.items()}
        for terminal in terminals.values():
            terminal.until("[1]> ")
        for shown in range(2, 2 + 2 * rounds):
            for setup, terminal in terminals.items():
                terminal.press(COMMAND)
                terminal.settle(pause)
                terminal.press("\r")
                commands[setup].append(terminal.until(f"[{shown}]> " if shell != "pwsh" else "]> "))
        frames, panel = [], terminals["automatic"]
        for _ in range(20):
            panel.settle(0.2)
            panel.press("\x0f")
            frames.append(panel.until("╰"))
            panel.press("\x1b")
        for terminal in terminals.values():
            terminal.close()
        for name, times in (("start", starts), ("command", commands)):
            bare, *others = (median(each) * 1000 for each in times.values())
            added = ", ".join(
                f"{setup} {each - bare:+.2f}" for setup, each in zip(list(times)[1:], others, strict=True)
            )
            print(f"{shell:5}{name:9}{bare:8.2f} ms; {added}")
        print(f"{shell:5}panel    {median(frames) * 1000:8.2f} ms; the first time {frames[0] * 1000:.2f}", flush=True)
