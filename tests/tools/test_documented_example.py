"""Runs the code of docs/tools.md, as it is written there, against a loopback model."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from bot import Bot

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "tools.md").read_text("utf-8")
TOOL, PROGRAM = re.findall(r"```python\n(.*?)```", PAGE, re.S)
COMMAND = re.search(r"^BOT_TOOLS=orders.*", PAGE, re.M)[0]
QUESTION = shlex.split(COMMAND)[-1]
ANSWER = "订单 A1024 已发货，由顺丰承运，实付 2399 元。"


def lookup(phone):
    arguments = f'{{"order_id": "A1024", "phone_last_four": {phone}, "with_payment": true}}'
    return f"Thought: 查订单。\nAction: order_status\nAction Input: {arguments}"


@pytest.fixture(autouse=True)
def saved_as_the_page_says():
    Path("orders.py").write_text(TOOL, "utf-8")


def test_the_python_example(serve_model, monkeypatch, capsys):
    model = serve_model([lookup(5678), f"Final Answer: {ANSWER}"])
    monkeypatch.syspath_prepend(Path.cwd())
    Path("program.py").write_text(PROGRAM, "utf-8")
    runpy.run_path("program.py")
    assert capsys.readouterr().out == f"{ANSWER} ['order_status']\n"
    assert "phone_last_four" in model.requests[0].prompt
    assert "顺丰" in model.requests[1].prompt


def test_the_command_line_example(serve_model):
    serve_model([lookup(5678), f"Final Answer: {ANSWER}"])
    setting, *command = shlex.split(COMMAND)
    name, value = setting.split("=")
    environment = {**os.environ, name: value, "PYTHONPATH": str(ROOT), "PYTHONUTF8": "1"}
    printed = subprocess.check_output([sys.executable, "-m", *command], env=environment, encoding="utf-8")
    assert ANSWER in printed


def test_a_wrong_phone_number_reveals_nothing_and_an_invented_amount_is_not_shown(serve_model):
    model = serve_model([lookup(1111), f"Final Answer: {ANSWER}"])
    with Bot(tools=["orders.py:order_status"]) as bot:
        reply = bot.ask(QUESTION)
    assert "订单号与手机号不匹配" in model.requests[1].prompt
    assert "顺丰" not in model.requests[1].prompt
    assert "2399" not in reply.answer
