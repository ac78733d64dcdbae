"""From sending an action until the last viewer has its page."""

import asyncio
import resource
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from websockets.asyncio.client import connect

from tests.bench import campaigns
from tests.bench.measuring import compare, fresh_server, megabytes, p95
from tests.servers import free_port, until

ROUNDS = 100


async def opened(requests, greets):
    sockets = [await connect(**request, ping_interval=None, max_size=None) for request in requests]
    for socket in sockets if greets else ():
        await socket.recv()
    return sockets


async def latency(requests, act, greets=True):
    sockets, times = await opened(requests, greets), []
    for _ in range(ROUNDS + 5):
        await asyncio.sleep(0.02)
        start = time.perf_counter()
        acting = asyncio.get_running_loop().run_in_executor(None, act)
        for socket in sockets:
            await socket.recv(decode=False)
        times.append((time.perf_counter() - start) * 1000)
        await acting
    await asyncio.gather(*(socket.close() for socket in sockets))
    return p95(times[5:])


@contextmanager
def stock_server():
    port, here = free_port(), Path(__file__).parent
    command = [
        sys.executable,
        "-m",
        "daphne",
        "-v",
        "0",
        "-b",
        "127.0.0.1",
        "-p",
        str(port),
        "stock_channels:application",
    ]
    with subprocess.Popen(command, cwd=here) as process, httpx.Client(trust_env=False) as http:

        def act():
            with suppress(httpx.ConnectError):
                return http.get(f"http://127.0.0.1:{port}/act")

        try:
            until(act)
            yield {"uri": f"ws://127.0.0.1:{port}/live", "proxy": None}, act
        finally:
            process.kill()


def table_of(server, campaign):
    """A GM and five players, each of whom sees a different page."""
    players = [server.visit(campaign.invite(who).url).socket_request(campaign, "sheet") for who in campaigns.PARTY[:5]]
    return [server.gm.socket_request(campaign, "table"), *players]


async def measure():
    with stock_server() as (request, act):
        stock = {count: await latency([request] * count, act, greets=False) for count in (6, 200)}
    with fresh_server() as server:
        campaign = campaigns.load(server, "wounds", 1000)
        table = table_of(server, campaign)

        def act():
            campaign.post("time", duration="1 min")

        alone = await latency(table, act)
        compare("A GM and five players, p95, against stock Channels", alone, stock[6], 2)
        crowd = await latency([table[n % 6] for n in range(200)], act)
        compare("200 viewers of those six pages, p95, against stock Channels", crowd, stock[200], 5, faster=True)
        others = [request for _ in range(200) for request in table_of(server, campaigns.load(server, "wounds", 100))]
        idle = await opened(others, greets=True)
        compare("One table beside 200 others (1,200 sockets), against alone", await latency(table, act), alone, 1.5)
        compare(f"Memory with those {len(idle):,} sockets, against the limit", megabytes(server), 300, 1, "MB")
        await asyncio.gather(*(socket.close() for socket in idle))

        village = server.api.campaign("wounds").add(*campaigns.PARTY)
        people = [village.post("character", name=f"v{n}", group=f"house {n // 5}")["id"] for n in range(200)]
        each = [server.visit(village.invite(who).url).socket_request(village, "sheet") for who in people]
        distinct = await latency(each, lambda: village.post("time", duration="1 min"))
        compare("200 players with a different sheet each, p95, against stock", distinct, stock[200], 5, faster=True)


def run():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    asyncio.run(measure())
