"""The forms that append an event: one view for every type."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from campaign import forms, moves, seats
from campaign.audience import history
from campaign.log import cache
from campaign.models import Seat
from campaign.pages import base, repairs
from diseases import durations, events
from diseases.actions import Action
from diseases.game import Game
from diseases.refusals import Invalid
from diseases.sheets import Sheet

# The events that have a dialog of their own: its title, and its button.
DIALOGS = {
    "character": ("Add a character", "Add"),
    "exposure": ("Expose to a disease", "Expose"),
    "contact": ("Contact", "Make contact"),
    "rest": ("Rest", "Rest"),
    "time": ("Time passes", "Pass time"),
    "diagnosis": ("Diagnose", "Diagnose"),
    "treatment": ("Treat", "Treat"),
    "cure": ("Cure", "Cure"),
    "reveal": ("Reveal to the players", "Reveal"),
    "ruling": ("GM’s ruling", "Rule"),
    "note": ("Write a note", "Save note"),
    "game_night": ("Start a game night", "Start"),
}


@base.seated(seats.PLAYING, base.BOTH)
def declare(request: HttpRequest, seat: Seat, kind: str) -> HttpResponse:
    system = seat.campaign.system
    if kind not in system.vocabulary.types:
        raise Http404
    if request.method != "POST":
        return _dialog(request, seats.allowed(seat, seats.GMS), kind, request.GET)
    event = forms.event(system, kind, request.POST)
    if isinstance(event, events.Contact) and len(event.characters) < 2:
        raise Invalid("characters: contact takes at least two.")
    if seat.is_gm and getattr(event, "before", None):
        return repairs.confirmed(request, seat, event) or _dialog(request, seat, kind, request.POST, event)
    moves.declare(seat, event, base.request_id(request, seat))
    return base.done()


def _dialog(
    request: HttpRequest, seat: Seat, kind: str, given: Any, pending: events.Event | None = None
) -> HttpResponse:
    if kind not in DIALOGS:
        raise Http404
    game = cache.game_of(seat.campaign)
    cls = game.system.vocabulary.types[kind]
    values = _suggestions(game, kind, given) | forms.read(cls, given)
    return base.show(
        request,
        seat,
        "dialogs/event.html",
        title=DIALOGS[kind][0],
        verb=DIALOGS[kind][1],
        hint="" if (cls.__doc__ or "").startswith(f"{cls.__name__}(") else cls.__doc__,
        controls=_narrowed(game, forms.controls(game, cls, values, skip=("id", "event")), kind, values),
        fixed={name: values[name] for name in ("before", "event") if name in values},
        **repairs.preview_context(request, seat, pending),
    )


def _suggestions(game: Game, kind: str, given: Any) -> dict[str, Any]:
    sheets = game.state.sheets
    if kind == "rest":
        return {"duration": durations.words(game.system.night(game.state.settings))}
    if kind == "exposure":
        return {"characters": list(sheets) if len(sheets) == 1 else []}
    if kind not in ("diagnosis", "treatment") or (patient := sheets.get(given.get("character"))) is None:
        return {}
    # Someone else if possible: one who can treat them now, and of those the most learned.
    carers = [one for one in sheets.values() if one.stopped is None]
    carers.sort(key=lambda one: (not _can_treat(game, one.id, patient), one is patient, -one.score("medicine")))
    return {"points": 1} | ({"carer": carers[0].id} if carers else {})


def _can_treat(game: Game, carer: str, patient: Sheet) -> bool:
    return any(attempt.type == "treatment" for attempt in game.system.care(patient, carer))


def _narrowed(game: Game, controls: list[forms.Control], kind: str, values: dict[str, Any]) -> list[forms.Control]:
    """Opened from a character's illness, a form is about that character and offers only what they have."""
    sheet = game.state.sheets.get(values.get("character", ""))
    if sheet and kind in ("treatment", "cure", "reveal") and "before" not in values:
        keep = {"character": {sheet.id}, "disease": {infection.disease.id for infection in sheet.infections}}
        for control in controls:
            control.options = [one for one in control.options if one[0] in keep.get(control.name, one)]
    return controls


@base.seated(seats.GMS)
def insert(request: HttpRequest, seat: Seat, seq: int) -> HttpResponse:
    game = repairs.holding(seat, seq)
    kinds = [(kind, title) for kind, (title, _) in DIALOGS.items() if kind in game.system.vocabulary.types]
    return base.show(request, seat, "dialogs/insert.html", line=history.line(game, seq), kinds=kinds)


@base.seated(seats.GMS, base.POST)
def roll_all(request: HttpRequest, seat: Seat) -> HttpResponse:
    moves.act(seat, Action.roll_all, base.request_id(request, seat))
    return base.done()
