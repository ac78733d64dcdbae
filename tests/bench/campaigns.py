"""Long campaigns, made up by playing the real rules: six characters, much illness, and a repair now and then."""

from functools import cache
from random import Random

from campaign.eventstore import chain, transfer
from diseases.events import records
from tests import improvising
from tests.clients import Campaign
from tests.tables import Table

PARTY = ["ann", "bo", "cy", "di", "ed", "flo"]


def _next_event(table, chance, sickly):
    game, system = table.game, table.system
    if game.state.stops:
        return improvising.roll(table, chance)
    if dead := [who for who, sheet in game.state.sheets.items() if not sheet.alive]:
        return {"type": "character_change", "character": dead[0], "alive": True}
    last = game.log[game.head].event
    if last.type in ("character_change", "cure") and (infections := game.sheet(last.character).infections):
        # Whoever is raised or cured is rid of everything, or they would only die again at the next check.
        return {"type": "cure", "character": last.character, "disease": infections[0].disease.id}
    who, carer = chance.sample(PARTY, 2) if sickly else PARTY[:2]
    # Diseases that leave no lasting immunity, or the party would soon have nothing left to roll for.
    disease = chance.choice([one.id for one in system.starters if one.immunity is False])
    care = [records.dump(one) for one in system.useful_care(game.sheet(who), carer)] or [
        {"type": "treatment", "character": who, "points": 1}
    ]
    recent = game.head - chance.randrange(20)
    choices = [
        (20, {"type": "rest", "duration": "8h"}),
        (20, {"type": "time", "duration": f"{chance.randint(1, 16)}h", "strenuous": [who]}),
        (
            14,
            {
                "type": "exposure",
                "characters": [who, carer][: 1 + sickly],
                "disease": disease,
                "secret": chance.random() < 0.3,
            },
        ),
        (5 * sickly, {"type": "contact", "characters": chance.sample(PARTY, 3), "secret": False}),
        (12, care[0]),
        (8, {"type": "cure", "character": who, "disease": disease}),
        (2, {"type": "note", "text": f"On day {game.state.clock // 86400} it rained."}),
        (1 if recent > 40 else 0, {"type": "undo", "event": recent}),
        (2 if recent > 40 else 0, {"type": "correction", "event": recent, "changes": {"duration": "2h"}}),
    ]
    return chance.choices([event for _, event in choices], [weight for weight, _ in choices])[0]


@cache
def export(rules, events, sickly=True):
    """Unless `sickly`, only one of the six is ever exposed."""
    chance = Random(events)
    table = Table(rules, chance).add(*PARTY)
    while table.game.head < events or table.game.state.stops:
        improvising.attempt(table, _next_event(table, chance, sickly))
    rows = chain.seal(table.game.log.entries, "")
    return "".join(transfer.lines(f"{events} events", rules, len(rows), rows[-1].hash, rows)).encode()


def load(server, rules, events, sickly=True):
    return Campaign(server.api, server.api.ok("POST", "/imports", export(rules, events, sickly))["id"])
