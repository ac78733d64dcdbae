"""The state as the GM sees it."""

from msgspec import Struct
from msgspec.structs import asdict

from campaign.projections import health
from campaign.projections.names import Names
from campaign.projections.open_checks import OpenCheck, open_check
from diseases.engine.game import Game
from diseases.events import records
from diseases.events.records import Json
from diseases.rules.checks import Check
from diseases.rules.facts import Facts
from diseases.rules.sheets import Infection, Sheet


class Illness(health.Illness, frozen=True, kw_only=True):
    hidden: bool  # Players know nothing of it.
    origin: int


class Character(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    group: str
    auto_roll: bool
    notes: str
    alive: bool
    retired: bool
    waiting: bool
    scores: dict[str, float]
    immune: list[str]
    infections: list[Illness]
    modifiers: list[health.Modifier]
    facts: Facts

    @property
    def furthest_infections(self) -> list[Illness]:
        """One for each disease, leaving out the spare doses that some systems keep."""
        by_stage = sorted(self.infections, key=lambda illness: illness.stage)
        furthest = {illness.disease: illness for illness in by_stage}
        return [illness for illness in self.infections if furthest[illness.disease] is illness]


class PausedPlan(Struct, frozen=True):
    text: str
    done: int
    left: int


class State(Struct, frozen=True, kw_only=True):
    seq: int
    clock: int
    rules: str
    settings: Json
    plan: PausedPlan | None
    orders: list[Json]  # As the events that would give them.
    characters: list[Character]
    checks: list[OpenCheck]


def state(game: Game) -> State:
    town = game.state.town
    sources = [one.order for one in town.sources.values()]
    return State(
        seq=game.head,
        clock=game.state.clock,
        rules=game.system.name,
        settings=records.dump(game.state.settings),
        plan=plan(game),
        orders=[records.dump_for_now(order) for order in (*town.groups.values(), *sources)],
        characters=[character(game, who) for who in game.state.sheets],
        checks=[check(game, one) for one in game.checks()],
    )


def plan(game: Game) -> PausedPlan | None:
    journey = game.state.journey
    if journey is None:
        return None
    return PausedPlan(journey.plan.outline(Names(game)), journey.done, journey.left)


def character(game: Game, who: str) -> Character:
    sheet = game.sheet(who)
    profile = game.state.profiles[who]
    return Character(
        id=who,
        name=profile.name,
        group=profile.group,
        auto_roll=profile.auto_roll,
        notes=profile.notes,
        alive=sheet.alive,
        retired=sheet.retired,
        waiting=who in game.state.queues,
        scores=health.scores(sheet),
        immune=health.immunities(game, sheet, to_players=False),
        infections=[_illness(game, sheet, one) for one in (*sheet.infections, *sheet.carried)],
        modifiers=health.modifiers(game, sheet),
        facts=game.system.sheet_facts(sheet, game.state.settings, to_players=False),
    )


def _illness(game: Game, sheet: Sheet, infection: Infection) -> Illness:
    shared = health.illness(game, sheet, infection, to_players=False)
    return Illness(**asdict(shared), hidden=not infection.seen, origin=infection.origin)


def check(game: Game, one: Check) -> OpenCheck:
    return open_check(game, one, to_players=False)
