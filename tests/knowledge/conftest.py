import pytest

from bot.knowledge import open_knowledge


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def read(make_folder, home):
    """`read({"a.csv": "..."})` opens a folder of these files, even one that gives nothing."""
    return lambda files: open_knowledge(make_folder(files), home, allow_unusable=True)
