"""A small company, and `bot` run in this process."""

import io
import json
import logging
from dataclasses import dataclass
from pathlib import Path

import pytest

from bot.cli import main

FILES = {
    "products.csv": "名称,价格（元）,容量（毫升）\n青松壶,1299,800\n白露杯,89,350\n",
    "faq.csv": "问题,答案\n可以开发票吗？,可以，支持电子发票。\n",
}
CASES = """\
- name: 壶
  question: 青松壶多少钱
  figures: 1299元
- name: 杯
  question: 白露杯多少钱
  figures: 89元
"""


def right_answer(prompt, index):
    return "Final Answer: " + ("白露杯售价89元。" if "白露杯多少钱" in prompt else "青松壶售价1299元。")


def true_but_beside_the_point(prompt, index):
    return "Final Answer: " + ("白露杯容量350毫升。" if "白露杯多少钱" in prompt else "青松壶容量800毫升。")


def wrong_at_first(prompt, index):
    return right_answer(prompt, index) if index else true_but_beside_the_point(prompt, index)


@dataclass(frozen=True)
class Result:
    code: int
    out: str
    err: str

    @property
    def agents(self):
        return json.loads(self.out)["agents"]

    @property
    def answers(self):
        runs = [run for agent in self.agents for case in agent["cases"] for run in case["runs"]]
        return [turn["answer"] for run in runs for turn in run["turns"]]


@pytest.fixture
def shop(make_folder, monkeypatch):
    folder = make_folder({**FILES, "questions.yaml": CASES})
    monkeypatch.setenv("BOT_DATA", str(folder))
    return folder


@pytest.fixture
def bot(monkeypatch, capsys):
    logger = logging.getLogger("bot")
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", True)

    def run(*arguments, typed=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), encoding="utf-8"))
        monkeypatch.setattr("sys.argv", ["bot", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return Result(stopped.value.code, *capsys.readouterr())

    return run


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))
