"""Reads one rule system's events: the common ones, in that system's versions, and its own."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import fields
from functools import cached_property, lru_cache, reduce
from operator import or_
from typing import Annotated, Any, cast

import msgspec
from pydantic import Field, TypeAdapter

from diseases import events
from diseases.events import Event
from diseases.events.characters import change_schema
from diseases.events.formats import FORMAT_VERSION, upcast
from diseases.events.messages import in_plain_words

# Pages offer events in this order, with those that only one system has in between.
_FIRST = (events.Character, events.Exposure, events.Contact, events.Rest, events.Time, events.Plan)
_LAST = (
    events.D20Modifier,
    events.Cure,
    events.Reveal,
    events.Ruling,
    events.Group,
    events.Source,
    events.News,
    events.Note,
    events.GameNight,
    events.Continue,
    events.Halt,
    events.CharacterChange,
    events.Disease,
    events.SettingsChange,
    events.Roll,
    events.Undo,
    events.Correction,
)
# Nobody can declare these: they are only ever read from a log.
_LOGGED_ONLY = (events.Campaign, events.Revision, events.Lapse, events.LoggedRoll)
_read_roll = msgspec.json.Decoder(events.LoggedRoll).decode


class Codec:
    def __init__(self, rules: str, own: Sequence[type[Event]]) -> None:
        self.rules = rules
        common = _by_type((*_FIRST, *_LAST))
        added = [cls for cls in own if type_of(cls) not in common]
        for cls in added:
            if not issubclass(cls, events.Personal | events.Gathering):
                raise TypeError(f"{cls.__name__} would reach nobody. Make it a Personal or a Gathering.")
        self.types = _by_type((*_FIRST, *added, *_LAST)) | _by_type(own)
        self.types["character_change"] = change_schema(self.version_of(events.Character))

    def version_of[E: Event](self, common: type[E]) -> type[E]:
        """This system's subclass of a common event."""
        return cast("type[E]", self.types[type_of(common)])

    def parse(self, text: str | bytes) -> Event:
        """Read an event as a program sends it: JSON, with no guessing at types."""
        with in_plain_words(tagged=True):
            return self._declared.validate_json(text, strict=True)

    def read(self, typed: Mapping[str, object]) -> Event:
        """Read an event as a person types it, where "12" is a number."""
        with in_plain_words(tagged=True):
            return self._declared.validate_python(typed)

    def reread(self, text: str, version: int = FORMAT_VERSION) -> Event:
        """Read an event as the log keeps it, from text that may not be sound."""
        if version != FORMAT_VERSION:
            text = upcast(self.rules, version, text)
        with in_plain_words(tagged=True):
            return self._logged.validate_json(text, strict=True)

    def load(self, text: str, version: int = FORMAT_VERSION) -> Event:
        """Read an event that was checked before it was stored. Raises ValueError if it has been damaged since."""
        if version != FORMAT_VERSION:
            text = upcast(self.rules, version, text)
        # Most of a log is rolls, which msgspec reads into the same class in a third of pydantic's time.
        # Most of the rest repeats itself.
        return _read_roll(text) if text.startswith('{"type":"roll"') else self._load_remembering(text)

    @cached_property
    def _declared(self) -> TypeAdapter[Event]:
        return _one_of(self.types)

    @cached_property
    def _logged(self) -> TypeAdapter[Event]:
        return _one_of(self.types | _by_type(_LOGGED_ONLY))

    @cached_property
    def _load_remembering(self) -> Callable[[str], Event]:
        return lru_cache(2048)(self._logged.validator.validate_json)


def type_of(cls: type[Event]) -> str:
    return next(str(field.default) for field in fields(cls) if field.name == "type")


def _by_type(classes: Iterable[type[Event]]) -> dict[str, type[Event]]:
    return {type_of(cls): cls for cls in classes}


def _one_of(types: Mapping[str, type[Event]]) -> TypeAdapter[Event]:
    union: Any = Annotated[reduce(or_, types.values()), Field(discriminator="type")]
    return TypeAdapter(union)
