"""A program on a pseudo-terminal, for timing what it shows."""

import fcntl
import os
import pty
import select
import signal
import struct
import termios
import time

# What shells ask a terminal, and wait for.
ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[0c": b"\x1b[?62c"}


class Terminal:
    def __init__(self, command: list[str], variables: dict[str, str]) -> None:
        self.started = time.perf_counter()
        self.pid, self.master = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
            os.execvpe(command[0], command, variables)

    def press(self, keys: str) -> None:
        self.started = time.perf_counter()
        os.write(self.master, keys.encode())

    def until(self, text: str) -> float:
        """Return the seconds from the start or the last keys until the text shows."""
        seen = b""
        while text.encode() not in seen:
            if not select.select([self.master], [], [], 30)[0]:
                raise SystemExit(f"no {text!r} after {seen[-400:]!r}")
            seen += self.read()
        return time.perf_counter() - self.started

    def settle(self, seconds: float) -> None:
        """Wait until nothing has been drawn for this long."""
        while select.select([self.master], [], [], seconds)[0]:
            self.read()

    def read(self) -> bytes:
        piece = os.read(self.master, 65536)
        for question, answer in ANSWERS.items():
            os.write(self.master, answer * piece.count(question))
        return piece

    def close(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.master)
