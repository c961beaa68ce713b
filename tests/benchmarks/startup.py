"""Time to `--help` and to the chat prompt, against the time that LangChain takes to import."""

import os
import statistics
import subprocess
import sys
import tempfile
import time

import pexpect

RUNS = 7
TARGET = 0.25


def time_to_finish(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def time_to_prompt():
    start = time.perf_counter()
    chat = pexpect.spawn(sys.executable, ["-m", "bot", "--agent", "offline"], encoding="utf-8")
    chat.expect_exact("您 ›")
    seconds = time.perf_counter() - start
    chat.close(force=True)
    return seconds


def main():
    measures = {
        "import langchain_classic.agents": lambda: time_to_finish("-c", "import langchain_classic.agents"),
        "bot --help": lambda: time_to_finish("-m", "bot", "--help"),
        "chat prompt": time_to_prompt,
    }
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(BOT_HOME=home, BOT_DATA="", TERM="xterm", PYTHON_DOTENV_DISABLED="1")
        # Interleaved, so that a busy spell slows all three alike.
        runs = [[measure() for measure in measures.values()] for _ in range(RUNS)]
    reference, *others = (statistics.median(column) for column in zip(*runs, strict=True))
    first, *names = measures
    print(f"{first:34}{reference:6.2f} s")
    for name, seconds in zip(names, others, strict=True):
        print(
            f"{name:34}{seconds:6.2f} s  {seconds / reference:.2f} of the import (target: at most {TARGET})"
        )


if __name__ == "__main__":
    main()
