"""A change to the past is shown to the GM first, and made only if the log has not moved since."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seat_actions
from campaign.eventstore import append
from campaign.models import Seat
from campaign.projections import preview
from campaign.views import base
from diseases.events import Event


class Pending(Struct, frozen=True):
    preview: preview.Preview
    log_has_moved: bool


def confirmed(request: HttpRequest, seat: Seat, event: Event, play: append.Play | None = None) -> HttpResponse | None:
    """Make the change if the GM has seen what it does to the log as it now stands."""
    expect = base.number(request.POST, "expect")
    if expect is None:
        return None
    try:
        seat_actions.act(seat, play or (lambda action: action.play(event)), base.request_id(request, seat), expect)
    except seat_actions.LogMoved:
        return None
    return base.done()


def pending(request: HttpRequest, seat: Seat, event: Event) -> Pending:
    """For a change that was not `confirmed`."""
    with append.trial(seat.campaign) as trial:
        return Pending(preview.of(trial, event), log_has_moved="expect" in request.POST)
