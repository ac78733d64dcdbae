"""How many people a disease had reached, over game time."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import accumulate

from msgspec import Struct

from diseases.engine.game import Game
from diseases.values.durations import DAY

CONDITIONS = ("incubating", "ill", "recovered", "dead")
MOST_SAMPLES = 60


class Sample(Struct, frozen=True):
    at: int
    counts: dict[str, int]  # For each of the CONDITIONS.


class _Move(Struct, frozen=True):
    at: int
    condition: str | None


def curve(game: Game, disease: str, people: Collection[str]) -> list[Sample]:
    """From the first case until now."""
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
    was_ill = False
    for change in reversed(list(game.journal.courses.get(who, ()))):
        if change.infection and change.infection.disease.id == disease:
            stages.pop(change.infection.origin, None)
            if change.after:
                stages[change.after.origin] = change.after.stage
        elif change.infection or not stages:
            continue
        is_ill = any(stages.values())
        was_ill = was_ill or is_ill
        if not stages:
            yield _Move(change.at, "recovered" if was_ill else None)
        elif not change.alive:
            yield _Move(change.at, "dead")
        else:
            yield _Move(change.at, "ill" if is_ill else "incubating")
