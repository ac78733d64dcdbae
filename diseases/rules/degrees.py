"""The four degrees of success of a d20 check."""

from enum import IntEnum
from functools import lru_cache

from diseases.rules.checks import Verdict

CRITICAL_MARGIN = 10


class Degree(IntEnum):
    CRITICAL_FAILURE = 0
    FAILURE = 1
    SUCCESS = 2
    CRITICAL_SUCCESS = 3

    def verdict[ValueT](self, value: ValueT, remark: str = "") -> Verdict[ValueT]:
        words = self.name.lower().replace("_", " ") + remark
        return Verdict(value, words, "good" if self >= Degree.SUCCESS else "bad")


_DEGREES = tuple(Degree)


@lru_cache(8192)
def degree(total: float, face: int, dc: int, critical_margin: int = CRITICAL_MARGIN) -> Degree:
    """A natural 20 moves it one up, and a natural 1 one down."""
    over = total - dc
    by_total = (over > -critical_margin) + (over >= 0) + (over >= critical_margin)
    return moved(by_total, (face == 20) - (face == 1))


def moved(start: int, steps: int) -> Degree:
    return _DEGREES[min(Degree.CRITICAL_SUCCESS, max(Degree.CRITICAL_FAILURE, start + steps))]
