"""The events that change how earlier ones read. Their sentences quote those, and so come from the history."""

from collections.abc import Mapping
from typing import Annotated, Literal

from pydantic import Field
from pydantic_core import to_json

from diseases.events import records
from diseases.events.base import Event
from diseases.events.errors import Invalid
from diseases.events.rolls import Roll
from diseases.values.fields import Line, Seq, schema

# These say which event it is and where it stands, so a correction cannot touch them.
FIXED_FIELDS = frozenset(
    {
        "type",
        "id",
        "check",
        "event",
        "before",
        "whole_action",
        "legs",
        "reroll",
        "answers",
        "included",
        "typed",
        "hidden",
        "cut_short",
        "in_parts",
        "interlude",
        "drawn",
    }
)
MOST_LEGS = 100_000


@schema
class Repair(Event):
    event: Seq
    reason: Line = ""


@schema
class Undo(Repair):
    """Voids an earlier event. Undoing an undo restores it."""

    type: Literal["undo"] = "undo"
    whole_action: bool = Field(
        default=False, description="Also void everything that the same click or request appended."
    )
    legs: Annotated[tuple[Seq, ...], Field(max_length=MOST_LEGS)] | None = Field(
        default=None, description="For a plan that paused: its `continue` events, to void with all that each played."
    )


@schema
class Correction(Repair):
    """Replaces some fields of an earlier event, which keeps its place."""

    type: Literal["correction"] = "correction"
    changes: Annotated[dict[str, object], Field(min_length=1)]


def corrected[E: Event](event: E, changes: Mapping[str, object]) -> E:
    """The event with some of its fields replaced, and validated again."""
    if fixed := sorted(FIXED_FIELDS & changes.keys()):
        raise Invalid(f"{fixed[0]}: this cannot be corrected. Undo the event instead.")
    values = records.dump(event)
    if isinstance(event, Roll) and changes.keys() & {"dice", "total", "result"}:
        values |= {"dice": None, "total": None, "result": None}
        if changes.get("result") is None:
            values["natural"] = None
    return records.parse(type(event), to_json(values | dict(changes)))
