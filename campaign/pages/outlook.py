"""The odds on the GM's view of a character. They load after the page, so that they never hold it up."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from campaign import seats
from campaign.audience import odds
from campaign.log import cache
from campaign.models import Seat
from campaign.pages import base, charts
from diseases import events, vocabulary
from diseases.refusals import Refusal


@base.seated(seats.GMS)
def outlook(request: HttpRequest, seat: Seat, who: str) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    sheet, carer = game.sheet(base.known_character(game, who)), request.GET.get("carer")
    context: dict[str, Any] = {"choices": []}
    try:
        span = vocabulary.read_as(events.Time, {"duration": request.GET.get("duration") or "7 days"}).duration
        if sheet.infections and sheet.stopped is None:
            for choice in odds.choices(game, who, span, base.known_character(game, carer) if carer else None):
                rows = [(day.dead, day.ill, day.recovered) for day in choice.days]
                chart = rows and charts.stack(
                    ("dead", "ill", "recovered"), rows, 1, ("0%", "50%", "100%"), "Now", str(span)
                )
                context["choices"].append((choice, chart, vocabulary.dump(choice.plan)))
    except Refusal as refusal:
        context["problem"] = str(refusal)
    return base.show(request, seat, "parts/outlook.html", **context)
