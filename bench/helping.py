"""`fix` beside thefuck, `explain` with and without its index, and commands with and without `narrate`."""

import os
import shlex
import shutil
import subprocess
import time
from statistics import median

from harness import ROOT, SAYSO, WORK, output, use_model
from overhead import compare, peak_megabytes

COMMAND = "find . -name '*.log' -mtime +7 | xargs tar -czf old.tgz && git log --oneline -5"
LINE = "2027-01-01 12:00:00 INFO the request was served in 12 ms"


def fix() -> None:
    peer = ROOT / "target/tools/thefuck"
    if not (peer / "bin/thefuck").exists():
        output("python3", "-m", "venv", peer)
        output(peer / "bin/pip", "install", "--quiet", "thefuck", "setuptools<80")
    os.chdir(WORK)
    os.environ["HISTFILE"] = str(WORK / "history")
    (WORK / "history").write_text("git stauts\n")
    peers = {
        "thefuck": [str(peer / "bin/thefuck"), "--yes", "git", "stauts"],
        "sayso fix --print": [SAYSO, "--shell", "bash", "fix", "--print"],
    }
    for command in peers.values():
        if subprocess.run(command, input="", capture_output=True, text=True).stdout.strip() != "git status":
            raise SystemExit(f"{command[0]} did not print the fix")
    compare(peers, runs=30)
    half = f"yes '{LINE}' | head -n 880000"
    log = f"({half}; echo \"ModuleNotFoundError: No module named 'yaml'\"; {half})"
    started = time.perf_counter()
    peak = peak_megabytes(shlex.join([SAYSO, "fix", "--print"]), log)
    print(f"{'an error in the middle of 100 MB':44}{(time.perf_counter() - started) * 1000:7.1f} ms{peak:7.1f} MB")


def explain() -> None:
    cache, times = WORK / "cold", []
    for _ in range(20):
        shutil.rmtree(cache, ignore_errors=True)
        started = time.perf_counter()
        output("env", f"XDG_CACHE_HOME={cache}", SAYSO, "explain", COMMAND)
        times.append(time.perf_counter() - started)
    print(f"{'sayso explain, with nothing indexed':44}{median(times) * 1000:7.1f} ms")
    compare({"sayso explain": [SAYSO, "explain", COMMAND]})


def narrate() -> None:
    use_model()
    build = WORK / "build"
    shutil.rmtree(build, ignore_errors=True)
    build.mkdir()
    os.chdir(build)
    for number in range(60):
        text = f'#include <regex>\nbool f{number}(const char *s) {{ return std::regex_match(s, std::regex("a*")); }}\n'
        (build / f"{number}.cpp").write_text(text)
    objects = " ".join(f"{number}.o" for number in range(60))
    for name, command, into, rounds in (
        ("1 GB into a pipe", f"yes '{LINE}' | head -c 1000000000", "| cat > /dev/null", 5),
        ("1 GB into a file", f"yes '{LINE}' | head -c 1000000000", "> out; rm out", 5),
        ("a build on both cores", f"make -B -j2 {objects}", "> /dev/null", 1),
    ):
        ways = {"plain": ["bash", "-c"], "narrated": [SAYSO, "narrate", "--yes"]}
        ways["with the model"] = [*ways["narrated"], "--summary"]
        times: dict[str, list[float]] = {way: [] for way in ways}
        for _ in range(rounds):
            for way, start in ways.items():
                started = time.perf_counter()
                output("bash", "-c", f"{shlex.join([*start, command])} 2> /dev/null {into}")
                times[way].append(time.perf_counter() - started)
        print(f"{name:24}" + "; ".join(f"{way} {median(each):.2f} s" for way, each in times.items()), flush=True)
    peak = peak_megabytes(
        shlex.join([SAYSO, "narrate", "--yes", f"yes '{LINE}' | head -c 1000000000"]) + " > /dev/null"
    )
    print(f"1 GB, narrated: {peak:.1f} MB")
