"""“Since last time”, with a choice of evening."""

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.projections import recap
from campaign.views import base
from campaign.web.forms import Choice


@base.seated(seats.GMS)
def since_last_time(request: HttpRequest, seat: Seat) -> HttpResponse:
    evenings = recap.evenings(cache.game_of(seat.campaign), timezone.now())
    usual = recap.last_time(evenings)
    wanted = base.number(request.GET, "night")
    chosen = next((evening for evening in evenings if evening.seq == wanted), usual)
    choices = [
        Choice(str(one.seq), one.name if one.is_over or not one.number else f"{one.name} (tonight)", one is chosen)
        for one in reversed(evenings)
        if one.number or one.told
    ]
    text = recap.text(chosen, is_last_time=chosen is usual)
    return base.show(request, seat, "dialogs/recap.html", recap=text, evenings=choices)
