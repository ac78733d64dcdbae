"""The odds on the GM's page for a character. They load after the page, so that they never hold it up."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.projections import odds
from campaign.views import base, charts
from campaign.views.buttons import Hidden, hidden
from campaign.views.page import Page
from campaign.web.forms import Choice
from diseases import events
from diseases.engine.game import Game
from diseases.events import records
from diseases.events.errors import Refusal

USUAL_SPAN = "7 days"


class Card(Struct, frozen=True, kw_only=True):
    choice: odds.Choice
    remark: str
    chart: charts.Chart | None
    plan: tuple[Hidden, ...]  # What "Play this" posts.


class Question(Struct, frozen=True):
    """What the form above the odds starts with."""

    span: str
    carers: list[Choice]


def question(page: Page, game: Game) -> Question:
    if not game.system.has_carers:
        return Question(USUAL_SPAN, [])
    in_play = [who for who, sheet in game.state.sheets.items() if sheet.stopped is None]
    return Question(USUAL_SPAN, [Choice(who, game.name(who), False) for who in in_play])


@base.seated(seats.GMS)
def forecast(request: HttpRequest, seat: Seat, who: str) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    sheet = game.sheet(base.known_character(game, who))
    carer = request.GET.get("carer")
    choices = []
    problem = ""
    try:
        span = records.read(events.Time, {"duration": request.GET.get("duration") or USUAL_SPAN}).duration
        if sheet.infections and sheet.stopped is None:
            choices = odds.choices(game, who, span, base.known_character(game, carer) if carer else None)
    except Refusal as refusal:
        problem = str(refusal)
    cards = [_card(game, choice) for choice in choices]
    return base.show(request, seat, "parts/forecast.html", cards=cards, problem=problem)


def _card(game: Game, choice: odds.Choice) -> Card:
    rows = [{"dead": day.dead, "ill": day.ill, "recovered": day.recovered} for day in choice.days]
    is_moot = choice.plan.strenuous and not game.system.counts_exertion
    return Card(
        choice=choice,
        remark="Exertion changes nothing under these rules." if is_moot else "",
        chart=charts.stack(rows, 1, ("0%", "50%", "100%"), "Now", str(choice.plan.duration)) if rows else None,
        plan=hidden(**records.dump(choice.plan)),
    )
