import pytest

from bot.documents import DocumentReader
from bot.knowledge import open_knowledge


@pytest.fixture
def make_reader(make_folder, tmp_path):
    return lambda files: DocumentReader(open_knowledge(make_folder(files), tmp_path))


@pytest.fixture
def make_asker(make_reader):
    """`make_asker(files)(question)` retrieves and then extracts, as the offline agent does."""

    def make(files):
        reader = make_reader(files)
        return lambda question, about=(): reader.extract(
            question, reader.retrieve(question, about).sources, about
        )

    return make
