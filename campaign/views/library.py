"""The campaign's diseases: stat blocks, the editor, and files."""

from django.http import Http404, HttpRequest, HttpResponse

from campaign.access import seat_actions, seats
from campaign.eventstore import cache
from campaign.imports import uploads
from campaign.models import Seat
from campaign.views import base
from campaign.web import downloads, form_data, forms
from campaign.web.addresses import url
from diseases import events
from diseases.engine import naming
from diseases.engine.game import Game
from diseases.events import disease_files, records
from diseases.events.errors import Invalid, Pointless
from diseases.forecast import specimens


def _known(game: Game, disease_id: str) -> events.Disease:
    if disease_id not in game.state.library:
        raise Http404
    return game.state.library[disease_id]


def _posted(game: Game, request: HttpRequest) -> events.Disease:
    return form_data.record(game.system.codec.version_of(events.Disease), request.POST)


@base.seated(seats.GMS)
def library(request: HttpRequest, seat: Seat) -> HttpResponse:
    return base.show(request, seat, "library.html", diseases=cache.game_of(seat.campaign).state.library.values())


@base.seated(seats.GMS, base.BOTH)
def editor(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Opens empty, on `?id=` to make a new version, or on `?copy=` to start from another disease."""
    game = cache.game_of(seat.campaign)
    if request.method == "POST":
        disease = _posted(game, request)
        if not request.POST.get("id") and naming.disease_called(game, disease.name):
            raise Invalid(f"name: there is already a disease called {disease.name}. Choose another name.")
        receipt = seat_actions.declare(seat, disease, base.request_id(request, seat))
        saved = naming.disease_called(receipt.game, disease.name) or disease
        return base.go(request, f"{url('library', seat.campaign_id)}#disease-{saved.id}")
    edited = None
    values = {}
    if disease_id := request.GET.get("id"):
        edited = _known(game, disease_id)
        values = records.dump(edited)
    elif disease_id := request.GET.get("copy"):
        values = records.dump(_known(game, disease_id))
        values["name"] += " (copy)"
    controls = forms.controls(game, game.system.codec.version_of(events.Disease), values, skip=("id",))
    return base.show(request, seat, "editor.html", controls=controls, edited=edited)


@base.seated(seats.GMS, base.BOTH)
def disease_odds(request: HttpRequest, seat: Seat) -> HttpResponse:
    """For a disease in the library or, posted from the editor, one that is not saved yet."""
    game = cache.game_of(seat.campaign)
    is_draft = request.method == "POST"
    try:
        disease = _posted(game, request) if is_draft else _known(game, request.GET.get("id", ""))
        odds = specimens.specimen_odds(game.system, game.state.revision, game.state.settings, disease)
    except Invalid as error:
        is_blank = is_draft and not request.POST.get("name")
        return base.show(request, seat, "parts/no_disease_odds.html", problems=[] if is_blank else error.problems)
    return base.show(request, seat, "parts/disease_odds.html", specimens=odds, days=specimens.DAYS)


@base.seated(seats.GMS)
def export(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    chosen = [_known(game, request.GET["id"])] if "id" in request.GET else list(game.state.library.values())
    name = chosen[0].name if len(chosen) == 1 else f"{seat.campaign.name} diseases"
    return downloads.file(disease_files.write(game.system.codec, chosen), "application/toml", name, "toml")


@base.seated(seats.GMS, base.POST)
def import_(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    present = game.state.library
    in_file = disease_files.read(game.system.codec, uploads.text(base.upload(request).read()))
    as_saved = [naming.with_id(game, one) for one in in_file]
    new = [one for one, saved in zip(in_file, as_saved, strict=True) if saved != present.get(saved.id)]
    if not new:
        raise Pointless("The library already has everything in that file, just as it is.")
    if "confirm" not in request.POST:
        return base.show(
            request,
            seat,
            "parts/library_preview.html",
            diseases=[naming.with_id(game, one) for one in new],
            present=present,
        )
    seat_actions.act(seat, lambda action: action.play(*new), base.request_id(request, seat))
    return base.go(request, url("library", seat.campaign_id))
