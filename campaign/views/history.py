"""The history page, and what is offered on it."""

from collections.abc import Mapping
from typing import get_args

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.projections import history, history_csv
from campaign.projections.filters import Filter
from campaign.projections.names import character_labels
from campaign.views import base, repair_buttons
from campaign.views.buttons import Button
from campaign.views.page import Page
from campaign.web import downloads
from campaign.web.forms import Choice, Control
from diseases.engine.game import Game, Status

PAGE_SIZE = 40


class Row(Struct, frozen=True):
    line: history.Line
    repairs: list[Button]


class History(Struct, frozen=True, kw_only=True):
    head: int
    rows: list[Row]
    action: int | None  # If it lists only what came with this event.
    newest_url: str | None
    older_url: str | None
    csv_url: str


def lines(page: Page, game: Game) -> History:
    wanted = _filter(page.query)
    # A link to one event starts the page there, even inside a folded action.
    at = base.number(page.query, "at")
    before = at + 1 if at else base.number(page.query, "before") or game.head + 1
    found = history.page(game, cache.hindsight_of(page.campaign), wanted, before=before, size=PAGE_SIZE, unfold=at)
    has_older = len(found) >= PAGE_SIZE and found[-1].seq > 1
    is_paged = any(name in page.query for name in ("action", "before", "at"))
    return History(
        head=game.head,
        rows=[Row(line, repair_buttons.in_history(page, game, line.seq)) for line in found],
        action=wanted.action,
        newest_url=page.changed(action=None, before=None, at=None) if is_paged else None,
        older_url=page.changed(before=found[-1].seq, at=None) if has_older else None,
        csv_url=page.url("history-csv", **page.query),
    )


def filter_controls(page: Page, game: Game) -> list[Control]:
    def control(name: str, labels: Mapping[str, str]) -> Control:
        choices = [Choice(value, label, value == page.query.get(name)) for value, label in labels.items()]
        return Control(name=name, kind="choice", label=name.capitalize(), choices=choices)

    return [
        control("character", character_labels(game)),
        control("disease", {one.id: one.name for one in game.state.library.values()}),
        control("type", {type_: type_.replace("_", " ").capitalize() for type_ in sorted(game.system.codec.types)}),
        control("author", {author: author for author in sorted(game.log.authors.copy())}),
        control("status", {status: status.capitalize() for status in get_args(Status)}),
    ]


def _filter(query: Mapping[str, str]) -> Filter:
    return Filter(
        character=query.get("character", ""),
        disease=query.get("disease", ""),
        type=query.get("type", ""),
        author=query.get("author", ""),
        status=query.get("status", ""),
        words=query.get("q", ""),
        action=base.number(query, "action") or None,
    )


@base.seated(seats.GMS)
def as_csv(request: HttpRequest, seat: Seat) -> HttpResponse:
    wanted = _filter({name: request.GET.get(name, "") for name in request.GET})
    text = history_csv.write(cache.game_of(seat.campaign), cache.hindsight_of(seat.campaign), wanted)
    return downloads.file(text, "text/csv", f"{seat.campaign.name} history", "csv")
