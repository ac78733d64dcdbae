import resource
import sqlite3
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import httpx
import psutil
import pytest

from tests.servers import until

HOUR = {"type": "time", "duration": "1h"}
PEOPLE = ["a", "b", "c"]


def exposure(source):
    """An action of four events: itself, and a hidden roll for each of three who cannot fail it."""
    return {
        "type": "exposure",
        "characters": PEOPLE,
        "disease": "spore-fever",
        "dc": 0,
        "secret": True,
        "source": source,
    }


def sql(server, script):
    with closing(sqlite3.connect(server.database)) as database:
        database.executescript(script)


def assert_cache_agrees_with_log(server, campaign):
    warm = campaign.state(), campaign.events()
    server.kill()
    server.start()
    assert (campaign.state(), campaign.events()) == warm
    server.run("verify")


def test_killed_again_and_again_under_eight_writers_it_keeps_each_action_whole_and_once(own_server):
    campaign, finished, acknowledged, retries = own_server.api.campaign().add(*PEOPLE), threading.Event(), {}, []

    def write(writer):
        for number in count():
            key = f"{writer}-{number}"
            while key not in acknowledged:
                try:
                    acknowledged[key] = campaign.api.ok(
                        "POST", f"{campaign.path}/events", exposure(key), Idempotency_Key=key
                    )
                except httpx.TransportError:
                    retries.append(key)
                    time.sleep(0.05)
            if finished.is_set():
                return

    with ThreadPoolExecutor(8) as pool:
        writers = [pool.submit(write, writer) for writer in range(8)]
        try:
            for _ in range(5):
                goal = len(acknowledged) + 25
                until(lambda goal=goal: len(acknowledged) >= goal)
                own_server.kill()
                own_server.start()
        finally:
            finished.set()
    for writer in writers:
        writer.result()
    events = [event for event in campaign.events() if event["type"] in ("exposure", "roll")]
    assert len(set(retries)) >= 8
    assert Counter(event["source"] for event in events if "source" in event) == Counter(list(acknowledged))
    assert sorted(events, key=str) == sorted((e for reply in acknowledged.values() for e in reply["events"]), key=str)
    assert set(Counter(event["action"] for event in events).values()) == {4}
    head = campaign.state()["seq"]
    for key in set(retries):
        assert campaign.send(exposure(key), Idempotency_Key=key).json() == acknowledged[key]
    assert campaign.state()["seq"] == head
    own_server.run("verify")


def test_a_failure_at_any_write_of_an_action_gives_a_clear_error_and_stores_none_of_it(own_server):
    campaign = own_server.api.campaign().add(*PEOPLE)
    head, fail = campaign.state()["seq"], "SELECT RAISE(ABORT, 'injected')"
    faults = [("UPDATE ON campaign_campaign", fail), ("INSERT ON campaign_request", fail)]
    faults += [(f"INSERT ON campaign_event WHEN NEW.seq = {head + n}", fail) for n in (1, 2, 4)]
    # A dangling reference is found only by the COMMIT.
    faults += [("UPDATE ON campaign_campaign", "INSERT INTO campaign_request VALUES ('k', 'c', 1, 'nowhere')")]
    for when, what in faults:
        sql(own_server, f"CREATE TRIGGER fault BEFORE {when} BEGIN {what}; END")
        reply = campaign.send(exposure("x"), Idempotency_Key="k")
        assert (reply.status_code, campaign.state()["seq"]) == (503, head), when
        assert "Nothing was saved" in reply.json()["detail"]
        sql(own_server, "DROP TRIGGER fault")
    assert len(campaign.send(exposure("x"), Idempotency_Key="k").json()["events"]) == 4
    assert_cache_agrees_with_log(own_server, campaign)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="only Linux can limit a running process's files")
def test_a_full_disk_gives_a_clear_error_and_play_goes_on_once_there_is_room(own_server):
    campaign, process = own_server.api.campaign().add(*PEOPLE), psutil.Process(own_server.process.pid)
    head, unlimited = campaign.state()["seq"], process.rlimit(resource.RLIMIT_FSIZE)
    process.rlimit(
        resource.RLIMIT_FSIZE, (own_server.database.with_suffix(".sqlite3-wal").stat().st_size, unlimited[1])
    )
    reply = campaign.send(exposure("x"))
    assert (reply.status_code, campaign.state()["seq"]) == (503, head)
    assert "disk is full" in reply.json()["detail"]
    process.rlimit(resource.RLIMIT_FSIZE, unlimited)
    assert campaign.post(**exposure("x"))["seq"] == head + 1
    assert_cache_agrees_with_log(own_server, campaign)


def test_a_locked_database_gives_a_clear_error_and_can_still_be_read(own_server):
    campaign = own_server.api.campaign()
    with closing(sqlite3.connect(own_server.database)) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        reply = campaign.send(HOUR)
        assert (reply.status_code, campaign.state()["clock"]) == (503, 0)
        assert "locked" in reply.json()["detail"]
    campaign.post(**HOUR)
    assert_cache_agrees_with_log(own_server, campaign)


def test_when_two_answer_one_check_at_once_one_roll_is_stored_and_the_other_is_told_why(campaign):
    player = campaign.invite("valen")
    for _ in range(10):
        head = campaign.post("exposure", characters=["valen"], disease="spore-fever")["seq"]
        roll = {"type": "roll", "check": campaign.check("valen")["id"], "dice": [20]}
        with ThreadPoolExecutor(2) as pool:
            won, lost = sorted(
                pool.map(lambda who, roll=roll: who.send(roll), (campaign, player)), key=lambda r: r.status_code
            )
        assert (won.status_code, lost.status_code, campaign.state()["seq"]) == (201, 409, head + 1)
        assert "rolled already" in lost.json()["detail"]


def test_a_double_tap_on_a_form_is_one_event(server, campaign):
    gm = server.gm
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: gm.submit(f"{campaign.pages}/do/time", key="tap", duration="1h"), range(4)))
    assert ({reply.status_code for reply in replies}, campaign.state()["clock"]) == ({204}, 3600)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="only Linux can limit a running process's files")
def test_an_import_on_a_full_disk_says_so(own_server):
    api, gm, file = own_server.api, own_server.gm, b"x" * 4 * 2**20
    psutil.Process(own_server.process.pid).rlimit(resource.RLIMIT_FSIZE, (2**20, 2**20))
    for reply in (api.call("POST", "/imports", file), gm.submit("/campaigns/import", {"file": file})):
        assert (reply.status_code, "disk is full" in reply.text) == (503, True)


def test_an_export_that_cannot_be_finished_leaves_no_file(own_server):
    campaign = own_server.api.campaign()
    for _ in range(30):
        campaign.post("note", text="x" * 4000)
    own_server.command = ["prlimit", "--fsize=65536", *own_server.command]
    assert "File too large" in own_server.run("export", campaign.id, "out.jsonl", check=False).stderr
    assert not (own_server.data / "out.jsonl").exists()
