"""The ways in which a GM passes time."""

from django.http import HttpRequest, HttpResponse

from campaign import forms, moves, seats
from campaign.audience import gm
from campaign.log import cache
from campaign.models import Seat
from campaign.pages import base
from diseases import durations, events
from diseases.actions import Action
from diseases.sheets import Sheet

_PLAN_FIELDS = {
    "travel": ("duration", "strenuous"),
    "bed": ("duration", "characters", "carer"),
    "wait": ("duration", "strenuous"),
    "outbreak": ("duration", "characters", "meetings"),
}


@base.seated(seats.GMS)
def pass_time(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    profiles, sheets = game.state.profiles, game.state.sheets
    suggested = {
        # Only the visibly ill, since players see who is sent to bed.
        "bed": [who for who in sheets if not profiles[who].auto_roll and _looks_ill(sheets[who])],
        "outbreak": [who for who, profile in profiles.items() if profile.auto_roll],
    }
    matters, plans = {"carer": game.system.has_carers, "strenuous": game.system.counts_exertion}, {}
    for kind, names in _PLAN_FIELDS.items():
        values = {"duration": "3 days" if kind in ("bed", "wait") else "2 weeks", "characters": suggested.get(kind)}
        shown = [name for name in names if matters.get(name, True)]
        plans[kind] = forms.controls(game, events.Plan, values, only=shown)
    return base.show(request, seat, "dialogs/time.html", plans=plans, plan=gm.plan(game))


@base.seated(seats.GMS, base.POST)
def until_morning(request: HttpRequest, seat: Seat) -> HttpResponse:
    def rest(action: Action) -> None:
        action.play(events.Rest(duration=durations.of(durations.until_morning(action.game.state.clock))))

    moves.act(seat, rest, base.request_id(request, seat))
    return base.done()


def _looks_ill(sheet: Sheet) -> bool:
    return sheet.stopped is None and any(infection.seen for infection in sheet.infections)
