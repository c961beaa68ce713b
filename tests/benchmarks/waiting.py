"""How much 200 customers who wait for a person slow the answers to others.

    python -m tests.benchmarks.waiting

Three servers are asked the same questions in turn, so that whatever else the machine does falls on all
alike. They answer without a model, whose time would hide the cost. Customers and staff make the requests
that their pages do.
"""

import asyncio
import itertools
import os
import statistics
import tempfile
import time
from collections import Counter
from contextlib import AsyncExitStack

import aiohttp

from bot.server.waiting import HOLD_SECONDS
from tests.server.harness import ServerProcess
from tests.server.staff import FROM_THE_PAGE, PASSWORD

WAITING = 200
STAFF = 3
REFRESH_SECONDS = 1.5
SECONDS = 60
TARGET = 1.2
QUESTIONS = ["Model 3 多少钱", "它的续航呢", "保修多久", "怎么预约试驾"]


async def serve(stack, **settings):
    """A client of a new server, which sees neither the user's keys nor their `.env`."""
    foreign = ("BOT_", "QWEN_", "DASHSCOPE_", "LANGSMITH_", "LANGCHAIN_")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(foreign)}
    home = stack.enter_context(tempfile.TemporaryDirectory())
    environment |= {"PYTHON_DOTENV_DISABLED": "1", "BOT_HOME": home, **settings}
    url = stack.enter_context(ServerProcess(env=environment)).wait_for_url()
    # aiohttp keeps no cookie from a bare address unless told to.
    options = {"connector": aiohttp.TCPConnector(limit=0), "cookie_jar": aiohttp.CookieJar(unsafe=True)}
    client = aiohttp.ClientSession(url, raise_for_status=True, headers=FROM_THE_PAGE, **options)
    return await stack.enter_async_context(client)


async def post(http, path, **body):
    async with http.post(path, json=body) as response:
        await response.read()
        return await response.json() if response.content_type == "application/json" else None


async def start(http):
    return (await post(http, "/api/conversations"))["conversation"]


async def wait_for_a_person(http, number, heard):
    # Spread out, as their requests then stay.
    await asyncio.sleep(number * HOLD_SECONDS / WAITING)
    conversation, version = await start(http), None
    await post(http, "/api/messages", conversation=conversation, question="转人工")
    while True:
        if news := await post(http, "/api/handover", conversation=conversation, version=version):
            version, heard[number] = news["version"], news["state"]


async def watch_the_inbox(http, number):
    await asyncio.sleep(number * REFRESH_SECONDS / STAFF)
    for count in itertools.count():
        if count % 13 == 0:
            await post(http, "/staff/api/inbox/presence", available=True)
        entries = (await (await http.get("/staff/api/inbox")).json())["entries"]
        for entry in entries[number : number + 1]:
            await (await http.get(f"/staff/api/inbox/{entry['id']}")).read()
        await asyncio.sleep(REFRESH_SECONDS)


async def time_answers(servers, seconds):
    times = {title: [] for title in servers}
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        conversations = {title: await start(http) for title, http in servers.items()}
        for question, (title, http) in itertools.product(QUESTIONS, servers.items()):
            started = time.perf_counter()
            await post(http, "/api/messages", conversation=conversations[title], question=question)
            times[title].append(time.perf_counter() - started)
    return times


async def main():
    async with AsyncExitStack() as stack:
        busy = await serve(stack, BOT_STAFF_PASSWORD=PASSWORD)
        servers = {
            "no staff page": await serve(stack),
            "nobody waiting": await serve(stack, BOT_STAFF_PASSWORD=PASSWORD),
            f"{WAITING} waiting, {STAFF} staff": busy,
        }
        await post(busy, "/staff/session", name="staff", password=PASSWORD)
        heard = {}
        pages = [asyncio.create_task(wait_for_a_person(busy, number, heard)) for number in range(WAITING)]
        pages += [asyncio.create_task(watch_the_inbox(busy, number)) for number in range(STAFF)]
        await time_answers(servers, HOLD_SECONDS + 1)
        times = await time_answers(servers, SECONDS)
        dropped = sum(not page.cancel() for page in pages)
        await asyncio.gather(*pages, return_exceptions=True)
    for title, seconds in times.items():
        median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
        figures = (
            f"mean {statistics.mean(seconds) * 1000:.1f} ms, median {median * 1000:.1f}, p95 {p95 * 1000:.1f}"
        )
        print(f"{title}: {len(seconds)} answers, {figures}")
    plain, idle, loaded = map(statistics.mean, times.values())
    print(
        f"mean: {loaded / idle:.2f}x that with nobody waiting (target {TARGET}x), "
        f"{loaded / plain:.2f}x that with no page"
    )
    print(f"customers: {dict(Counter(heard.values()))}; pages dropped: {dropped} (target 0)")


if __name__ == "__main__":
    asyncio.run(main())
