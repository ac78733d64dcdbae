"""The geometry of the charts. Templates draw it as SVG, and give the same numbers as text."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from msgspec import Struct

from diseases.engine.game import Game
from diseases.engine.outcomes import Outcome
from diseases.rules.sheets import Infection
from diseases.values import durations

# The plot's edges, inside a drawing 340 wide and 130 high.
LEFT = 64
RIGHT = 334
TOP = 8
BOTTOM = 108
MOST_LEVELS = 7


class Point(Struct, frozen=True):
    """In shares of the plot's width and height."""

    x: float
    y: float


class Shape(Struct, frozen=True):
    css_class: str
    points: str  # As SVG spells them.


class Level(Struct, frozen=True, cache_hash=True):
    """A line across the plot, with its label on the upright axis."""

    y: float
    label: str
    left: ClassVar[int] = LEFT
    right: ClassVar[int] = RIGHT


class Chart(Struct, frozen=True):
    shapes: list[Shape]
    levels: tuple[Level, ...]
    start: str
    end: str
    left: ClassVar[int] = LEFT
    right: ClassVar[int] = RIGHT


class Timeline(Struct, frozen=True):
    """An infection's stages, each with the game time at which it began."""

    illness: str
    stages: dict[int, int]
    top: int
    levels: tuple[Level, ...]


def timeline(game: Game, who: str, infection: Infection, newest_first: Sequence[Outcome]) -> Timeline:
    wanted = infection.id_in(who)
    stages = {one.at: one.after.stage for one in newest_first[::-1] if one.after and one.after.id_in(who) == wanted}
    top = len(game.system.stages(infection.disease))
    labelled = range(0, top + 1, 1 + top // MOST_LEVELS)
    levels = tuple(Level(_y(stage / top), game.system.stage_name(stage) if stage else "None") for stage in labelled)
    return Timeline(infection.disease.name, stages, top, levels)


def course(game: Game, who: str, timeline: Timeline) -> Chart | None:
    """An infection's stage over game time."""
    now = game.state.sheets[who].stopped or game.time_for(who)
    start = min(timeline.stages, default=now)
    if now <= start:
        return None
    span = (now - start) * 1.04  # A little room, so that a change at this very moment shows.
    edges = [*(_x((at - start) / span) for at in timeline.stages), RIGHT]
    heights = [_y(stage / timeline.top) for stage in timeline.stages.values()]
    line = " ".join([f"{edges[index]},{y} {edges[index + 1]},{y}" for index, y in enumerate(heights)])
    shapes = [Shape("wash", f"{LEFT},{BOTTOM} {line} {RIGHT},{BOTTOM}"), Shape("line", line)]
    return Chart(shapes, timeline.levels, durations.clock(start), durations.clock(now))


def stack(
    times: Sequence[int], rows: Sequence[Mapping[str, float]], top: float, labels: Sequence[str], start: str, end: str
) -> Chart:
    """Quantities piled on one another, by their CSS classes, with a row of them for each of the times."""
    if len(rows) == 1:
        times = [0, 1]
        rows = [rows[0], rows[0]]
    floor = [Point((at - times[0]) / (times[-1] - times[0]), 0) for at in times]
    shapes = []
    for name in rows[0]:
        ceiling = [Point(point.x, point.y + row[name] / top) for point, row in zip(floor, rows, strict=True)]
        shapes.append(_shape(name, [*ceiling, *reversed(floor)]))
        floor = ceiling
    levels = tuple(Level(_y(index / (len(labels) - 1)), label) for index, label in enumerate(labels))
    return Chart(shapes, levels, start, end)


def bands(spreads: Mapping[str, Sequence[tuple[float, float, float]]], end: str) -> Chart:
    """For each CSS class, a band from the lowest to the highest at even steps, with a line for the middle."""
    top = max(1, *(high for band in spreads.values() for _, _, high in band))
    shapes = []
    for name, band in spreads.items():
        low, middle, high = (
            [Point(x / (len(band) - 1), y / top) for x, y in enumerate(line)] for line in zip(*band, strict=True)
        )
        shapes += [_shape(f"band {name}", [*high, *reversed(low)]), _shape(f"line {name}", middle)]
    return Chart(shapes, (Level(_y(0), "0"), Level(_y(1), f"{top:,.0f}")), "Now", end)


def _shape(css_class: str, points: Sequence[Point]) -> Shape:
    return Shape(css_class, " ".join(f"{_x(point.x)},{_y(point.y)}" for point in points))


def _x(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def _y(share: float) -> float:
    return round(BOTTOM - share * (BOTTOM - TOP), 1)
