"""The campaign's diseases: stat blocks, their odds, and files."""

from collections.abc import Iterator

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seat_actions, seats
from campaign.eventstore import cache
from campaign.imports import readers, uploads
from campaign.models import Seat
from campaign.projections.names import Names
from campaign.projections.search import Search
from campaign.views import base, editor
from campaign.views.buttons import Button, hidden
from campaign.views.page import Page
from campaign.web import downloads
from campaign.web.addresses import url
from diseases import events
from diseases.engine import naming, validation
from diseases.engine.actions import Action
from diseases.engine.game import Game
from diseases.events import disease_files, records, wording
from diseases.events.errors import Invalid, Pointless, check_known
from diseases.forecast import specimens
from diseases.values.text import LONGEST_ID


class Entry(Struct, frozen=True):
    disease: events.Disease
    buttons: list[Button]


class Arrival(Struct, frozen=True):
    """A disease in a file, which the library does not have just as it is."""

    disease: events.Disease
    replaces: events.Disease | None = None
    differences: str = ""
    as_new: events.Disease | None = None  # To stand beside that one, if it has a name of its own.

    @property
    def field(self) -> str:
        return f"choice-{self.disease.id}"

    def as_chosen(self, choice: str) -> events.Disease | None:
        if choice == "leave":
            return None
        # A renamed export is more often a new disease than a new name for the old one.
        return self.as_new if self.as_new and choice != "replace" else self.disease


@base.seated(seats.GMS)
def library(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    page = Page(seat.campaign)
    wanted = request.GET.get("q", "")
    search = Search(wanted)
    found = [one for one in game.state.library.values() if not search or search.matches(_searched_text(one))]
    return base.show(
        request,
        seat,
        "library.html",
        in_use=[_entry(page, one) for one in found if not one.shelved],
        shelved=[_entry(page, one) for one in found if one.shelved],
        wanted=wanted,
        can_paste=readers.reads_pathfinder(game) and page.editable,
    )


def _entry(page: Page, disease: events.Disease) -> Entry:
    unseen = f" {disease.name}"
    fields = hidden(id=disease.id, shelved="" if disease.shelved else "true")
    buttons = [
        Button("Expose", page.url("declare", "exposure", disease=disease.id), unseen=f" to {disease.name}"),
        Button(
            "Show again" if disease.shelved else "Hide", page.url("shelve"), posts=True, fields=fields, unseen=unseen
        ),
    ]
    return Entry(disease, buttons if page.editable else [])


def _searched_text(disease: events.Disease) -> str:
    return "\n".join(_texts(records.dump(disease) | {"type": "", "id": ""}))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)
    elif isinstance(value, str):
        yield value


@base.seated(seats.GMS, base.POST)
def shelve(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Hides a disease, or shows it again. That is a new version of it, and so can be undone."""

    wanted = request.POST.get("id", "")[:LONGEST_ID]

    def write(action: Action) -> None:
        library = action.game.state.library
        check_known("disease", wanted, library)
        action.play(records.merged(library[wanted], {"shelved": bool(request.POST.get("shelved")), "before": None}))

    seat_actions.act(seat, write, base.request_id(request, seat))
    return base.done()


@base.seated(seats.GMS, base.BOTH)
def disease_odds(request: HttpRequest, seat: Seat) -> HttpResponse:
    """For a disease in the library or, posted from the editor, one that is not saved yet."""
    game = cache.game_of(seat.campaign)
    is_draft = request.method == "POST"
    warnings = []
    try:
        disease = editor.posted(game, request) if is_draft else base.known_disease(game, request.GET.get("id", ""))
        if is_draft:
            validation.check_durations(disease)
        warnings = disease.warnings()
        odds = specimens.specimen_odds(game.system, game.state.revision, game.state.settings, disease)
    except Invalid as error:
        is_blank = is_draft and not request.POST.get("name")
        return base.show(
            request, seat, "parts/no_disease_odds.html", problems=[] if is_blank else error.problems, warnings=warnings
        )
    return base.show(request, seat, "parts/disease_odds.html", specimens=odds, days=specimens.DAYS, warnings=warnings)


@base.seated(seats.GMS)
def export(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    chosen = [base.known_disease(game, request.GET["id"])] if "id" in request.GET else list(game.state.library.values())
    name = chosen[0].name if len(chosen) == 1 else f"{seat.campaign.name} diseases"
    return downloads.file(disease_files.write(game.system.codec, chosen), "application/toml", name, "toml")


@base.seated(seats.GMS, base.POST)
def import_(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    data = base.upload(request).read()
    encoding = uploads.encoding(data, request.POST.get("encoding"))
    in_file = disease_files.read(game.system.codec, uploads.text(data, encoding))
    arrivals = [arrival for one in in_file if (arrival := _arrival(game, one))]
    if not arrivals:
        raise Pointless("The library already has everything in that file, just as it is.")
    if "confirm" not in request.POST:
        return base.show(
            request,
            seat,
            "parts/library_preview.html",
            arrivals=arrivals,
            encoding=encoding,
            encodings=uploads.ENCODINGS,
        )
    new = [one for arrival in arrivals if (one := arrival.as_chosen(request.POST.get(arrival.field, "")))]
    if not new:
        raise Pointless("Every one of them is left out.")
    seat_actions.act(seat, lambda action: action.play(*new), base.request_id(request, seat))
    return base.go(request, url("library", seat.campaign_id))


def _arrival(game: Game, disease: events.Disease) -> Arrival | None:
    namesake = naming.disease_called(game, disease.name)
    if namesake:
        disease = disease.with_id(namesake.id)  # Two cannot share a name, so it can replace no other.
    saved = naming.with_id(game, disease)
    earlier = game.state.library.get(saved.id)
    if earlier is None:
        return Arrival(disease)
    if earlier == saved:
        return None
    differences = wording.differences(type(saved), records.dump(earlier), records.dump(saved), Names(game))
    fields = {name: value for name, value in records.dump(disease).items() if name != "id"}
    as_new = None if namesake else records.read(type(disease), fields)
    return Arrival(disease, earlier, differences, as_new)
