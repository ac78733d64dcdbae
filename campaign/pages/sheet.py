"""What a player's sheet and the party display show. All of it comes from `audience.player`."""

from itertools import islice
from typing import Any

from campaign.audience import phrases, player
from campaign.audience.shapes import View
from campaign.models import Campaign
from campaign.pages import charts
from diseases.game import Game

RECENT_SHOWN = 8
ALL_SHOWN = 300


def sheet(campaign: Campaign, game: Game, own: tuple[str, ...], query: dict[str, str]) -> dict[str, Any]:
    state, wanted = player.state(game, own), ALL_SHOWN if "all" in query else RECENT_SHOWN
    history = list(islice(player.history(game, own, range(game.head, 0, -1)), wanted + 1))
    tried = player.attempts(game, own) if game.system.has_carers else set()
    for character in state["characters"]:
        offers = player.care_offers(game, own, character["id"])
        character["offers"] = [offer | {"tried": (offer["type"], character["id"]) in tried} for offer in offers]
        if character["yours"]:
            character |= _course(game, character["id"])
    return state | {
        "history": history[:wanted],
        "more": len(history) > wanted and "all" not in query,
        "latest_roll": next((one for one in history[:RECENT_SHOWN] if one.get("roller") in own), None),
        "several": len(own) > 1,
    }


def _course(game: Game, who: str) -> View:
    changes = player.course(game, who)
    return {
        "courses": [
            charts.course(game, who, one, changes) if one.named else None for one in player.seen(game.sheet(who))
        ],
        "changes": [(one.at, phrases.changed(game, one, to_players=True)) for one in reversed(changes)],
    }


def display(campaign: Campaign, game: Game, _characters: tuple[str, ...], query: dict[str, str]) -> dict[str, Any]:
    return player.state(game, ())
