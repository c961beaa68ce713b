"""Whatever the model's server does, the customer gets the true price and the operator the cause."""

import pytest

from bot import Bot
from bot.models import guarded, health
from tests.support.model_server import Fault
from tests.support.shop import PRICE, PRICE_QUESTION, texts

FINAL = f"Final Answer: {PRICE}"

# The reply, the fault that it must be reported as, and the requests that it may cost.
FAULTS = {
    "bad key": (Fault.http(401), "bad_key", 1),
    "arrears": (Fault.http(400, "Arrearage"), "arrears", 1),
    "overdue bill": (Fault.http(429, "PostpaidBillOverdue"), "arrears", 1),
    "moderation": (Fault.http(400, "data_inspection_failed"), "moderation", 1),
    "forbidden": (Fault.http(403), "forbidden", 1),
    "no such model": (Fault.http(404), "no_model", 1),
    "too long": (Fault.http(400, message="Range of input length should be [1, 10]"), "too_long", 1),
    "free quota": (Fault.http(429, "insufficient_quota", "Free allocated quota exceeded."), "quota", 1),
    "rate limit": (Fault.http(429), "rate_limit", 3),
    "server error": (Fault.http(500), "server", 3),
    "gateway page": (Fault.html(502), "server", 3),
    "portal page": (Fault.html(200), "broken_reply", 3),
    "empty body": (Fault.empty(), "broken_reply", 3),
    "cut inside a figure": (Fault.cut("Final Answer: 云杉 T1 售价12"), "broken_reply", 3),
    "error inside the stream": (
        Fault.error_event(500, "InternalError", text="Final Answer: 云"),
        "server",
        3,
    ),
    "moderated output": (Fault.error_event(400, "DataInspectionFailed", text="Final"), "moderation", 1),
    "length limit": (Fault.length("Final Answer: 云杉 T1 的售价"), "length", 1),
    "empty completion": ("", "malformed", 3),
    "lone thought": ("Thought: 我需要想一想", "malformed", 3),
    "unknown tool": ("Action: 查库存\nAction Input: 云杉 T1", "loop", 3),
}

providers = pytest.mark.parametrize("provider", ["dashscope", "openai"])


@pytest.fixture(autouse=True)
def quick_backoff(monkeypatch):
    monkeypatch.setattr(guarded, "BACKOFF_SECONDS", (0.001, 0.001))


def notices(caplog):
    return [record.getMessage() for record in caplog.records if record.name.startswith("bot")]


@providers
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gives_the_offline_answer_and_one_notice(name, provider, serve_model, shop, caplog):
    fault, kind, requests = FAULTS[name]
    server = serve_model([fault], provider)
    events = list(Bot(shop).stream(PRICE_QUESTION))
    reply = events[-1].reply
    assert "".join(texts(events)) == reply.answer == Bot(shop, "offline").ask(PRICE_QUESTION).answer
    assert (reply.agent, reply.fault.kind, len(server.requests)) == ("offline", kind, requests)
    (notice,) = notices(caplog)
    assert reply.fault.message in notice
    assert "<html" not in notice


@providers
@pytest.mark.parametrize(
    "fault", [Fault.hang(), Fault.stall("Final Answer: 云杉")], ids=["silent", "stalled"]
)
def test_the_deadline_covers_a_server_that_stops_talking(fault, provider, serve_model, shop, monkeypatch):
    monkeypatch.setenv("BOT_TIMEOUT", "1")
    server = serve_model([fault], provider)
    reply = Bot(shop).ask(PRICE_QUESTION)
    assert (reply.fault.kind, "1280" in reply.answer) == ("timeout", True)
    assert server.client_left.wait(10)


@providers
def test_a_refused_connection_is_named(provider, serve_model, shop):
    server = serve_model([FINAL], provider)
    server.__exit__()
    assert Bot(shop).ask(PRICE_QUESTION).fault.kind == "connection"


@providers
def test_a_passing_fault_is_retried_without_a_notice(provider, serve_model, shop, caplog):
    serve_model([Fault.http(429), Fault.cut("Final"), FINAL], provider)
    reply = Bot(shop).ask(PRICE_QUESTION)
    assert (reply.answer, reply.agent, notices(caplog)) == (PRICE, "react", [])
    assert [bool(call.error) for call in reply.calls] == [True, True, False]


def test_a_server_that_ignores_the_token_limit_is_cut_off(serve_model, shop, monkeypatch):
    monkeypatch.setenv("BOT_MAX_TOKENS", "10")
    serve_model(["Final Answer: " + "啊" * 5000])
    assert Bot(shop).ask(PRICE_QUESTION).fault.kind == "length"


def test_a_failing_model_is_skipped_for_a_while_by_that_bot_alone(serve_model, shop, caplog):
    server = serve_model([Fault.http(401)])
    bot = Bot(shop)
    kinds = [bot.ask(PRICE_QUESTION).fault.kind for _ in range(5)]
    assert kinds == ["bad_key"] * 3 + ["paused"] * 2
    assert (len(server.requests), len(notices(caplog))) == (3, 1)
    assert Bot(shop).ask(PRICE_QUESTION).fault.kind == "bad_key"


def test_the_model_is_used_again_after_the_pause(serve_model, shop, monkeypatch):
    monkeypatch.setattr(health, "PAUSE_SECONDS", 0)
    serve_model([Fault.http(401)] * 3 + [FINAL])
    bot = Bot(shop)
    assert [bot.ask(PRICE_QUESTION).agent for _ in range(5)] == ["offline"] * 3 + ["react"] * 2


def test_one_customers_moderated_questions_do_not_pause_the_model(serve_model, shop):
    serve_model([Fault.http(400, "DataInspectionFailed")] * 4 + [FINAL])
    bot = Bot(shop)
    assert [bot.ask(PRICE_QUESTION).agent for _ in range(5)][-1] == "react"


@providers
def test_a_key_quoted_in_an_error_is_hidden(provider, serve_model, shop, caplog):
    serve_model([Fault.http(401, message="Incorrect API key: sk-test-secret")], provider)
    bot = Bot(shop)
    shown = repr(bot.ask(PRICE_QUESTION)) + repr(bot.settings) + caplog.text
    assert "Incorrect API key" in shown
    assert "sk-test-secret" not in shown
