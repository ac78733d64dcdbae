"""The kinds of value that events are made of, each with its limits.

A `format` tells forms which control to show; titles and descriptions are their labels and hints.
"""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, cast, dataclass_transform

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, PlainSerializer, PlainValidator, WithJsonSchema
from pydantic.config import JsonDict
from pydantic.dataclasses import dataclass

from diseases.values import dice, durations, halves, percents
from diseases.values.durations import Duration
from diseases.values.text import LONGEST_ID

MOST_CHARACTERS = 5000
MOST_DISEASES = 500
MOST_STAGES = 50
LONGEST_JUMP = 366 * durations.DAY

_CONTROL = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"
ONE_LINE = rf"^[^\t\n{_CONTROL}]*$"
MANY_LINES = rf"^[^{_CONTROL}]*$"
SLUG = r"^[\w-]+$"


def _in_written_order(json_schema: dict[str, Any], cls: Any) -> None:
    """After any that the class lists as its `form_order`."""
    names = [info.alias or name for name, info in cls.__pydantic_fields__.items()]
    in_order = dict.fromkeys([*getattr(cls, "form_order", ()), *names])
    json_schema["properties"] = {name: json_schema["properties"][name] for name in in_order}


_CONFIG = ConfigDict(
    extra="forbid",
    serialize_by_alias=True,
    defer_build=True,
    json_schema_extra=_in_written_order,
)


@dataclass_transform(frozen_default=True, kw_only_default=True, field_specifiers=(Field,))
def schema[T](cls: type[T]) -> type[T]:
    """An immutable record that refuses unknown fields.

    It has no slots, so a default stays on the class. A roll leaves most fields out, and loads four times as fast.
    """
    record: Any = dataclass(cls, config=_CONFIG, frozen=True, kw_only=True)
    if "id" in record.__dataclass_fields__:
        # The forecast hashes a disease with every sheet that has it, and the id alone is enough.
        record.__hash__ = lambda self: hash(self.id)
    return cast("type[T]", record)


def typed[T](parse: Callable[[str], T]) -> PlainValidator:
    def validate(value: object) -> T:
        text = value.text if isinstance(value, Duration) else str(value).replace("\N{NO-BREAK SPACE}", " ")
        if not isinstance(value, str | int | float | dice.Dice | Duration) or len(text) > 60 or not text.isprintable():
            raise ValueError("give a number or a short text, without control characters")
        return parse(text)

    return PlainValidator(validate)


def _filled(text: str) -> str:
    if not any(c.isprintable() and not c.isspace() for c in text):
        raise ValueError("this cannot be empty")
    return text.strip()


def _shown(json_type: str | list[str], form: str, example: str) -> WithJsonSchema:
    return WithJsonSchema({"type": json_type, "format": form, "examples": [example]})


def lasting(text: str) -> Duration:
    duration = durations.parse(text)
    if not duration.seconds:
        raise ValueError("a duration must be above zero")
    return duration


def _jump(text: str) -> Duration:
    duration = lasting(text)
    if duration.dice:
        raise ValueError("this duration cannot be dice; for days and hours write 1d 12h")
    if duration.seconds > LONGEST_JUMP:
        raise ValueError("this can be a year at most")
    return duration


def _immunity(text: str) -> bool | Duration:
    for answer, spellings in ((True, ("true", "yes", "for good", "forever")), (False, ("false", "no", "none"))):
        if text.strip().lower() in spellings:
            return answer
    try:
        return lasting(text)
    except ValueError as error:
        raise ValueError(f"say yes, no or how long ({error})") from None


def _distinct(ids: tuple[str, ...]) -> tuple[str, ...]:
    if len(set(ids)) < len(ids):
        raise ValueError("name each one only once")
    return ids


def spelt(default: str | int, **labels: Any) -> Any:
    """A field whose default is written as a person would type it."""
    return Field(default=default, validate_default=True, **labels)


def worded(said_as: str = "", when_empty: str = "") -> JsonDict:
    """How a sentence speaks of a field, and of its having no value, where its label and "none" would not do."""
    words = {"x-said-as": said_as, "x-when-empty": when_empty}
    return {key: text for key, text in words.items() if text}


