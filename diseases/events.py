"""What people can declare. One schema serves the API, forms, storage and export.

A rule system adds its own fields by subclassing these.
"""

from typing import Annotated, Any, Literal

from pydantic import Field

from diseases.dice import MOST_DICE, MOST_SIDES
from diseases.fields import (
    MOST_STAGES,
    AnyCharacters,
    CharacterId,
    Characters,
    DiseaseId,
    Half,
    Id,
    Immunity,
    Jump,
    Label,
    Line,
    Name,
    Prose,
    Seq,
    schema,
    slug,
)

# A campaign logs the revision that it plays. A fix that would change how an old log replays
# raises this number, and applies only to campaigns that start on it.
RULES_REVISION = 1


@schema
class Settings:
    """The house rules that every system has."""

    typed_dice: bool = Field(
        default=True, title="Players may type real dice", description="And add bonuses to their rolls."
    )
    rerolls: bool = Field(
        default=False, title="Players may reroll their latest roll", description="For reroll abilities."
    )


@schema
class Event:
    type: str

    def names(self) -> tuple[str, ...]:
        """The characters that this event names."""
        return ()

    def diseases(self) -> tuple[str, ...]:
        """The diseases that this event names."""
        return tuple(filter(None, (getattr(self, "disease", None), *(getattr(self, "immune", None) or ()))))


@schema
class Happening(Event):
    """An event with a place in the story, unlike a roll or a repair."""

    before: Seq | None = Field(
        default=None, description="For a forgotten event: the seq of the event that it came before."
    )


@schema
class Campaign(Happening):
    """The first event of every log."""

    type: Literal["campaign"] = "campaign"
    rules: Id
    revision: Annotated[int, Field(ge=1, le=RULES_REVISION)] = RULES_REVISION
    settings: dict[str, Any] = Field(default_factory=dict)


@schema
class SettingsChange(Happening):
    """House rules, from now on."""

    type: Literal["settings"] = "settings"
    changes: Annotated[dict[str, Any], Field(min_length=1)]


@schema
class Named(Happening):
    name: Name
    id: Id = Field(default_factory=str, description="Made from the name if not given.")

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or slug(self.name))


@schema
class Trait(Happening):
    """An event whose fields are written onto a character."""

    def given(self) -> dict[str, Any]:
        traits = self.__dataclass_fields__.keys() - {"type", "before", "id", "character"}
        return {name: value for name in traits if (value := getattr(self, name)) is not None}


@schema
class Character(Named, Trait):
    type: Literal["character"] = "character"
    group: Label = Field(default="", description="Such as Villagers. Leave it empty for the party.")
    auto_roll: bool = Field(
        default=False, title="The server rolls for them", description="For villagers and absent players."
    )
    immune: Annotated[tuple[DiseaseId, ...], Field(max_length=500)] = Field(default=(), title="Immune by nature")


@schema
class CharacterChange(Trait):
    """Each system's version also has every field of its `character`, all optional."""

    type: Literal["character_change"] = "character_change"
    character: CharacterId
    alive: bool | None = None
    retired: bool | None = Field(default=None, title="Retired from play")

    def __post_init__(self) -> None:
        if not self.given():
            raise ValueError("give at least one field to change")

    def names(self) -> tuple[str, ...]:
        return (self.character,)


@schema
class Stage:
    effects: Prose = Field(default="", description="What the player reads.")
    contagious: bool = False
    fatal: bool = False


@schema
class Disease(Named):
    """A disease, or a new version of one."""

    type: Literal["disease"] = "disease"
    description: Prose = Field(default="", description="For the GM only.")
    transmission: Line = Field(default="", title="How it spreads", examples=["touch"])
    immunity: Immunity = Field(default=False, title="Immunity after recovery", description="No, yes, or how long.")


@schema
class Gathering(Happening):
    characters: Characters = Field(title="Who")

    def names(self) -> tuple[str, ...]:
        return self.characters


SECRET_HINT = "Players see nothing until symptoms show."


@schema
class Exposure(Gathering):
    type: Literal["exposure"] = "exposure"
    disease: DiseaseId
    source: Line = Field(default="", examples=["the well"])
    secret: bool = Field(default=False, description=SECRET_HINT)


@schema
class Contact(Gathering):
    """Each member is exposed to whatever the others carry."""

    type: Literal["contact"] = "contact"
    secret: bool = Field(default=False, description=SECRET_HINT)


@schema
class Passing(Happening):
    duration: Jump


