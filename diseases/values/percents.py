"""Chances as whole percentages. A risk is never rounded down to nothing, nor a chance up to certainty."""

from collections.abc import Sequence

NEGLIGIBLE = 1e-12  # Less than this is an error of floating point.


def percent(chance: float) -> str:
    return _shown(round(chance * 100), chance)


def share_in_words(share: float) -> str:
    """Exactly, since it was typed and not counted."""
    return "all" if share == 1 else f"{share * 100:.6g}%"


def parse_share(value: object) -> object:
    """Turns "25%" and "all" into the numbers that they stand for."""
    if not isinstance(value, str):
        return value
    text = value.strip().lower().replace(",", ".").replace("all", "1")
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise ValueError("give a share such as 25%, or a number from 0 to 1")
    return share


def percents(chances: Sequence[float]) -> list[str]:
    """For chances that add up to 1. Those that lose most by rounding down are rounded up, until they total 100."""
    wholes = [int(chance * 100) for chance in chances]
    by_loss = sorted(range(len(chances)), key=lambda index: wholes[index] - chances[index] * 100)
    for index in by_loss[: 100 - sum(wholes)]:
        wholes[index] += 1
    return list(map(_shown, wholes, chances, strict=True))


def _shown(whole: int, chance: float) -> str:
    if whole == 0 and chance > NEGLIGIBLE:
        return "<1%"
    return ">99%" if whole == 100 and chance < 1 - NEGLIGIBLE else f"{whole}%"
