import pytest

from tests.real_model.server import llama_server
from tests.real_model.setup import CACHE, MODEL, find_program
from tests.real_model.transcript import Transcript

_TRANSCRIPT = pytest.StashKey[Transcript]()


@pytest.fixture(scope="session")
def server():
    program = find_program("llama-server")
    if program is None or not MODEL.exists():
        pytest.fail("The model is not set up. Run: python -m tests.real_model.setup", pytrace=False)
    with llama_server(program, MODEL, CACHE / "server.log") as running:
        yield running


@pytest.fixture(scope="session")
def transcript(request):
    request.config.stash[_TRANSCRIPT] = Transcript(CACHE / "transcript.txt")
    return request.config.stash[_TRANSCRIPT]


def pytest_terminal_summary(terminalreporter, config):
    if _TRANSCRIPT in config.stash:
        terminalreporter.section("real model")
        terminalreporter.write_line(config.stash[_TRANSCRIPT].summary())
