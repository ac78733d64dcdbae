"""One rule system's events, read from and written to JSON."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import fields
from functools import cache, cached_property, lru_cache, reduce
from operator import or_
from typing import Annotated, Any, TypeVar

import msgspec
from pydantic import Field, TypeAdapter, ValidationError
from pydantic_core import ErrorDetails, to_json

from diseases import events
from diseases.events import Event
from diseases.fields import MANY_LINES, ONE_LINE, SLUG, schema
from diseases.refusals import Invalid

T = TypeVar("T")

COMMON: tuple[type[Event], ...] = (
    events.Exposure,
    events.Contact,
    events.Time,
    events.Rest,
    events.Cure,
    events.Reveal,
    events.Ruling,
    events.Plan,
    events.Continue,
    events.Halt,
    events.SettingsChange,
    events.Note,
    events.GameNight,
    events.Roll,
    events.Undo,
    events.Correction,
)
# These say which event it is and where it stands, so a correction cannot touch them.
FIXED = frozenset({"type", "id", "check", "event", "before", "whole_action", "reroll", "answers", "typed", "hidden"})

_ROLLS = msgspec.json.Decoder(events.LoggedRoll)
_PATTERNS = {
    ONE_LINE: "remove the line breaks and control characters",
    MANY_LINES: "remove the control characters",
    SLUG: "an id has only letters, digits, - and _",
}
_MESSAGES = {
    "missing": "this is required",
    "unexpected_keyword_argument": "there is no such field",
    "extra_forbidden": "there is no such field",
    "string_too_short": "this cannot be empty",
    "too_short": "give at least {min_length}",
    "too_long": "give at most {max_length}",
    "greater_than_equal": "this must be {ge} or more",
    "less_than_equal": "this must be {le} or less",
    "int_parsing": "this must be a whole number",
    "value_error": "{error}",
    "union_tag_not_found": "give the event's type",
    "union_tag_invalid": "the type must be one of {expected_tags}",
}


class Vocabulary:
    def __init__(self, own: Iterable[type[Event]]) -> None:
        self.types = {type_of(cls): cls for cls in (*COMMON, *own)}
        self.types["character_change"] = _changes_to(self.types["character"])

    @cached_property
    def _declared(self) -> TypeAdapter[Event]:
        return _one_of(self.types.values())

    @cached_property
    def _logged(self) -> TypeAdapter[Event]:
        return _one_of((self.types | {"roll": events.LoggedRoll, "campaign": events.Campaign}).values())

    @cached_property
    def _load_remembering(self) -> Callable[[str], Event]:
        return lru_cache(2048)(self._logged.validator.validate_json)

    def load(self, texts: Iterable[str]) -> list[Event]:
        """Read events that were checked before they were stored. Raises ValueError if one has been damaged since."""
        # Most of a log is rolls, which msgspec reads into the same class in a third of pydantic's time.
        # Most of the rest repeats itself.
        read_roll, read_other = _ROLLS.decode, self._load_remembering
        return [read_roll(text) if text.startswith('{"type":"roll"') else read_other(text) for text in texts]

    def parse(self, text: str | bytes) -> Event:
        """Read an event as a program sends it: JSON, with no guessing at types."""
        return _validated(lambda: self._declared.validate_json(text, strict=True), skip=1)

    def reread(self, text: str) -> Event:
        """Read an event as the log keeps it, from text that may not be sound."""
        return _validated(lambda: self._logged.validate_json(text, strict=True), skip=1)

    def read(self, typed: Mapping[str, Any]) -> Event:
        """Read an event as a person types it, where "12" is a number."""
        return _validated(lambda: self._declared.validate_python(typed), skip=1)


def type_of(cls: type[Event]) -> str:
    return next(str(field.default) for field in fields(cls) if field.name == "type")


def adapter(cls: type[T]) -> TypeAdapter[T]:
    return _adapters(cls)


_adapters: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def dump(record: object) -> dict[str, Any]:
    dumped: dict[str, Any] = adapter(type(record)).dump_python(record, mode="json", exclude_none=True)
    return dumped


def text_of(value: object) -> str:
    """The one way in which JSON is spelt in the log, so that a hash survives export and import."""
    try:
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except ValueError:
        raise Invalid("Every number must be finite.") from None


def parse_as(cls: type[T], text: str | bytes) -> T:
    return _validated(lambda: adapter(cls).validate_json(text, strict=True))


def read_as(cls: type[T], typed: Mapping[str, Any]) -> T:
    return _validated(lambda: adapter(cls).validate_python(typed))


def corrected(event: Event, changes: Mapping[str, Any]) -> Event:
    if fixed := sorted(FIXED & changes.keys()):
        raise Invalid(f"{fixed[0]}: this cannot be corrected. Undo the event instead.")
    values = dump(event)
    if isinstance(event, events.Roll) and changes.keys() & {"dice", "total"}:
        values |= {"dice": None, "total": None}
    return parse_as(type(event), to_json(values | dict(changes)))


def with_house_rules(settings: T, changes: Mapping[str, Any]) -> T:
    values = dump(settings)
    for name, value in changes.items():
        nested = isinstance(value, dict) and isinstance(values.get(name), dict)
        values[name] = values[name] | value if nested else value
    return parse_as(type(settings), to_json(values))


def _one_of(classes: Iterable[type[Event]]) -> TypeAdapter[Event]:
    union: Any = Annotated[reduce(or_, classes), Field(discriminator="type")]
    return TypeAdapter(union)


def _changes_to(character: type[Event]) -> type[Event]:
    """Derive `character_change` from a system's `character`, so that each field is written once."""
    annotations: dict[str, Any] = {}
    defaults: dict[str, Any] = {}
    for name, info in character.__pydantic_fields__.items():  # type: ignore[attr-defined]
        if name not in ("type", "id", "before"):
            annotations[name] = info.rebuild_annotation() | None
            defaults[name] = Field(default=None, title=info.title, description=info.description, examples=info.examples)
    namespace = {"__annotations__": annotations, "__module__": character.__module__, **defaults}
    return schema(type(f"{character.__name__}Change", (events.CharacterChange,), namespace))


def _validated(validate: Callable[[], T], skip: int = 0) -> T:
    """Puts pydantic's errors in plain words, leaving out the first `skip` parts of each one's place."""
    try:
        return validate()
    except ValidationError as error:
        found = error.errors()
    # A list whose only item was refused is reported as too short as well, which would mislead.
    causes = [one for one in found[:20] if one["type"] != "too_short" or not _has_refused_item(one, found)]
    raise Invalid(*(_problem(one, skip) for one in causes[:10]))


def _has_refused_item(parent: ErrorDetails, found: list[ErrorDetails]) -> bool:
    return any(one["loc"] != parent["loc"] and one["loc"][: len(parent["loc"])] == parent["loc"] for one in found)


def _problem(error: ErrorDetails, skip: int) -> str:
    context = error.get("ctx", {})
    if error["type"] in _MESSAGES:
        message = _MESSAGES[error["type"]].format(**context)
    else:
        message = _PATTERNS.get(context.get("pattern", "")) or error["msg"].replace("Input should", "this must")
    place = " ".join(str(p + 1) if isinstance(p, int) else p[:60] for p in error["loc"][skip:] if p != "[key]")
    return f"{place}: {message}." if place else f"{message[0].upper()}{message[1:]}."
