"""Importing a roster, with a preview first."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seat_actions, seats
from campaign.eventstore import cache
from campaign.imports import roster, uploads
from campaign.models import Seat
from campaign.projections.names import Names
from campaign.views import base
from diseases.engine.game import Game
from diseases.events.wording import other_fields
from diseases.values.text import shown_name

ROWS_PREVIEWED = 200


class Row(Struct, frozen=True):
    name: str
    as_read: str


@base.seated(seats.GMS, base.BOTH)
def import_roster(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    if request.method != "POST":
        return base.show(request, seat, "dialogs/roster.html", columns=list(roster.columns(game)))
    found = roster.read(game, uploads.text(base.upload(request).read()))
    if "confirm" in request.POST:
        seat_actions.act(seat, lambda action: action.play(*found.characters), base.request_id(request, seat))
        return base.done()
    rows = [Row(one.name, other_fields(one, Names(game), "name")) for one in found.characters[:ROWS_PREVIEWED]]
    return base.show(
        request, seat, "parts/roster_preview.html", rows=rows, roster=found, namesakes=_namesakes(game, found)
    )


def _namesakes(game: Game, found: roster.Roster) -> int:
    """How many have the name of someone who is here already, as all will if the file was imported before."""
    present = {shown_name(profile.name) for profile in game.state.profiles.values()}
    return sum(shown_name(one.name) in present for one in found.characters)
