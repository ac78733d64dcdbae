"""Who infected whom, on the Town page, and the chain of infection behind any one of them."""

from collections import Counter

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.projections import cases, history
from campaign.projections.case_tree import Branch, CaseTree
from campaign.projections.cases import Case
from campaign.projections.names import Names
from campaign.projections.search import Search
from campaign.views import base
from campaign.views.buttons import Button
from campaign.views.page import Page
from diseases.engine.game import Game
from diseases.rules.sheets import InfectionId
from diseases.values import durations
from diseases.values.text import count, listed

PAGE_SIZE = 200  # Of the first cases, or of those that a search finds.
SOURCES_NAMED = 4


class Row(Struct, frozen=True, kw_only=True):
    key: str
    name: str
    outcome: str
    fate: str  # Its outcome in words.
    story: str
    why: Button
    spread: str  # How many caught it from them. Empty if none did.
    url: str  # Of the tree from this case down.
    rows: list[Row]


class CaseList(Struct, frozen=True, kw_only=True):
    total: int
    disease: str
    origins: str  # What the first cases came from.
    found: int | None  # By a search.
    root: Row | None  # If the tree is shown from one case down.
    parent_url: str | None
    whole_url: str
    rows: list[Row]
    earlier_url: str | None
    later_url: str | None


class Carrier(Struct, frozen=True):
    character: str
    lines: list[history.Line]


def case_list(page: Page, game: Game, disease: str, found: list[Case]) -> CaseList:
    tree = CaseTree(found)
    search = Search(page.query.get("q", ""))
    wanted = InfectionId(page.query.get("case", ""), disease, base.number(page.query, "origin") or 0)
    root = None if search else tree.find(wanted)
    matching = [case for case in found if search.matches(_on_screen(game, case))] if search else tree.caught_from(root)
    start = min(base.number(page.query, "start") or 0, max(0, len(matching) - 1))
    shown = matching[start : start + PAGE_SIZE]
    branches = [tree.leaf(case) for case in shown] if search else tree.grow(shown)
    parent = tree.find(root.caught_from) if root else None
    return CaseList(
        total=len(found),
        disease=disease,
        origins=_origins(tree.caught_from(None)),
        found=len(matching) if search else None,
        root=_row(page, game, tree.leaf(root)) if root else None,
        parent_url=_url(page, parent) if parent else None,
        whole_url=_url(page, None),
        rows=[_row(page, game, branch) for branch in branches],
        earlier_url=page.changed(start=max(0, start - PAGE_SIZE)) + "#cases" if start else None,
        later_url=page.changed(start=start + PAGE_SIZE) + "#cases" if start + PAGE_SIZE < len(matching) else None,
    )


def _origins(first_cases: list[Case]) -> str:
    """Such as "12 from “The old well” and 1 carrier"."""
    sources = Counter(case.source for case in first_cases if case.source and not case.carrier and not case.caught_from)
    commonest = dict(sources.most_common(SOURCES_NAMED))
    parts = [f"{number:,} from “{source}”" for source, number in commonest.items()]
    if carriers := sum(case.carrier for case in first_cases):
        parts.append(count(carriers, "carrier"))
    others = len(first_cases) - carriers - sum(commonest.values())
    return listed([*parts, count(others, "other")] if parts and others else parts)


def _row(page: Page, game: Game, branch: Branch) -> Row:
    case = branch.case
    key = case.id
    spread = f"Infected {branch.infected:,}" if branch.infected else ""
    if spread and "among" in page.query:
        spread += " in this group"
    if branch.followed > branch.infected:
        spread += f", and {count(branch.followed, 'case')} followed in all"
    why = page.url("why", character=key.character, disease=key.disease, origin=key.origin, as_of=page.as_of)
    return Row(
        key=f"{key.character}-{key.origin}",
        name=game.name(key.character),
        outcome="otherwise" if case.died_otherwise else case.outcome,
        fate=_fate(case),
        story=_story(game, case),
        why=Button("Why?", why, unseen=f" {game.name(key.character)}"),
        spread=spread,
        url=_url(page, case),
        rows=[_row(page, game, one) for one in branch.branches],
    )


def _url(page: Page, case: Case | None) -> str:
    if case is None:
        return page.changed(case=None, origin=None, start=None, q=None) + "#cases"
    key = case.id
    return page.changed(disease=key.disease, case=key.character, origin=key.origin, start=None, q=None) + "#cases"


def _fate(case: Case) -> str:
    if case.died_otherwise:
        return "died of something else"
    if case.carrier:
        return "cured carrier" if case.outcome == "recovered" else "carrier"
    return case.outcome


def _story(game: Game, case: Case) -> str:
    text = f"{'A carrier since' if case.carrier else 'Exposed'} {durations.clock(case.exposed_at)}"
    if case.caught_from:
        text += f", from {game.name(case.caught_from.character)}"
    elif case.source:
        text += f" ({case.source})"
    if case.name != Names(game).disease(case.id.disease):
        text += f", as {case.name}"
    return text if case.ill_at is None else f"{text}. Symptoms {durations.clock(case.ill_at)}"


def _on_screen(game: Game, case: Case) -> str:
    return "\n".join([game.name(case.id.character), _fate(case), _story(game, case)])


@base.seated(seats.GMS)
def why(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign, base.number(request.GET, "as_of") or None)
    who = base.known_character(game, request.GET.get("character", ""))
    infection = InfectionId(who, request.GET.get("disease", ""), base.number(request.GET, "origin") or 0)
    links = cases.why(game, infection)
    name = links[-1].name if links else Names(game).disease(infection.disease)
    is_case = not links or any(case.id == infection for case in cases.cases(game, [who]))
    title = f"How {game.name(who)} {'got' if is_case else 'was exposed to'} {name}"
    chain = [Carrier(link.character, [history.line(game, seq) for seq in link.seqs]) for link in links]
    return base.show(request, seat, "dialogs/why.html", names=Names(game), title=title, chain=chain)
