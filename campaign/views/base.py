"""What the page views share: who may open them, and how they answer htmx."""

from collections.abc import Callable, Collection, Mapping
from functools import wraps

from django.contrib.auth.models import User
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from campaign.access import seats
from campaign.eventstore import cache
from campaign.eventstore.append import RequestId
from campaign.models import Role, Seat
from campaign.projections.names import Names
from campaign.views.page import Page
from campaign.web.error_pages import is_htmx
from diseases.engine.game import Game
from diseases.events import Disease
from diseases.events.errors import Invalid

View = Callable[..., HttpResponse]
GET = ["GET", "HEAD"]
POST = ["POST"]
BOTH = GET + POST


def seated(roles: Collection[Role], methods: list[str] = GET) -> Callable[[View], View]:
    """Call a campaign's view with the visitor's seat in place of the campaign's id."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, campaign_id: str, **arguments: object) -> HttpResponse:
            seat = seats.find(campaign_id, request.user, request.session)
            if seat is None and not request.user.is_authenticated:
                if campaign_id in request.session.get(seats.SESSION_KEY, {}):
                    raise PermissionDenied("Your link to this campaign no longer works. Ask your GM for a new one.")
                return _ask_to_sign_in(request)
            return view(request, seats.allowed(seat, roles), **arguments)

        return require_http_methods(methods)(guarded)

    return decorate


def signed_in(methods: list[str]) -> Callable[[View], View]:
    """Call a view with the GM who is signed in."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: object) -> HttpResponse:
            if not isinstance(request.user, User):
                return _ask_to_sign_in(request)
            return view(request, request.user, **arguments)

        return require_http_methods(methods)(guarded)

    return decorate


def _ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    if is_htmx(request):
        raise PermissionDenied("You are signed out. Sign in from another tab, then try again.")
    return redirect_to_login(request.get_full_path())


def show(request: HttpRequest, seat: Seat, template: str, **context: object) -> HttpResponse:
    # Scripts read the token from its cookie, so that no page differs by a random string.
    get_token(request)
    usual = {"seat": seat, "page": Page(seat.campaign), "names": Names(cache.game_of(seat.campaign))}
    return render(request, template, usual | context)


def done() -> HttpResponse:
    """The page itself follows by its socket."""
    return HttpResponse(status=204)


def go(request: HttpRequest, address: str) -> HttpResponse:
    return HttpResponseClientRedirect(address) if is_htmx(request) else redirect(address)


def request_id(request: HttpRequest, seat: Seat) -> RequestId | None:
    content = f"{request.get_full_path()}?{request.POST.urlencode()}".encode()
    return RequestId.of(seat, request.headers.get("Idempotency-Key"), content)


def number(parameters: Mapping[str, object], name: str) -> int | None:
    text = str(parameters.get(name) or "")
    if text and not (text.isascii() and text.isdecimal() and len(text) < 10):
        raise Invalid(f"{name}: this must be a whole number.")
    return int(text) if text else None


def as_shown(request: HttpRequest, seat: Seat) -> Game:
    """The game as it was when a form was drawn, so that saving it undoes nobody's changes since."""
    return cache.game_of(seat.campaign, number(request.POST, "shown") or None)


def game_with_event(seat: Seat, seq: int) -> Game:
    game = cache.game_of(seat.campaign)
    if not 1 <= seq <= game.head:
        raise Http404
    return game


def upload(request: HttpRequest) -> UploadedFile[bytes]:
    file = request.FILES.get("file")
    if not isinstance(file, UploadedFile):
        raise Invalid("Choose a file first.")
    return file


def known_disease(game: Game, disease_id: str) -> Disease:
    if disease_id not in game.state.library:
        raise Http404
    return game.state.library[disease_id]


def known_character(game: Game, who: str) -> str:
    if who not in game.state.sheets:
        raise Http404
    return who
