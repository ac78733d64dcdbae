"""Who caught what, from whom, and how it went. A case is an infection that took hold."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from diseases import events
from diseases.engine.game import Game
from diseases.engine.outcomes import Outcome
from diseases.rules.checks import Check
from diseases.rules.sheets import Infection, InfectionId

Course = Literal["incubating", "ill", "recovered", "dead"]
_MILESTONES = frozenset({"exposed", "dosed_again", "caught", "carries", "fell_ill", "recovered"})


class Case(Struct, kw_only=True, gc=False):
    id: InfectionId
    name: str  # Of the version of the disease that they caught.
    caught_from: InfectionId | None
    source: str | None  # As the GM gave it, in an exposure or as the reason for a ruling.
    exposed_at: int
    order: int  # Of the scene in which they were exposed.
    carrier: bool = False
    ill_at: int | None = None
    outcome: Course = "incubating"  # Dead means dead of this.
    died_otherwise: bool = False  # While they had it. Its outcome is then as it stood.
    ended_at: int | None = None


class Link(Struct, frozen=True):
    """One person's part in a chain of infection: the event that exposed them, and their rolls in it."""

    character: str
    name: str
    seqs: list[int]


def cases(game: Game, people: Iterable[str], disease: str | None = None) -> list[Case]:
    """Oldest first, so that each comes after the one that it was caught from."""
    found = [case for who in people for case in _cases_of(game, who) if disease in (None, case.id.disease)]
    return sorted(found, key=lambda case: (case.exposed_at, case.order))


def _cases_of(game: Game, who: str) -> list[Case]:
    beginnings: dict[InfectionId, Outcome] = {}
    found: dict[InfectionId, Case] = {}
    running: dict[InfectionId, Case] = {}  # Those from which they have not recovered.
    for outcome in game.course(who):
        if outcome.kind in ("died", "revived"):
            for case in running.values():
                _follow_fate(case, outcome)
        elif outcome.kind in _MILESTONES and (infection := outcome.infection):
            key = infection.id_in(who)
            beginning = beginnings.setdefault(key, outcome)
            if outcome.kind in ("caught", "carries", "fell_ill") and key not in found:
                found[key] = running[key] = _new_case(key, infection, beginning)
            if key in found:
                _follow(found[key], outcome)
            if outcome.kind == "recovered":
                running.pop(key, None)
    return list(found.values())


def _new_case(key: InfectionId, infection: Infection, beginning: Outcome) -> Case:
    event = beginning.scene.event
    source = event.reason if isinstance(event, events.Ruling) else getattr(event, "source", "")
    return Case(
        id=key,
        name=infection.disease.name,
        caught_from=infection.caught_from,
        source=source or None,
        exposed_at=beginning.at,
        order=beginning.scene.order,
        carrier=beginning.kind == "carries",
    )


def _follow(case: Case, outcome: Outcome) -> None:
    if outcome.kind == "recovered":
        case.outcome = "recovered"
        case.died_otherwise = False
        case.ended_at = outcome.at
    elif outcome.kind == "fell_ill" and case.ill_at is None:
        case.outcome = "ill"
        case.ill_at = outcome.at


def _follow_fate(case: Case, fate: Outcome) -> None:
    if fate.kind == "revived":
        case.outcome = "incubating" if case.ill_at is None else "ill"
        case.died_otherwise = False
        case.ended_at = None
        return
    case.ended_at = fate.at
    if fate.after and fate.after.id_in(fate.character) == case.id:
        case.outcome = "dead"
    else:
        case.died_otherwise = True


# Why?


def why(game: Game, infection: InfectionId) -> list[Link]:
    """From the first case to this infection, which may be one that has yet to take hold."""
    chain = []
    current: InfectionId | None = infection
    while current and (found := _find(game, current)):
        seqs = [current.origin, *_rolls_that_let_it_in(game, current)]
        chain.append(Link(current.character, found.disease.name, seqs))
        current = found.caught_from
    return chain[::-1]


def _find(game: Game, wanted: InfectionId) -> Infection | None:
    for outcome in game.journal.course(wanted.character):
        if outcome.after and outcome.after.id_in(wanted.character) == wanted:
            return outcome.after
    return None


def _rolls_that_let_it_in(game: Game, infection: InfectionId) -> list[int]:
    prefix = f"{infection.character}/{infection.disease}/"
    # A copy, since another thread may be appending.
    candidates = [seq for name, seqs in game.log.rolls.copy().items() if name.startswith(prefix) for seq in seqs]
    return sorted(seq for seq in candidates if (result := game.result(seq)) and _begins(result.check, infection))


def _begins(check: Check, infection: InfectionId) -> bool:
    """Whether the check came with the exposure, or later but before any symptoms."""
    about = check.about
    return about is not None and about.origin == infection.origin and (check.event == about.origin or not about.stage)
