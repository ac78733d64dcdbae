"""What a player's sheet and the party display show. It holds only what `audience.player` allows."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

from campaign.audience import phrases, player, shapes
from campaign.audience.shapes import View
from campaign.models import Campaign
from campaign.pages import charts
from campaign.pages.environment import url
from diseases import durations, events
from diseases.game import Game

RECENT_SHOWN = 8
ALL_SHOWN = 300
EVENTS_PER_LINE = 4  # How far back to look, since one line can stand for many events.


def sheet(campaign: Campaign, game: Game, own: tuple[str, ...], query: dict[str, str]) -> dict[str, Any]:
    state, wanted = player.state(game, own), ALL_SHOWN if "all" in query else RECENT_SHOWN
    known = list(islice(player.known(game, own, range(game.head, 0, -1)), wanted * EVENTS_PER_LINE))
    history = list(islice(_history(game, own, known), wanted + 1))
    tried = player.attempts(game, own) if game.system.has_carers else set()
    for character in state["characters"]:
        offers = player.care_offers(game, own, character["id"])
        character["offers"] = [_button(campaign, game, character, offer, tried, len(own) > 1) for offer in offers]
        if character["yours"]:
            character |= _course(game, character["id"])
    latest = next((one for one in history[:RECENT_SHOWN] if one.get("roller") in own), None)
    return state | {
        "history": history[:wanted],
        "more": "all" not in query and (len(history) > wanted or len(known) == wanted * EVENTS_PER_LINE),
        "latest_roll": latest,
        "may_reroll": latest and game.state.settings.rerolls and _is_rerollable(game, latest),
        "several": len(own) > 1,
    }


def _button(
    campaign: Campaign, game: Game, patient: View, offer: View, tried: set[tuple[str, str]], several: bool
) -> tuple[object, ...]:
    """Where a diagnosis or treatment is posted, with what, under which label, and whether it has been tried."""
    label = f"{'Diagnose' if offer['type'] == 'diagnosis' else 'Treat'} {patient['name']}"
    if "disease" in offer and len(patient["infections"]) > 1:
        label += f" for {next(one['name'] for one in patient['infections'] if one['disease'] == offer['disease'])}"
    label = f"{game.name(offer['carer'])}: {label}" if several else label
    return (
        url("declare", campaign.id, offer["type"]),
        tuple(offer.items()),
        label,
        (offer["type"], patient["id"]) in tried,
    )


def _history(game: Game, own: tuple[str, ...], seqs: list[int]) -> Iterator[View]:
    """With the many steps of a journey run together."""
    for is_time, group in groupby(seqs, lambda seq: _passes_time(game, seq)):
        run = list(group)
        if is_time and len(run) > 2:
            start = game.time_of(run[-1])
            passed = sum(game.story.event(seq).duration.seconds for seq in run)
            yield player.item(game, own, run[0]) | {"text": f"Time passes: {durations.words(passed)}", "clock": start}
        else:
            yield from (player.item(game, own, seq) for seq in run)


def _passes_time(game: Game, seq: int) -> bool:
    return isinstance(game.log[seq].event, events.Passing) and seq not in game.story.undone


def _is_rerollable(game: Game, roll: View) -> bool:
    result = game.rerollable(roll["roller"])
    return result is not None and roll["status"] == "applied" and result.roll.check == roll["check"]


def _course(game: Game, who: str) -> View:
    changes = shapes.course(game, who, to_players=True)
    return {
        "courses": [
            charts.course(game, who, one, changes) if one.named else None for one in player.seen(game.sheet(who))
        ],
        "changes": [(one.at, phrases.changed(game, one, to_players=True)) for one in changes[::-1][:RECENT_SHOWN]],
    }


def display(campaign: Campaign, game: Game, _characters: tuple[str, ...], query: dict[str, str]) -> dict[str, Any]:
    return player.state(game, ())
