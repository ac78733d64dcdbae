"""A die roll that the rules call for, and what a roll meant."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from diseases.events import LoggedRoll, Roll
from diseases.events.errors import Invalid
from diseases.rules.check_kinds import CheckKind
from diseases.rules.modifiers import Terms, added_up
from diseases.rules.sheets import Infection
from diseases.values import dice
from diseases.values.dice import Dice, Edge, net_edge
from diseases.values.text import listed

Tone = Literal["good", "bad", "even"]


class Verdict[ValueT = object](Struct, frozen=True, gc=False):
    value: ValueT  # All that the rules act on. Rolls with equal verdicts lead to equal sheets.
    words: str
    tone: Tone = "even"


class Likelihood(Struct, frozen=True, gc=False):
    verdict: Verdict
    chance: float


# From the total, the sum of the faces alone, and the check's target, whose type is between a judge and its system.
Judge = Callable[[float, int, Any], Verdict]


class Check(Struct, frozen=True, gc=False):
    character: str
    roller: str
    kind: CheckKind
    about: Infection | None
    dice: Dice
    terms: Terms
    judge: Judge
    target: Hashable
    dc: int | None
    edges: Collection[Edge]  # From every source, even if they cancel.
    occasion: str  # Tells this check from others of its kind.
    event: int  # The seq of the event in which it falls.
    at: int

    @property
    def disease(self) -> str | None:
        return self.about.disease.id if self.about else None

    @property
    def edge(self) -> Edge | None:
        return net_edge(self.edges) if self.edges else None

    @property
    def name(self) -> str:
        """Names the check by what it is, so that its roll finds it again after a repair. `CheckName` reads it."""
        disease = self.about.disease.id if self.about else ""
        thrown = dice.spell(self.dice)
        if self.edges and self.edge:
            thrown += f":{self.edge}"
        return f"{self.character}/{disease}/{self.kind.name}/{thrown}/{self.occasion}"

    @property
    def modifier(self) -> float:
        return added_up(self.terms)

    @property
    def known_modifier(self) -> float:
        """As much of it as its player is shown."""
        return added_up(term for term in self.terms if not term.secret)

    @property
    def hidden(self) -> bool:
        return self.kind.gm_only or (self.about is not None and not (self.about.named or self.about.seen))

    def likelihoods(self) -> tuple[Likelihood, ...]:
        """Each distinct verdict with its probability, from the lowest roll up."""
        return _likelihoods(self.dice, self.edge, self.modifier, self.judge, self.target)


@lru_cache(8192)
def _likelihoods(
    thrown: Dice, edge: Edge | None, modifier: float, judge: Judge, target: Hashable
) -> tuple[Likelihood, ...]:
    found: dict[Verdict, float] = defaultdict(float)
    for faces, chance in dice.chances(thrown, edge).items():
        found[judge(faces + thrown.constant + modifier, faces, target)] += chance
    return tuple(Likelihood(verdict, chance) for verdict, chance in found.items())


class CheckName(Struct, frozen=True, gc=False):
    """What a roll says of its check, which holds even when the story no longer reaches that."""

    character: str
    disease: str
    kind: str
    dice: Dice
    edge: Edge | None
    occasion: str

    @classmethod
    def parse(cls, name: str) -> CheckName:
        character, disease, kind, thrown, occasion = name.split("/")
        spelt, _, edge = thrown.partition(":")
        if edge not in _EDGES:
            raise ValueError(f"“{edge}” is not an edge")
        return cls(character, disease, kind, dice.parse(spelt), _EDGES[edge], occasion)

    @property
    def occasion_event(self) -> int | None:
        """The seq with which the occasion starts, as it does unless a system makes its own of something else."""
        found = re.match("[0-9]{1,10}", self.occasion)
        return int(found[0]) if found else None

    def edge_with(self, roll: Roll) -> Edge | None:
        """A roll's own edge is one more source."""
        return net_edge((self.edge, roll.edge))

    def check_faces(self, roll: Roll) -> None:
        """Refuse a roll that these dice cannot have given."""
        if roll.edge and (roll.total is not None or not self.dice.is_d20):
            raise Invalid(f"edge: only a d20 can be rolled with {roll.edge}.")
        if roll.result is not None and not self.dice.is_d20:
            raise Invalid("result: only a d20 check takes a total with its modifiers in.")
        if roll.result is not None and roll.edge:
            raise Invalid(f"edge: a total already counts {roll.edge}. Leave this out.")
        sides = self.dice.sides(self.edge_with(roll))
        if roll.dice and not _can_show(sides, roll.dice):
            raise Invalid(f"dice: give {_faces_wanted(sides)}, as the dice fell and without modifiers.")
        if isinstance(roll, LoggedRoll) and not roll.has_result:
            raise Invalid("dice: give the dice. To have the server roll, undo this roll instead.")


def _can_show(sides: list[int], faces: tuple[int, ...]) -> bool:
    return len(faces) == len(sides) and all(1 <= face <= most for face, most in zip(faces, sides, strict=True))


def _faces_wanted(sides: list[int]) -> str:
    if len(sides) == 1:
        return f"one number from 1 to {sides[0]}"
    which = f"each from 1 to {sides[0]}" if len(set(sides)) == 1 else f"for {listed([f'a d{one}' for one in sides])}"
    return f"{len(sides)} numbers with a space or comma between, {which}"


_EDGES: dict[str, Edge | None] = {"": None, "advantage": "advantage", "disadvantage": "disadvantage"}


class Result(Struct, frozen=True, gc=False):
    check: Check
    roll: LoggedRoll
    edge: Edge | None  # Of the check and the roll together.
    faces: int  # The sum of the faces that count.
    total: float
    verdict: Verdict

    @property
    def turned_on_its_face(self) -> bool:
        """Whether a natural 1 or 20 changed the verdict."""
        return self.verdict != self.check.judge(self.total, 0, self.check.target)

    @classmethod
    def of(cls, check: Check, roll: LoggedRoll) -> Result:
        edge = net_edge((*check.edges, roll.edge)) if check.edges else roll.edge
        if roll.dice is not None:
            faces = check.dice.sum_kept(roll.dice, edge)
            total = faces + check.dice.constant
        elif roll.result is not None:
            faces = roll.natural or 0
            total = roll.result - (check.modifier if roll.included is None else roll.included)
        else:
            faces = 0
            total = roll.total or 0
        total += check.modifier + (roll.bonus or 0)
        return cls(check, roll, edge, faces, total, check.judge(total, faces, check.target))
