"""Fixtures shared by every part of the suite."""

from contextlib import ExitStack

import pytest

from tests.support.model_server import FakeDashScope
from tests.support.shop import SHOP


@pytest.fixture
def make_folder(tmp_path_factory):
    """`make_folder({"a.csv": "..."})` writes a company's folder from texts or bytes."""

    def make(files):
        folder = tmp_path_factory.mktemp("company")
        for name, content in files.items():
            path = folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return folder

    return make


@pytest.fixture
def shop(make_folder):
    return make_folder(SHOP)


@pytest.fixture
def serve_model(monkeypatch):
    """Start a loopback model and point the environment at it.

    The script is a list of replies, whose last one repeats, or a function of (prompt, call index).
    """
    with ExitStack() as servers:

        def serve(script, provider="openai", **pace):
            def scripted(prompt, index):
                return script[min(index, len(script) - 1)]

            server = servers.enter_context(FakeDashScope(script if callable(script) else scripted, **pace))
            monkeypatch.setenv("DASHSCOPE_HTTP_BASE_URL", server.native_url)
            if provider == "dashscope":
                monkeypatch.setenv("DASHSCOPE_API_KEY", "sk-test-secret")
                monkeypatch.delenv("BOT_BASE_URL", raising=False)
            else:
                monkeypatch.setenv("BOT_BASE_URL", server.openai_url)
                monkeypatch.setenv("BOT_API_KEY", "sk-test-secret")
            return server

        yield serve
