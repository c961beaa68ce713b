"""Keeps every test away from real keys, real hosts and the user's own files."""

import os

import pytest

# The dashscope SDK reads its address once, on import, and defaults to the real host.
NOWHERE = "http://127.0.0.1:9/api/v1"
os.environ["DASHSCOPE_HTTP_BASE_URL"] = NOWHERE

pytest_plugins = ["tests.support.fixtures", "tests.support.postgres"]


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    for name in list(os.environ):
        if name.startswith(
            ("BOT_", "DASHSCOPE_", "QWEN_", "LANGSMITH_", "LANGCHAIN_")
        ) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DASHSCOPE_HTTP_BASE_URL", NOWHERE)
    monkeypatch.setenv("BOT_HOME", str(tmp_path_factory.mktemp("home")))
    monkeypatch.chdir(tmp_path_factory.mktemp("cwd"))
