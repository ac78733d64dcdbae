"""The pages that follow the game. A request and a socket render the same fragment by the same function."""

from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.loader import render_to_string
from markupsafe import Markup

from campaign import seats
from campaign.log import cache
from campaign.models import Campaign, Role, Seat
from campaign.pages import audit, base, sheet, table
from campaign.pages.errors import is_htmx
from diseases.game import Game


class Audience(NamedTuple):
    """All that a fragment depends on besides the campaign. Viewers with equal audiences share one render."""

    page: str
    characters: tuple[str, ...]
    query: tuple[tuple[str, str], ...]

    @property
    def slow(self) -> bool:
        return LIVE_PAGES[self.page].slow or "as_of" in dict(self.query)


class LivePage(NamedTuple):
    roles: Collection[Role]
    context: Callable[[Campaign, Game, tuple[str, ...], dict[str, str]], dict[str, Any]]
    slow: bool = False


LIVE_PAGES = {
    "table": LivePage(seats.GMS, table.table),
    "character": LivePage(seats.GMS, table.character),
    "sheet": LivePage(seats.PLAYING, sheet.sheet),
    "display": LivePage((*seats.GMS, Role.DISPLAY), sheet.display),
    "history": LivePage(seats.GMS, audit.history_lines, slow=True),
    "outbreak": LivePage(seats.GMS, audit.outbreak, slow=True),
}
HOME = {Role.OWNER: "table", Role.GM: "table", Role.PLAYER: "sheet", Role.DISPLAY: "display"}


def audience_of(seat: Seat, page: str, query: QueryDict) -> Audience:
    if page not in LIVE_PAGES:
        raise Http404
    seats.allowed(seat, LIVE_PAGES[page].roles)
    if not seat.is_gm:
        # A player chooses nothing but how much of their history to see.
        return Audience(page, tuple(seat.characters), (("all", "1"),) if query.get("all") else ())
    given = {name: str(value) for name, value in query.items() if value}
    return Audience(page, tuple(filter(None, given.pop("as", "").split(","))), tuple(sorted(given.items())))


def fragment(campaign: Campaign, audience: Audience) -> str:
    query = dict(audience.query)
    as_of = base.number(query, "as_of")
    game = cache.game_of(campaign, as_of or None)
    context = LIVE_PAGES[audience.page].context(campaign, game, audience.characters, query)
    looking = {"query": query, "as_of": as_of and game.head, "editable": not (as_of or campaign.archived)}
    return render_to_string(f"live/{audience.page}.html", base.setting(campaign, game) | looking | context)


@base.seated(seats.EVERYONE)
def page(request: HttpRequest, seat: Seat, name: str) -> HttpResponse:
    audience = audience_of(seat, name, request.GET)
    live = Markup(fragment(seat.campaign, audience))
    if is_htmx(request):
        return HttpResponse(live)
    shell = {"query": dict(audience.query), "history_filters": audit.history_filters}
    return base.show(request, seat, f"{name}.html", live=live, audience=audience, **shell)


@base.seated(seats.EVERYONE)
def home(request: HttpRequest, seat: Seat) -> HttpResponse:
    return redirect(HOME[Role(seat.role)], seat.campaign_id)
