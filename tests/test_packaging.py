"""The project as it is shipped."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bot.wording import Wording, placeholders

ROOT = Path(__file__).parent.parent


def test_the_wheel_answers_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    code = "from bot import Bot; bot = Bot(); print(bot.settings.data, bot.ask('Model 3 多少钱').answer)"
    environment = {**os.environ, "PYTHONPATH": str(tmp_path / "site"), "PYTHONUTF8": "1"}
    done = subprocess.run(
        [sys.executable, "-c", code], env=environment, capture_output=True, encoding="utf-8"
    )
    assert (done.stderr, "23.19" in done.stdout) == ("", True)
    assert done.stdout.startswith(str(tmp_path.resolve()))


@pytest.mark.parametrize("name", ["requirements.txt", "tests/requirements.txt"])
def test_requirements_are_pinned_and_name_no_index(name):
    lines = [line for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]
    assert lines
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+( ; .*)?", line)] == []


@pytest.mark.parametrize("prompt", sorted(path.stem for path in (ROOT / "prompts" / "zh").glob("*.txt")))
def test_each_prompt_takes_the_same_placeholders_in_both_languages(prompt):
    wording = Wording()
    assert placeholders(wording.template("zh", prompt)) == placeholders(wording.template("en", prompt))
