"""What a player may declare. Everything else is the GM's."""

from collections.abc import Collection

from django.core.exceptions import PermissionDenied

from diseases import events
from diseases.engine.game import Game
from diseases.events.errors import Pointless, check_known
from diseases.values.text import count


def check_player(game: Game, own: Collection[str], event: events.Event) -> None:
    if isinstance(event, events.Roll):
        _check_roll(game, own, event)
    elif isinstance(event, events.Care) and event.is_open_to_players and event.carer in own and event.before is None:
        _check_care(game, own, event)
    else:
        raise PermissionDenied("A player can roll their own checks, and tend others with their own characters.")


def _check_roll(game: Game, own: Collection[str], roll: events.Roll) -> None:
    if roll.roller and roll.roller not in own:
        raise PermissionDenied("That check is not yours to roll.")
    if (roll.has_result or roll.bonus or roll.edge) and not game.state.settings.typed_dice:
        raise PermissionDenied("The GM has switched real dice off, and bonuses with them. Tap Roll instead.")


def _check_care(game: Game, own: Collection[str], care: events.Care) -> None:
    party = game.party(own)
    check_known("character", care.character, [*party, *game.shown])
    if care.character not in party and care.carer and not game.may_tend(care.carer, care.character):
        patients = count(game.state.settings.patients_a_day, "patient")
        raise Pointless(f"{game.name(care.carer)} has time for {patients} a day. Try again tomorrow.")
    if care.repeats(game.care_tried, own):
        raise Pointless(f"You have tried that on {game.name(care.character)} already. Try again when time passes.")
