import json
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bot import Bot
from bot.answers import Planner
from tests.regression.shop import edit, right_answer, true_but_beside_the_point, write, wrong_at_first
from tests.support.model_server import Fault

FIXTURES = Path(__file__).parents[1] / "fixtures" / "regression"


def test_the_shipped_questions_pass_with_no_model(bot):
    result = bot("eval")
    assert result.code == 0, result.out
    assert "no language model" in result.out


@pytest.mark.parametrize("name", ["cases-v1.yaml", "cases-v1.csv"])
def test_the_first_case_formats_run(bot, shop, name):
    result = bot("eval", FIXTURES / name)
    assert result.code == 0, result.out
    assert "3 passed" in result.out


def test_a_failure_says_why_and_shows_its_trace(bot, shop):
    edit(shop / "products.csv", "1299", "1399")
    result = bot("eval")
    assert result.code == 1
    assert 'figures: the answer lacks "1299元" (its figures: 1399元' in result.out
    assert "questions.yaml, line 1" in result.out
    assert result.out.count("Action: product_lookup") == 1
    assert "1 passed, 1 failed" in result.out


def test_regression_turns_stay_out_of_the_log(bot, shop):
    bot("ask", "可以开发票吗？")
    assert bot("eval").code == 0
    log = bot("logs").out
    assert "发票" in log
    assert "青松壶" not in log


def test_every_run_starts_a_fresh_conversation(bot, shop, serve_model):
    server = serve_model(right_answer)
    assert bot("eval", "--repeat", 2).code == 0
    assert len(server.requests) == 4
    assert not any("青松壶售价" in request.prompt for request in server.requests)
    assert len({request.prompt for request in server.requests}) == 2


def test_jobs_hold_conversations_at_once_and_keep_the_order(bot, shop, serve_model):
    together = threading.Barrier(2, timeout=20)

    def respond(prompt, index):
        together.wait()
        return right_answer(prompt, index)

    serve_model(respond)
    assert bot("eval", "--jobs", 2, "--json").answers == ["青松壶售价1299元。", "白露杯售价89元。"]


def test_repeat_gives_both_pass_rates(bot, shop, serve_model):
    serve_model(wrong_at_first)
    result = bot("eval", "--repeat", 2, "--json")
    assert result.code == 1
    assert (result.agents[0]["pass_1"], result.agents[0]["pass_k"]) == (0.75, 0.5)
    assert "pass^1 75.0%, pass^2 50.0%" in result.err


@pytest.mark.parametrize(("text", "names"), [("杯", ["杯"]), ("多少钱", ["壶", "杯"])])
def test_filter_reads_names_and_questions(bot, shop, text, names):
    assert [case["name"] for case in bot("eval", "--filter", text, "--json").agents[0]["cases"]] == names


def test_an_unreachable_model_is_an_error_though_the_fallback_is_right(bot, shop, serve_model):
    serve_model([Fault.http(401, message="bad key sk-test-secret")])
    result = bot("eval", "--json", "--junit", "junit.xml")
    assert result.code == 2
    assert "1299" in result.answers[0]
    assert (result.agents[0]["passed"], result.agents[0]["errors"]) == (0, 2)
    assert "API key was refused" in result.err
    assert ElementTree.parse("junit.xml").getroot().get("errors") == "2"
    assert "sk-test-secret" not in result.out + result.err + Path("junit.xml").read_text(encoding="utf-8")


def test_an_unreachable_critic_is_an_error(bot, shop, serve_model):
    serve_model(["no plan", "Final Answer: 青松壶售价1299元。", Fault.http(404)])
    result = bot("eval", "--agent", "reflect", "--filter", "壶")
    assert result.code == 2
    assert "the critic's model call failed" in result.out


def test_a_second_default_file_is_not_passed_over_in_silence(bot, shop):
    write(shop / "questions.csv", "问题,期望\n你好,answered\n")
    assert "questions.csv by name" in bot("eval").err


def test_a_fallback_after_a_bad_reply_is_not_the_agents_pass(bot, shop, serve_model):
    serve_model(["Final Answer: 售价77777元。"])
    result = bot("eval", "--filter", "壶")
    assert result.code == 1
    assert "fallback: the offline agent answered instead (rejected)" in result.out
    assert "Rejected draft: 售价77777元。" in result.out
    assert "1 fallback" in result.out


