"""The history, and the other pages that look back over it."""

from dataclasses import fields
from typing import Any, get_args

from django.http import HttpRequest, HttpResponse

from campaign import downloads, seats
from campaign.audience import gm, history, tracing
from campaign.log import cache, chain
from campaign.models import Campaign, Seat
from campaign.pages import base, charts
from diseases import durations
from diseases.game import Game, Status

PAGE_SIZE = 40
CASES_SHOWN = 300


def _filter(query: Any) -> history.Filter:
    return history.Filter(**{field.name: query.get(field.name, "") for field in fields(history.Filter)})


def history_filters(game: Game) -> list[tuple[str, str, list[tuple[str, str]]]]:
    """Each filter's parameter, label and options."""
    state, authors = game.state, sorted(game.log.authors.copy())
    return [
        ("character", "Character", [(who, profile.name) for who, profile in state.profiles.items()]),
        ("disease", "Disease", [(one.id, one.name) for one in state.library.values()]),
        (
            "type",
            "Type",
            [(kind, kind.replace("_", " ").capitalize()) for kind in sorted(game.system.vocabulary.types)],
        ),
        ("author", "Author", [(author, author) for author in authors]),
        ("status", "Status", [(status, status.capitalize()) for status in get_args(Status)]),
    ]


def history_lines(
    campaign: Campaign, game: Game, _characters: tuple[str, ...], query: dict[str, str]
) -> dict[str, Any]:
    within = base.number(query, "action") or None
    # A link to one event starts the page there, even inside a folded action.
    at = base.number(query, "at")
    before = at + 1 if at else base.number(query, "before") or game.head + 1
    lines = history.page(campaign, game, _filter(query), before, within, PAGE_SIZE, unfold=at)
    return {"lines": lines, "older": lines[-1]["seq"] if len(lines) >= PAGE_SIZE and lines[-1]["seq"] > 1 else None}


def outbreak(campaign: Campaign, game: Game, _characters: tuple[str, ...], query: dict[str, str]) -> dict[str, Any]:
    profiles = game.state.profiles
    people = [who for who, profile in profiles.items() if query.get("group") in (None, profile.group)]
    cases = {disease: found for disease in game.state.library if (found := tracing.cases(game, disease, people))}
    disease = query.get("disease") or max(cases, key=lambda one: len(cases[one]), default="")
    curve, chart = tracing.curve(game, disease, people), None
    if curve:
        labels, ends = ["0", str(len(people))], (durations.clock(curve[0][0]), durations.clock(curve[-1][0]))
        chart = charts.stack(tracing.CONDITIONS, [counts for _, counts in curve], len(people), labels, *ends)
    return {
        "plan": gm.plan(game),
        "diseases": list(cases),
        "groups": sorted({profile.group for profile in profiles.values()} - {""}),
        "disease": disease,
        "people": len(people),
        "conditions": tracing.CONDITIONS,
        "curve": curve,
        "chart": chart,
        "cases": cases.get(disease, [])[-CASES_SHOWN:],
        "all_cases": len(cases.get(disease, [])),
    }


@base.seated(seats.GMS)
def as_csv(request: HttpRequest, seat: Seat) -> HttpResponse:
    text = history.as_csv(cache.game_of(seat.campaign), _filter(request.GET), base.number(request.GET, "action"))
    return downloads.file(text, "text/csv", f"{seat.campaign.name} history", "csv")


@base.seated(seats.GMS)
def export(request: HttpRequest, seat: Seat) -> HttpResponse:
    return downloads.export(seat.campaign)


@base.seated(seats.GMS)
def verify(request: HttpRequest, seat: Seat) -> HttpResponse:
    return base.show(
        request, seat, "parts/proof.html", fault=chain.first_fault(seat.campaign, chain.rows_of(seat.campaign))
    )


@base.seated(seats.GMS)
def recap(request: HttpRequest, seat: Seat) -> HttpResponse:
    return base.show(request, seat, "dialogs/recap.html", recap=tracing.recap(cache.game_of(seat.campaign)))


@base.seated(seats.GMS)
def why(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign, base.number(request.GET, "as_of") or None)
    who, disease = base.known_character(game, request.GET.get("character", "")), request.GET.get("disease", "")
    links = tracing.why(game, who, disease, base.number(request.GET, "origin") or 0)
    chain_of_events = [(link.character, [history.line(game, seq) for seq in link.seqs]) for link in links]
    return base.show(request, seat, "dialogs/why.html", game=game, who=who, disease=disease, links=chain_of_events)
