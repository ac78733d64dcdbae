"""The campaign's diseases: stat blocks, the editor, and files."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse

from campaign import downloads, forms, moves, seats, uploads
from campaign.audience import odds
from campaign.log import cache
from campaign.models import Seat
from campaign.pages import base
from campaign.pages.environment import url
from diseases import events, library, vocabulary
from diseases.forecast import PROFILE_DAYS
from diseases.game import Game
from diseases.refusals import Invalid, Pointless


def _disease(game: Game, disease_id: str) -> events.Disease:
    if disease_id not in game.state.library:
        raise Http404
    return game.state.library[disease_id]


@base.seated(seats.GMS)
def shelf(request: HttpRequest, seat: Seat) -> HttpResponse:
    return base.show(request, seat, "library.html")


@base.seated(seats.GMS, base.BOTH)
def editor(request: HttpRequest, seat: Seat) -> HttpResponse:
    """Opens empty, on `?id=` to make a new version, or on `?copy=` to start from another disease."""
    game = cache.game_of(seat.campaign)
    if request.method == "POST":
        disease: Any = forms.event(game.system, "disease", request.POST)
        if not request.POST.get("id") and disease.id in game.state.library:
            raise Invalid(f"name: there is already a disease called {disease.name}. Choose another name.")
        moves.declare(seat, disease, base.request_id(request, seat))
        return base.go(request, f"{url('library', seat.campaign_id)}#disease-{disease.id}")
    edited, copied = request.GET.get("id"), request.GET.get("copy")
    values = vocabulary.dump(_disease(game, source)) if (source := edited or copied) else {}
    if copied:
        values["name"] += " (copy)"
    controls = forms.controls(game, game.system.vocabulary.types["disease"], values, skip=("id",))
    return base.show(request, seat, "editor.html", controls=controls, edited=edited and _disease(game, edited))


@base.seated(seats.GMS, base.BOTH)
def disease_odds(request: HttpRequest, seat: Seat) -> HttpResponse:
    """For a disease in the library or, posted from the editor, one that is not saved yet."""
    game = cache.game_of(seat.campaign)
    posted = request.method == "POST"
    try:
        disease: Any = (
            forms.event(game.system, "disease", request.POST) if posted else _disease(game, request.GET.get("id", ""))
        )
        context: dict[str, Any] = {"profiles": odds.profiles(game.system, game.state.settings, disease)}
    except Invalid as error:
        context = {"problems": error.problems if request.POST.get("name") or not posted else []}
    return base.show(request, seat, "parts/disease_odds.html", days=PROFILE_DAYS, **context)


@base.seated(seats.GMS)
def export(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    chosen = [_disease(game, request.GET["id"])] if "id" in request.GET else list(game.state.library.values())
    name = chosen[0].name if len(chosen) == 1 else f"{seat.campaign.name} diseases"
    return downloads.file(library.write(game.system, chosen), "application/toml", name, "toml")


@base.seated(seats.GMS, base.POST)
def import_(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    diseases = library.read(game.system, uploads.text(base.upload(request).read()))
    new = [one for one in diseases if one != game.state.library.get(one.id)]
    if not new:
        raise Pointless("The library already has everything in that file, just as it is.")
    if "confirm" not in request.POST:
        return base.show(request, seat, "parts/library_preview.html", diseases=new)
    moves.act(seat, lambda action: action.play(*new), base.request_id(request, seat))
    return base.go(request, url("library", seat.campaign_id))