def test_a_fault_in_the_bot_is_an_error_even_if_its_apology_passes(bot, shop, monkeypatch):
    monkeypatch.setattr(Planner, "plan", lambda *_: 1 / 0)
    result = bot("eval", write("cases.csv", "问题,期望\n红烧肉怎么做,no_answer\n"))
    assert result.code == 2
    assert "internal" in result.out


def test_agents_stand_side_by_side(bot, shop, serve_model):
    serve_model(true_but_beside_the_point)
    result = bot("eval", "--agent", "offline", "--agent", "react")
    rows = [[cell.strip() for cell in line.split("│")[1:-1]] for line in result.out.splitlines()]
    table = {row[0]: row[1:] for row in rows if row}
    assert table["Pass rate"] == ["100.0%", "0.0%"]
    assert table["Model calls"] == ["0", "2"]
    assert table["Tokens in"][0] == "0" != table["Tokens in"][1]
    assert all(cell.endswith(" s") for cell in table["Time"])
    assert result.code == 1


def test_a_baseline_shows_what_broke_and_what_was_mended(bot, shop, serve_model):
    edit(shop / "products.csv", ",89,", ",99,")
    Path("before.json").write_text(bot("eval", "--json").out, encoding="utf-16")
    edit(shop / "products.csv", ",99,", ",89,")
    serve_model(wrong_at_first)
    result = bot("eval", "--baseline", "before.json", "--json")
    for line in ("(offline → react)", "broke: 壶", "mended: 杯", "model calls: 0 → 2", "tokens: 0 → "):
        assert line in result.err
    assert json.loads(result.out)["baseline"][0]["broke"] == ["壶"]


def test_the_first_result_format_serves_as_a_baseline(bot, shop):
    result = bot("eval", "--baseline", FIXTURES / "result-v1.json", "--filter", "壶", "--repeat", 2)
    assert result.code == 0
    for line in ("mended: 壶", "not run now: 杯", "model calls: 0, unchanged"):
        assert line in result.out


def test_odd_text_stays_text_in_the_terminal_and_in_junit(bot, shop):
    cases = write(
        "cases.yaml", '- name: "[red]<a>&]]>\\e[2J\\uFFFF\\0"\n  question: 你好\n  contains: "\\uD800x<"\n'
    )
    result = bot("eval", cases, "--junit", "reports/junit.xml")
    assert "[red]<a>&]]>" in result.out
    assert "\x1b" not in result.out
    test = ElementTree.parse("reports/junit.xml").find("testsuite/testcase")
    assert test.get("name") == "[red]<a>&]]>"
    assert test.find("failure").get("message") == 'contains: the answer lacks "x<"'


def test_regression_files_in_the_folder_are_not_company_data(bot, shop, serve_model):
    version = Bot(agent="offline").knowledge.version
    serve_model(right_answer)
    write(shop / "more.csv", "问题,期望\n青松壶多少钱,1299元\n")
    result = bot("eval", shop / "more.csv", "--record", shop / "a.json", "--junit", shop / "b.xml", "--json")
    write(shop / "c.json", result.out)
    after = Bot(agent="offline")
    assert {source.file for source in after.search("青松壶多少钱 发票", k=20)} <= {"faq.csv", "products.csv"}
    assert [product.name for product in after.knowledge.catalog.products] == ["青松壶", "白露杯"]
    assert after.knowledge.version == version


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["missing.yaml"], "Cannot read missing.yaml"),
        (["empty.yaml"], "holds no case"),
        (["tool.yaml"], "line 2: unknown tool `calculater`. Did you mean `calculator`?"),
        (["long.yaml"], "line 1: The question has 2,001 characters"),
        (["--data", "."], "There is no"),
        (["--data", "nowhere"], "nowhere"),
        (["--filter", "没有这个"], "No case"),
        (["--agent", "offline", "--agent", "react"], "needs a model"),
        (["--record", "a.json"], "nothing to record"),
        (["--record", "a.json", "--replay", "b.json"], "cannot be used together"),
        (["--replay", "tool.yaml"], "not a bot-eval-recording"),
        (["--baseline", "empty.yaml"], "bot eval --json"),
        (["--junit", "."], "it is a folder"),
        (["--junit", "tool.yaml/x.xml"], "not a folder"),
        (["--junit", "tool.yaml"], "would be overwritten"),
    ],
)
def test_a_run_that_cannot_start_gets_one_line(bot, shop, arguments, words):
    write("empty.yaml", "# none yet\n")
    write("tool.yaml", "- question: a\n  not_tools: calculater\n")
    write("long.yaml", f"- question: {'问' * 2001}\n  status: answered\n")
    result = bot("eval", *arguments)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert words in result.err
