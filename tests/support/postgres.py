"""A real, throwaway PostgreSQL on loopback.

`postgres` is the server, started once for all tests; `postgres_url` is a new, empty database in it.
Without PostgreSQL or its driver the tests skip, or fail if REQUIRE_SERVICES=1.
"""

import importlib.util
import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest

USER = "bot"
PASSWORD = "test-password-1234"


class Postgres:
    def __init__(self, programs: Path):
        self._programs = programs
        # PostgreSQL refuses to run as root, and no other user can enter pytest's own folders.
        self._owner = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="bot-postgres-"))
        self._data = self._folder / "data"
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def __enter__(self):
        (self._folder / "password").write_text(PASSWORD)
        if self._owner:
            for path in (self._folder, self._folder / "password"):
                shutil.chown(path, self._owner)
        login = ["--username", USER, "--pwfile", "password", "--auth", "scram-sha-256"]
        self._run("initdb", "--no-sync", "--encoding", "UTF8", "--locale", "C", *login)
        with (self._data / "postgresql.conf").open("a") as conf:
            conf.write(f"listen_addresses = '127.0.0.1'\nport = {self.port}\n")
            conf.write("unix_socket_directories = ''\nfsync = off\n")
        self.start()
        return self

    def __exit__(self, *_):
        if (self._data / "postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", "server.log")

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "fast")

    def restart(self):
        self.stop()
        self.start()

    def url(self, database="postgres"):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def create_database(self):
        """Returns its address."""
        import psycopg

        name = f"test_{uuid.uuid4().hex}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata", self._data, *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._owner, capture_output=True, text=True)
        if done.returncode:
            log = self._folder / "server.log"
            pytest.fail(f"{program} failed: {done.stderr}{log.read_text() if log.exists() else ''}")


def find_programs():
    """The folder of the server's programs. Debian keeps them off the PATH."""
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    initdb = max(debian, key=lambda path: float(path.parts[-3]), default=None) or shutil.which("initdb")
    return Path(initdb).resolve().parent if initdb else None


@pytest.fixture(scope="session")
def postgres():
    missing = pytest.fail if os.environ.get("REQUIRE_SERVICES") == "1" else pytest.skip
    programs = find_programs()
    if programs is None:
        missing("PostgreSQL is not installed (Debian: apt-get install postgresql)")
    if importlib.util.find_spec("psycopg") is None:
        missing("psycopg is not installed (pip install '.[postgres]')")
    with Postgres(programs) as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    return postgres.create_database()
