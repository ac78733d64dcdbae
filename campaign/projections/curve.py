"""How many people a disease had reached, over game time."""

from bisect import bisect_right
from collections import Counter, defaultdict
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


class _Move(Struct, frozen=True):
    at: int
    condition: str | None


def curve(game: Game, disease: str, people: Collection[str]) -> list[Sample]:
    """From the first infection until now, at even steps but for the last. Each person counts once."""
    shifts: dict[int, Counter[str | None]] = defaultdict(Counter)
    for who in people:
        condition = None
        for move in _moves(game, who, disease):
            shifts[move.at][condition] -= 1
            shifts[move.at][move.condition] += 1
            condition = move.condition
    if not shifts:
        return []
    times = sorted(shifts)
    totals = {name: list(accumulate(shifts[at][name] for at in times)) for name in CONDITIONS}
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
            if not stages and not has_recovered:
                yield _Move(outcome.at, None)
        if stages:
            yield _Move(outcome.at, death or ("ill" if any(stages.values()) else "incubating"))
        elif has_recovered:
            yield _Move(outcome.at, "recovered")
