import subprocess
import sys
from pathlib import Path

import pytest

from bot import cli
from bot.settings import load_settings
from bot.store import open_store

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def settings(tmp_path, monkeypatch):
    """A SQLite log that does not exist yet."""
    monkeypatch.setenv("BOT_DATA", str(tmp_path / "company"))
    monkeypatch.setenv("BOT_HOME", str(tmp_path / "a home #1 家"))
    return load_settings()


@pytest.fixture(params=["sqlite", "postgresql"])
def either(request, settings, monkeypatch):
    """Settings for each database in turn."""
    if request.param == "postgresql":
        monkeypatch.setenv("BOT_DATABASE_URL", request.getfixturevalue("postgres_url"))
    return load_settings()


@pytest.fixture
def store(either):
    with open_store(either) as opened:
        yield opened


@pytest.fixture
def log(settings):
    """A store for tests that do not depend on the database."""
    with open_store(settings) as opened:
        yield opened


@pytest.fixture
def bot(settings, monkeypatch, capsys):
    """Run the command in this process."""
    # It would leave this process's logging and streams changed.
    monkeypatch.setattr("bot.cli.terminal.prepare", lambda: None)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["bot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        return subprocess.CompletedProcess(arguments, stopped.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def spawn(monkeypatch):
    """Start a role from tests/store/processes.py. It reads its settings from the environment."""
    monkeypatch.setenv("PYTHONPATH", str(PROJECT))
    started = []

    def start(role, *arguments):
        command = [sys.executable, "-m", "tests.store.processes", role, *arguments]
        started.append(subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
