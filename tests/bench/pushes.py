"""From sending an action until the last viewer has its page, as the 95th percentile."""

import asyncio
import resource
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
from websockets.asyncio.client import connect

from diseases.systems import SYSTEMS
from tests.bench import campaigns
from tests.bench.measuring import compare, fresh_server, megabytes, p95
from tests.servers import free_port, until

WARM_UP, ROUNDS = 5, 200


async def opened(requests, greets=True):
    sockets = [await connect(**request, ping_interval=None, max_size=None) for request in requests]
    for socket in sockets if greets else ():
        await socket.recv()
    return sockets


async def latencies(*tables):
    """The p95 of each table, given as its sockets and its action. They take turns, as the machine's speed drifts."""
    times = [[] for _ in tables]
    for _ in range(WARM_UP + ROUNDS):
        for (sockets, act), taken in zip(tables, times, strict=True):
            await asyncio.sleep(0.02)
            start = time.perf_counter()
            acting = asyncio.get_running_loop().run_in_executor(None, act)
            for socket in sockets:
                await socket.recv(decode=False)
            taken.append((time.perf_counter() - start) * 1000)
            await acting
    await closed(socket for sockets, _ in tables for socket in sockets)
    return [p95(taken[WARM_UP:]) for taken in times]


async def closed(sockets):
    await asyncio.gather(*(socket.close() for socket in sockets))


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


def village_of(server, rules):
    village = server.api.campaign(rules)
    people = [village.post("character", name=f"v{n}", group=f"house {n // 5}")["id"] for n in range(200)]
    return village, [server.visit(village.invite(who).url).socket_request(village, "sheet") for who in people]


def minute_of(campaign):
    """An action that changes every viewer's page."""
    return lambda: campaign.post("time", duration="1 min")


async def measure():
    with stock_server() as (stock, stock_act), fresh_server() as server, fresh_server() as busy:

        async def against_stock(requests, campaign):
            ours = await opened(requests), minute_of(campaign)
            return await latencies(ours, (await opened([stock] * len(requests), greets=False), stock_act))

        for rules in SYSTEMS:
            campaign = campaigns.load(server, rules, 1000)
            table = table_of(server, campaign)
            compare(f"{rules}: a GM and five players, against stock", *await against_stock(table, campaign), 1.3)
            village, each = village_of(server, rules)
            times = await against_stock(each, village)
            compare(f"{rules}: 200 players with a different sheet each, against stock", *times, 5, faster=True)

        times = await against_stock([table[n % 6] for n in range(200)], campaign)
        compare(f"{rules}: 200 viewers of six pages, against stock", *times, 5, faster=True)
        for number in range(200):
            village.post("ruling", character=f"v{number}", disease=SYSTEMS[rules].epidemic, stage=1)
        times = await against_stock(each, village)
        compare(f"{rules}: 200 different sheets, all ill, against stock", *times, 5, faster=True)

        idle = await opened([one for _ in range(200) for one in table_of(busy, campaigns.load(busy, "wounds", 100))])
        twins = {host: campaigns.load(host, "wounds", 1000) for host in (busy, server)}
        times = await latencies(*[(await opened(table_of(host, one)), minute_of(one)) for host, one in twins.items()])
        compare("One table beside 200 others (1,200 sockets), against alone", *times, 1.5)
        compare(f"Memory with those {len(idle):,} sockets, against the limit", megabytes(busy), 300, 1, "MB")
        await closed(idle)


def run():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 8192), most_files))
    asyncio.run(measure())
