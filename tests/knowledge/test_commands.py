import json
import subprocess
import sys

from tests.knowledge.test_index import FILES


def bot(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "bot", *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert "langchain" not in result.stderr and "Traceback" not in result.stderr
    return result


def test_check_shows_what_was_understood(make_folder):
    result = bot("check", "--data", make_folder(FILES | {"b.csv": "名称,价格\n[red]甲\x1b[2J,1\n"}))
    assert result.returncode == 0
    assert all(
        text in result.stdout
        for text in ("products: 2", "128-168元", "净重", "[red]甲", "Nothing looks wrong")
    )
    assert "\x1b" not in result.stdout


def test_check_exits_1_when_something_looks_wrong(make_folder):
    result = bot("check", "--json", "--data", make_folder(FILES | {"old.doc": b"x"}))
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"], report["problems"][0]["file"]) == (1, False, "old.doc")
    assert report["counts"] == {"files": 4, "products": 1, "faq": 1, "passages": 2}


def test_check_exits_2_for_a_broken_bot_toml(make_folder):
    result = bot("check", "--data", make_folder(FILES | {"bot.toml": "name ="}))
    assert (result.returncode, result.stdout) == (2, "")


def test_search_shows_products_and_scored_passages(make_folder):
    folder = make_folder(FILES)
    found = json.loads(bot("search", "龙井可以退货吗", "--json", "--data", folder).stdout)
    assert (found["products"][0]["title"], found["hits"][0]["file"]) == ("龙井", "returns.md")
    assert found["hits"][0]["score"] > 0
    assert bot("search", "退货", "--top", "2", "--data", folder).stdout.count("[passage ") == 2