def offered(switch: str = "", unless: Mapping[str, str] | None = None) -> JsonDict:
    """How a form offers a field: behind a tick box with these words, and not while another has one of these values."""
    return {"x-switch": switch, "x-unless": dict(unless or {})}


def _number_or_dice(text: str) -> float | dice.Dice:
    bonus = dice.parse_sum(text)
    return bonus if bonus.sizes else bonus.constant


def _worked_out(text: str) -> float:
    bonus = _number_or_dice(text)
    if isinstance(bonus, dice.Dice):
        raise ValueError("give the number that those dice came to")
    return bonus


def _as_text(value: bool | Duration) -> bool | str:
    return value.text if isinstance(value, Duration) else value


AnyCase = BeforeValidator(lambda word: word.strip().lower() if isinstance(word, str) else word)
Name = Annotated[str, Field(min_length=1, max_length=100, pattern=ONE_LINE), AfterValidator(_filled)]
Line = Annotated[str, Field(max_length=500, pattern=ONE_LINE), AfterValidator(str.strip)]
Label = Annotated[str, Field(max_length=100, pattern=ONE_LINE), AfterValidator(str.strip)]
Prose = Annotated[str, Field(max_length=4000, pattern=MANY_LINES, json_schema_extra={"format": "prose"})]
Id = Annotated[str, Field(max_length=LONGEST_ID, pattern=SLUG)]
CharacterId = Annotated[Id, Field(json_schema_extra={"format": "character"})]
DiseaseId = Annotated[Id, Field(json_schema_extra={"format": "disease"})]
AnyCharacters = Annotated[tuple[CharacterId, ...], Field(max_length=MOST_CHARACTERS), AfterValidator(_distinct)]
Characters = Annotated[
    tuple[CharacterId, ...], Field(min_length=1, max_length=MOST_CHARACTERS), AfterValidator(_distinct)
]
GroupNames = Annotated[
    tuple[Annotated[Name, Field(json_schema_extra={"format": "group-name"})], ...], Field(max_length=MOST_CHARACTERS)
]
Share = Annotated[
    float, Field(ge=0, le=1, json_schema_extra={"format": "share"}), BeforeValidator(percents.parse_share)
]
Seq = Annotated[int, Field(ge=1, lt=2**31)]
Whole = Annotated[int, Field(ge=-halves.LARGEST, le=halves.LARGEST)]
Natural = Annotated[int, Field(ge=0, le=halves.LARGEST)]
Positive = Annotated[int, Field(ge=1, le=halves.LARGEST)]
Half = Annotated[
    int | float,
    typed(halves.parse),
    PlainSerializer(lambda number: number),
    _shown(["number", "string"], "half", "1½"),
]
# A number, a sum such as 2+1, or dice.
Bonus = Annotated[
    int | float | dice.Dice,
    typed(_number_or_dice),
    PlainSerializer(lambda bonus: str(bonus) if isinstance(bonus, dice.Dice) else bonus),
    _shown(["number", "string"], "dice", "+2 or +1d4"),
]
FixedBonus = Annotated[
    int | float, typed(_worked_out), PlainSerializer(lambda number: number), _shown(["number", "string"], "half", "−2")
]
RolledDice = Annotated[dice.Dice, typed(dice.parse), PlainSerializer(str), _shown("string", "dice", "2d6-3")]
Amount = Annotated[
    dice.Dice,
    typed(dice.parse_amount),
    PlainSerializer(lambda amount: str(amount) if amount.count else amount.constant),
    _shown(["integer", "string"], "dice", "1d3"),
]
# Game time that passes: fixed, above zero and at most a year.
Jump = Annotated[Duration, typed(_jump), PlainSerializer(_as_text), _shown("string", "game-time", "8h")]
# How long something lasts: may be dice.
Period = Annotated[Duration, typed(lasting), PlainSerializer(_as_text), _shown("string", "game-time", "2d4 days")]
# How long until something starts: may be dice, or 0.
Delay = Annotated[
    Duration, typed(durations.parse), PlainSerializer(_as_text), _shown("string", "game-time", "1d4 days")
]
# The immunity that a recovery grants: none, for good, or for a time.
ImmunityTerm = Annotated[
    bool | Duration,
    typed(_immunity),
    PlainSerializer(_as_text),
    _shown(["boolean", "string"], "game-time", "30 days"),
]
