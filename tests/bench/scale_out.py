"""PostgreSQL and Redis, on the same machine: an action, a push between workers, and a second worker."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial

import psycopg

from tests.bench import campaigns
from tests.bench.measuring import compare, fresh_server, medians
from tests.bench.pushes import latencies, minute_of, opened, table_of
from tests.clients import Campaign
from tests.server.test_scale_out import POSTGRES, Redis
from tests.servers import Server

TABLES = 8
SECONDS = 10


def actions_a_second(tables):
    """Each table acts again as soon as it is answered."""

    def play(campaign):
        done = 0
        while time.monotonic() < deadline:
            minute_of(campaign)()
            done += 1
        return done

    deadline = time.monotonic() + SECONDS
    with ThreadPoolExecutor(len(tables)) as pool:
        return sum(pool.map(play, tables)) / SECONDS


async def across_workers(one, other):
    near, far = (campaigns.load(one, "wounds", 1000) for _ in range(2))
    return await latencies(
        (await opened(table_of(one, far)), minute_of(Campaign(other.api, far.id))),
        (await opened(table_of(one, near)), minute_of(near)),
    )


def run():
    if not POSTGRES:
        print("Skipped: it needs redis-server, and PLAGUEBOOK_TEST_POSTGRES as in .ci/run.")
        return
    with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as admin:
        admin.execute("DROP DATABASE IF EXISTS plaguebook_bench WITH (FORCE)")
        admin.execute("CREATE DATABASE plaguebook_bench")
    with ExitStack() as running:
        redis = Redis()
        running.callback(redis.stop)
        sqlite = running.enter_context(fresh_server())
        shared = {"database_url": f"{POSTGRES}/plaguebook_bench", "redis_url": redis.url}
        one, other = (running.enter_context(Server(sqlite.data, **shared)) for _ in range(2))
        actions = [partial(campaigns.load(host, "wounds", 1000).post, "time", duration="1s") for host in (one, sqlite)]
        compare("An action on PostgreSQL and Redis, against SQLite", *medians(*actions), None)
        compare(
            "A push to six from another worker, p95, against the same", *asyncio.run(across_workers(one, other)), None
        )
        ids = [campaigns.load(one, "wounds", 1000).id for _ in range(TABLES)]
        alone = actions_a_second([Campaign(one.api, id_) for id_ in ids])
        shared_out = actions_a_second([Campaign((one, other)[n % 2].api, id_) for n, id_ in enumerate(ids)])
        compare(f"Actions a second at {TABLES} tables on two workers, against one", shared_out, alone, None, "/s")
