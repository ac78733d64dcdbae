"""The forms that append an event: one view for every type."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from campaign import moves, seats
from campaign.audience import history
from campaign.log import cache
from campaign.models import Seat
from campaign.pages import base, forms, repairs
from diseases import durations, events, vocabulary
from diseases.actions import Action
from diseases.game import Game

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
_PLAN_FIELDS = {
    "travel": ("duration", "strenuous"),
    "bed": ("duration", "characters", "carer"),
    "wait": ("duration", "strenuous"),
    "outbreak": ("duration", "characters", "meetings"),
}


@base.seated(seats.PLAYING, base.BOTH)
def declare(request: HttpRequest, seat: Seat, kind: str) -> HttpResponse:
    system = seat.campaign.system
    if kind not in system.vocabulary.types:
        raise Http404
    if request.method != "POST":
        return _dialog(request, seats.allowed(seat, seats.GMS), kind, request.GET)
    event = forms.event(system, kind, request.POST)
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
    values = _suggestions(game, kind) | forms.read(cls, given)
    return base.show(
        request,
        seat,
        "dialogs/event.html",
        title=DIALOGS[kind][0],
        verb=DIALOGS[kind][1],
        hint="" if (cls.__doc__ or "").startswith(f"{cls.__name__}(") else cls.__doc__,
        controls=forms.controls(game, cls, values, skip=("id", "event")),
        fixed={name: values[name] for name in ("before", "event") if name in values},
        **repairs.preview_context(request, seat, pending),
    )


def _suggestions(game: Game, kind: str) -> dict[str, Any]:
    if kind == "rest":
        return {"duration": durations.words(game.system.night(game.state.settings))}
    only_one = list(game.state.sheets) if len(game.state.sheets) == 1 else []
    return {"characters": only_one} if kind == "exposure" else {}


@base.seated(seats.GMS)
def insert(request: HttpRequest, seat: Seat, seq: int) -> HttpResponse:
    game = repairs.holding(seat, seq)
    kinds = [(kind, title) for kind, (title, _) in DIALOGS.items() if kind in game.system.vocabulary.types]
    return base.show(request, seat, "dialogs/insert.html", line=history.line(game, seq), kinds=kinds)


@base.seated(seats.GMS)
def pass_time(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    profiles, sheets = game.state.profiles, game.state.sheets
    suggested = {
        "bed": [who for who, one in sheets.items() if one.infections and one.alive and not profiles[who].auto_roll],
        "outbreak": [who for who, profile in profiles.items() if profile.auto_roll],
    }
    plans = {}
    for kind, names in _PLAN_FIELDS.items():
        values = {"duration": "3 days" if kind in ("bed", "wait") else "2 weeks", "characters": suggested.get(kind)}
        shown = [name for name in names if name != "carer" or game.system.has_carers]
        plans[kind] = forms.controls(game, events.Plan, values, only=shown)
    return base.show(request, seat, "dialogs/time.html", plans=plans)


@base.seated(seats.GMS, base.POST)
def until_morning(request: HttpRequest, seat: Seat) -> HttpResponse:
    def rest(action: Action) -> None:
        action.play(events.Rest(duration=durations.of(durations.until_morning(action.game.state.clock))))

    moves.act(seat, rest, base.request_id(request, seat))
    return base.done()


@base.seated(seats.GMS, base.POST)
def roll_all(request: HttpRequest, seat: Seat) -> HttpResponse:
    moves.act(seat, Action.roll_all, base.request_id(request, seat))
    return base.done()


@base.seated(seats.GMS, base.BOTH)
def edit_character(request: HttpRequest, seat: Seat, who: str) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    words, present = game.system.vocabulary, _as_event(game, base.known_character(game, who))
    if request.method != "POST":
        controls = forms.controls(game, type(present), vocabulary.dump(present), skip=("id",))
        context = {"title": f"Edit {game.name(who)}", "verb": "Save", "hint": "", "fixed": {}}
        return base.show(request, seat, "dialogs/event.html", controls=controls, **context)
    edited = words.read(forms.read(type(present), request.POST) | {"type": "character", "id": who})
    if changes := forms.differences(present, edited):
        if "scores" in changes:  # Scores merge, so one that was emptied has to be set to nothing.
            changes["scores"] = dict.fromkeys(game.sheet(who).scores, 0) | changes["scores"]
        change = words.read(changes | {"type": "character_change", "character": who})
        moves.declare(seat, change, base.request_id(request, seat))
    return base.done()


def _as_event(game: Game, who: str) -> events.Event:
    """The `character` event that would make someone as they now are."""
    sheet, profile, words = game.sheet(who), game.state.profiles[who], game.system.vocabulary
    names = [control.name for control in forms.controls(game, words.types["character"], {})]
    traits = {name: getattr(profile if hasattr(profile, name) else sheet, name) for name in names}
    return words.read(traits | {"type": "character", "scores": dict(sheet.scores.items())})
