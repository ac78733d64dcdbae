"""How a player's illnesses have gone. The charts are a part of their own, since they move with the clock."""

from msgspec import Struct

from campaign.projections import health
from campaign.views import charts
from campaign.views.parts import Look


class Course(Struct, frozen=True):
    character: str
    changes: list[health.Dated]
    timelines: list[charts.Timeline]  # One for each illness whose name they know.


class Charted(Struct, frozen=True):
    character: str
    illness: str
    chart: charts.Chart


def courses(look: Look) -> list[Course]:
    game = look.game
    found = []
    for who in look.view("name"):
        changes = health.course(game, who, to_players=True)
        named = [one for one in game.sheet(who).seen_infections() if one.named]
        timelines = [charts.timeline(game, who, one, changes) for one in named]
        found.append(Course(who, health.dated(game, changes, to_players=True), timelines))
    return found


def inputs(look: Look) -> object:
    game = look.game
    return [game.journal.next_step(who) for who in look.page.characters], game.state.revealed


def charts_until_now(look: Look) -> list[Charted]:
    return [
        Charted(course.character, timeline.illness, chart)
        for course in look.view("course")
        for timeline in course.timelines
        if (chart := charts.course(look.game, course.character, timeline))
    ]
