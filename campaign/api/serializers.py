"""Projections as JSON. A system's facts, and an event's own fields, stand beside the fields that all have."""

from msgspec import to_builtins

from campaign.projections import gm, history, player, player_history
from campaign.projections.preview import Preview
from diseases.events.records import Json


def state(view: gm.State | player.State) -> Json:
    data: Json = to_builtins(view)
    for one in data["characters"]:
        _spread_facts(one)
    return data


def character(view: gm.Character) -> Json:
    data: Json = to_builtins(view)
    _spread_facts(data)
    return data


def preview(view: Preview) -> Json:
    data: Json = to_builtins(view)
    for difference in data["characters"]:
        for side in filter(None, (difference["before"], difference["after"])):
            _spread_facts(side)
    return data


def event(view: history.Item) -> Json:
    data: Json = to_builtins(view)
    return {**data.pop("fields"), **data}


def player_event(view: player_history.Item, cursor: int) -> Json:
    return {**to_builtins(view), "cursor": cursor}


def _spread_facts(character: Json) -> None:
    for part in (character, *character["infections"]):
        part.update(part.pop("facts", ()))
