"""The speed of verdicts, confinement and redaction."""

from harness import output


def speed() -> None:
    for example in ("bench_verdicts", "bench_sandbox", "bench_redact"):
        print(output("cargo", "run", "--quiet", "--release", "--locked", "--example", example), end="")
