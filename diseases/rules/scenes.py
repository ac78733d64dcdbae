"""An event at its place in the story, with everything that held there."""

from collections.abc import Collection, Container, Mapping

from msgspec import Struct

from diseases.events import SECRETS_KEPT, TOWNS, Disease, Happening, Rest, Settings, Stretch

MANY_NAMES = 8  # Beyond this, a set finds a name faster than a tuple does.


class Scene[SettingsT: Settings = Settings](Struct, frozen=True, gc=False):
    seq: int
    order: int  # Counts scenes in story order, which differs from seq when an event was put in earlier.
    event: Happening
    start: int
    end: int
    revision: int  # Of the rules. A rule that has changed plays its old way in a scene of an older revision.
    settings: SettingsT
    library: Mapping[str, Disease]
    everyone: Collection[str]
    cast: Collection[str] = ()  # Whom it reaches.
    resting: Container[str] = ()
    strenuous: Container[str] = ()
    already: int = 0  # How long a rest that was cut short had lasted, if this goes on with it.
    company: Container[str] = ()  # Those whom an outbreak plan brings together, if this is a drawn meeting.
    unused: bool = False

    @property
    def keeps_secrets(self) -> bool:
        return self.revision >= SECRETS_KEPT

    @property
    def is_by_order(self) -> bool:
        return self.event.is_drawn() and self.revision >= TOWNS


def set_scene(
    seq: int,
    order: int,
    event: Happening,
    clock: int,
    revision: int,
    settings: Settings,
    library: Mapping[str, Disease],
    everyone: Collection[str],
    already: int = 0,
) -> Scene:
    names = event.names()
    if not isinstance(event, Stretch):
        cast = tuple(filter(everyone.__contains__, names))
        return Scene(seq, order, event, clock, clock, revision, settings, library, everyone, cast)
    named = frozenset(names) if len(names) > MANY_NAMES else names
    is_rest = isinstance(event, Rest)
    resting = (named or everyone) if is_rest else ()
    strenuous = () if is_rest else named
    end = clock + event.duration.seconds
    return Scene(
        seq, order, event, clock, end, revision, settings, library, everyone, everyone, resting, strenuous, already
    )
