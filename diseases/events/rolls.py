"""A roll as it is declared, and as it is logged. Its sentence comes from what replay makes of it."""

from typing import Annotated, Literal

from pydantic import Field

from diseases.events.base import Event
from diseases.values.dice import MOST_DICE, MOST_SIDES, Edge
from diseases.values.fields import Half, Line, schema, worded

Face = Annotated[int, Field(ge=0, le=MOST_SIDES)]  # Whether it is on the die is for its check to say.
Faces = Annotated[tuple[Face, ...], Field(min_length=1, max_length=MOST_DICE, json_schema_extra={"format": "faces"})]


@schema
class Roll(Event):
    """Answers an open check. With neither `dice` nor `total`, the server rolls."""

    type: Literal["roll"] = "roll"
    check: Annotated[str, Field(max_length=200)]
    # Plain defaults, unlike other events', since msgspec reads this class too.
    dice: Annotated[Faces | None, Field(description="Each face that came up.")] = None
    total: Annotated[Half | None, Field(description="If your table rolls its own way: what your dice came to.")] = None
    edge: Annotated[Edge | None, Field(title="Roll two d20, with", json_schema_extra=worded("edge"))] = None
    bonus: Annotated[Half | None, Field(title="Bonus or penalty")] = None
    note: Annotated[Line | None, Field(title="What for", json_schema_extra=worded("note"))] = None
    reroll: Annotated[bool | None, Field(description="Replaces the roller's latest roll, by house rule.")] = None

    def __post_init__(self) -> None:
        if self.dice is not None and self.total is not None:
            raise ValueError("give the dice or their total, not both")

    @property
    def roller(self) -> str:
        return self.check.rpartition(".")[0]

    @property
    def has_result(self) -> bool:
        return self.dice is not None or self.total is not None


@schema
class LoggedRoll(Roll):
    """A roll as the log keeps it, with what the server knew of how it was made."""

    answers: Annotated[str, Field(max_length=400)]
    typed: bool | None = None
    hidden: bool | None = None

    @property
    def patient(self) -> str:
        return self.answers.partition("/")[0]

    @property
    def disease(self) -> str:
        return self.answers.split("/")[1]

    def main_disease(self) -> None:
        return None  # It names a check, whose disease need no longer be in the story.

    def subjects(self) -> tuple[str, ...]:
        return (self.roller, self.patient)
