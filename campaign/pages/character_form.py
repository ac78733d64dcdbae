"""Editing a character in the form that made them. Only what changed is logged."""

from django.http import HttpRequest, HttpResponse

from campaign import forms, moves, seats
from campaign.models import Seat
from campaign.pages import base
from diseases import events, steps, vocabulary
from diseases.game import Game

WAITING = "They are waiting on a roll. Changes to their scores and health take effect after it."


@base.seated(seats.GMS, base.BOTH)
def edit(request: HttpRequest, seat: Seat, who: str) -> HttpResponse:
    game = base.as_shown(request, seat)
    words, present = game.system.vocabulary, _as_event(game, base.known_character(game, who))
    if request.method != "POST":
        controls = forms.controls(game, type(present), vocabulary.dump(present), skip=("id",))
        context = {
            "title": f"Edit {game.name(who)}",
            "verb": "Save",
            "hint": WAITING if who in game.state.queues else "",
            "fixed": {"shown": game.head},
        }
        return base.show(request, seat, "dialogs/event.html", controls=controls, **context)
    edited = words.read(forms.read(type(present), request.POST) | {"type": "character", "id": who})
    if changes := forms.differences(present, edited):
        if "scores" in changes:  # Scores merge, so one that was emptied has to be set to nothing.
            changes["scores"] = dict.fromkeys(vocabulary.dump(present)["scores"], 0) | changes["scores"]
        change = words.read(changes | {"type": "character_change", "character": who})
        moves.declare(seat, change, base.request_id(request, seat))
    return base.done()


def _as_event(game: Game, who: str) -> events.Event:
    """The `character` event that would make someone as they will be once their queued changes are through."""
    sheet, profile, words = game.sheet(who), game.state.profiles[who], game.system.vocabulary
    for scene in game.state.queues.get(who, ()):
        if isinstance(scene.event, events.CharacterChange):
            sheet = steps.write_traits(sheet, scene.event)
    names = [control.name for control in forms.controls(game, words.types["character"], {})]
    traits = {name: getattr(profile if hasattr(profile, name) else sheet, name) for name in names}
    return words.read(traits | {"type": "character", "scores": dict(sheet.scores.items())})
