"""A proxy on 127.0.0.1 that speaks SOCKS5 and HTTP, and sends everything to one loopback server."""

import select
import socket
import socketserver
import threading
from urllib.parse import urlsplit

BEHIND_THE_PROXY = "server.invalid"
"""A reserved name that never resolves, so only the proxy can lead to it."""


class LoopbackProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, target_url):
        super().__init__(("127.0.0.1", 0), _Relay)
        self.target = ("127.0.0.1", urlsplit(target_url).port)
        self.address = f"127.0.0.1:{self.server_address[1]}"
        self.protocols = []

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        client = self.request
        first = client.recv(65536)
        is_socks = first.startswith(b"\x05")
        self.server.protocols.append("socks" if is_socks else "http")
        with socket.create_connection(self.server.target) as target:
            if is_socks:
                client.sendall(b"\x05\x00")  # No password.
                client.recv(65536)  # Where to.
                client.sendall(b"\x05\x00\x00\x01" + bytes(6))
            else:
                target.sendall(first.replace(f"http://{BEHIND_THE_PROXY}".encode(), b"", 1))
            while True:
                for source in select.select([client, target], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    (target if source is client else client).sendall(data)
