"""The Town page: standing orders, news, the people, and how a disease has spread among them."""

from collections import Counter, defaultdict

from msgspec import Struct

from campaign.projections import news, selection
from campaign.projections.names import Names
from campaign.views import bulk, cards, outbreak
from campaign.views.buttons import Button, hidden
from campaign.views.latest import latest
from campaign.views.page import Page
from campaign.views.parts import Look, Part
from diseases import events
from diseases.engine.game import Game
from diseases.engine.town import THE_PARTY, StandingSource, group_key
from diseases.events import records

USUAL_MEETINGS = 3
LATEST_SHOWN = 2


class GroupRow(Struct, frozen=True, kw_only=True):
    name: str
    tallies: str
    switches: list[Button]
    meetings: Button | None  # Opens the dialog in which to change how many.


class SourceRow(Struct, frozen=True, kw_only=True):
    name: str
    text: str
    next_at: int | None
    switch: Button
    edit: Button


class Orders(Struct, frozen=True, kw_only=True):
    groups: list[GroupRow]
    patients_a_day: int | None  # If it matters.
    sources: list[SourceRow]


def _orders(look: Look) -> Orders:
    game = look.game
    orders = game.state.town
    has_patients = game.system.has_carers and any(order.shown for order in orders.groups.values())
    return Orders(
        groups=_groups(look.page, game),
        patients_a_day=game.state.settings.patients_a_day if has_patients else None,
        sources=[_source(look.page, game, source) for source in orders.sources.values()],
    )


def _news(look: Look) -> cards.NewsCard | None:
    return cards.news_card(look.page, news.unpublished(look.game))


def _news_inputs(look: Look) -> object:
    game = look.game
    return game.journal.length, game.state.latest.get("news"), news.groups_in_town(game)


def _outbreak_inputs(look: Look) -> object:
    """It reads every case, which giving an order must not wait for."""
    return look.game.journal.length, look.game.state.clock


def _groups(page: Page, game: Game) -> list[GroupRow]:
    state = game.state
    names = {key: order.name for key, order in state.town.groups.items()}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for who, profile in state.profiles.items():
        key = group_key(profile.group)
        names.setdefault(key, profile.group or THE_PARTY)
        counts[key][selection.condition(state.sheets[who])] += 1
    in_order = sorted(names, key=lambda key: (not key, key))
    return [_group(page, state.town.groups.get(key) or events.Group(name=names[key]), counts[key]) for key in in_order]


def _group(page: Page, order: events.Group, counts: Counter[str]) -> GroupRow:
    switches = [
        _switch(page, order, "Mingles", order.meetings > 0, meetings=0 if order.meetings else USUAL_MEETINGS),
        _switch(page, order, "Sealed", order.sealed, sealed=not order.sealed),
    ]
    if group_key(order.name):
        switches.append(_switch(page, order, "Shown", bool(order.shown), shown=not order.shown))
    address = page.url("edit-group", name=order.name)
    meetings = Button(f"{order.meetings} a day", address, unseen=f" in {order.name}", disabled=not page.editable)
    tallies = ", ".join(f"{counts[one]:,} {one}" for one in selection.CONDITIONS if counts[one])
    return GroupRow(
        name=order.name,
        tallies=tallies or "nobody yet",
        switches=switches,
        meetings=meetings if order.meetings else None,
    )


def _source(page: Page, game: Game, source: StandingSource) -> SourceRow:
    order = source.order
    return SourceRow(
        name=order.name,
        text=order.outline(Names(game)),
        next_at=source.next_after(game.state.clock) if order.open else None,
        switch=_switch(page, order, "Open", order.open, open=not order.open),
        edit=Button(
            "Change", page.url("edit-source", name=order.name), unseen=f" {order.name}", disabled=not page.editable
        ),
    )


def _switch(page: Page, order: events.Order, label: str, is_on: bool, **changes: object) -> Button:
    """It posts the whole order again, with one thing changed."""
    fields = hidden(**_as_typed(records.merged(order, changes)))
    address = page.url("declare", order.type)
    return Button(
        label, address, posts=True, fields=fields, is_on=is_on, unseen=f": {order.name}", disabled=not page.editable
    )


def _as_typed(order: events.Order) -> records.Json:
    fields = {name: value for name, value in records.dump_for_now(order).items() if name != "type"}
    return {name: str(value).lower() if isinstance(value, bool) else value for name, value in fields.items()}


PARTS = (
    Part("heading", lambda look: look.game.state.clock),
    Part("plan", lambda look: cards.plan_banner(look.page, look.game)),
    Part("news", _news, _news_inputs),
    Part("orders", _orders),
    Part("people", lambda look: bulk.people(look.page, look.game)),
    Part("latest", lambda look: latest(look.page, look.game, LATEST_SHOWN, look.earlier.view("latest"))),
    Part("outbreak", lambda look: outbreak.outbreak(look.page, look.game), _outbreak_inputs),
)
