"""An event at its place in the story, with everything that held there."""

from collections.abc import Collection, Container, Mapping
from typing import Any

from msgspec import Struct

from diseases.events import Disease, Happening, Passing, Rest, Time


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
    if not isinstance(event, Passing):
        cast = tuple([who for who in event.names() if who in everyone])
        return Scene(seq, order, event, clock, clock, settings, library, everyone, cast)
    named = frozenset(names) if (names := event.names()) else ()
    resting = (named or everyone) if isinstance(event, Rest) else ()
    strenuous = named if isinstance(event, Time) else ()
    end = clock + event.duration.seconds
    return Scene(seq, order, event, clock, end, settings, library, everyone, everyone, resting, strenuous)
