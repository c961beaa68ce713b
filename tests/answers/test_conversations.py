import pytest

from tests.support.conversations import FOLDERS, score_folder

LEAST_RIGHT = 90
MOST_WRONG = 3


@pytest.mark.parametrize("name", FOLDERS)
def test_most_conversations_are_right_and_few_answers_are_wrong(name):
    score = score_folder(name)
    assert score.right >= LEAST_RIGHT, "\n".join(score.misses)
    assert score.wrong <= MOST_WRONG, "\n".join(score.misses)
