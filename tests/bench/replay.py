"""A cold replay against the `eventsourcing` library, and play at 100,000 events against play at 100."""

import tempfile
from functools import partial
from statistics import median

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

from diseases.systems import SYSTEMS
from tests.bench import campaigns
from tests.bench.measuring import COLD, compare, fresh_server, medians, megabytes, once

LONG, SHORT = 100_000, 100


class Tally(Aggregate):
    def __init__(self):
        self.total = 0

    @event("Rolled")
    def roll(self, face):
        self.total += face


def peer():
    with tempfile.TemporaryDirectory() as folder:
        app, tally = (
            Application(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": f"{folder}/db"}),
            Tally(),
        )
        for number in range(LONG - 1):
            tally.roll(number % 20)
        app.save(tally)
        return median(once(lambda: app.repository.get(tally.id)) for _ in range(3))


def cold(server, long, short):
    server.kill()
    server.start()
    short.state()  # So that the server's own start is not counted.
    return once(long.state)


def undo_recent(campaign):
    head = campaign.post("time", duration="1s")["seq"]
    campaign.post("note", text="Something since")
    return once(lambda: campaign.post("undo", event=head))


def run():
    theirs = peer()
    print(f"eventsourcing replays {LONG / theirs * 1000:,.0f} events a second")
    for rules in SYSTEMS:
        with fresh_server(COLD) as server:
            pair = long, short = [campaigns.load(server, rules, size) for size in (LONG, SHORT)]
            replay = median(cold(server, long, short) for _ in range(3))
            compare(f"{rules}: cold replay of 100,000, against eventsourcing", replay, theirs, 3, faster=True)
            print(f"{rules}: {megabytes(server):.0f} MB with it in memory")
            search = partial(server.gm.get, f"{long.pages}/history?q=nowhere")
            first_search = once(search)
            long.post("time", duration="1s")
            compare(f"{rules}: a search after the next action, against the first", once(search), first_search, None)
            quiet = campaigns.load(server, rules, LONG, sickly=False)
            lighter = median(cold(server, quiet, short) for _ in range(3))
            compare(f"{rules}:   the same with only one character ever ill", lighter, theirs, 3, faster=True)
            long.state()

            phones = {one: server.visit(one.invite("ann").url) for one in pair}
            for what, work in {
                "a sheet": lambda one, phones=phones: phones[one].get(f"{one.pages}/sheet"),
                "a history page": lambda one, gm=server.gm: gm.get(f"{one.pages}/history"),
                "an action": lambda one: one.post("time", duration="1s"),
            }.items():
                compare(
                    f"{rules}: {what} at 100,000, against 100", *medians(*(partial(work, one) for one in pair)), 1.5
                )
            undos = zip(*([undo_recent(one) for one in pair] for _ in range(41)), strict=True)
            compare(f"{rules}: a recent undo at 100,000, against 100", *map(median, undos), 1.5)

            # A note at the very start. Undoing anything weightier soon leaves the party waiting, which is quicker.
            first = long.post("note", text="Before it all", before=2)["seq"]
            undoing = once(partial(long.post, "undo", event=first))
            compare(f"{rules}: undoing the story's first event, against a cold replay", undoing, replay, 1)
            looks = [once(partial(long.get, f"/state?as_of={head}")) for head in (99_999, 50_000, 10)]
            long.post("undo", event=2)
            looks += [once(partial(long.get, f"/state?as_of={head}")) for head in (70_000, 99_000)]
            compare(f"{rules}: the slowest look at the past, against a cold replay", max(looks), replay, 1)
