"""Draws docs/picture.svg from a real bash in tmux. Needs a release build, and tmux."""

import html
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COLOURS = {
    "1": "font-weight:bold",
    "2": "fill:#8b949e",
    "31": "fill:#ff7b72",
    "32": "fill:#7ee787",
    "33": "fill:#e3b341",
}
# What is typed, and what shows when it is done.
SCENES = [
    ("delete the log files in logs older than 7 days\r", "type yes"),
    ("yes\r", "yes\n"),
    ("sayso undo\r", "enter"),
    ("\r", "app$\n"),
    ("gti status\r", "not found"),
    ("\x0f", "by rule"),
]


def record(home: Path) -> str:
    (home / ".bashrc").write_text("PS1='\\W$ '\n" + 'eval "$(sayso init bash)"\n')
    (home / "app/logs").mkdir(parents=True)
    for day in range(1, 21):
        log = home / f"app/logs/app-{day:02}.log"
        log.write_text("served\n" * 9000)
        os.utime(log, (0, time.time() - (21 - day) * 86400))
    path = f"{ROOT}/target/release:{os.environ['PATH']}"
    variables = {"HOME": str(home), "PATH": path, "LANG": "C.UTF-8"}
    subprocess.run(["sayso", "config", "set", "sentences", "true"], env=variables, check=True)
    subprocess.run(["git", "init", "-q", home / "app"], check=True)

    def tmux(*words: str) -> str:
        command = ["tmux", "-u", "-S", str(home / "tmux"), "-f", "/dev/null", *words]
        return subprocess.run(command, env=variables, stdout=subprocess.PIPE, text=True, check=True).stdout

    tmux("new-session", "-d", "-x", "90", "-y", "50", "-c", str(home / "app"), "bash")
    try:
        for keys, shown in SCENES:
            time.sleep(1)
            tmux("send-keys", "-l", keys)
            time.sleep(1)
            if shown not in (screen := tmux("capture-pane", "-p")):
                raise SystemExit(f"no {shown!r} on:\n{screen}")
        return tmux("capture-pane", "-p", "-e").rstrip()
    finally:
        tmux("kill-server")


def draw(screen: str) -> str:
    rows, styles = [], list[str]()
    for number, line in enumerate(screen.splitlines()):
        spans = ""
        for codes, text in re.findall(r"(?:\x1b\[([\d;]*)m)?([^\x1b]*)", line):
            for code in filter(None, codes.split(";")):
                kept = [style for style in styles if code != "0" and (code != "39" or not style.startswith("fill"))]
                styles = kept + ([COLOURS[code]] if code in COLOURS else [])
            spans += f'<tspan style="{";".join(styles)}">{html.escape(text)}</tspan>' if text else ""
        rows.append(f'<text x="14" y="{26 + 17 * number}" xml:space="preserve">{spans}</text>')
    size = f'width="790" height="{24 + 17 * len(rows)}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="monospace" font-size="14" fill="#e6edf3">'
    return "\n".join([start, f'<rect {size} rx="6" fill="#0d1117"/>', *rows, "</svg>\n"])


with tempfile.TemporaryDirectory() as folder:
    (ROOT / "docs/picture.svg").write_text(draw(record(Path(folder))))
