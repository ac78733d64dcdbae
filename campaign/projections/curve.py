"""How many people a disease had reached, over game time."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import accumulate

from msgspec import Struct

from diseases.engine.game import Game
from diseases.values.durations import DAY

# The last is for those who died of something else while they had it.
CONDITIONS = ("incubating", "ill", "recovered", "dead", "otherwise")
MOST_SAMPLES = 60


class Sample(Struct, frozen=True):
    at: int
    counts: dict[str, int]  # For each of the CONDITIONS.


class _Move(Struct, frozen=True, gc=False):
    at: int
    condition: str | None


def curve(game: Game, disease: str, people: Collection[str]) -> list[Sample]:
    """From the first infection until now, at even steps but for the last. Each person counts once."""
    shifts: dict[str | None, dict[int, int]] = defaultdict(lambda: defaultdict(int))  # By condition and time.
    for who in people:
        condition = None
        for move in _moves(game, who, disease):
            shifts[condition][move.at] -= 1
            shifts[move.condition][move.at] += 1
            condition = move.condition
    if not shifts:
        return []
    times = sorted(set().union(*shifts.values()))
    totals = {name: list(accumulate(shifts[name].get(at, 0) for at in times)) for name in CONDITIONS}
    now = game.state.clock
    step = DAY * (1 + (now - times[0]) // (DAY * MOST_SAMPLES))
    samples = []
    for at in [*range(times[0], now, step), now]:
        latest = bisect_right(times, at) - 1
        samples.append(Sample(at, {name: totals[name][latest] for name in CONDITIONS}))
    return samples


def _moves(game: Game, who: str, disease: str) -> Iterator[_Move]:
    stages: dict[int, int] = {}  # Of their infections with it, by origin.
    has_recovered = False
    death = None
    last = None
    for outcome in game.course(who):
        if outcome.kind == "died":
            death = "dead" if outcome.disease == disease else "otherwise"
        elif outcome.kind == "revived":
            death = None
        elif outcome.disease != disease or outcome.kind == "other":
            continue
        elif outcome.after:
            stages[outcome.after.origin] = outcome.after.stage
        elif outcome.before and outcome.before.origin in stages:
            del stages[outcome.before.origin]
            has_recovered = has_recovered or outcome.kind == "recovered"
        else:
            continue
        if stages:
            condition: str | None = death or ("ill" if any(stages.values()) else "incubating")
        else:
            condition = "recovered" if has_recovered else None
        if condition != last:
            last = condition
            yield _Move(outcome.at, condition)
