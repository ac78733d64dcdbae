"""Dice as people type them, and how likely each sum is."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate, groupby
from random import Random
from typing import Literal

from msgspec import Struct

from diseases.values import halves

MOST_DICE = 100
MOST_SIDES = 100
_TERM = re.compile(r"[+-]?[^+-]+|[+-]")
_DICE = re.compile(r"([+-]?) *([0-9]{1,6})? *d *([0-9]{1,6})")

Edge = Literal["advantage", "disadvantage"]


class Dice(Struct, frozen=True, gc=False, cache_hash=True):
    """Some dice plus a constant. With no dice it is a plain number."""

    sizes: tuple[int, ...]  # The sides of each die, negative for one that is taken away.
    constant: float = 0

    def __str__(self) -> str:
        return spell(self)

    @property
    def count(self) -> int:
        return len(self.sizes)

    @property
    def highest(self) -> float:
        return sum(max(size, -1) for size in self.sizes) + self.constant

    @property
    def is_d20(self) -> bool:
        return self.sizes == (20,)

    def sides(self, edge: Edge | None) -> list[int]:
        """Of each die that a roll gives a face for."""
        return [abs(size) for size in self.sizes] * (2 if edge else 1)

    def throw(self, chance: Random, edge: Edge | None = None) -> tuple[int, ...]:
        return tuple(chance.randint(1, sides) for sides in self.sides(edge))

    def sum_kept(self, faces: tuple[int, ...], edge: Edge | None) -> int:
        if edge is not None:
            return max(faces) if edge == "advantage" else min(faces)
        return _sum_of(self.sizes, faces)


D6 = Dice((6,))
D20 = Dice((20,))


@lru_cache(4096)
def _sum_of(sizes: tuple[int, ...], faces: tuple[int, ...]) -> int:
    # A face can be left over, when a repair has cancelled the edge that it was rolled for.
    return sum(face if size > 0 else -face for size, face in zip(sizes, faces, strict=False))


def net_edge(sources: Iterable[Edge | None]) -> Edge | None:
    """Any advantage and any disadvantage cancel."""
    edges = {edge for edge in sources if edge}
    return edges.pop() if len(edges) == 1 else None


@lru_cache(1024)
def spell(dice: Dice) -> str:
    terms = [f"{'+' if size > 0 else '-'}{len(list(alike))}d{abs(size)}" for size, alike in groupby(dice.sizes)]
    if dice.constant or not terms:
        terms.append(f"{dice.constant:+g}")
    return "".join(terms).removeprefix("+")


def signed(dice: Dice) -> str:
    """As a bonus is printed: "+1d4", "−1½"."""
    if not dice.sizes:
        return halves.signed(dice.constant)
    return ("+" if dice.sizes[0] > 0 else "") + spell(dice).replace("-", "−")


@lru_cache(1024)
def parse_sum(text: str) -> Dice:
    """Any numbers and dice, added or taken away: 2+1, -1d4, 2d6+3+1, 1d4+1d6."""
    sizes: list[int] = []
    constant: float = 0
    for term in _TERM.findall(text.translate(halves.MINUS_SIGNS).strip().lower()) or [""]:
        if found := _DICE.fullmatch(term.strip()):
            count = int(found[2] or 1)
            sides = int(found[3])
            if not (1 <= count <= MOST_DICE - len(sizes) and 1 <= sides <= MOST_SIDES):
                raise ValueError(f"roll 1 to {MOST_DICE} dice of 1 to {MOST_SIDES} sides")
            sizes += [-sides if found[1] == "-" else sides] * count
        elif halves.is_number(term):
            constant += halves.parse(term)
        else:
            raise ValueError(f"“{text:.40}” is not a number, or dice such as 1d3 or 2d4+1")
    return Dice(tuple(sizes), halves.parse(constant))


def parse(text: str) -> Dice:
    """A sum with dice in it."""
    dice = parse_sum(text)
    if not dice.sizes:
        raise ValueError(f"“{text:.40}” is not dice such as d20, 1d3 or 2d4+1")
    return dice


def parse_amount(text: str) -> Dice:
    """A whole number from 0 up, or dice that give one."""
    amount = parse_sum(text)
    if amount.constant % 1 or amount.highest < 0:
        raise ValueError("this must be a whole number, and not negative")
    return amount


def chances(dice: Dice, edge: Edge | None = None) -> dict[int, float]:
    """The probability of each sum of the faces that count, from the lowest up."""
    if edge is None:
        ways = _ways_to_sum(dice.sizes)
    else:
        # Of two dice, the better shows the nth face in 2n − 1 ways.
        ways = tuple(range(1, 2 * dice.sizes[0], 2))
        if edge == "disadvantage":
            ways = ways[::-1]
    throws = sum(ways)
    lowest = sum(min(size, 1) for size in dice.sizes)
    return {total: way / throws for total, way in enumerate(ways, lowest)}


@lru_cache(256)
def _ways_to_sum(sizes: tuple[int, ...]) -> tuple[int, ...]:
    ways = [1]
    for sides in map(abs, sizes):
        running = [0] * sides + list(accumulate(ways + [0] * (sides - 1)))
        ways = [upto - before for before, upto in zip(running, running[sides:], strict=False)]
    return tuple(ways)
