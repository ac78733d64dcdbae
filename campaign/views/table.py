"""What the GM's table shows."""

from collections import Counter, defaultdict
from collections.abc import Container

from msgspec import Struct

from campaign.imports import readers
from campaign.projections import gm, news
from campaign.projections.open_checks import OpenCheck
from campaign.projections.selection import CONDITIONS, PARTY, Selection, condition
from campaign.views import base, buttons, cards
from campaign.views.buttons import Button, hidden
from campaign.views.latest import latest
from campaign.views.page import Page
from campaign.views.parts import Look, Part
from campaign.web.addresses import query_string
from diseases.engine.game import Game
from diseases.events import Place
from diseases.values.durations import HOUR, MINUTE

CARDS_SHOWN = 24  # More would bury the party, and slow every push.
CHECKS_SHOWN = 12
FEW_CHARACTERS = 8  # So few, in one group, need no search.


class Card(Struct, frozen=True):
    character: gm.Character
    illnesses: list[cards.IllnessBlock]
    buttons: list[Button]
    endings: list[Button]  # One for each modifier.


class Tally(Struct, frozen=True):
    condition: str
    count: int
    url: str


class Group(Struct, frozen=True, kw_only=True):
    name: str
    url: str
    is_current: bool
    tallies: list[Tally]


class Toolbar(Struct, frozen=True):
    time: list[Button]
    others: list[Button]


class Banners(Struct, frozen=True):
    plan: cards.PlanBanner | None
    news: cards.NewsCard | None


class Checks(Struct, frozen=True):
    shown: list[OpenCheck]
    open: int
    backlog: int  # How many of those the server has yet to get to.


class Characters(Struct, frozen=True, kw_only=True):
    has_characters: bool
    imports_builds: bool
    groups: list[Group]  # Empty if all the characters can be taken in at a glance.
    cards: list[Card]
    dead: list[Card]
    deaths: int
    matches: int
    most: int  # Of each list of cards.


def _toolbar(look: Look) -> Toolbar | None:
    if not (look.game.state.sheets and look.page.editable):
        return None
    return Toolbar(buttons.to_pass_time(look.page, _quick_step(look.game)), buttons.on_toolbar(look.page))


def _banners(look: Look) -> Banners:
    report = news.of_the_time_just_passed(look.game)
    return Banners(cards.plan_banner(look.page, look.game), cards.news_card(look.page, report))


def _checks(look: Look) -> Checks:
    game = look.game
    checks = game.checks()
    return Checks([cards.check(game, one) for one in checks[:CHECKS_SHOWN]], len(checks), len(game.backlog()))


def _characters(look: Look) -> Characters:
    page = look.page
    game = look.game
    chosen = _chosen(page, game)
    most = base.number(page.query, "cards") or CARDS_SHOWN
    # Among search results the dead are folded away, unless they are what was asked for.
    folds = bool(Selection.of(page.query)) and page.query.get("condition") != "dead"
    dead = [who for who in chosen if not game.state.sheets[who].alive] if folds else []
    shown = [who for who in chosen if game.state.sheets[who].alive or not folds][:most]
    linked = page.campaign.linked_characters() if any(game.state.profiles[who].is_extra for who in shown) else ()
    return Characters(
        has_characters=bool(game.state.sheets),
        imports_builds=readers.reads_pathfinder(game),
        groups=_groups(page, game),
        cards=[_card(page, game, who, linked) for who in shown],
        dead=[_card(page, game, who, linked) for who in dead[:most]],
        deaths=len(dead),
        most=most,
        matches=len(chosen),
    )


def _quick_step(game: Game) -> int | None:
    """While anything moves by the round or the minute: its beat, or the little that is left of its onset."""
    state = game.state
    system = game.system
    steps = []
    for sheet in (state.sheets[who] for who in state.stirring):
        for infection in sheet.infections if sheet.stopped is None else ():
            beat = system.beat(infection)
            onset = 0 if infection.stage else (system.next_check(infection) or 0) - state.clock
            if beat < HOUR and onset <= HOUR:
                steps.append(onset if onset > MINUTE else beat)
    return min(steps, default=None)


def _card(page: Page, game: Game, who: str, linked: Container[str]) -> Card:
    character = gm.character(game, who)
    offered = buttons.by_character(page, character, Place.CHARACTER)
    if page.editable and character.alive:
        offered += _own_buttons(page, character, is_linked=who in linked)
    illnesses = cards.illness_blocks(page, game, character, Place.ILLNESS)
    return Card(character, illnesses, offered, buttons.to_end_modifiers(page, character))


def _own_buttons(page: Page, character: gm.Character, *, is_linked: bool) -> list[Button]:
    """A villager can be moved. Anyone else has a player, who may be away."""
    unseen = f" {character.name}"
    if character.group and character.auto_roll and not is_linked:
        return [Button("Move", page.url("bulk", "move", character=character.id), icon="users", unseen=unseen)]
    change = page.url("declare", "character_change")
    fields = hidden(character=character.id, auto_roll="no" if character.auto_roll else "yes")
    if character.auto_roll:
        return [Button("Back", change, posts=True, fields=fields, icon="user-check", unseen=unseen)]
    return [
        Button("Player’s link", page.url("invite-for", character.id), posts=True, icon="link"),
        Button("Absent", change, posts=True, fields=fields, icon="user-x", unseen=unseen),
    ]


def _groups(page: Page, game: Game) -> list[Group]:
    sheets = game.state.sheets
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for who, profile in game.state.profiles.items():
        counts[profile.group][condition(sheets[who])] += 1
    if len(counts) <= 1 and len(sheets) <= FEW_CHARACTERS and not any(sheet.retired for sheet in sheets.values()):
        return []
    return [_group(page, name, counts[name]) for name in sorted(counts)]


def _group(page: Page, name: str, counts: Counter[str]) -> Group:
    tallies = [
        Tally(one, counts[one], f"?{query_string(as_of=page.as_of, group=name or PARTY, condition=one)}")
        for one in CONDITIONS
        if counts[one]
    ]
    return Group(
        name=name or "The party",
        url=f"?{query_string(as_of=page.as_of, group=name)}",
        is_current=page.query.get("group", "") == name and "condition" not in page.query,
        tallies=tallies,
    )


def _chosen(page: Page, game: Game) -> list[str]:
    """Those who match the search or filters, or else the party."""
    if wanted := Selection.of(page.query):
        return wanted.people(game)
    profiles = game.state.profiles
    playing = [who for who in profiles if not game.state.sheets[who].retired]
    return [who for who in playing if not profiles[who].is_extra] or playing


PARTS = (
    Part("clock", lambda look: look.game.state.clock),
    Part("toolbar", _toolbar),
    Part("banners", _banners),
    Part("checks", _checks, lambda look: (look.game.state.stops, look.game.state.revealed)),
    Part("characters", _characters),
    Part("latest", lambda look: latest(look.page, look.game, earlier=look.earlier.view("latest"))),
)
