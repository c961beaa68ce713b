"""Search, answers, reopening and memory at 100,000 passages and 10,000 products, and at a tenth of that.

    python -m tests.benchmarks.scale [--passages N] [--per-file N]

The text is generated: words of jieba's dictionary, drawn at their real frequencies. Each size is measured
in fresh processes, so that memory and reopening are those of a real start.
"""

import argparse
import json
import logging
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import accumulate
from pathlib import Path

QUERIES = 200
BASELINE_QUERIES = 20
MEGABYTE = 1e6
KINDS = ["台灯", "水壶", "风扇", "烤箱", "耳机", "音箱", "背包", "帐篷", "座椅", "书桌"]


def generate(root, passages, per_file):
    import jieba

    entries = [line.decode().split() for line in jieba.get_dict_file()]
    words, weights = [entry[0] for entry in entries], list(accumulate(int(entry[1]) for entry in entries))
    rng = random.Random(0)

    def phrase(length):
        return rng.choices(words, cum_weights=weights, k=length)

    folder = root / "folder"
    folder.mkdir()
    texts, queries = [], []
    for number in range(passages):
        title, sentences = "".join(phrase(3)), [phrase(16) for _ in range(5)]
        texts.append(f"## {title}\n" + "".join(f"{''.join(sentence)}。" for sentence in sentences))
        if number % max(1, passages // QUERIES) == 0:
            queries.append("".join(rng.choice(sentences)[4:11]) + "是什么？")
    for start in range(0, passages, per_file):
        (folder / f"{start}.md").write_text("\n\n".join(texts[start : start + per_file]), "utf-8")
    brands = [word for word in dict.fromkeys(phrase(9_000)) if len(word) == 2][-200:]
    names = write_products(folder / "products.csv", passages // 10, brands, rng)
    (root / "texts.json").write_text(json.dumps(texts))
    (root / "questions.json").write_text(json.dumps([queries, questions(queries, names, rng)]))


def write_products(path, count, brands, rng):
    names = [
        f"{rng.choice(brands)} {rng.choice('ACFKMS')}{number}{rng.choice(['', ' Pro'])}"
        for number in range(count)
    ]
    rows = []
    for name in names:
        numbers = [rng.randint(50, 9000), rng.randint(5, 2000), rng.randint(1, 400) / 10]
        words = [rng.choice(["白色", "黑色", "银色"]), rng.choice(["现货", "缺货"])]
        rows.append(",".join([name, rng.choice(KINDS), *map(str, numbers), *words]))
    path.write_text("\n".join(["商品名称,品类,售价(元),功率(W),净重(kg),颜色,库存", *rows]), "utf-8")
    return names


def questions(queries, names, rng):
    """Half about the documents, half about the sheet."""
    shapes = [
        "{a}多少钱",
        "{a}有多重",
        "{a}和{b}哪个便宜",
        "最便宜的{kind}是哪款",
        "{budget}元以内的{kind}有哪些",
    ]
    about_products = [
        rng.choice(shapes).format(
            a=rng.choice(names), b=rng.choice(names), kind=rng.choice(KINDS), budget=rng.randint(100, 900)
        )
        for _ in range(QUERIES // 2)
    ]
    mixed = queries[::2] + about_products
    rng.shuffle(mixed)
    return mixed


def seconds(action, *arguments):
    start = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - start


def peak_megabytes():
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, ru_maxrss starts from the parent's peak.
        return int(status.read_text().split("VmHWM:")[1].split()[0]) * 1024 / MEGABYTE
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MEGABYTE


def measure_build(root):
    from bot.knowledge import open_knowledge

    build = seconds(open_knowledge, root / "folder", root / "home")
    with (root / "folder" / "0.md").open("a", encoding="utf-8") as file:
        file.write("\n补充一句。")
    update = seconds(open_knowledge, root / "folder", root / "home")
    return {"build s": build, "build MB": peak_megabytes(), "update one file s": update}


def measure_use(root):
    from bot import Bot

    Bot(agent="offline").close()  # The small sample folder, so that every import is done.
    queries, asked = json.loads((root / "questions.json").read_text())
    start = time.perf_counter()
    bot = Bot(root / "folder", "offline")
    figures = {"reopen s": time.perf_counter() - start, "first answer s": seconds(bot.ask, asked[0])}
    searches = [seconds(bot.search, query) * 1000 for query in queries]
    answers = [seconds(bot.ask, question) * 1000 for question in asked[1:]]
    return figures | {
        "search p50 ms": statistics.median(searches),
        "answer p50 ms": statistics.median(answers),
        "answer p95 ms": statistics.quantiles(answers, n=20)[-1],
        "answering MB": peak_megabytes(),
    }


def measure_baseline(root):
    import jieba
    from langchain_community.retrievers import BM25Retriever

    jieba.setLogLevel(logging.ERROR)
    retriever = BM25Retriever.from_texts(
        json.loads((root / "texts.json").read_text()), preprocess_func=jieba.lcut, k=5
    )
    queries, _ = json.loads((root / "questions.json").read_text())
    times = [seconds(retriever.invoke, query) * 1000 for query in queries[:: QUERIES // BASELINE_QUERIES]]
    return {"BM25Retriever p50 ms": statistics.median(times), "BM25Retriever MB": peak_megabytes()}


STAGES = {"build": measure_build, "use": measure_use, "baseline": measure_baseline}


def measure(passages, per_file):
    figures = {}
    with tempfile.TemporaryDirectory() as root:
        generate(Path(root), passages, per_file)
        for stage in STAGES:
            figures |= run_stage(stage, root)
    figures["search speed-up"] = figures["BM25Retriever p50 ms"] / figures["search p50 ms"]
    return figures


def run_stage(stage, root):
    # Run from the scratch folder and without the user's settings, so that no .env or database is used.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("BOT_", "DASHSCOPE_", "QWEN_"))
    }
    environment |= {"BOT_HOME": str(Path(root, "home")), "PYTHONPATH": str(Path(__file__).parents[2])}
    environment["DASHSCOPE_HTTP_BASE_URL"] = "http://127.0.0.1:9/api/v1"
    command = [sys.executable, "-Wignore", "-m", "tests.benchmarks.scale", "--stage", stage]
    return json.loads(
        subprocess.run(command, cwd=root, env=environment, stdout=subprocess.PIPE, check=True).stdout
    )


TARGETS = {
    "search speed-up": "at least 20",
    "answer p95 ms": "about 50",
    "reopen s": "under 1",
    "build MB": "under 500",
    "answering MB": "under 500",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--per-file", type=int, default=20)
    parser.add_argument("--stage", choices=STAGES, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.stage:
        print(json.dumps(STAGES[options.stage](Path.cwd())))
        return
    sizes = (options.passages // 10, options.passages)
    small, large = (measure(size, options.per_file) for size in sizes)
    print(f"{'passages':24}{sizes[0]:>10,}{sizes[1]:>10,}{'growth':>9}  target (growth: at most 10)")
    for name, figure in large.items():
        print(
            f"{name:24}{small[name]:10.2f}{figure:10.2f}{figure / small[name]:9.1f}  {TARGETS.get(name, '')}"
        )


if __name__ == "__main__":
    main()
