"""Undoing, restoring and correcting from a page. One that reaches past later events is previewed first."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from campaign import forms, moves, seats
from campaign.audience import history, preview
from campaign.log import cache
from campaign.log.store import Play
from campaign.models import Seat
from campaign.pages import base
from diseases import events, vocabulary
from diseases.checks import Key
from diseases.game import Game
from diseases.refusals import Invalid


def confirmed(request: HttpRequest, seat: Seat, event: events.Event, play: Play | None = None) -> HttpResponse | None:
    """Make a repair if the GM has seen what it does to the log as it now stands."""
    expect = base.number(request.POST, "expect")
    if expect is None:
        return None
    try:
        moves.act(seat, play or (lambda action: action.play(event)), base.request_id(request, seat), expect)
    except moves.LogMoved:
        return None
    return base.done()


def preview_context(request: HttpRequest, seat: Seat, event: events.Event | None) -> dict[str, Any]:
    return {"preview": preview.of(seat.campaign, event), "moved": "expect" in request.POST} if event else {}


def holding(seat: Seat, seq: int) -> Game:
    """The game, if it has this event."""
    game = cache.game_of(seat.campaign)
    if not 1 <= seq <= game.head:
        raise Http404
    return game


def _dialog(request: HttpRequest, seat: Seat, seq: int, pending: events.Event | None, **context: Any) -> HttpResponse:
    looked = preview_context(request, seat, pending)
    line = history.line(cache.game_of(seat.campaign), seq)
    return base.show(
        request,
        seat,
        "dialogs/repair.html",
        line=line,
        reason=request.POST.get("repair_reason", ""),
        **looked,
        **context,
    )


@base.seated(seats.GMS, base.BOTH)
def undo(request: HttpRequest, seat: Seat, seq: int, how: str) -> HttpResponse:
    """`how` is "undo", "undo-action" for all that came with it too, or "roll-again"."""
    game = holding(seat, seq)
    target = game.story.event(seq)
    typed = {"event": seq, "reason": request.POST.get("repair_reason", ""), "whole_action": how == "undo-action"}
    event = vocabulary.read_as(events.Undo, typed)
    play: Play | None = (lambda action: action.roll_again(seq, event.reason)) if how == "roll-again" else None
    undoing = "Restore" if game.log.final_target(seq)[1] % 2 else "Undo again"
    titles = {"roll": "Take it back", "undo": undoing, "correction": "Restore the old values"}
    title = "Roll again" if play else titles.get(target.type, "This never happened")
    return confirmed(request, seat, event, play) or _dialog(
        request, seat, seq, event, title=title, controls=[], how=how
    )


@base.seated(seats.GMS, base.BOTH)
def correct(request: HttpRequest, seat: Seat, seq: int) -> HttpResponse:
    game = holding(seat, seq)
    target = game.story.event(seq)
    cls, values, event = type(target), vocabulary.dump(target), None
    controls = [one for one in forms.controls(game, cls, values, skip=vocabulary.FIXED) if one.kind != "json"]
    shown = [control.name for control in controls]
    if isinstance(target, events.SettingsChange):
        return _correct_house_rules(request, seat, game, seq)
    if isinstance(target, events.LoggedRoll):
        shown = [name for name in shown if name not in _useless_for(game, target)]
    if request.method == "POST":
        typed = {name: value for name, value in forms.read(cls, request.POST).items() if name in shown}
        # A field that the event set to nothing comes back from a form as if it had not been given.
        values = {name: value for name, value in values.items() if name not in shown or value in ("", [])} | typed
        event = _correction(request, seq, forms.differences(target, vocabulary.read_as(cls, values)))
        if response := confirmed(request, seat, event):
            return response
    title = "Fix the number" if isinstance(target, events.Roll) else "Correct it"
    controls = forms.controls(game, cls, values, only=shown) if shown else []
    return _dialog(request, seat, seq, event, title=title, controls=controls, how="correct")


def _correct_house_rules(request: HttpRequest, seat: Seat, game: Game, seq: int) -> HttpResponse:
    scene = game.scene(seq)
    earlier, changes = scene.settings if scene else game.state.settings, game.story.event(seq).changes
    settings, event = vocabulary.with_house_rules(earlier, changes), None
    if request.method == "POST":
        settings = forms.record(type(earlier), request.POST)
        kept = {name: vocabulary.dump(settings)[name] for name in changes} | forms.differences(earlier, settings)
        event = _correction(request, seq, {"changes": kept} if kept != changes else {})
        if response := confirmed(request, seat, event):
            return response
    controls = forms.controls(game, type(earlier), vocabulary.dump(settings))
    return _dialog(request, seat, seq, event, title="Correct it", controls=controls, how="correct")


def _correction(request: HttpRequest, seq: int, changes: dict[str, Any]) -> events.Correction:
    if not changes:
        raise Invalid("Nothing has been changed yet.")
    typed = {"event": seq, "changes": changes, "reason": request.POST.get("repair_reason", "")}
    return vocabulary.read_as(events.Correction, typed)


def _useless_for(game: Game, roll: events.LoggedRoll) -> list[str]:
    key = Key.of(roll)
    return ["total"] * (key.kind not in game.system.totals) + ["edge"] * (not key.dice.is_d20)
