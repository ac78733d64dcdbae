"""An event at its place in the story, with everything that held there."""

from collections.abc import Collection, Container, Mapping
from typing import Any

from msgspec import Struct

from diseases.events import Disease, Happening, Passing, Rest


class Scene(Struct, frozen=True, gc=False):
    seq: int
    order: int  # Counts scenes in story order, which differs from seq when an event was put in earlier.
    event: Any
    start: int
    end: int
    settings: Any
    library: Mapping[str, Disease]
    everyone: Collection[str]
    cast: Collection[str] = ()  # Whom it reaches.
    resting: Container[str] = ()
    strenuous: Container[str] = ()
    unused: bool = False


def set_scene(
    seq: int,
    order: int,
    event: Happening,
    clock: int,
    settings: Any,
    library: Mapping[str, Disease],
    everyone: Collection[str],
) -> Scene:
    names = event.names()
    if not isinstance(event, Passing):
        cast = tuple(filter(everyone.__contains__, names))
        return Scene(seq, order, event, clock, clock, settings, library, everyone, cast)
    named = frozenset(names) if len(names) > 8 else names
    resting, strenuous = (named or everyone, ()) if type(event) is Rest else ((), named)
    end = clock + event.duration.seconds
    return Scene(seq, order, event, clock, end, settings, library, everyone, everyone, resting, strenuous)
