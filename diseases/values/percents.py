"""Chances as whole percentages. A risk is never rounded down to nothing, nor a chance up to certainty."""

from collections.abc import Sequence

NEGLIGIBLE = 1e-12  # Less than this is an error of floating point.


def percent(chance: float) -> str:
    return _shown(round(chance * 100), chance)


def percents(chances: Sequence[float]) -> list[str]:
    """For chances that add up to 1. Those that lose most by rounding down are rounded up, until they total 100."""
    wholes = [int(chance * 100) for chance in chances]
    by_loss = sorted(range(len(chances)), key=lambda index: wholes[index] - chances[index] * 100)
    for index in by_loss[: 100 - sum(wholes)]:
        wholes[index] += 1
    return list(map(_shown, wholes, chances))


def _shown(whole: int, chance: float) -> str:
    if whole == 0 and chance > NEGLIGIBLE:
        return "<1%"
    return ">99%" if whole == 100 and chance < 1 - NEGLIGIBLE else f"{whole}%"