@schema
class Time(Passing):
    type: Literal["time"] = "time"
    strenuous: AnyCharacters = Field(default=(), title="Who exerts themselves")

    def names(self) -> tuple[str, ...]:
        return self.strenuous


@schema
class Rest(Passing):
    type: Literal["rest"] = "rest"
    characters: Characters | None = Field(default=None, title="Who rests", description="Everyone, unless you choose.")

    def names(self) -> tuple[str, ...]:
        return self.characters or ()


@schema
class Personal(Happening):
    character: CharacterId

    def names(self) -> tuple[str, ...]:
        return (self.character,)


@schema
class Care(Personal):
    """A diagnosis or treatment, in a system where one character can tend another."""

    carer: CharacterId | None = None

    def names(self) -> tuple[str, ...]:
        return (self.character,) if self.carer in (None, self.character) else (self.character, str(self.carer))


@schema
class Cure(Personal):
    """The GM's fiat or a spell: the disease ends, as a recovery."""

    type: Literal["cure"] = "cure"
    disease: DiseaseId


@schema
class Reveal(Personal):
    """The players learn what the illness is."""

    type: Literal["reveal"] = "reveal"
    disease: DiseaseId


@schema
class Ruling(Personal):
    """What the table has already played: a character has this disease, at this stage."""

    type: Literal["ruling"] = "ruling"
    disease: DiseaseId | None = None
    stage: Annotated[int, Field(ge=1, le=MOST_STAGES, json_schema_extra={"format": "stage"})] | None = None
    secret: bool = Field(default=False, description="If they did not have it: show it as an unknown illness.")
    reason: Line = ""

    def __post_init__(self) -> None:
        if (self.disease is None) != (self.stage is None):
            raise ValueError("give both the disease and its stage")


@schema
class Plan(Happening):
    """A stretch of time that the server plays step by step, and pauses when it matters."""

    type: Literal["plan"] = "plan"
    kind: Literal["wait", "travel", "bed", "outbreak"]
    duration: Jump = Field(title="For how long")
    characters: AnyCharacters = Field(default=(), description="Who is in bed, or who mingles in an outbreak.")
    carer: CharacterId | None = Field(default=None, description="Tends those in bed.")
    strenuous: AnyCharacters = Field(default=(), title="Who exerts themselves")
    meetings: Annotated[int, Field(ge=1, le=20)] = Field(default=3, title="People each one meets a day")

    def __post_init__(self) -> None:
        if self.kind in ("bed", "outbreak") and not self.characters:
            raise ValueError("choose the characters")
        if self.carer and self.kind != "bed":
            raise ValueError("only a stay in bed has a carer")

    def names(self) -> tuple[str, ...]:
        return (*self.characters, *self.strenuous, *filter(None, [self.carer]))


@schema
class Continue(Happening):
    """Go on with the paused plan."""

    type: Literal["continue"] = "continue"
    roll: bool = Field(default=False, description="Roll the rest: the server rolls every check and does not pause.")


@schema
class Halt(Happening):
    """Give up the paused plan."""

    type: Literal["halt"] = "halt"


@schema
class Note(Happening):
    type: Literal["note"] = "note"
    text: Annotated[Prose, Field(min_length=1)] = Field(title="Note")
    public: bool = Field(default=False, title="Players can read it")
    event: Seq | None = Field(default=None, description="The event that this note is about.")


@schema
class GameNight(Happening):
    """Marks the start of an evening's play."""

    type: Literal["game_night"] = "game_night"
    title: Line = ""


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
    edge: Annotated[Literal["advantage", "disadvantage"] | None, Field(title="Roll two d20, with")] = None
    bonus: Annotated[Half | None, Field(title="Bonus or penalty")] = None
    note: Annotated[Line | None, Field(title="What for")] = None
    reroll: Annotated[bool | None, Field(description="Replaces the roller's latest roll, by house rule.")] = None

    def __post_init__(self) -> None:
        if self.dice is not None and self.total is not None:
            raise ValueError("give the dice or their total, not both")

    @property
    def roller(self) -> str:
        return self.check.rpartition(".")[0]


@schema
class LoggedRoll(Roll):
    """A roll as the log keeps it, with what the server knew of how it was made."""

    answers: Annotated[str, Field(max_length=400)]
    typed: bool | None = None
    hidden: bool | None = None

    @property
    def patient(self) -> str:
        return self.answers.partition("/")[0]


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


@schema
class Correction(Repair):
    """Replaces some fields of an earlier event, which keeps its place."""

    type: Literal["correction"] = "correction"
    changes: Annotated[dict[str, Any], Field(min_length=1)]
