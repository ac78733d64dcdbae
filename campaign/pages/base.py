"""What the page views share: who may open them, and how they answer htmx."""

from collections.abc import Callable, Collection, Mapping
from functools import wraps
from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from campaign import seats
from campaign.log import cache
from campaign.log.store import RequestId
from campaign.models import Campaign, Role, Seat
from campaign.pages.errors import is_htmx
from diseases.game import Game
from diseases.refusals import Invalid

Page = Callable[..., HttpResponse]
GET, POST, BOTH = ["GET", "HEAD"], ["POST"], ["GET", "HEAD", "POST"]


def seated(roles: Collection[Role], methods: list[str] = GET) -> Callable[[Page], Page]:
    """Call a campaign's view with the visitor's seat in place of the campaign's id."""

    def decorate(view: Page) -> Page:
        @wraps(view)
        def guarded(request: HttpRequest, campaign_id: str, **arguments: Any) -> HttpResponse:
            seat = seats.find(campaign_id, request.user, request.session)
            if seat is None and not request.user.is_authenticated:
                if campaign_id in request.session.get(seats.SESSION_KEY, {}):
                    raise PermissionDenied("Your link to this campaign no longer works. Ask your GM for a new one.")
                return _ask_to_sign_in(request)
            return view(request, seats.allowed(seat, roles), **arguments)

        return require_http_methods(methods)(guarded)

    return decorate


def signed_in(methods: list[str]) -> Callable[[Page], Page]:
    """Call a view with the GM who is signed in."""

    def decorate(view: Page) -> Page:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
            return (
                view(request, request.user, **arguments) if isinstance(request.user, User) else _ask_to_sign_in(request)
            )

        return require_http_methods(methods)(guarded)

    return decorate


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if is_htmx(request):
        raise PermissionDenied("You are signed out. Sign in from another tab, then try again.")
    return redirect_to_login(request.get_full_path())


def setting(campaign: Campaign, game: Game) -> dict[str, Any]:
    return {"campaign": campaign, "game": game, "system": campaign.system, "base": f"/c/{campaign.id}"}


def show(request: HttpRequest, seat: Seat, template: str, **context: Any) -> HttpResponse:
    # Scripts read the token from its cookie, so that no page differs by a random string.
    get_token(request)
    game = context.pop("game", None) or cache.game_of(seat.campaign)
    return render(request, template, setting(seat.campaign, game) | {"seat": seat} | context)


def done() -> HttpResponse:
    """The page itself follows by its socket."""
    return HttpResponse(status=204)


def go(request: HttpRequest, address: str) -> HttpResponse:
    return HttpResponseClientRedirect(address) if is_htmx(request) else redirect(address)


def request_id(request: HttpRequest, seat: Seat) -> RequestId | None:
    content = f"{request.path}?{request.POST.urlencode()}".encode()
    return RequestId.of(seat, request.headers.get("Idempotency-Key"), content)


def number(parameters: Mapping[str, Any] | QueryDict, name: str) -> int | None:
    text = str(parameters.get(name) or "")
    if text and not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise Invalid(f"{name}: this must be a whole number.")
    return int(text) if text else None


def as_shown(request: HttpRequest, seat: Seat) -> Game:
    """The game as it was when a form was drawn, so that saving it undoes nobody's changes since."""
    return cache.game_of(seat.campaign, number(request.POST, "shown") or None)


def upload(request: HttpRequest) -> "UploadedFile[bytes]":
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise Invalid("Choose a file first.")
    return file


def known_character(game: Game, who: str) -> str:
    if who not in game.state.sheets:
        raise Http404
    return who
