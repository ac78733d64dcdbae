"""Dice as people type them, and how likely each sum is."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Literal

from msgspec import Struct

from diseases.values import halves

MOST_DICE = 100
MOST_SIDES = 100
_DICE = re.compile(r"([0-9]{1,6})? *d *([0-9]{1,6}) *([+-].*)?")

Edge = Literal["advantage", "disadvantage"]


class Dice(Struct, frozen=True, gc=False, cache_hash=True):
    """Some dice of one size plus a constant. With no dice it is a plain number."""

    count: int
    sides: int
    constant: float = 0

    def __str__(self) -> str:
        return spell(self)

    @property
    def highest(self) -> float:
        return self.count * self.sides + self.constant

    @property
    def is_d20(self) -> bool:
        return (self.count, self.sides) == (1, 20)

    def faces_needed(self, edge: Edge | None) -> int:
        return self.count * 2 if edge else self.count

    def throw(self, chance: Random, edge: Edge | None = None) -> tuple[int, ...]:
        return tuple(chance.randint(1, self.sides) for _ in range(self.faces_needed(edge)))

    def sum_kept(self, faces: tuple[int, ...], edge: Edge | None) -> int:
        if edge is None:
            # A face can be left over, when a repair has cancelled the edge that it was rolled for.
            return sum(faces[: self.count])
        return max(faces) if edge == "advantage" else min(faces)


D6 = Dice(1, 6)
D20 = Dice(1, 20)


def net_edge(sources: Iterable[Edge | None]) -> Edge | None:
    """Any advantage and any disadvantage cancel."""
    edges = {edge for edge in sources if edge}
    return edges.pop() if len(edges) == 1 else None


@lru_cache(1024)
def spell(dice: Dice) -> str:
    if not dice.count:
        return f"{dice.constant:g}"
    return f"{dice.count}d{dice.sides}" + (f"{dice.constant:+g}" if dice.constant else "")


@lru_cache(1024)
def parse(text: str) -> Dice:
    found = _DICE.fullmatch(text.translate(halves.MINUS_SIGNS).strip().lower())
    if not found:
        raise ValueError(f"“{text:.40}” is not dice such as d20, 1d3 or 2d4+1")
    count = int(found[1] or 1)
    sides = int(found[2])
    if not (1 <= count <= MOST_DICE and 1 <= sides <= MOST_SIDES):
        raise ValueError(f"roll 1 to {MOST_DICE} dice of 1 to {MOST_SIDES} sides")
    return Dice(count, sides, halves.parse(found[3] or 0))


def parse_amount(text: str) -> Dice:
    """A whole number from 0 up, or dice that give one."""
    try:
        amount = Dice(0, 0, halves.parse(text))
    except ValueError:
        if not re.search(r"d *[0-9]", text.lower()):
            raise ValueError(f"“{text:.40}” is not a number up to {halves.LARGEST}, or dice such as 1d3") from None
        amount = parse(text)
    if amount.constant % 1 or amount.highest < 0:
        raise ValueError("this must be a whole number, and not negative")
    return amount


def chances(count: int, sides: int, edge: Edge | None = None) -> dict[int, float]:
    """The probability of each sum of the faces that count, from the lowest up."""
    if edge is None:
        ways = _ways_to_sum(count, sides)
    else:
        # Of two dice, the better shows the nth face in 2n − 1 ways.
        ways = tuple(range(1, 2 * sides, 2))
        if edge == "disadvantage":
            ways = ways[::-1]
    throws = sum(ways)
    return {total: way / throws for total, way in enumerate(ways, count)}


@lru_cache(256)
def _ways_to_sum(count: int, sides: int) -> tuple[int, ...]:
    ways = [1]
    for _ in range(count):
        running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [upto - before for before, upto in zip(running, running[sides:], strict=False)]
    return tuple(ways)
