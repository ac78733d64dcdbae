"""Lengths of game time as people type them, and the game's clock in words."""

import re
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from diseases.values import dice
from diseases.values.dice import Dice
from diseases.values.text import count

ROUND = 6
MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
YEAR = 365 * DAY
LONGEST = 100 * YEAR
# Game time 0 is this hour of day 1, so that "until morning" and a night's rest have a meaning.
MORNING = 8 * HOUR

_UNITS = {
    name: seconds
    for seconds, names in {
        1: "s sec secs second seconds",
        ROUND: "rd rds rnd rnds round rounds",
        MINUTE: "m min mins minute minutes",
        HOUR: "h hr hrs hour hours",
        DAY: "d day days",
        7 * DAY: "w wk wks week weeks",
        YEAR: "y yr yrs year years",
    }.items()
    for name in names.split()
}
_PART = re.compile(r"([0-9]{1,10}(?:\.[0-9]{1,6}|,[0-9]{1,2})?|\.[0-9]{1,6}) ?([a-z]+)\.?(?:,? and |, ?| |)")
_ROLLED = re.compile(r"([0-9]*d[0-9]+(?: ?[+−-] ?[0-9d]+)*) ([a-z]+)")
_NO_TIME = ("0", "immediate", "immediately")
# Days and a smaller unit, or dice? Only 12 hours, being half a day, is taken for the former.
_TWO_WAYS = re.compile(r"([0-9]+)d(2|3|4|6|8|10|12(?!h)|20|100) ?([a-z]+)")


class Duration(Struct, frozen=True, gc=False):
    """A fixed number of seconds or, with dice, that many seconds for each pip rolled."""

    text: str
    seconds: int
    dice: Dice | None = None

    def __str__(self) -> str:
        if self.dice is None:
            return words(self.seconds)
        unit = words(self.seconds).removeprefix("1 ").removesuffix("s")
        return f"{self.dice} {unit}s"


@lru_cache(1024)
def parse(text: str) -> Duration:
    plain = re.sub(r" ?(½|\b1/2)", ".5", " ".join(text.lower().split()))
    if plain in _NO_TIME:
        return Duration(text.strip(), 0)
    if (rolled := _ROLLED.fullmatch(plain)) and rolled[2] in _UNITS:
        duration = Duration(text.strip(), _UNITS[rolled[2]], dice.parse_amount(rolled[1]))
    else:
        duration = Duration(text.strip(), _add_up(plain))
    if duration.seconds * (duration.dice.highest if duration.dice else 1) > LONGEST:
        raise ValueError("the longest duration is 100 years")
    return duration


def check_unambiguous(duration: Duration) -> None:
    """For one that is being typed. A stored one keeps the meaning that it had."""
    found = _TWO_WAYS.fullmatch(duration.text.lower())
    if found and duration.dice is None:
        rolled = Duration("", _UNITS[found[3]], dice.parse(f"{found[1]}d{found[2]}"))
        raise ValueError(f"does “{duration.text}” mean “{rolled}” or “{duration}”? Write it as one of those")


def _add_up(text: str) -> int:
    total = Fraction()
    position = 0
    larger_unit = LONGEST
    while position < len(text) or not position:
        part = _PART.match(text, position)
        if part and part[2] in ("month", "months"):
            raise ValueError("a month differs from one calendar to another, so give this duration in days or weeks")
        if not part or part[2] not in _UNITS:
            raise ValueError(f"“{text:.40}” is not a duration such as 8h, 1 round or 3 days")
        unit = _UNITS[part[2]]
        # Without this, "1d4days" would quietly mean five days.
        if unit >= larger_unit:
            raise ValueError("put larger units first (1 day 4 hours), and a space after dice (1d4 days)")
        total += Fraction(part[1].replace(",", ".")) * unit
        position = part.end()
        larger_unit = unit
    return round(total)


def of(seconds: int) -> Duration:
    return Duration(words(seconds), seconds)


@lru_cache(1024)
def words(seconds: int) -> str:
    if seconds == 7 * DAY:
        return "1 week"
    if 0 < seconds < MINUTE and not seconds % ROUND:
        return count(seconds // ROUND, "round")
    if seconds and not seconds % YEAR:
        return count(seconds // YEAR, "year")
    parts = []
    for name, size in (("day", DAY), ("hour", HOUR), ("minute", MINUTE), ("second", 1)):
        amount, seconds = divmod(seconds, size)
        if amount:
            parts.append(count(amount, name))
    return " ".join(parts) or "0"


def brief(seconds: int) -> str:
    """Only its largest unit, rounded down, and marked if there is more."""
    unit = next(size for size in (DAY, HOUR, MINUTE, 1) if seconds >= size)
    return words(seconds) if not seconds % unit else f"more than {words(seconds - seconds % unit)}"


def day(time: int) -> str:
    return f"Day {(time + MORNING) // DAY + 1}"


@lru_cache(4096)
def clock(time: int) -> str:
    rest = (time + MORNING) % DAY
    seconds = f":{rest % MINUTE:02}" if rest % MINUTE else ""
    return f"{day(time)}, {rest // HOUR:02}:{rest % HOUR // MINUTE:02}{seconds}"
