"""A die roll that the rules call for, and what a roll meant."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct

from diseases import dice
from diseases.dice import Dice
from diseases.events import LoggedRoll, Roll
from diseases.refusals import Invalid
from diseases.sheets import Infection


class Verdict(Struct, frozen=True, gc=False):
    value: Any  # All that the rules act on. Rolls with equal verdicts lead to equal sheets.
    words: str
    tone: Literal["good", "bad", "even"] = "even"


# From the total, the sum of the faces alone, and the check's target.
Judge = Callable[[float, int, Any], Verdict]
Terms = tuple[tuple[str, float], ...]


class Check(Struct, frozen=True, gc=False):
    character: str
    roller: str
    kind: str
    about: Infection | None
    dice: Dice
    terms: Terms
    judge: Judge
    target: Hashable
    dc: int | None
    occasion: str  # Tells this check from others of its kind.
    event: int  # The seq of the event in which it falls.
    at: int

    @property
    def disease(self) -> str | None:
        return self.about.disease.id if self.about else None

    @property
    def key(self) -> str:
        """Names the check by what it is, so that its roll finds it again after a repair."""
        disease = self.about.disease.id if self.about else ""
        return f"{self.character}/{disease}/{self.kind}/{dice.spell(self.dice)}/{self.occasion}"

    @property
    def modifier(self) -> float:
        total: float = 0
        for _, value in self.terms:
            total += value
        return total

    @property
    def hidden(self) -> bool:
        return self.kind == "period" or (self.about is not None and not (self.about.named or self.about.seen))

    def outcomes(self) -> tuple[tuple[Verdict, float], ...]:
        """Each distinct verdict with its probability, from the lowest roll up."""
        return _outcomes(self.dice, self.modifier, self.judge, self.target)


@lru_cache(8192)
def _outcomes(thrown: Dice, modifier: float, judge: Judge, target: Hashable) -> tuple[tuple[Verdict, float], ...]:
    found: dict[Verdict, float] = defaultdict(float)
    for faces, chance in dice.chances(thrown.count, thrown.sides):
        found[judge(faces + thrown.constant + modifier, faces, target)] += chance
    return tuple(found.items())


class Key(NamedTuple):
    """What can be said of a roll whose check the story no longer reaches."""

    character: str
    disease: str
    kind: str
    dice: Dice

    @classmethod
    def of(cls, roll: LoggedRoll) -> "Key":
        character, disease, kind, thrown, _ = roll.answers.split("/")
        return cls(character, disease, kind, dice.parse(thrown))


def check_faces(roll: Roll, thrown: Dice) -> None:
    if roll.edge and (roll.total is not None or not thrown.is_d20):
        raise Invalid(f"edge: only a d20 can be rolled with {roll.edge}.")
    wanted = thrown.count * (2 if roll.edge else 1)
    if roll.dice and (len(roll.dice) != wanted or not all(1 <= face <= thrown.sides for face in roll.dice)):
        each = "one number" if wanted == 1 else f"{wanted} numbers with a space or comma between, each"
        raise Invalid(f"dice: give {each} from 1 to {thrown.sides}, as the dice fell and without modifiers.")
    if isinstance(roll, LoggedRoll) and roll.dice is None and roll.total is None:
        raise Invalid("dice: give the dice. To have the server roll, undo this roll instead.")


class Result(Struct, frozen=True, gc=False):
    check: Check
    roll: LoggedRoll
    faces: int  # The sum of the faces that count.
    total: float
    verdict: Verdict

    @property
    def turned_on_its_face(self) -> bool:
        """Whether a natural 1 or 20 changed the verdict."""
        return self.verdict != self.check.judge(self.total, 0, self.check.target)

    @classmethod
    def of(cls, check: Check, roll: LoggedRoll) -> "Result":
        if roll.dice is None:
            faces, total = 0, roll.total or 0
        else:
            faces = _KEEP[roll.edge](roll.dice)
            total = faces + check.dice.constant
        total += check.modifier + (roll.bonus or 0)
        return cls(check, roll, faces, total, check.judge(total, faces, check.target))


_KEEP: dict[str | None, Callable[[tuple[int, ...]], int]] = {None: sum, "advantage": max, "disadvantage": min}
