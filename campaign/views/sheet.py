"""What a player's sheet shows. It holds only what the player's projections allow."""

from msgspec import Struct

from campaign.projections import health, news, player
from campaign.projections.open_checks import OpenCheck
from campaign.projections.stakes import with_stakes
from campaign.views import sheet_course, sheet_history
from campaign.views.buttons import Button, hidden
from campaign.views.parts import Look, Part, fixed
from campaign.views.sheet_history import ALL_SHOWN
from diseases.engine.game import Game
from diseases.values.text import count

PATIENTS_SHOWN = 12  # Of each group.


class OwnIllness(Struct, frozen=True):
    illness: health.Illness | player.OutwardIllness
    damage: health.Damage | None


class OwnCard(Struct, frozen=True, kw_only=True):
    character: player.OwnCharacter
    illnesses: list[OwnIllness]
    offers: list[Button]


class CompanionCard(Struct, frozen=True):
    character: player.Companion
    offers: list[Button] = []


class Ward(Struct, frozen=True, kw_only=True):
    """A group that the GM has shown."""

    name: str
    tallies: str
    cards: list[CompanionCard]  # The ill first.
    unlisted: int


class Town(Struct, frozen=True):
    wards: list[Ward]
    rounds: list[str]  # How many more of them each carer has time for.
    everyone_url: str | None


class Checks(Struct, frozen=True):
    open: list[OpenCheck]
    typed_dice: bool


class Own(Struct, frozen=True):
    cards: list[OwnCard]
    has_checks: bool


def _own_ids(look: Look) -> list[str]:
    return [who for who in look.game.party(look.page.characters) if who in look.page.characters]


def _clock(look: Look) -> int:
    return look.game.state.clock


def _news(look: Look) -> list[news.Published]:
    return news.fresh(look.game)


def _news_inputs(look: Look) -> object:
    """Time can only take news away."""
    state = look.game.state
    return state.latest, state.clock if look.earlier.view("notices") else None


def _checks(look: Look) -> Checks:
    game = look.game
    checks = [with_stakes(game, check, to_players=True) for check in player.checks(game, look.page.characters)]
    return Checks(checks, game.state.settings.typed_dice)


def _checks_inputs(look: Look) -> object:
    state = look.game.state
    return [stop for stop in state.stops.values() if stop.check.roller in look.page.characters], state.revealed


def _own(look: Look) -> Own:
    characters = [player.own_character(look.game, look.page.characters, who) for who in look.view("name")]
    return Own([_own_card(look, one) for one in characters], has_checks=bool(look.view("checks").open))


def _own_inputs(look: Look) -> object:
    game = look.game
    state = game.state
    inputs: list[object] = [game.care_tried]
    for who in look.view("name"):
        sheet = state.sheets[who]
        if who in state.queues or sheet.modifiers:
            return game.head  # How long a modifier has left changes by the minute.
        inputs += (sheet, game.journal.next_step(who))
        if sheet.immunities:
            inputs.append(health.immunities(game, sheet, to_players=True))
        if game.system.has_damage:
            inputs += (health.damage(game, sheet, one) for one in sheet.infections)
    return inputs


def _party(look: Look) -> list[CompanionCard]:
    game = look.game
    own = look.page.characters
    companions = [player.companion(game, game.sheet(who)) for who in game.party(own) if who not in own]
    return [CompanionCard(one, _offers(look, one)) for one in companions]


def _party_inputs(look: Look) -> object:
    game = look.game
    steps = list(map(game.journal.next_step, game.party(look.page.characters)))
    return steps, game.state.revealed, game.care_tried


def _town(look: Look) -> Town:
    page = look.page
    game = look.game
    wards = [_ward(look, name, people) for name, people in player.town(game, page.characters).items()]
    rounds = _rounds(game, page.characters) if wards and game.system.has_carers else []
    is_cut_short = any(ward.unlisted for ward in wards) and "all" not in page.query
    return Town(wards, rounds, page.showing_all if is_cut_short else None)


def _town_inputs(look: Look) -> object:
    state = look.game.state
    return (state.sheets, state.revealed, state.clock, look.game.care_tried) if look.game.shown else None


def _ward(look: Look, name: str, people: list[str]) -> Ward:
    game = look.game
    sheets = [game.sheet(who) for who in people]
    living = [sheet for sheet in sheets if sheet.alive]
    ill = [sheet for sheet in living if player.showing(game, sheet)]
    well = [sheet for sheet in living if not player.showing(game, sheet)]
    counts = {"ill": len(ill), "seem well": len(well), "dead": len(sheets) - len(living)}
    listed = (ill + well)[: ALL_SHOWN if "all" in look.page.query else PATIENTS_SHOWN]
    cards = []
    for sheet in listed:
        patient = player.townsperson(game, sheet)
        cards.append(CompanionCard(patient, _offers(look, patient, in_town=True)))
    tallies = ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
    return Ward(name=name, tallies=tallies, cards=cards, unlisted=len(living) - len(listed))


def _rounds(game: Game, own: tuple[str, ...]) -> list[str]:
    found = []
    for who in own:
        if who in game.state.sheets and game.system.can_tend(game.sheet(who)):
            left = max(0, game.state.settings.patients_a_day - len(game.patients_today(who)))
            found.append(f"{game.name(who)} has time for {count(left, 'more patient')} today.")
    return found


def _own_card(look: Look, character: player.OwnCharacter) -> OwnCard:
    game = look.game
    sheet = game.sheet(character.id)
    damage = [health.damage(game, sheet, one) for one in player.known_infections(sheet)]
    return OwnCard(
        character=character,
        illnesses=list(map(OwnIllness, character.infections, damage, strict=True)),
        offers=_offers(look, character) if look.page.editable else [],
    )


def _offers(look: Look, patient: player.OwnCharacter | player.Companion, *, in_town: bool = False) -> list[Button]:
    page = look.page
    game = look.game
    names = look.names
    if not game.system.has_carers:
        return []
    found = []
    for offer in player.offers(game, page.characters, patient.id, game.care_tried):
        if offer.illness and offer.illness.disease not in [one.disease for one in patient.infections]:
            continue
        label = f"{offer.title} {names.label(patient.id)}"
        fields = hidden(character=offer.character, carer=offer.carer)
        if offer.illness:
            fields += hidden(disease=offer.illness.disease)
        if offer.illness and len(patient.infections) > 1:
            label += f" for {offer.illness.name}"
        if len(page.characters) > 1:
            label = f"{names.label(offer.carer)}: {label}"
        if offer.tried:
            label += " (tried)"
        disabled = offer.tried or (in_town and not game.may_tend(offer.carer, patient.id))
        found.append(Button(label, page.url("declare", offer.type), posts=True, fields=fields, disabled=disabled))
    return found


PARTS = (
    Part("name", _own_ids, fixed),
    Part("clock", _clock),
    Part("notices", _news, _news_inputs),
    Part("checks", _checks, _checks_inputs),
    Part("history", sheet_history.history),
    Part("result", sheet_history.last_roll),
    Part("own", _own, _own_inputs),
    Part("course", sheet_course.courses, sheet_course.inputs),
    Part("charts", sheet_course.charts_until_now),
    Part("party", _party, _party_inputs),
    Part("town", _town, _town_inputs),
)
