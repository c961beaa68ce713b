"""Search by meaning, with a model of a dozen words that the tests build, and a loopback service."""

import json
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from bot import Bot
from bot.documents import DocumentReader
from bot.embeddings import open_vectors
from bot.errors import SettingsError
from bot.knowledge import open_knowledge
from bot.settings import Settings, load_settings

MEANINGS = [("refund", "reimburse"), ("parking", "automobile"), ("towels", "linen")]
FAQ = "Question,Answer\nRefund,Within 14 days.\nParking,Behind the shop.\nTowels,At the desk.\n"
NEW_WORDS = "somewhere for my automobile"


def vector(text, common=0.0):
    """`common` is a part that all texts share, as it is in models that call everything alike."""
    return [float(any(word in text.lower() for word in words)) for words in MEANINGS] + [0.2, common]


@pytest.fixture
def model_folder(tmp_path):
    from onnx import TensorProto, helper, numpy_helper, save

    folder, words = tmp_path / "model", ["[UNK]", *(word for pair in MEANINGS for word in pair)]
    folder.mkdir()
    vocabulary = {"type": "WordLevel", "unk_token": "[UNK]", "vocab": {it: at for at, it in enumerate(words)}}
    parts = {
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": vocabulary,
    }
    (folder / "tokenizer.json").write_text(json.dumps({"version": "1.0", "added_tokens": [], **parts}))
    table = np.array([vector(word) for word in words], np.float32) * [1, 1, 1, 0.1, 1]
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["states"])],
        "words",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info("states", TensorProto.FLOAT, ["texts", "tokens", 5])],
        [numpy_helper.from_array(table.astype(np.float32), "table")],
    )
    save(
        helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8),
        folder / "model.onnx",
    )
    return folder


class Service(BaseHTTPRequestHandler):
    """Both DashScope's own API and the compatible one. It answers out of order, as they may."""

    def do_POST(self):
        state = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_native = self.path.endswith("/text-embedding")
        texts = body["input"]["texts"] if is_native else body["input"]
        state.requests.append((self.path, self.headers["Authorization"], texts))
        fault = state.fault if len(state.requests) > state.good_requests else None
        if fault == "hang":
            state.ended.wait()
            return
        index = "text_index" if is_native else "index"
        rows = [{index: at, "embedding": vector(text, state.common)} for at, text in enumerate(texts)][::-1]
        reply = json.dumps({"output": {"embeddings": rows}} if is_native else {"data": rows})
        self.send_response(401 if fault == "refusal" else 400 if len(texts) > 10 else 200)
        self.end_headers()
        self.wfile.write((f"<html>{self.headers['Authorization']}" if fault else reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def service():
    with ThreadingHTTPServer(("127.0.0.1", 0), Service) as server:
        vars(server).update(requests=[], fault=None, good_requests=0, common=0.0, ended=threading.Event())
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.ended.set()
        server.shutdown()


@pytest.fixture
def remote(make_folder, tmp_path, service):
    folder = make_folder({"faq.csv": FAQ})
    return Settings(
        folder,
        tmp_path / "home",
        "offline",
        base_url=f"{service.url}/v1",
        api_key="sk-very-secret",
        log=False,
        embeddings="m",
    )


def found(settings, question=NEW_WORDS):
    return [source.title for step in Bot(settings=settings).ask(question).steps for source in step.sources][
        :1
    ]


def embedded(service):
    return [text for _, _, texts in service.requests for text in texts]


def test_a_local_model_finds_what_shares_no_word_with_the_question(remote, model_folder):
    assert found(replace(remote, embeddings=None)) == []
    assert found(replace(remote, embeddings=f"local:{model_folder}")) == ["Parking"]


def test_a_compatible_endpoint_gets_its_own_key_only(remote, service):
    assert found(replace(remote, dashscope_key="sk-for-dashscope")) == ["Parking"]
    assert {request[:2] for request in service.requests} == {("/v1/embeddings", "Bearer sk-very-secret")}


def test_dashscope_is_called_by_its_own_api(remote, service):
    settings = replace(remote, base_url=None, dashscope_key="sk-qwen", dashscope_url=f"{service.url}/api/v1")
    assert found(settings) == ["Parking"]
    path = "/api/v1/services/embeddings/text-embedding/text-embedding"
    assert {request[:2] for request in service.requests} == {(path, "Bearer sk-qwen")}


def test_confidence_does_not_depend_on_how_alike_a_model_calls_everything(remote, service):
    def chance(name):
        knowledge = open_knowledge(remote.data, remote.home)
        vectors = open_vectors(knowledge, replace(remote, embeddings=name))
        return DocumentReader(knowledge, vectors).rank("parking for an automobile").probability

    plain = chance("plain")
    service.common = 4.0
    assert chance("all alike") == pytest.approx(plain, abs=0.05)


def test_only_new_text_is_embedded(remote, service):
    Bot(settings=remote)
    service.requests.clear()
    (remote.data / "more.md").write_text("# Linen\nChanged daily.")
    Bot(settings=remote)
    assert embedded(service) == ["Linen: Changed daily."]


def test_an_interrupted_build_goes_on_where_it_stopped(remote, service):
    service.fault, service.good_requests = "refusal", 1
    Bot(settings=remote)
    kept, service.fault = service.requests[0][2], None
    service.requests.clear()
    assert found(remote) == ["Parking"]
    assert set(kept).isdisjoint(embedded(service))


def test_a_damaged_cache_is_made_again(remote):
    Bot(settings=remote)
    next((remote.home / "vectors").iterdir()).write_bytes(b"not a database" * 100)
    assert found(remote) == ["Parking"]


@pytest.mark.parametrize("fault", ["refusal", "page", "hang"])
@pytest.mark.parametrize("from_the_start", [True, False])
def test_word_search_goes_on_after_one_notice(remote, service, caplog, fault, from_the_start):
    service.fault = fault if from_the_start else None
    bot = Bot(settings=replace(remote, timeout=2))
    service.fault, before = fault, len(service.requests)
    answers = [bot.ask(question).answer for question in ("is there parking", "can I get a refund")]
    assert answers == ["Behind the shop.", "Within 14 days."]
    assert caplog.text.count("Searching by words alone") == 1
    assert len(service.requests) - before == (not from_the_start)
    assert "sk-very-secret" not in caplog.text


@pytest.mark.parametrize("damage", ["model.onnx", "tokenizer.json", None])
def test_a_bad_local_model_is_named_and_passed_over(remote, model_folder, caplog, damage):
    (model_folder / (damage or "model.onnx")).unlink()
    if damage:
        (model_folder / damage).write_text("cut sho")
    assert found(replace(remote, embeddings=f"local:{model_folder}"), "is there parking") == ["Parking"]
    assert str(model_folder) in caplog.text


@pytest.mark.parametrize("value", ["on", "text-embedding-v4"])
def test_a_setting_that_names_no_usable_model_is_refused(monkeypatch, value):
    monkeypatch.setenv("BOT_EMBEDDINGS", value)
    with pytest.raises(SettingsError, match="local:NAME_OR_FOLDER"):
        load_settings()


def test_nothing_is_loaded_for_embeddings_when_they_are_off():
    program = "import sys, bot; bot.Bot(log=False).ask('质保多久'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert {"onnxruntime", "tokenizers", "bot.embeddings.vectors"}.isdisjoint(loaded)
