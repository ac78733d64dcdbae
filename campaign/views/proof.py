"""The mark at the top of the history, which says whether the log is as it was written."""

from django.http import HttpRequest, HttpResponse

from campaign.access import seats
from campaign.eventstore import chain
from campaign.models import Seat
from campaign.views import base


@base.seated(seats.GMS)
def verify(request: HttpRequest, seat: Seat) -> HttpResponse:
    """An open page asks again at every event, naming how far it has been checked, so that it costs only what is new."""
    campaign = seat.campaign
    seq = base.number(request.GET, "checked") or 0
    checked = chain.Head(seq, request.GET.get("hash", ""))
    if not 0 < seq <= campaign.head or not campaign.events.filter(seq=seq, hash=checked.hash).exists():
        checked = chain.START
    fault = chain.first_fault(campaign, chain.rows_of(campaign, after=checked.seq), checked)
    return base.show(request, seat, "parts/proof.html", fault=fault)
