"""The kinds of value that events are made of, each with its limits.

A `format` tells forms which control to show; titles and descriptions are their labels and hints.
"""

import re
import unicodedata
import zlib
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, dataclass_transform

from pydantic import AfterValidator, ConfigDict, Field, PlainSerializer, PlainValidator, WithJsonSchema
from pydantic.dataclasses import dataclass

from diseases import dice, durations, halves
from diseases.durations import Duration

T = TypeVar("T")

MOST_CHARACTERS = 5000
MOST_STAGES = 50
LONGEST_JUMP = 366 * durations.DAY
LONGEST_ID = 100

_CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
ONE_LINE = rf"^[^\t\n{_CONTROL}]*$"
MANY_LINES = rf"^[^{_CONTROL}]*$"
SLUG = r"^[\w-]+$"


def _in_written_order(json_schema: dict[str, Any], cls: Any) -> None:
    names = [info.alias or name for name, info in cls.__pydantic_fields__.items()]
    json_schema["properties"] = {name: json_schema["properties"][name] for name in names}


_CONFIG = ConfigDict(
    extra="forbid",
    str_strip_whitespace=True,
    serialize_by_alias=True,
    defer_build=True,
    json_schema_extra=_in_written_order,
)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(Field,))
def schema(cls: type[T]) -> type[T]:
    """An immutable record that refuses unknown fields. Slots keep a long log small and quick to load."""
    record: Any = dataclass(cls, config=_CONFIG, frozen=True, slots=True, kw_only=True)
    if hasattr(record, "id"):
        # The forecast hashes a disease with every sheet that has it, and the id alone is enough.
        record.__hash__ = lambda self: hash(self.id)
    return cast("type[T]", record)


def slug(name: str) -> str:
    letters = "".join(c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c))
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", unicodedata.normalize("NFC", letters)))
    return "-".join(words)[:LONGEST_ID] or f"{zlib.crc32(name.encode()):x}"


def _typed(parse: Callable[[str], T]) -> PlainValidator:
    def validate(value: object) -> T:
        if isinstance(value, Duration):
            value = value.text
        if isinstance(value, bool) or not isinstance(value, str | int | float | dice.Dice) or len(str(value)) > 60:
            raise ValueError("give a number or a short text")
        return parse(str(value))

    return PlainValidator(validate)


def _shown(json_type: str | list[str], form: str, example: str) -> WithJsonSchema:
    return WithJsonSchema({"type": json_type, "format": form, "examples": [example]})


def _lasting(text: str) -> Duration:
    duration = durations.parse(text)
    if not duration.seconds:
        raise ValueError("a duration must be above zero")
    return duration


def _jump(text: str) -> Duration:
    duration = _lasting(text)
    if duration.dice:
        raise ValueError("this duration cannot be dice; for days and hours write 1d 12h")
    if duration.seconds > LONGEST_JUMP:
        raise ValueError("this can be a year at most")
    return duration


def _immunity(value: object) -> bool | Duration:
    if isinstance(value, Duration):
        return value
    text = str(value).strip().lower()[:60]
    for answer, spellings in ((True, ("true", "yes", "for good")), (False, ("false", "no", "none"))):
        if text in spellings:
            return answer
    try:
        return _lasting(text)
    except ValueError as error:
        raise ValueError(f"say yes, no or how long ({error})") from None


def _distinct(ids: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(ids)) < len(ids):
        raise ValueError("name each one only once")
    return ids


def spelt(default: str | int, **labels: Any) -> Any:
    """A field whose default is written as a person would type it."""
    return Field(default=default, validate_default=True, **labels)


def _as_text(value: Any) -> Any:
    return value.text if isinstance(value, Duration) else value


Name = Annotated[str, Field(min_length=1, max_length=100, pattern=ONE_LINE)]
Line = Annotated[str, Field(max_length=500, pattern=ONE_LINE)]
Prose = Annotated[str, Field(max_length=4000, pattern=MANY_LINES, json_schema_extra={"format": "prose"})]
Id = Annotated[str, Field(max_length=LONGEST_ID, pattern=SLUG)]
CharacterId = Annotated[Id, Field(json_schema_extra={"format": "character"})]
DiseaseId = Annotated[Id, Field(json_schema_extra={"format": "disease"})]
AnyCharacters = Annotated[tuple[CharacterId, ...], Field(max_length=MOST_CHARACTERS), AfterValidator(_distinct)]
Characters = Annotated[
    tuple[CharacterId, ...], Field(min_length=1, max_length=MOST_CHARACTERS), AfterValidator(_distinct)
]
Seq = Annotated[int, Field(ge=1, lt=2**31)]
Whole = Annotated[int, Field(ge=-halves.LARGEST, le=halves.LARGEST)]
Natural = Annotated[int, Field(ge=0, le=halves.LARGEST)]
Positive = Annotated[int, Field(ge=1, le=halves.LARGEST)]
Half = Annotated[
    float, _typed(halves.parse), PlainSerializer(lambda number: number), _shown(["number", "string"], "half", "1½")
]
RolledDice = Annotated[dice.Dice, _typed(dice.parse), PlainSerializer(str), _shown("string", "dice", "2d6-3")]
Amount = Annotated[
    dice.Dice,
    _typed(dice.parse_amount),
    PlainSerializer(lambda amount: str(amount) if amount.count else amount.constant),
    _shown(["integer", "string"], "dice", "1d3"),
]
# Game time that passes: fixed, above zero and at most a year.
Jump = Annotated[Duration, _typed(_jump), PlainSerializer(_as_text), _shown("string", "game-time", "8h")]
# How long something lasts: may be dice.
Period = Annotated[Duration, _typed(_lasting), PlainSerializer(_as_text), _shown("string", "game-time", "2d4 days")]
# How long until something starts: may be dice, or 0.
Delay = Annotated[
    Duration, _typed(durations.parse), PlainSerializer(_as_text), _shown("string", "game-time", "1d4 days")
]
Immunity = Annotated[
    bool | Duration,
    PlainValidator(_immunity),
    PlainSerializer(_as_text),
    _shown(["boolean", "string"], "game-time", "30 days"),
]
