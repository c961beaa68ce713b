"""Runs the `bot` command as a user would: through pipes, or on a pseudo-terminal."""

import os
import subprocess
import sys
import time

import pytest

COMMAND = [sys.executable, "-m", "bot"]
PATIENCE = 90


def run_bot(*arguments, stdin=b"", **environment):
    data = stdin.encode() if isinstance(stdin, str) else stdin
    command = [*COMMAND, *(a if isinstance(a, bytes) else str(a) for a in arguments)]
    done = subprocess.run(command, input=data, capture_output=True, env={**os.environ, **environment})
    return subprocess.CompletedProcess(command, done.returncode, done.stdout.decode(), done.stderr.decode())


class Terminal:
    """The chat on a pseudo-terminal, read through a terminal emulator."""

    def __init__(self, *arguments, **environment):
        if os.name == "nt":
            pytest.skip("pseudo-terminals need a Unix")
        import pexpect
        import pyte

        self.raw = ""
        self._screen = pyte.Screen(120, 200)
        self._stream = pyte.Stream(self._screen)
        inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
        self.process = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *map(str, arguments)],
            env={**inherited, "TERM": "xterm", **environment},
            encoding="utf-8",
            dimensions=(200, 120),
        )
        self.process.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).strip()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.text
            assert self._read() or condition(), self.text

    def wait_for(self, text):
        self.wait_until(lambda: text in self.text)

    def wait_for_prompt(self):
        self.wait_until(lambda: self.text.endswith("您 ›"))

    def enter(self, keys):
        """Type a line, and wait for the next prompt."""
        self.wait_for_prompt()
        prompts = self.text.count("您 ›")
        self.process.send(f"{keys}\r")
        self.wait_until(lambda: self.text.count("您 ›") > prompts and self.text.endswith("您 ›"))

    def exit_status(self):
        self.wait_until(lambda: not self._read())
        self.process.close()
        return self.process.exitstatus

    def _read(self):
        """False once the program has ended."""
        import pexpect

        try:
            output = self.process.read_nonblocking(65536, timeout=0.05)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.raw += output
        self._stream.feed(output)
        return True

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.close(force=True)
