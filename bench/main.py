"""Runs the benchmarks that are named, or all of them. Start it through scripts/bench."""

import os
import sys
from collections.abc import Callable
from itertools import takewhile

import answers
import guard
import harness
import helping
import inference
import overhead
import shells
import undo

BENCHMARKS: dict[str, Callable[[], None]] = {
    "start-up": overhead.start_up,
    "pipe": overhead.pipe,
    "hooks": shells.hooks,
    "fix": helping.fix,
    "explain": helping.explain,
    "narrate": helping.narrate,
    "guard": guard.speed,
    "preview": undo.preview,
    "undo": undo.undo,
    "snapshot": undo.snapshot,
    "inference": inference.speed,
    "checks": answers.checks,
    "requests": answers.requests,
    "techniques": answers.techniques,
}


def main() -> None:
    names = list(takewhile(lambda word: word != "--", sys.argv[1:])) or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"there is no benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
    harness.isolate()
    for name in names:
        print(f"\n== {name}", flush=True)
        BENCHMARKS[name]()
        os.chdir(harness.ROOT)
    harness.output(harness.SAYSO, "model", "stop")


if __name__ == "__main__":
    main()
