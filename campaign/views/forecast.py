"""The odds on the GM's page for a character. They load after the page, so that they never hold it up."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.projections import gm, odds
from campaign.projections.names import character_labels
from campaign.views import base, charts
from campaign.views.buttons import Hidden, hidden
from campaign.views.page import Page
from campaign.web.forms import Choice
from diseases import events
from diseases.engine.game import Game
from diseases.engine.validation import check_durations
from diseases.events import records
from diseases.events.errors import Refusal
from diseases.forecast.odds import Odds
from diseases.values import durations
from diseases.values.percents import percents
from diseases.values.text import upper_first


class Step(Struct, frozen=True):
    """The odds as they are shown, which total 100%."""

    label: str
    recovered: str
    ill: str
    dead: str


class ProspectCard(Struct, frozen=True, kw_only=True):
    label: str
    remark: str
    span: str
    steps: list[Step]
    steps_title: str
    chart: charts.Chart | None
    plan: tuple[Hidden, ...]  # What "Play this" posts. Empty if it cannot be played.


class Question(Struct, frozen=True):
    """What the form above the odds starts with."""

    carers: list[Choice]


def question(page: Page, game: Game) -> Question:
    if not game.system.has_carers:
        return Question([])
    labels = character_labels(game)
    in_play = [who for who, sheet in game.state.sheets.items() if sheet.stopped is None]
    return Question([Choice(who, labels[who], False) for who in in_play])


@base.seated(seats.GMS)
def forecast(request: HttpRequest, seat: Seat, who: str) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    sheet = game.sheet(base.known_character(game, who))
    prospects = []
    problem = ""
    try:
        asked = records.read(events.Time, {"duration": request.GET.get("duration") or odds.usual_span(game, who)})
        check_durations(asked)
        span = asked.duration
        if sheet.infections and sheet.stopped is None:
            prospects = odds.prospects(game, who, span, request.GET.get("carer") if game.system.has_carers else None)
        elif sheet.infections:
            problem = f"{game.name(who)} is {'retired' if sheet.alive else 'dead'}, so their illness stands still."
    except Refusal as refusal:
        problem = upper_first(str(refusal).removeprefix("duration: "))
    cards = [_card(game, prospect) for prospect in prospects]
    return base.show(
        request,
        seat,
        "parts/forecast.html",
        cards=cards,
        problem=problem,
        paused=gm.plan(game),
        leaves_damage_out=game.system.has_damage,
    )


def _card(game: Game, prospect: odds.Prospect) -> ProspectCard:
    plan = prospect.plan
    span = plan.duration
    step = odds.step_for(span)
    unit = durations.words(step).removeprefix("1 ")
    times = [min(number * step, span.seconds) for number in range(len(prospect.steps))]
    rows = [{"dead": day.dead, "ill": day.ill, "recovered": day.recovered} for day in prospect.steps]
    remark = prospect.problem
    if plan.strenuous and not game.system.counts_exertion:
        remark = remark or "Exertion changes nothing under these rules."
    if plan.carer and plan.carer not in plan.characters:
        remark = remark or f"This assumes that {game.name(plan.carer)} stays as they are."
    carer = game.state.sheets.get(plan.carer or "")
    is_playable = plan.carer is None or (carer is not None and carer.stopped is None)
    return ProspectCard(
        label=prospect.label,
        remark=remark,
        span=str(span),
        steps_title=f"{unit.capitalize()} by {unit}",
        steps=list(map(_step, times, prospect.steps, strict=True)),
        chart=charts.stack(times, rows, 1, ("0%", "50%", "100%"), "Now", str(span)) if rows else None,
        plan=hidden(**records.dump(plan)) if is_playable else (),
    )


def _step(after: int, chances: Odds) -> Step:
    label = durations.words(after) if after else "Now"
    return Step(label, *percents([chances.recovered, chances.ill, chances.dead]))
