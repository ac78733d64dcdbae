"""Two real server processes on PostgreSQL and Redis."""

import os
import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from random import Random

import psutil
import psycopg
import pytest
from asgiref.sync import async_to_sync
from channels_redis.pubsub import RedisPubSubChannelLayer

from campaign.eventstore.notices import GROUP
from tests.clients import Campaign
from tests.servers import WITHOUT_HEARTBEAT, Server, free_port, page_with, until

POSTGRES = os.environ.get("PLAGUEBOOK_TEST_POSTGRES")
pytestmark = pytest.mark.skipif(
    not (POSTGRES and shutil.which("redis-server")),
    reason="needs redis-server, and PLAGUEBOOK_TEST_POSTGRES as in .ci/run",
)


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        until(lambda: self.ask("PING"))

    def ask(self, command):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)) as connection:
            connection.sendall(f"{command}\r\n".encode())
            return connection.recv(10_000).decode()

    def has_listener(self):
        return GROUP in self.ask("PUBSUB CHANNELS")

    def stop(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(scope="module")
def redis():
    running = Redis()
    yield running
    running.stop()


@pytest.fixture(scope="module")
def hosts(redis, tmp_path_factory):
    with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as admin:
        admin.execute("DROP DATABASE IF EXISTS plaguebook_scale_test WITH (FORCE)")
        admin.execute("CREATE DATABASE plaguebook_scale_test")
    data, shared = (
        tmp_path_factory.mktemp("hosts"),
        {"database_url": f"{POSTGRES}/plaguebook_scale_test", "redis_url": redis.url},
    )
    with Server(data, **shared) as one, Server(data, "--workers", "2", **shared) as other:
        yield one, other


@pytest.fixture
def both(hosts):
    """One campaign, through each host."""
    here = hosts[0].api.campaign().add("Valen")
    return here, Campaign(hosts[1].api, here.id)


def test_a_write_on_one_host_reaches_a_socket_on_the_other_through_redis(hosts, redis, both):
    listener = Server(hosts[0].data, command=WITHOUT_HEARTBEAT)
    listener.env = hosts[0].env
    with listener, listener.visit(both[0].invite("valen").url).watch(both[0], "sheet") as sheet:
        sheet.recv(10)
        until(redis.has_listener)
        for hour in range(9, 14):
            both[hour % 2].post("time", duration="1h")
            assert f"Day 1, {hour:02}:00" in sheet.recv(10)


def test_racing_writers_on_two_hosts_get_gapless_numbers_and_a_shared_key_appends_once(both):
    head = both[0].state()["seq"]

    def write(number):
        reply = both[number % 2].send({"type": "time", "duration": "1h"}, Idempotency_Key=str(number // 2))
        return reply.json()["events"][0]["seq"]

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(write, range(160))) == sorted([*range(head + 1, head + 81)] * 2)
    assert both[0].state() == both[1].state()
    assert both[0].get("/verify")["intact"]


def test_repeated_and_reordered_notices_leave_a_page_as_a_reload_would(hosts, redis, both):
    other = hosts[0].api.campaign()

    @async_to_sync
    async def notify(campaigns):
        layer = RedisPubSubChannelLayer(hosts=[redis.url])
        for campaign in campaigns:
            await layer.group_send(GROUP, {"type": "look.again", "campaign": campaign.id, "seats_changed": False})
        await layer.flush()

    with hosts[0].gm.watch(both[0], "table") as table:
        until(redis.has_listener)
        for round_ in range(5):
            notify(Random(round_).choices([both[0], other], k=30))
            both[1].post("note", text=f"Round {round_}")
            notify([both[0]] * 30)
            assert page_with(table, f"Round {round_}") == hosts[0].gm.fragment(both[0], "table")


def test_a_redis_restart_loses_no_event_and_leaves_no_sheet_stale(hosts, redis, both):
    phone = hosts[0].visit(both[0].invite("valen").url)
    with phone.watch(both[0], "sheet") as sheet:
        sheet.recv(10)
        redis.stop()
        both[1].post("time", duration="1h")
        assert page_with(sheet, "Day 1, 09:00")
        redis.start()
        until(redis.has_listener)
        both[1].post("time", duration="1h")
        assert page_with(sheet, "Day 1, 10:00") == phone.fragment(both[0], "sheet")


def test_a_redis_outage_is_one_line_in_the_log(hosts, redis, both):
    server = Server(hosts[0].data)
    server.env = hosts[0].env
    with server, server.visit(both[0].invite("valen").url).watch(both[0], "sheet") as sheet:
        sheet.recv(10)
        until(redis.has_listener)
        before = server.output
        redis.stop()
        for hour in (9, 10):
            Campaign(server.api, both[0].id).post("time", duration="1h")
            page_with(sheet, f"Day 1, {hour:02}:00")
        redis.start()
        (line,) = server.output.removeprefix(before).splitlines()
    assert line.startswith("Redis cannot be reached")


def test_a_queue_at_one_table_leaves_connections_for_the_others(hosts, both):
    busy, other = both[0], hosts[0].api.campaign()
    with ThreadPoolExecutor(20) as pool, psycopg.connect(f"{POSTGRES}/plaguebook_scale_test") as long_action:
        long_action.execute("SELECT 1 FROM campaign_campaign WHERE id = %s FOR UPDATE", [busy.id])
        queued = [pool.submit(busy.post, "time", duration="1h") for _ in range(20)]
        until(lambda: psutil.Process(hosts[0].process.pid).num_threads() > 20)
        for _ in range(20):
            other.post("time", duration="1h")
        assert hosts[0].http.get("/healthz").status_code == 200
        assert not any(one.done() for one in queued)
    assert busy.state()["clock"] == other.state()["clock"]
