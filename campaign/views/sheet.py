"""What a player's sheet shows. It holds only what the player's projections allow."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from msgspec import UNSET, Struct
from msgspec.structs import replace

from campaign.projections import health, news, player, player_history
from campaign.projections.names import PlayerNames
from campaign.projections.open_checks import OpenCheck
from campaign.projections.player_history import Item, RollItem
from campaign.projections.stakes import with_stakes
from campaign.views import charts
from campaign.views.buttons import Button, hidden
from campaign.views.page import Page
from diseases import events
from diseases.engine.game import Game
from diseases.rules.checks import Check
from diseases.values import durations
from diseases.values.text import count

RECENT_SHOWN = 8
ALL_SHOWN = 300
PATIENTS_SHOWN = 12  # Of each group.
EVENTS_PER_LINE = 4  # How far back to look, since one line can stand for many events.
_LAST_ROLL = {
    "undone": "The GM undid your last roll",
    "unused": "Your last roll no longer counts",
    "on hold": "Your last roll is on hold until an earlier one is made",
}


class ChartedIllness(Struct, frozen=True):
    illness: health.Illness | player.OutwardIllness
    chart: charts.Chart | None
    damage: health.Damage | None


class OwnCard(Struct, frozen=True, kw_only=True):
    character: player.OwnCharacter
    illnesses: list[ChartedIllness]
    course: list[health.Dated]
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


class LastRoll(Struct, frozen=True):
    roll: RollItem
    heading: str
    may_reroll: bool
    is_d20: bool


class Sheet(Struct, frozen=True, kw_only=True):
    clock: int
    typed_dice: bool
    checks: list[OpenCheck]
    last_roll: LastRoll | None
    own: list[OwnCard]
    party: list[CompanionCard]
    news: list[news.Published]
    wards: list[Ward]
    rounds: list[str]  # How many more of them each carer has time for.
    everyone_url: str | None
    history: list[Item]
    earlier_url: str | None


def sheet(page: Page, game: Game) -> Sheet:
    own = page.characters
    state = player.state(game, own, with_town=False)
    shows_all = "all" in page.query
    wanted = ALL_SHOWN if shows_all else RECENT_SHOWN
    known = list(islice(player_history.known(game, own, range(game.head, 0, -1)), wanted * EVENTS_PER_LINE))
    history = list(islice(_history(game, own, known), wanted + 1))
    has_more = len(history) > wanted or len(known) == wanted * EVENTS_PER_LINE
    tried = game.care_tried() if game.system.has_carers else []
    names = PlayerNames(game, own)
    own_cards = []
    party = []
    for character in state.characters:
        offers = _offers(page, game, names, character, tried) if game.system.has_carers else []
        if isinstance(character, player.OwnCharacter):
            own_cards.append(_own_card(game, character, offers if page.editable else []))
        else:
            party.append(CompanionCard(character, offers))
    wards = [_ward(page, game, names, name, people, tried) for name, people in player.town(game, own).items()]
    show_all = page.changed(all=1, **{"as": ",".join(own)})
    return Sheet(
        news=news.fresh(game),
        wards=wards,
        rounds=_rounds(game, own) if wards and game.system.has_carers else [],
        everyone_url=show_all if any(ward.unlisted for ward in wards) and not shows_all else None,
        clock=state.clock,
        typed_dice=state.settings.typed_dice,
        checks=[with_stakes(game, check, to_players=True) for check in state.checks],
        last_roll=_last_roll(page, game, history[:RECENT_SHOWN]),
        own=own_cards,
        party=party,
        history=history[:wanted],
        earlier_url=show_all if has_more and not shows_all else None,
    )


def _ward(
    page: Page, game: Game, names: PlayerNames, name: str, people: list[str], tried: Sequence[events.Care]
) -> Ward:
    sheets = [game.sheet(who) for who in people]
    living = [sheet for sheet in sheets if sheet.alive]
    ill = [sheet for sheet in living if player.showing(game, sheet)]
    well = [sheet for sheet in living if not player.showing(game, sheet)]
    counts = {"ill": len(ill), "seem well": len(well), "dead": len(sheets) - len(living)}
    listed = (ill + well)[: ALL_SHOWN if "all" in page.query else PATIENTS_SHOWN]
    cards = []
    for sheet in listed:
        patient = player.townsperson(game, sheet)
        cards.append(CompanionCard(patient, _offers(page, game, names, patient, tried, in_town=True)))
    tallies = ", ".join(f"{number:,} {what}" for what, number in counts.items() if number)
    return Ward(name=name, tallies=tallies, cards=cards, unlisted=len(living) - len(listed))


def _rounds(game: Game, own: tuple[str, ...]) -> list[str]:
    found = []
    for who in own:
        if who in game.state.sheets and game.system.can_tend(game.sheet(who)):
            left = max(0, game.state.settings.patients_a_day - len(game.patients_today(who)))
            found.append(f"{game.name(who)} has time for {count(left, 'more patient')} today.")
    return found


def _own_card(game: Game, character: player.OwnCharacter, offers: list[Button]) -> OwnCard:
    who = character.id
    changes = health.course(game, who, to_players=True)
    sheet = game.sheet(who)
    infections = player.known_infections(sheet)
    damage = [health.damage(game, sheet, one) for one in infections]
    drawn = [
        charts.course(game, who, one, changes) if one.named and one not in sheet.carried else None for one in infections
    ]
    return OwnCard(
        character=character,
        illnesses=list(map(ChartedIllness, character.infections, drawn, damage)),
        course=health.dated(game, changes[:RECENT_SHOWN], to_players=True),
        offers=offers,
    )


def _offers(
    page: Page,
    game: Game,
    names: PlayerNames,
    patient: player.OwnCharacter | player.Companion,
    tried: Sequence[events.Care],
    *,
    in_town: bool = False,
) -> list[Button]:
    found = []
    for offer in player.offers(game, page.characters, patient.id, tried):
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


def _last_roll(page: Page, game: Game, history: list[Item]) -> LastRoll | None:
    rolls = (one for one in history if isinstance(one, RollItem) and not one.by_server)
    roll = next((one for one in rolls if one.roller in page.characters), None)
    if roll is None or _has_come_back(game, roll.roller):
        return None
    heading = _LAST_ROLL.get(roll.standing, "Your last roll")
    if len(page.characters) > 1:
        heading = re.sub("[Yy]our", lambda _: f"{game.name(roll.roller)}’s", heading)
    if roll.corrected:
        heading += ", as the GM corrected it"
    check = _check_to_reroll(game, roll) if page.editable else None
    return LastRoll(roll, heading, may_reroll=check is not None, is_d20=check is not None and check.dice.is_d20)


def _has_come_back(game: Game, who: str) -> bool:
    """From the dead, since when the roll that killed them is no longer news."""
    latest = next((one for one in game.journal.course(who) if one.visible and one.kind != "eased"), None)
    return latest is not None and latest.kind == "revived"


def _check_to_reroll(game: Game, roll: RollItem) -> Check | None:
    if not game.state.settings.rerolls or roll.status != "applied":
        return None
    result = game.rerollable(roll.roller)
    return result.check if result and result.roll.check == roll.check else None


def _history(game: Game, own: tuple[str, ...], newest_first: list[int]) -> Iterator[Item]:
    """With the many steps of a journey run together, whether they stand or were taken back."""
    undone = game.story.undone
    for (is_time, is_undone), group in groupby(newest_first, lambda seq: (_seconds(game, seq) > 0, seq in undone)):
        run = list(group)
        if is_time and len(run) > 2:
            passed = sum(_seconds(game, seq) for seq in run)
            last = player_history.item(game, own, run[0])
            began = UNSET if is_undone else game.time_of(run[-1])
            yield replace(last, text=f"Time passes: {durations.words(passed)}", clock=began)
        else:
            yield from (player_history.item(game, own, seq) for seq in run)


def _seconds(game: Game, seq: int) -> int:
    event = game.story.event(seq)
    return event.duration.seconds if isinstance(event, events.Stretch) else 0
