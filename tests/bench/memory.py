"""What the server holds, and the cliffs that would come of holding too much or too little."""

import time
import tracemalloc
from functools import partial

from diseases.engine.actions import Action
from diseases.systems import SYSTEMS
from tests.bench import campaigns
from tests.bench.measuring import COLD, compare, fresh_server, medians, megabytes, once
from tests.bench.replay import LONG, SHORT, cold
from tests.servers import MANAGE
from tests.tables import Table

REPAIRS = 13
VERY_LONG = 430_000


def roster(rules, size):
    with fresh_server() as server:
        campaign, gm = server.api.campaign(rules), server.gm
        file = "name,group\n" + "".join(f"v{n},Village\n" for n in range(size))
        gm.submit(f"{server.api.campaign(rules).pages}/roster", {"file": b"name\nAnn"}, confirm=1)  # Loads the code.
        before = megabytes(server)
        assert gm.submit(f"{campaign.pages}/roster", {"file": file.encode()}, confirm=1).status_code == 204
        return megabytes(server) - before


def held(rules, size):
    """What the game itself keeps. The server's resident size hides a small roster in what it had spare."""
    table = Table(rules)
    people = [table.event("character", name=f"v{n}", group="Village") for n in range(size)]
    tracemalloc.start()
    table.act(Action.play, *people)
    kept, _peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept / 2**20


def after_a_restart(server, long, rules):
    phone = server.visit(long.invite("ann").url)
    server.kill()
    server.command = MANAGE
    server.start()
    time.sleep(5)
    sheet = partial(phone.get, f"{long.pages}/sheet")
    first = once(sheet)
    compare(f"{rules}: the first sheet 5 s after a restart, against a warm one", first, *medians(sheet), 2)


def after_old_repairs(server, long, rules, replay):
    """Each corrects a note at the very start, so the whole campaign is replayed, and a night is played after it."""
    note = long.post("note", text="Before it all", before=2)["seq"]
    one_copy = megabytes(server)
    for number in range(REPAIRS):
        long.post("correction", event=note, changes={"text": f"Version {number}"})
        long.post("rest", duration="8h")
        long.api.call("POST", f"{long.path}/roll-all")
    for page in ("history", "history?character=ann"):
        taken = once(partial(server.gm.get, f"{long.pages}/{page}"))
        compare(f"{rules}: {page} after {REPAIRS} old repairs, against a cold replay", taken, replay, 0.5)
    compare(f"{rules}:   memory then, against after the first", megabytes(server), one_copy, 1.5, "MB")


def beside_another_table():
    with fresh_server() as server:
        long, other = (campaigns.load(server, "wounds", size) for size in (VERY_LONG, SHORT))
        sheet = partial(server.visit(long.invite("ann").url).get, f"{long.pages}/sheet")
        (alone,) = medians(sheet)
        _, beside = medians(other.state, sheet)
        compare(f"A sheet at {VERY_LONG:,} after another table's request, against alone", beside, alone, 1.5)


def run():
    for rules in SYSTEMS:
        compare(f"{rules}: memory for 5,000 characters, against 500", roster(rules, 5000), roster(rules, 500), 12, "MB")
        compare(f"{rules}:   what the game itself keeps of them", held(rules, 5000), held(rules, 500), 12, "MB")
        with fresh_server(COLD) as server:
            long, short = (campaigns.load(server, rules, size) for size in (LONG, SHORT))
            replay = cold(server, long, short)
            after_a_restart(server, long, rules)
            after_old_repairs(server, long, rules, replay)
    beside_another_table()
