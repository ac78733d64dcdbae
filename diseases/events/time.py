"""The events that move the clock, and the plans that are played out as such events."""

from collections.abc import Sequence
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from diseases.events.base import Happening, Visibility
from diseases.events.dialogs import Dialog, Opener, Place
from diseases.events.narration import Narrator, PlayerNarrator
from diseases.values.fields import AnyCharacters, CharacterId, Characters, Jump, schema, worded

PlanKind = Literal["wait", "travel", "bed", "outbreak"]
_PLAN_NOUNS = {"wait": "waiting", "travel": "travel", "bed": "bed rest", "outbreak": "outbreak"}


@schema
class Stretch(Happening):
    """A stretch of game time, which passes for everyone."""

    duration: Jump

    def visibility(self) -> Visibility:
        return Visibility.EVERYONE

    def sentence(self, narrator: Narrator) -> str:
        return self._sentence_about(self.names(), narrator)

    def sentence_for_players(self, narrator: PlayerNarrator) -> str:
        return self._sentence_about(narrator.in_party(self.names()), narrator)

    def _sentence_about(self, named: Sequence[str], narrator: Narrator) -> str:
        return f"Time passes: {self.duration}"


@schema
class Time(Stretch):
    type: Literal["time"] = "time"
    strenuous: AnyCharacters = Field(default=(), title="Who exerts themselves")

    dialog: ClassVar[Dialog] = Dialog("Time passes", "Pass time")

    def names(self) -> tuple[str, ...]:
        return self.strenuous

    def _sentence_about(self, named: Sequence[str], narrator: Narrator) -> str:
        text = Stretch._sentence_about(self, named, narrator)
        return f"{text}, strenuous for {narrator.characters(named)}" if named else text


@schema
class Rest(Stretch):
    type: Literal["rest"] = "rest"
    characters: Characters | None = Field(
        default=None,
        title="Who rests",
        description="Everyone, unless you choose.",
        json_schema_extra=worded(when_empty="everyone"),
    )

    dialog: ClassVar[Dialog] = Dialog("Rest", "Rest", buttons=(Opener("Rest", Place.TOOLBAR),))

    def names(self) -> tuple[str, ...]:
        return self.characters or ()

    def _sentence_about(self, named: Sequence[str], narrator: Narrator) -> str:
        if not self.characters:
            return f"Everyone rests for {self.duration}"
        if not named:
            return Stretch._sentence_about(self, named, narrator)
        verb = "rests" if len(named) == 1 else "rest"
        return f"{narrator.characters(named)} {verb} for {self.duration}"


@schema
class PlanControl(Happening):
    """Starts, continues or gives up a plan. It can only happen now, and cannot be corrected from a page."""

    needs: ClassVar[str] = "No plan is under way."


@schema
class Plan(PlanControl):
    """A stretch of time that the server plays step by step, and pauses when it matters."""

    type: Literal["plan"] = "plan"
    kind: PlanKind
    duration: Jump = Field(title="For how long")
    characters: AnyCharacters = Field(default=(), description="Who is in bed, or who mingles in an outbreak.")
    carer: CharacterId | None = Field(default=None, description="Tends those in bed.")
    strenuous: AnyCharacters = Field(default=(), title="Who exerts themselves")
    meetings: Annotated[int, Field(ge=1, le=20)] = Field(default=3, title="People each one meets a day")

    dialog: ClassVar[Dialog] = Dialog("Pass time", "Pass time", buttons=(Opener("Pass time", Place.TOOLBAR),))

    def __post_init__(self) -> None:
        if self.kind in ("bed", "outbreak") and not self.characters:
            raise ValueError("choose the characters")
        if self.carer and self.kind != "bed":
            raise ValueError("only a stay in bed has a carer")

    def names(self) -> tuple[str, ...]:
        carers = (self.carer,) if self.carer else ()
        return self.characters + self.strenuous + carers

    def sentence(self, narrator: Narrator) -> str:
        return f"A plan begins: {self.outline(narrator)}"

    def outline(self, narrator: Narrator) -> str:
        text = f"{self.duration} of {_PLAN_NOUNS[self.kind]}"
        if self.characters:
            preposition = "among" if self.kind == "outbreak" else "for"
            text += f" {preposition} {narrator.characters(self.characters)}"
        if self.carer:
            text += f", tended by {narrator.character(self.carer)}"
        return text


@schema
class Continue(PlanControl):
    """Go on with the paused plan."""

    type: Literal["continue"] = "continue"
    roll: bool = Field(default=False, description="Roll the rest: the server rolls every check and does not pause.")

    def sentence(self, narrator: Narrator) -> str:
        return "The plan goes on, with the server rolling the rest" if self.roll else "The plan goes on"


@schema
class Halt(PlanControl):
    """Give up the paused plan."""

    type: Literal["halt"] = "halt"

    def sentence(self, narrator: Narrator) -> str:
        return "The plan is given up"
