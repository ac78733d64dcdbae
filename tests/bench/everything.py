"""Every other page, API call and command, at a usual size and at ten times that."""

import time
from functools import partial

from tests.bench import campaigns
from tests.bench.measuring import fresh_server, medians, once

SIZES = ((2_000, 20), (20_000, 200))  # Events, and villagers.
PAGES = (
    "table table?group=Village table?as_of=900 character?id=ann characters/ann/forecast?carer=bo display history "
    "history?before=900 history?character=ann&status=undone history?disease=cold history?q=nowhere "
    "history.csv verify recap town "
    "library library/odds?id=influenza library/edit?id=cold people settings do/exposure pass-time events/900/undo"
)


def timings(events, villagers):
    with fresh_server() as server:
        campaign, gm, found = campaigns.load(server, "wounds", events), server.gm, {}
        roster = "name,group,auto roll\n" + "".join(f"v{n},Village,yes\n" for n in range(villagers))
        found["page: roster import"] = once(
            lambda: gm.submit(f"{campaign.pages}/roster", {"file": roster.encode()}, confirm=1)
        )
        campaign.post("exposure", characters=[f"v{n}" for n in range(villagers)], disease="influenza")
        campaign.post("ruling", character="ann", disease="influenza", stage=2)
        player = campaign.invite("ann")
        works = {f"page: {page}": partial(gm.get, f"{campaign.pages}/{page}") for page in PAGES.split()}
        reads = [
            "/state",
            "/events?limit=1000",
            "/events?character=ann",
            "/cases",
            "/export",
            "/verify",
            "/diseases",
            "/characters/ann/forecast",
        ]
        works |= {f"API: {path}": partial(campaign.get, path) for path in reads}
        works |= {f"API, as a player: {path}": partial(player.get, path) for path in ("/state", "/events?after=99999")}
        for what, work in works.items():
            # The first is the one that a person waits for; later ones may find the answer in memory.
            found[what] = max(once(work), *medians(work, runs=3))
        file = campaigns.export("wounds", events, True)
        found["API: import"] = once(lambda: server.api.call("POST", "/imports", file))
        found["API: new campaign"] = once(server.api.campaign)
        saved = server.data / "out.jsonl"
        for command in (
            ["token", "Ada"],
            ["export", campaign.id, saved],
            ["import", saved],
            ["verify"],
            ["backup"],
            ["demo"],
        ):
            found[f"command: {command[0]}"] = once(partial(server.run, *command))
        server.kill()
        start = time.perf_counter()
        server.start()
        campaign.state()
        found["command: serve, until the campaign's state"] = (time.perf_counter() - start) * 1000
        return found


def run():
    usual, large = (timings(*size) for size in SIZES)
    print(f"{'ms':52}" + "".join(f"{events:>8,} events" for events, _ in SIZES))
    for what in usual:
        print(f"{what:52}{usual[what]:15.0f}{large[what]:15.0f}")
