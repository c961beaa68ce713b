"""The CPU that a turn takes: against the first release, and for the costliest messages.

The release's code comes from git, and runs on its own sample in a process of its own, by turns with today's.
"""

import gc
import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

RELEASE = "0fb2d47"
ROOT = Path(__file__).parents[2]
ROUNDS = 5
WIDE_COLUMNS = 990


def milliseconds(work, *arguments, **options):
    start = time.process_time()
    work(*arguments, **options)
    return 1000 * (time.process_time() - start)


def ordinary_turns(bot):
    """Each is new to the bot: the turns that warm it up are the same questions in other words."""
    lines = (ROOT / "tests/fixtures/cases/tesla.jsonl").read_text("utf-8").splitlines()
    turns = [(case["id"], turn["q"]) for case in map(json.loads, lines) for turn in case["turns"]]
    bot.warm_up()
    for session, question in turns:
        bot.ask(f"请问{question}", session=f"warm-{session}")
    # As the server does. One full collection of what was imported would outweigh a third of these turns.
    gc.collect()
    gc.freeze()
    return statistics.mean(milliseconds(bot.ask, question, session=session) for session, question in turns)


class ScriptedModel:
    """A tape that says what the offline agent said, so that only the bot's own work is timed."""

    replaying = True

    def __init__(self, offline_bot, model_bot_for):
        self.drafts = {}
        self.offline, self.bot = offline_bot, model_bot_for(self)
        self.warm_up = self.bot.warm_up

    def play(self, prompt):
        from bot.models.tape import Completion

        return Completion(f"Final Answer: {self.draft}")

    def ask(self, question, session):
        """The first round, which warms the bot up, also learns what to say in the second."""
        key = session.removeprefix("warm-"), question.removeprefix("请问")
        if key not in self.drafts:
            self.drafts[key] = self.offline.ask(question, session=session).answer
        self.draft = self.drafts[key]
        return self.bot.ask(question, session=session)


def in_a_process(source, home, mode):
    environment = {**os.environ, "PYTHONPATH": str(source), "BOT_HOME": home}
    done = subprocess.run(
        [sys.executable, "-P", __file__, mode], env=environment, capture_output=True, check=True
    )
    return float(done.stdout)


def against_the_release(home):
    archive = subprocess.run(
        ["git", "archive", RELEASE, "bot", "prompts", "data"], cwd=ROOT, capture_output=True, check=False
    )
    if archive.returncode:
        print(f"This copy has no commit {RELEASE} to compare with. Run it in a full clone.")
        return
    with tempfile.TemporaryDirectory() as release, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(release, filter="data")
        for mode, title in (("--ordinary", "An ordinary turn"), ("--scripted", "With a scripted model")):
            pairs = [[in_a_process(source, home, mode) for source in (release, ROOT)] for _ in range(ROUNDS)]
            before, now = (statistics.median(times) for times in zip(*pairs, strict=True))
            print(f"{title}: {now:.2f} ms, {now / before:.2f}× the release's {before:.2f} ms (target: 0.7×)")


def costliest(bot):
    from tests.support.costly_messages import costly_messages

    ordinary = ordinary_turns(bot)
    # The least of three, each new to the bot, since one run may meet the garbage collector.
    variants = zip(*([message[cut:] for message in costly_messages(cut)] for cut in range(3)), strict=True)
    cost, message = max((min(milliseconds(bot.ask, it) for it in three), three[0]) for three in variants)
    print(f"The costliest message, {message[:8]!r}…: {cost / ordinary:.1f} ordinary turns (target: 20)")
    history = [(f"Model Y买{count}台多少钱", "Model Y的价格是26.39-36.39万元。") for count in range(2, 22)]
    grown = [
        milliseconds(bot.ask, "续航呢", history=history[:length]) for length in range(1, len(history) + 1)
    ]
    print(
        f"A turn with a growing client history: {statistics.median(grown[10:]) / ordinary:.1f} ordinary turns"
    )


def wide_comparison(bot_for):
    with tempfile.TemporaryDirectory() as folder:
        header = ["名称", "价格", *(f"参数{number}" for number in range(WIDE_COLUMNS))]
        rows = [
            [f"晨风 A{row}", str(100 * row), *(str(row * n) for n in range(WIDE_COLUMNS))]
            for row in (1, 2, 3)
        ]
        (Path(folder) / "产品.csv").write_text("\n".join(map(",".join, [header, *rows])), "utf-8")
        with bot_for(folder) as bot:
            bot.warm_up()
            cost = milliseconds(bot.ask, "A1和A2有什么区别")
    print(f"Comparing two rows of {WIDE_COLUMNS} columns: {cost:.0f} ms")


def main():
    from bot import Bot

    def bot_for(folder=None):
        return Bot(data=folder, agent="offline", log=False)

    os.environ["PYTHON_DOTENV_DISABLED"] = "1"
    if "--ordinary" in sys.argv:
        with bot_for() as bot:
            print(ordinary_turns(bot))
        return
    if "--scripted" in sys.argv:
        print(ordinary_turns(ScriptedModel(bot_for(), lambda tape: Bot(agent="react", tape=tape, log=False))))
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ["BOT_HOME"] = home
        against_the_release(home)
        with bot_for() as bot:
            costliest(bot)
        wide_comparison(bot_for)


if __name__ == "__main__":
    main()
