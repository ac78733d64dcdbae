"""What stops time: a player's character who must roll, or who visibly falls ill, worsens or dies."""

from collections.abc import Collection, Iterable

from diseases.engine.draft import Draft
from diseases.engine.game import Game
from diseases.engine.outcomes import Outcome
from diseases.rules.checks import Check


def is_held_up(draft: Draft, since: int) -> bool:
    return bool(awaited(draft.game, draft.players) or alarms(draft.game, draft.players, since))


def awaited(game: Game, players: Collection[str]) -> list[Check]:
    """The open checks that hold a plan up. Anyone else's just stay open."""
    return [check for check in game.checks() if check.character in players or check.roller in players]


def alarms(game: Game, players: Iterable[str], since: int) -> list[Outcome]:
    """Who among the players' characters has visibly fallen ill, worsened or died, from one scene on."""
    found = []
    for who in players:
        for outcome in game.journal.course(who):
            if outcome.scene.order < since:
                break
            if outcome.alarming:
                found.append(outcome)
    return found
