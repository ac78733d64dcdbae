"""Who caught what, and from whom."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from diseases.engine.game import Game
from diseases.rules.checks import Check
from diseases.rules.sheets import InfectionId


class Case(Struct, frozen=True):
    infection: InfectionId
    at: int
    caught_from: InfectionId | None


class Link(Struct, frozen=True):
    """One person's part in a chain of infection: the event that exposed them, and their rolls in it."""

    character: str
    seqs: list[int]


def cases(game: Game, disease: str, people: Collection[str]) -> list[Case]:
    """Each time that one of these people caught a disease, oldest first."""
    found = (case for who in people for case in _cases_of(game, who, disease))
    return sorted(found, key=lambda case: (case.at, case.infection.origin, case.infection.character))


def source(game: Game, case: Case) -> str:
    if case.caught_from:
        return game.name(case.caught_from.character)
    return getattr(game.story.event(case.infection.origin), "source", "") or "an unnamed source"


def why(game: Game, infection: InfectionId) -> list[Link]:
    """From the first case to this one."""
    chain = []
    case = _find(game, infection)
    while case:
        caught = case.infection
        chain.append(Link(caught.character, [caught.origin, *_rolls_that_let_it_in(game, caught)]))
        case = _find(game, case.caught_from) if case.caught_from else None
    return chain[::-1]


def _cases_of(game: Game, who: str, disease: str) -> Iterator[Case]:
    for change in game.journal.courses.get(who, ()):
        if change.after and not change.before and change.after.disease.id == disease:
            yield Case(change.after.id_in(who), change.at, change.after.caught_from)


def _find(game: Game, infection: InfectionId) -> Case | None:
    cases_of_host = _cases_of(game, infection.character, infection.disease)
    return next((case for case in cases_of_host if case.infection == infection), None)


def _rolls_that_let_it_in(game: Game, infection: InfectionId) -> list[int]:
    prefix = f"{infection.character}/{infection.disease}/"
    # A copy, since another thread may be appending.
    candidates = [seq for name, seqs in game.log.rolls.copy().items() if name.startswith(prefix) for seq in seqs]
    return sorted(seq for seq in candidates if (result := game.result(seq)) and _begins(result.check, infection))


def _begins(check: Check, infection: InfectionId) -> bool:
    """Whether the check came with the exposure, or later but before any symptoms."""
    about = check.about
    return about is not None and about.origin == infection.origin and (check.event == about.origin or not about.stage)
