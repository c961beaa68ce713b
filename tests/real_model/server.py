"""Runs llama-server on loopback, on one thread."""

import os
import re
import socket
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import httpx

_START_SECONDS = 60


@dataclass(frozen=True)
class LlamaServer:
    url: str

    def tokens_written(self):
        """By the server's own count, which shows that the bot really called it."""
        metrics = httpx.get(f"{self.url}/metrics", trust_env=False, timeout=120).text
        return float(re.search(r"^llamacpp:tokens_predicted_total (\S+)", metrics, re.M)[1])


@contextmanager
def llama_server(program, model, log_path):
    port = _free_port()
    address = ["--host", "127.0.0.1", "--port", str(port), "--offline"]
    limits = ["--threads", "1", "--parallel", "1", "--ctx-size", "8192", "--cache-ram", "512"]
    # conda-forge builds for the oldest x86 processors, on which this generates over twice as fast.
    attention = ["--flash-attn", "off", "--cache-type-k", "f32", "--cache-type-v", "f32"]
    environment = {**os.environ, "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
    with log_path.open("wb") as log:
        command = [program, "--model", model, "--metrics", *address, *limits, *attention]
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
    try:
        server = LlamaServer(f"http://127.0.0.1:{port}")
        _wait_until_ready(server, process, log_path)
        yield server
    finally:
        process.kill()
        process.wait()


def _free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _wait_until_ready(server, process, log_path):
    deadline = time.monotonic() + _START_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(f"{server.url}/health", trust_env=False).is_success:
                return
        time.sleep(0.2)
    raise RuntimeError(f"llama-server did not start. See {log_path}.")
