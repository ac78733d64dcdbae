"""Gives a new character or disease its id. No id is ever used for two, so a link cannot come to hold a stranger."""

from collections.abc import Container
from itertools import count

from diseases import events
from diseases.engine.game import Game
from diseases.values.text import LONGEST_ID, MadeId, shown_name


def with_id[NamedT: events.Named](game: Game, event: NamedT) -> NamedT:
    """An id that was given is left as it is."""
    if not isinstance(event.id, MadeId):
        return event
    if not isinstance(event, events.Disease):
        return event.with_id(_unused(event.id, game.log.character_ids))
    earlier = disease_called(game, event.name)
    return event.with_id(earlier.id if earlier else _unused(event.id, game.log.disease_ids))


def disease_called(game: Game, name: str) -> events.Disease | None:
    wanted = shown_name(name)
    return next((disease for disease in game.state.library.values() if shown_name(disease.name) == wanted), None)


def _unused(wanted: str, used: Container[str]) -> str:
    if wanted not in used:
        return wanted
    numbered = (f"{wanted[: LONGEST_ID - 8]}-{number}" for number in count(2))
    return next(one for one in numbered if one not in used)
