"""What bridges and chat clients really send to /v1."""

import json
import random
from base64 import b64encode

import pytest

from bot.store import TurnFilter

REMINDER = "<system_reminder>Current datetime: 2026-06-08 12:34 (UTC), Weekday: Monday</system_reminder>"


def parts(*texts):
    return [{"type": "text", "text": text} for text in texts]


def photo(size):
    data = b64encode(random.Random(1).randbytes(size)).decode()
    return {"type": "image_url", "image_url": {"url": f"data:image/jpeg;base64,{data}"}}


def logged(server):
    return [turn.question for turn in server.bot.store.reports.turns(TurnFilter())]


def test_an_answer_without_a_model_does_not_count_as_empty(serve):
    usage = serve().complete("晨光台灯多少钱").json()["usage"]
    assert usage == {"prompt_tokens": 0, "completion_tokens": 1, "total_tokens": 1}


def test_what_a_bridge_adds_is_no_part_of_the_question(serve):
    server = serve()
    assert "48小时" in server.answer(parts("多久发货？", "[Image Attachment: path /a/1.jpg]", REMINDER))
    assert "48小时" in server.answer(f"多久发货？\n{REMINDER}")
    assert logged(server) == ["多久发货？"] * 2
    quote = "<Quoted Message>\n(客服): 清风电扇的价格是329元。\n</Quoted Message>"
    assert "4.5" in server.answer(parts("这个多重", quote, REMINDER))


@pytest.mark.parametrize("mention", ["@FreshGo {}", "@客服 小满\u2005{}", "{} @小满客服", "@小王 @小满 {}"])
def test_a_mention_changes_no_answer(serve, mention):
    server = serve()
    for question in ("你好", "多久发货？", "清风电扇多少钱"):
        assert server.answer(mention.format(question)) == server.answer(question)
    assert "329" in server.answer("@清风电扇 多少钱")


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(("key", "value"), [("title", "晨光台灯多少钱"), ("tags", []), ("follow_ups", [])])
def test_a_clients_chore_is_done_without_a_turn(serve, key, value, stream):
    server = serve()
    history = f"<chat_history>\nUSER: 晨光台灯多少钱\nASSISTANT: {'长' * 3000}\n</chat_history>"
    chore = [{"role": "user", "content": f'### Task:\nName it.\nJSON format: {{ "{key}": … }}\n{history}'}]
    reply = server.openai().chat.completions.create(model="any", messages=chore, stream=stream)
    text = (
        "".join(it.choices[0].delta.content or "" for it in reply)
        if stream
        else reply.choices[0].message.content
    )
    assert json.loads(text) == {key: value}
    assert logged(server) == []


def test_a_photo_is_passed_over_and_a_photo_alone_gets_a_request_to_type(serve):
    server = serve()
    assert "199" in server.answer([photo(3_000_000), *parts("晨光台灯多少钱")])
    for alone in ([photo(300_000)], [*parts("[Image]", REMINDER), photo(10)], "[图片]"):
        assert "请用文字" in server.answer(alone)
    assert server.complete([photo(300_000), *parts("长" * 300_000)]).status_code == 413


@pytest.mark.parametrize("size", [1, 2, 7, 64])
def test_a_photo_may_be_escaped_and_arrive_in_any_pieces(serve, size):
    body = json.dumps({"messages": [{"role": "user", "content": [photo(2000), *parts("晨光台灯多少钱")]}]})
    body = body.replace("/", "\\/").replace("+", "\\u002B").encode()
    pieces = (body[at : at + size] for at in range(0, len(body), size))
    assert "199" in serve(BOT_MAX_BODY_KB=1).post("/v1/chat/completions", content=pieces).text
