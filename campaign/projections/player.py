"""All that a player is told of the present, for pages, sockets and the API alike. `player_history` has the past.

These records are the allow-list: nothing is made by deleting from the GM's view. Nothing in them may depend on a seq,
or on an infection that has not come to light.
"""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import replace

from campaign.projections import health, news
from campaign.projections.health import Illness
from campaign.projections.names import STRANGER, PlayerNames
from campaign.projections.open_checks import OpenCheck, open_check
from diseases import events
from diseases.engine.game import Game
from diseases.engine.state import first
from diseases.rules.checks import Check
from diseases.rules.facts import Facts
from diseases.rules.sheets import Infection, Sheet


class OutwardIllness(Struct, frozen=True, kw_only=True):
    """What anyone can see of an illness, and all that its sufferer knows until it is named."""

    disease: str  # A handle, until it is named.
    name: str
    named: bool
    stage: None = None
    symptoms: str


class Companion(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    yours: bool = False
    alive: bool
    infections: list[OutwardIllness]


class OwnCharacter(Struct, frozen=True, kw_only=True):
    id: str
    name: str
    yours: bool = True
    alive: bool
    retired: bool
    waiting: bool
    scores: dict[str, float]
    immune: list[str]
    infections: list[Illness | OutwardIllness]
    modifiers: list[health.Modifier]
    facts: Facts


class ShownGroup(Struct, frozen=True):
    name: str
    people: list[Companion]


class DiceRules(Struct, frozen=True):
    typed_dice: bool
    rerolls: bool


class State(Struct, frozen=True, kw_only=True):
    clock: int
    rules: str
    settings: DiceRules
    characters: list[OwnCharacter | Companion]
    checks: list[OpenCheck]
    news: news.Published | None
    town: list[ShownGroup]


class Offer(Struct, frozen=True, kw_only=True):
    """Care that one of their characters could give now."""

    type: str
    title: str
    character: str
    carer: str
    illness: OutwardIllness | None
    tried: bool  # Since game time last passed.


def state(game: Game, own: Collection[str]) -> State:
    settings = game.state.settings
    groups = town(game, own)
    return State(
        clock=game.state.clock,
        rules=game.system.name,
        settings=DiceRules(settings.typed_dice, settings.rerolls),
        characters=[
            own_character(game, own, who) if who in own else companion(game, game.sheet(who)) for who in game.party(own)
        ],
        checks=checks(game, own),
        news=news.latest(game),
        town=[ShownGroup(name, [townsperson(game, game.sheet(who)) for who in ids]) for name, ids in groups.items()],
    )


def checks(game: Game, own: Collection[str]) -> list[OpenCheck]:
    known = PlayerNames(game, own)
    return [_check(game, check, known) for check in game.checks() if check.roller in own and not check.hidden]


def town(game: Game, own: Collection[str]) -> dict[str, list[str]]:
    """The people of each group that the GM has shown, other than the player's own party."""
    shown = game.shown
    party = set(game.party(own)) if shown else ()
    groups = defaultdict(list)
    for who in shown:
        order = game.state.town.group(game.state.profiles[who].group)
        if order and who not in party:
            groups[order.name].append(who)
    return groups


def known_infections(sheet: Sheet) -> list[Infection]:
    """Those that have come to light, and then any that they are known to be a carrier of."""
    return [*sheet.seen_infections(), *(one for one in sheet.carried if one.named)]


def _check(game: Game, check: Check, known: PlayerNames) -> OpenCheck:
    view = open_check(game, check, to_players=True)
    return view if check.character in known else replace(view, character=STRANGER)


def is_waiting(game: Game, who: str) -> bool:
    """Nobody is told of waiting for something hidden: a backlog, or a secret contact under revision 1 of the rules."""
    if who in game.state.stops:
        return not game.state.stops[who].check.hidden
    queue = game.state.queues.get(who)
    return queue is not None and first(queue).event.visibility() is not events.Visibility.NOBODY


def offers(game: Game, own: Collection[str], patient: str, tried: Collection[events.Care]) -> list[Offer]:
    sheet = game.sheet(patient)
    if sheet.retired:
        return []
    carers = [who for who in own if who in game.state.sheets and game.system.can_tend(game.sheet(who))]
    found = []
    for carer in carers:
        # Some systems let a character have one disease twice.
        cares = dict.fromkeys(game.system.offered_care(sheet, carer))
        for care in sorted(cares, key=lambda care: _place_in_sight(sheet, care)):
            infection = _treated(sheet, care)
            if infection is None or infection.seen:
                offer = Offer(
                    type=care.type,
                    title=care.dialog.submit if care.dialog else care.type.capitalize(),
                    character=patient,
                    carer=carer,
                    illness=_outward(game, infection) if infection else None,
                    tried=care.repeats(tried, own),
                )
                found.append(offer)
    return found


def _treated(patient: Sheet, care: events.Care) -> Infection | None:
    disease = care.main_disease()
    return patient.infection(disease) if disease else None


def _place_in_sight(patient: Sheet, care: events.Care) -> int:
    """Offers go in the order in which illnesses came to light, since the order of catching is a secret."""
    infection = _treated(patient, care)
    return infection.seen if infection else 0


def showing(game: Game, sheet: Sheet) -> list[Infection]:
    """What a visitor can tell of someone in the town: their symptoms, and that they are a known carrier."""
    return [one for one in known_infections(sheet) if (one.stage and game.system.shows(one)) or one in sheet.carried]


def townsperson(game: Game, sheet: Sheet) -> Companion:
    return replace(companion(game, sheet), infections=[_outward(game, one) for one in showing(game, sheet)])


def companion(game: Game, sheet: Sheet) -> Companion:
    infections = [_outward(game, one) for one in known_infections(sheet)]
    return Companion(id=sheet.id, name=game.name(sheet.id), alive=sheet.alive, infections=infections)


def own_character(game: Game, own: Collection[str], who: str) -> OwnCharacter:
    sheet = game.sheet(who)
    known = PlayerNames(game, own)
    return OwnCharacter(
        id=sheet.id,
        name=game.name(sheet.id),
        alive=sheet.alive,
        retired=sheet.retired,
        waiting=is_waiting(game, sheet.id),
        scores=health.scores(sheet),
        immune=health.immunities(game, sheet, to_players=True),
        infections=[_illness(game, sheet, one, known) for one in known_infections(sheet)],
        modifiers=health.modifiers(game, sheet),
        facts=game.system.sheet_facts(sheet, game.state.settings, to_players=True).among(known),
    )


def _illness(game: Game, sheet: Sheet, infection: Infection, known: PlayerNames) -> Illness | OutwardIllness:
    if not infection.named:
        return _outward(game, infection)
    illness = health.illness(game, sheet, infection, to_players=True)
    return replace(illness, facts=illness.facts.among(known))


def _outward(game: Game, infection: Infection) -> OutwardIllness:
    symptoms = game.system.symptoms(infection)
    stage = game.system.stage_of(infection)
    if stage and game.system.is_deadly(stage) and not infection.named:
        symptoms = "It was fatal."  # What the stage says, such as that the dead rise, would name the disease.
    name = infection.disease.name if infection.named else "Unknown illness"
    return OutwardIllness(disease=infection.public_id, name=name, named=infection.named, symptoms=symptoms)
