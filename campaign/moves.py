"""Declaring an event from a seat: what each role may do, and when a GM must look before they leap."""

from collections.abc import Callable

from django.core.exceptions import PermissionDenied

from campaign.audience import player
from campaign.log import store
from campaign.log.store import Receipt, RequestId
from campaign.models import Seat
from diseases import admission, events, vocabulary
from diseases.actions import Action
from diseases.events import Event
from diseases.game import Game
from diseases.refusals import Pointless


class LogMoved(Exception):
    """The log is no longer as it was when the change was previewed."""


def declare(seat: Seat, event: Event, request: RequestId | None = None, expect: int | None = None) -> Receipt:
    def play(action: Action) -> None:
        if not seat.is_gm:
            _check_player(action.game, seat.characters, event)
        action.play(_by_disease_id(action.game, seat, event))

    return act(seat, play, request, expect)


def act(
    seat: Seat, play: Callable[[Action], None], request: RequestId | None = None, expect: int | None = None
) -> Receipt:
    if expect is not None and not seat.is_gm:
        raise PermissionDenied("Only the GM can name a seq.")

    def checked(action: Action) -> None:
        if expect not in (None, action.game.head):
            raise LogMoved
        play(action)

    return store.act(seat.campaign, seat.name, checked, request)


def _check_player(game: Game, own: list[str], event: Event) -> None:
    if isinstance(event, events.Roll):
        if event.roller and event.roller not in own:
            raise PermissionDenied("That check is not yours to roll.")
        if (event.dice or event.total is not None or event.bonus or event.edge) and not game.state.settings.typed_dice:
            raise PermissionDenied("The GM has switched real dice off, and bonuses with them. Tap Roll instead.")
    elif isinstance(event, events.Care) and event.carer in own and event.before is None:
        admission.check_known("character", event.character, player.party(game, own))
        if (event.type, event.character) in player.attempts(game, own):
            raise Pointless(f"You have tried that on {game.name(event.character)} already. Try again when time passes.")
    else:
        raise PermissionDenied("A player can roll their own checks, and tend others with their own characters.")


def _by_disease_id(game: Game, seat: Seat, event: Event) -> Event:
    """Turn the handle of an illness into its disease. Players can only name what they can see."""
    name = getattr(event, "disease", None)
    if not isinstance(event, events.Care) or name is None or (seat.is_gm and name in game.state.library):
        return event
    for infection in player.seen(game.sheet(event.character)) if event.character in game.state.sheets else ():
        if name in (infection.handle, player.called(infection)):
            return vocabulary.corrected(event, {"disease": infection.disease.id})
    if seat.is_gm:
        return event
    raise Pointless(f"{game.name(event.character)} shows no such illness.")
