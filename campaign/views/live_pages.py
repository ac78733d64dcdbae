"""The pages that follow the game. A request and a socket draw the same parts by the same function."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from urllib.parse import parse_qsl, urlencode

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from markupsafe import Markup
from msgspec import Struct

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Campaign, Role, Seat
from campaign.projections import sentences
from campaign.projections.names import Names, PlayerNames
from campaign.views import base, character, display, forecast, history, parts, sheet, table, town
from campaign.views.page import Page
from campaign.views.parts import BLANK, Drawing, Look, Part
from campaign.web.error_pages import is_htmx
from diseases.engine.game import Game

Builder = Callable[[Page, Game], object]


class LivePage(Struct, frozen=True):
    """Its templates are a frame, NAME.html, and live/NAME.html, which has a macro for each part."""

    roles: Collection[Role]
    parts: Sequence[Part]
    slow: bool = False


def _moment(look: Look) -> str:
    return sentences.sentence(look.game, look.game.head) if look.page.as_of else ""


def _part(name: str, build: Builder) -> Part:
    return Part(name, lambda look: build(look.page, look.game))


WHEN = Part("when", _moment, parts.fixed)
LIVE_PAGES = {
    "table": LivePage(seats.GMS, (WHEN, *table.PARTS)),
    "character": LivePage(seats.GMS, (WHEN, _part("whole", character.character), _part("carers", forecast.question))),
    "sheet": LivePage(seats.PLAYING, (WHEN, *sheet.PARTS)),
    "display": LivePage((*seats.GMS, Role.DISPLAY), (_part("whole", display.display),)),
    "history": LivePage(
        seats.GMS, (WHEN, _part("filters", history.filter_controls), _part("whole", history.lines)), slow=True
    ),
    "town": LivePage(seats.GMS, town.PARTS, slow=True),
}
HOME = {Role.OWNER: "table", Role.GM: "table", Role.PLAYER: "sheet", Role.DISPLAY: "display"}


class Subscription(Struct, frozen=True, dict=True, cache_hash=True):
    """All that a page depends on besides the campaign. Viewers with equal ones share one render."""

    name: str
    characters: tuple[str, ...]
    query_string: str

    @cached_property
    def query(self) -> dict[str, str]:
        return dict(parse_qsl(self.query_string))

    @property
    def slow(self) -> bool:
        return LIVE_PAGES[self.name].slow or "as_of" in self.query


def subscribe(seat: Seat, name: str, query: QueryDict) -> Subscription:
    if name not in LIVE_PAGES:
        raise Http404
    seats.allowed(seat, LIVE_PAGES[name].roles)
    if not seat.is_gm:
        # A player chooses nothing but how much of their history to see.
        return Subscription(name, tuple(seat.characters), "all=1" if query.get("all") else "")
    given = {parameter: str(value) for parameter, value in query.items() if value}
    characters = tuple(filter(None, given.pop("as", "").split(",")))
    return Subscription(name, characters, urlencode(sorted(given.items())))


def draw(campaign: Campaign, subscription: Subscription, earlier: Drawing = BLANK) -> Drawing:
    name = subscription.name
    query = subscription.query
    as_of = base.number(query, "as_of") or None
    game = cache.game_of(campaign, as_of)
    page = Page(campaign, query, subscription.characters, game.head if as_of else None)
    names = PlayerNames(game, page.characters) if name == "sheet" else Names(game)
    return parts.draw(f"live/{name}.html", LIVE_PAGES[name].parts, page, game, names, earlier)


@base.seated(seats.EVERYONE)
def whole_page(request: HttpRequest, seat: Seat, name: str) -> HttpResponse:
    subscription = subscribe(seat, name, request.GET)
    live = {part: Markup(html) for part, html in draw(seat.campaign, subscription).html.items()}
    if is_htmx(request):
        return HttpResponse("".join(live.values()))
    query = subscription.query
    page = Page(seat.campaign, query, subscription.characters, base.number(query, "as_of") or None)
    socket = f"{page.url('home')}live/{name}"  # Channels' routes cannot be reversed.
    return base.show(request, seat, f"{name}.html", page=page, live=live, socket=socket)


@base.seated(seats.EVERYONE)
def home(request: HttpRequest, seat: Seat) -> HttpResponse:
    return redirect(HOME[Role(seat.role)], seat.campaign_id)
