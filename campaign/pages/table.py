"""What the GM's table and their view of one character show."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from campaign.audience import gm, history, phrases, sentences, shapes
from campaign.models import Campaign
from campaign.pages import base, charts
from diseases import events
from diseases.fields import unaccented
from diseases.game import Game
from diseases.sheets import Sheet

CARDS_SHOWN = 24  # More would bury the party, and slow every push.
CHECKS_SHOWN = 12
LATEST_SHOWN = 6
PARTY = "-"  # Stands for the group with no name, in an address.
CONDITIONS = ("well", "incubating", "ill", "dead", "retired")


def table(campaign: Campaign, game: Game, _characters: tuple[str, ...], query: dict[str, str]) -> dict[str, Any]:
    groups: dict[str, Counter[str]] = {}
    for who, profile in game.state.profiles.items():
        groups.setdefault(profile.group, Counter())[_condition(game.state.sheets[who])] += 1
    chosen, checks = _chosen(game, query), game.checks()
    shown = chosen[: base.number(query, "cards") or CARDS_SHOWN]
    return {
        "plan": gm.plan(game),
        "checks": [gm.check(game, one) for one in checks[:CHECKS_SHOWN]],
        "open_checks": len(checks),
        "cards": [gm.character(game, who) for who in shown],
        "matches": len(chosen),
        "groups": {
            name: {one: tally[one] for one in CONDITIONS if tally[one]} for name, tally in sorted(groups.items())
        },
        "latest": list(islice(_latest(game), LATEST_SHOWN)),
    }


def _condition(sheet: Sheet) -> str:
    if sheet.stopped is not None:
        return "retired" if sheet.retired else "dead"
    return "ill" if any(one.stage for one in sheet.infections) else "incubating" if sheet.infections else "well"


def _chosen(game: Game, query: dict[str, str]) -> list[str]:
    """Those who match the search or filters, or else the party."""
    profiles, sheets = game.state.profiles, game.state.sheets
    words, group, condition = unaccented(query.get("q", "")), query.get("group"), query.get("condition")
    if not (words or group or condition):
        playing = [who for who in profiles if not sheets[who].retired]
        return [who for who in playing if not profiles[who].is_extra] or playing
    return [
        who
        for who, profile in profiles.items()
        if group in (None, profile.group or PARTY)
        and condition in (None, _condition(sheets[who]))
        and words
        in unaccented(" ".join([profile.name, profile.group, *(i.disease.name for i in sheets[who].infections)]))
    ]


def _latest(game: Game) -> Iterator[dict[str, Any]]:
    """The latest actions. One that is undone stays in its place, to be restored, so its undo needs no line."""
    recent = [action for action in islice(history.actions(game, game.head + 1), 4 * LATEST_SHOWN) if action[0] > 1]
    in_sight = [action[0] for action in recent if not isinstance(game.log[action[0]].event, events.Undo)]
    is_last = True
    for action in recent:
        target, undos = game.log.final_target(action[0])
        if undos and len(action) == 1 and target in in_sight[: LATEST_SHOWN // 2]:
            continue
        line = history.line(game, action[0]) | history.lead(game, action) | {"is_last": is_last}
        line["followed_by"] = [] if "folded" in line else [history.line(game, seq) for seq in action[1:]]
        is_last = is_last and action[0] in game.story.undone and action[-1] in game.story.undone
        yield line


def character(campaign: Campaign, game: Game, _characters: tuple[str, ...], query: dict[str, str]) -> dict[str, Any]:
    who = query.get("id", "")
    if "as_of" in query and who not in game.state.sheets:
        return {"character": None}
    changes = shapes.course(game, base.known_character(game, who), to_players=False)
    return {
        "character": gm.character(game, who),
        "checks": [gm.check(game, one) for one in game.checks() if who in (one.character, one.roller)],
        "queued": [sentences.sentence(game, scene.seq) for scene in islice(game.state.queues.get(who, ()), 1, 6)],
        "courses": [charts.course(game, who, one, changes) for one in game.sheet(who).infections],
        "changes": [(one.at, phrases.changed(game, one, to_players=False)) for one in reversed(changes)],
    }
