"""The geometry of the charts. Templates draw it as SVG, and give the same numbers as text."""

from collections.abc import Sequence
from typing import NamedTuple

from diseases import durations
from diseases.game import Game
from diseases.journal import Change
from diseases.sheets import Infection

# The plot's edges, inside a drawing 340 wide and 130 high.
LEFT, RIGHT, TOP, BOTTOM = 64, 334, 8, 108
MOST_LEVELS = 7


class Chart(NamedTuple):
    shapes: list[tuple[str, str]]  # A CSS class and SVG points for each.
    levels: tuple[tuple[float, str], ...]  # Where the labels of the upright axis go.
    start: str
    end: str


def _x(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)


def _points(points: Sequence[tuple[float, float]]) -> str:
    return " ".join(f"{_x(x)},{_y(y)}" for x, y in points)


def course(game: Game, who: str, infection: Infection, changes: Sequence[Change]) -> Chart | None:
    """An infection's stage over game time."""
    moves = [(one.at, one.after.stage) for one in changes if one.after and one.after.identity == infection.identity]
    now = game.sheet(who).stopped or game.time_for(who)
    if not moves or now <= moves[0][0]:
        return None
    start, top = moves[0][0], len(game.system.stages(infection.disease))
    span = (now - start) * 1.04  # A little room, so that a change at this very moment shows.
    steps = []
    for (at, stage), (until, _) in zip(moves, [*moves[1:], (start + span, 0)], strict=True):
        steps += [((at - start) / span, stage / top), ((until - start) / span, stage / top)]
    labelled = range(0, top + 1, 1 + top // MOST_LEVELS)
    levels = [(_y(stage / top), game.system.stage_name(stage) if stage else "None") for stage in labelled]
    shapes = [("wash", _points([(0, 0), *steps, (1, 0)])), ("line", _points(steps))]
    return Chart(shapes, tuple(levels), durations.clock(start), durations.clock(now))


def stack(
    classes: Sequence[str], rows: Sequence[Sequence[float]], top: float, labels: Sequence[str], start: str, end: str
) -> Chart:
    """Quantities piled on one another, with a row of them for each evenly spaced moment."""
    rows = [*rows, rows[-1]] if len(rows) == 1 else rows
    floor, shapes = [(index / (len(rows) - 1), 0.0) for index in range(len(rows))], []
    for column, name in enumerate(classes):
        ceiling = [(x, y + row[column] / top) for (x, y), row in zip(floor, rows, strict=True)]
        shapes.append((name, _points([*ceiling, *reversed(floor)])))
        floor = ceiling
    return Chart(
        shapes, tuple((_y(index / (len(labels) - 1)), label) for index, label in enumerate(labels)), start, end
    )
