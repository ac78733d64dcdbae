"""Standing orders, which hold whenever time passes, and the news of what came of them."""

import re
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from diseases.events.base import Happening, Visibility
from diseases.events.dialogs import Dialog
from diseases.events.narration import Narrator, PlayerNarrator
from diseases.events.play import SECRET_HINT
from diseases.values.durations import MINUTE
from diseases.values.fields import AnyCharacters, DiseaseId, GroupNames, Jump, Name, Prose, Share, schema, spelt
from diseases.values.percents import share_in_words
from diseases.values.text import listed

MOST_MEETINGS = 20


@schema
class Order(Happening):
    """It replaces the last of its kind that has the same name."""

    name: Name


@schema
class Group(Order):
    """How those who have this `group` mix with others."""

    type: Literal["group"] = "group"
    meetings: Annotated[int, Field(ge=0, le=MOST_MEETINGS)] = Field(
        default=0, title="People each one meets a day", description="Mostly of their own group."
    )
    sealed: bool = Field(default=False, description="They meet nobody from outside.")
    shown: bool | None = Field(
        default=None,
        title="Shown to the players",
        description="Who may then tend them. It stays as it is unless given.",
    )

    dialog: ClassVar[Dialog] = Dialog("How a group mingles", "Save", suggested={"meetings": 3})

    def sentence(self, narrator: Narrator) -> str:
        mingling = f"each meets about {self.meetings} a day" if self.meetings else "no mingling"
        parts = [mingling, "sealed" if self.sealed else "not sealed"]
        if self.shown is not None:
            parts.append("shown to the players" if self.shown else "not shown to the players")
        return f"Orders for {self.name}: {', '.join(parts)}"


@schema
class Source(Order):
    """A well, a miasma or anything else that exposes people again and again."""

    type: Literal["source"] = "source"
    name: Name = Field(examples=["The old well"])
    disease: DiseaseId
    groups: GroupNames = Field(default=(), title="Groups that it reaches")
    characters: AnyCharacters = Field(default=(), title="Others whom it reaches")
    every: Jump = spelt("1 day", description="A new interval counts from now.")
    share: Share = Field(default=1, title="Share exposed each time", description="They are drawn anew.")
    secret: bool = Field(default=False, description=SECRET_HINT)
    open: bool = Field(default=True, description="Untick it to seal the source.")

    dialog: ClassVar[Dialog] = Dialog("A source of disease", "Save", suggested={"secret": True})

    def __post_init__(self) -> None:
        if self.open and not (self.groups or self.characters):
            raise ValueError("choose the groups or characters that it reaches")
        if self.every.seconds < MINUTE:
            raise ValueError("a source can strike every minute at most")

    def names(self) -> tuple[str, ...]:
        return self.characters

    def outline(self, narrator: Narrator) -> str:
        whom = listed([*self.groups, *filter(None, [narrator.characters(self.characters)])]) or "nobody"
        every = re.sub(r"^1 (?=\w+$)", "", str(self.every))
        how = "secretly exposes" if self.secret else "exposes"
        return f"{how} {share_in_words(self.share)} of {whom} to {narrator.disease(self.disease)} every {every}"

    def sentence(self, narrator: Narrator) -> str:
        return f"{self.name} {self.outline(narrator)}" if self.open else f"{self.name} is sealed"


@schema
class News(Happening):
    """What the GM lets the players hear of the town. Its words stay as they were, whatever is repaired."""

    type: Literal["news"] = "news"
    text: Annotated[Prose, Field(min_length=1)] = Field(title="News")

    is_unsaid_by_undo: ClassVar[bool] = True

    def visibility(self) -> Visibility:
        return Visibility.EVERYONE

    def sentence(self, narrator: Narrator) -> str:
        return f"News: {self.text}"

    def sentence_for_players(self, narrator: PlayerNarrator) -> str:
        return self.sentence(narrator)
