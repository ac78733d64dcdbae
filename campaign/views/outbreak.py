"""The outbreak page, and the chain of infection behind one case."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.projections import cases, curve, history
from campaign.projections.names import Names
from campaign.views import base, cards, charts
from campaign.views.buttons import Button
from campaign.views.page import Page
from campaign.web.forms import Choice
from diseases.engine.game import Game
from diseases.rules.sheets import InfectionId
from diseases.values import durations

CASES_SHOWN = 300


class CaseRow(Struct, frozen=True, kw_only=True):
    at: int
    name: str
    source: str
    why: Button


class Outbreak(Struct, frozen=True, kw_only=True):
    plan: cards.PlanBanner | None
    diseases: list[Choice]
    groups: list[Choice]
    title: str
    samples: list[curve.Sample]
    chart: charts.Chart | None
    cases: list[CaseRow]
    all_cases: int


class Carrier(Struct, frozen=True):
    character: str
    lines: list[history.Line]


def outbreak(page: Page, game: Game) -> Outbreak:
    profiles = game.state.profiles
    names = Names(game)
    group = page.query.get("group")
    people = [who for who, profile in profiles.items() if group in (None, profile.group)]
    by_disease = {disease: found for disease in game.state.library if (found := cases.cases(game, disease, people))}
    disease = page.query.get("disease") or max(by_disease, key=lambda one: len(by_disease[one]), default="")
    found = by_disease.get(disease, [])
    samples = curve.curve(game, disease, people)
    groups = sorted({profile.group for profile in profiles.values()} - {""})
    return Outbreak(
        plan=cards.plan_banner(page, game),
        diseases=[Choice(one, names.disease(one), one == disease) for one in by_disease],
        groups=[Choice(one, one, one == group) for one in groups],
        title=f"{names.disease(disease)} among {len(people)}",
        samples=samples,
        chart=_chart(samples, len(people)) if samples else None,
        cases=[_row(page, game, case) for case in found[-CASES_SHOWN:]],
        all_cases=len(found),
    )


def _chart(samples: list[curve.Sample], people: int) -> charts.Chart:
    start = durations.clock(samples[0].at)
    end = durations.clock(samples[-1].at)
    return charts.stack([sample.counts for sample in samples], people, ["0", str(people)], start, end)


def _row(page: Page, game: Game, case: cases.Case) -> CaseRow:
    infection = case.infection
    why = page.url("why", character=infection.character, disease=infection.disease, origin=infection.origin)
    return CaseRow(
        at=case.at, name=game.name(infection.character), source=cases.source(game, case), why=Button("Why?", why)
    )


@base.seated(seats.GMS)
def why(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign, base.number(request.GET, "as_of") or None)
    infection = InfectionId(
        character=base.known_character(game, request.GET.get("character", "")),
        disease=request.GET.get("disease", ""),
        origin=base.number(request.GET, "origin") or 0,
    )
    links = cases.why(game, infection)
    chain = [Carrier(link.character, [history.line(game, seq) for seq in link.seqs]) for link in links]
    return base.show(request, seat, "dialogs/why.html", names=Names(game), infection=infection, chain=chain)
