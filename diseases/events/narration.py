"""What an event is handed to put itself into words, and words for the fields that its sentence leaves out."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from diseases.events import records
from diseases.values import halves
from diseases.values.text import label

ITEMS_SHOWN = 8


class Narrator(Protocol):
    """Turns the ids in an event into the names that a campaign has for them."""

    def character(self, who: str) -> str: ...

    def characters(self, ids: Sequence[str]) -> str: ...

    def disease(self, disease: str) -> str: ...

    def stage(self, stage: int) -> str: ...

    def rules(self) -> str: ...


class PlayerNarrator(Narrator, Protocol):
    """Speaks to one player, and can pick out the characters whom they know of."""

    def own(self, ids: Sequence[str]) -> list[str]: ...

    def in_party(self, ids: Sequence[str]) -> list[str]: ...


def values(fields: Mapping[str, object]) -> str:
    """Fields in plain words, whichever system they belong to."""
    parts = []
    for name, value in fields.items():
        if not isinstance(value, dict):
            parts.append(f"{label(name)} {_value(value)}")
        elif value:
            parts.append(values(value))
    return ", ".join(parts)


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return halves.show(value)
    if value in (None, "", []):
        return "none"
    if isinstance(value, list):
        shown = ["…" if isinstance(item, dict) else _value(item) for item in value[:ITEMS_SHOWN]]
        if len(value) > ITEMS_SHOWN:
            shown.append("…")
        return " / ".join(shown)
    return str(value)


def other_fields(event: object, *said: str) -> str:
    """The fields that differ from their defaults, less those that a sentence has already said."""
    skipped = ("type", "before", "id", "character", "characters", *said)
    given = records.dump(event, with_defaults=False)
    return values({name: value for name, value in given.items() if name not in skipped})


def aside(event: object, *said: str) -> str:
    """The other fields in brackets, to end a sentence with."""
    text = other_fields(event, *said)
    return f" ({text})" if text else ""
