"""Importing a roster, with a preview first."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seat_actions, seats
from campaign.eventstore import cache
from campaign.imports import roster, roster_tables, uploads
from campaign.models import Seat
from campaign.projections.names import Names
from campaign.views import base
from diseases.engine.game import Game
from diseases.events.errors import Invalid
from diseases.events.wording import other_fields
from diseases.values.text import score_label, shown_name

ROWS_PREVIEWED = 200


class Row(Struct, frozen=True):
    name: str
    as_read: str


class Column(Struct, frozen=True):
    title: str
    sample: str
    meaning: str


class Mapper(Struct, frozen=True, kw_only=True):
    """What the GM can change of how the file is read."""

    columns: list[Column]
    meanings: dict[str, str]  # With their labels.
    encoding: str  # Empty for Unicode, which leaves nothing to choose.
    has_header: bool | None  # None where the headings are plain to see.


@base.seated(seats.GMS, base.BOTH)
def import_roster(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    if request.method != "POST":
        return base.show(request, seat, "dialogs/roster.html", columns=list(roster.columns(game)))
    data = base.upload(request).read()
    encoding = uploads.encoding(data, request.POST.get("encoding"))
    text = uploads.text(data, encoding)
    has_header = {"yes": True, "no": False}.get(request.POST.get("has_header", ""))
    table = roster_tables.read(text, roster.columns(game), has_header=has_header)
    chosen = request.POST.getlist("column")
    if len(chosen) != len(table.header):
        chosen = []
    if "confirm" in request.POST:
        found = roster.from_table(game, table, chosen) if chosen else roster.read(game, text)
        seat_actions.act(seat, lambda action: action.play(*found.characters), base.request_id(request, seat))
        return base.done()
    return _preview(request, seat, game, table, chosen, encoding)


def _preview(
    request: HttpRequest, seat: Seat, game: Game, table: roster_tables.Table, chosen: list[str], encoding: str
) -> HttpResponse:
    shown = {"mapper": _mapper(game, table, chosen, encoding), "encodings": uploads.ENCODINGS}
    try:
        found = roster.from_table(game, table, chosen)
    except Invalid as error:
        return base.show(request, seat, "parts/roster_preview.html", problems=error.problems, **shown)
    rows = [Row(one.name, other_fields(one, Names(game), "name")) for one in found.characters[:ROWS_PREVIEWED]]
    namesakes = _namesakes(game, found)
    return base.show(
        request, seat, "parts/roster_preview.html", problems=(), rows=rows, roster=found, namesakes=namesakes, **shown
    )


def _mapper(game: Game, table: roster_tables.Table, chosen: list[str], encoding: str) -> Mapper:
    known = roster.columns(game)
    labels = {heading: score_label(one.score or one.field.name) for heading, one in known.items()}
    return Mapper(
        columns=[
            Column(table.title(column), ", ".join(table.cells(column)[:2]), meaning)
            for column, meaning in enumerate(chosen or roster_tables.proposed(table, known))
        ],
        meanings=labels | {roster_tables.KEPT: "Add to the notes", roster_tables.LEFT_OUT: "Leave it out"},
        encoding=encoding,
        has_header=table.has_header if table.is_guessed else None,
    )


def _namesakes(game: Game, found: roster.Roster) -> int:
    """How many have the name of someone who is here already, as all will if the file was imported before."""
    present = {shown_name(profile.name) for profile in game.state.profiles.values()}
    return sum(shown_name(one.name) in present for one in found.characters)
