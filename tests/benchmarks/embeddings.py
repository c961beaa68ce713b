"""Build time, memory and answer time with search by meaning, at 10,000 and 100,000 passages.

    python -m tests.benchmarks.embeddings [--passages N] [--model NAME_OR_FOLDER]

The smaller folder is embedded by a real local model, which is downloaded once. The larger gets stand-in
vectors of the Chinese default's size, so its figures are those of all but the model.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path
from unittest.mock import patch

import numpy as np

from tests.benchmarks.scale import generate, peak_megabytes, seconds

PER_FILE = 20
DIMENSIONS = 512


class StandIn:
    name, batch_size = "stand-in", 1_000

    def embed(self, texts, *, is_question=False):
        seeded = np.random.default_rng(zlib.crc32(texts[0].encode()))
        return seeded.standard_normal((len(texts), DIMENSIONS), np.float32)


def run(model, root):
    from bot import Bot
    from bot.embeddings import choose_embedder
    from bot.knowledge import open_knowledge
    from bot.settings import Settings

    open_knowledge(root / "folder", root / "home")
    settings = Settings(root / "folder", root / "home", "offline", log=False, embeddings=f"local:{model}")
    bots = []
    with patch("bot.embeddings.choose_embedder", choose_embedder if model else lambda *_: StandIn()):
        start = seconds(lambda: bots.append(Bot(settings=settings)))
    if not any((root / "home").glob("vectors/*")):
        raise SystemExit("The model could not be loaded.")
    bots[0].warm_up()
    queries, _ = json.loads((root / "questions.json").read_text())
    answers = [seconds(bots[0].ask, query) * 1000 for query in queries]
    return start, peak_megabytes(), statistics.median(answers), statistics.quantiles(answers, n=20)[-1]


def measure(passages, model):
    """The build, and then a second start, each in a fresh process."""
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-Wignore", "-m", "tests.benchmarks.embeddings", "--here", "--model", model]
    with tempfile.TemporaryDirectory() as root:
        generate(Path(root), passages, PER_FILE)
        build, again = (
            json.loads(subprocess.check_output(command, cwd=root, env=environment)) for _ in range(2)
        )
    return [*build[:2], *again]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--model", default="Xenova/all-MiniLM-L6-v2", help="empty for stand-in vectors")
    parser.add_argument("--here", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        print(json.dumps(run(options.model, Path.cwd())))
        return
    sizes = (options.passages // 10, options.passages)
    names = ("build s", "build MB", "restart s", "answering MB", "answer p50 ms", "answer p95 ms")
    print(f"{'passages':16}{sizes[0]:>10,}{sizes[1]:>10,}")
    for name, small, large in zip(
        names, measure(sizes[0], options.model), measure(sizes[1], ""), strict=True
    ):
        print(f"{name:16}{small:10.1f}{large:10.1f}")


if __name__ == "__main__":
    main()
