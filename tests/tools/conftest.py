import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest


@pytest.fixture
def site(monkeypatch):
    """A loopback web site, which the weather and Wikipedia tools are pointed at.

    `site.pages` maps a path to JSON, text, a status code, or None for a request that is never answered.
    """
    state = SimpleNamespace(pages={}, queries=[])
    closing = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            state.queries.append(dict(parse_qsl(address.query)))
            page = state.pages.get(address.path, 404)
            if page is None:
                closing.wait()
                return
            self.send_response(page if isinstance(page, int) else 200)
            self.end_headers()
            self.wfile.write((page if isinstance(page, str) else json.dumps(page)).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("BOT_WEATHER_URL", state.url)
        monkeypatch.setenv("BOT_WIKIPEDIA_URL", state.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield state
        closing.set()
        server.shutdown()
