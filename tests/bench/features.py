"""Pasting, towns, What if and acting on many, through their pages, at a usual size and at ten times that."""

from functools import partial

from diseases.systems import SYSTEMS
from tests.bench import towns
from tests.bench.measuring import fresh_server, once

BLOCK = (
    "Newt {0} Venom (poison) Saving Throw DC 19 Fortitude; Maximum Duration 4 rounds; "
    "Stage 1 1d6 poison damage (1 round); Stage 2 2d6 poison damage and sickened 1 (1 round)\n\n"
)
SIZES = (1, 10)
BLOCKS = 20
VILLAGERS = 200


def pasting(server, times):
    campaign = server.api.campaign("pf2e")
    text = "".join(BLOCK.format(number) for number in range(BLOCKS * times))
    paste = partial(server.gm.submit, f"{campaign.pages}/library/paste", text=text)
    return {
        "paste: preview": once(paste),
        "paste: through the API": once(
            partial(server.api.call, "POST", f"{campaign.path}/diseases/read", {"text": text})
        ),
        "paste: add": once(partial(paste, confirm=1)),
        "paste: the library afterwards": once(partial(server.gm.get, f"{campaign.pages}/library")),
    }


def in_a_town(server, rules, times):
    gm, size, disease = server.gm, VILLAGERS * times, SYSTEMS[rules].epidemic
    found = {}

    def submit(what, path, **form):
        found[what] = once(partial(gm.submit, f"{campaign.pages}/{path}", **form))

    def look(what, path):
        found[what] = once(partial(gm.get, f"{campaign.pages}/{path}"))

    campaign = server.api.campaign(rules)
    roster = "name,group,auto roll\n" + "".join(f"v{n},Q{n // towns.QUARTER},yes\n" for n in range(size))
    submit("roster: import", "roster", files={"file": roster.encode()}, confirm=1)
    for quarter in range(size // towns.QUARTER):
        campaign.post("group", name=f"Q{quarter}", meetings=3)
    towns.dig_well(campaign, rules)
    found["town: 30 days"] = sum(towns.travel(server, campaign, "30d"))
    look("town: its page", "town")
    look("town: the table", "table")
    submit("what if: the first answer", "what-if", seal="source Well")
    campaign = towns.town(server, rules, size)  # In which nobody has died yet.
    everyone = [f"v{n}" for n in range(size)]
    submit("many: expose all", "do/exposure", characters=everyone, disease=disease)
    submit("many: give all a modifier", "many/modify", characters=everyone, name="Tonic", bonus=1)
    look("many: the dialog", "many/cure")
    submit("many: cure all", "many/cure", characters=everyone, disease=disease)
    submit("many: make all immune", "many/immunise", characters=everyone, disease=disease)
    submit("many: move all", "many/move", characters=everyone, group="Pesthouse")
    found["many: undo that"] = once(partial(campaign.post, "undo", event=campaign.state()["seq"], whole_action=True))
    return found


def timings(times):
    with fresh_server() as server:
        by_system = [in_a_town(server, rules, times) for rules in SYSTEMS]
        return pasting(server, times) | {what: max(one[what] for one in by_system) for what in by_system[0]}


def run():
    usual, large = map(timings, SIZES)
    print(f"ms in the slowest system: {BLOCKS} stat blocks or {VILLAGERS} villagers, and ten times as many")
    for what in usual:
        print(f"{what:52}{usual[what]:15.0f}{large[what]:15.0f}")
