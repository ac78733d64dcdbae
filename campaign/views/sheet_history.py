"""The history on a player's sheet, and the last roll that is picked out of it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from operator import attrgetter

from msgspec import UNSET, Struct
from msgspec.structs import replace

from campaign.projections import player_history
from campaign.projections.player_history import Item, RollItem
from campaign.views.parts import Look
from diseases import events
from diseases.engine.game import Game
from diseases.rules.checks import Check
from diseases.values import durations

RECENT_SHOWN = 8
ALL_SHOWN = 300
EVENTS_PER_LINE = 4  # How far back to look, since one line can stand for many events.
_LAST_ROLL = {
    "undone": "The GM undid your last roll",
    "unused": "Your last roll no longer counts",
    "on hold": "Your last roll is on hold until an earlier one is made",
}


class Known(Struct, frozen=True, gc=False):
    """An event that the player knows of."""

    seq: int
    seconds: int
    run: tuple[bool, bool]  # Whether it passes time, and whether it is undone.
    item: Item


class History(Struct, frozen=True, kw_only=True):
    items: list[Item]
    earlier_url: str | None
    # The rest is not shown. It lets the next push read only what is new.
    known: list[Known]
    is_settled: bool  # None of their characters is waiting, so playing on will not change these events.


class LastRoll(Struct, frozen=True):
    roll: RollItem
    heading: str
    may_reroll: bool
    is_d20: bool
    typed_dice: bool


def history(look: Look) -> History:
    page = look.page
    shows_all = "all" in page.query
    wanted = ALL_SHOWN if shows_all else RECENT_SHOWN
    known = _latest_known(look, wanted * EVENTS_PER_LINE)
    items = list(islice(_run_together(look.game, known), wanted + 1))
    has_more = len(items) > wanted or len(known) == wanted * EVENTS_PER_LINE
    return History(
        items=items[:wanted],
        earlier_url=page.showing_all if has_more and not shows_all else None,
        known=known,
        is_settled=_is_settled(look),
    )


def _is_settled(look: Look) -> bool:
    return look.game.state.queues.keys().isdisjoint(look.page.characters)


def _latest_known(look: Look, most: int) -> list[Known]:
    """Newest first."""
    game = look.game
    own = look.page.characters
    last: History | None = look.earlier.view("history")
    older: list[Known] = []
    after = 0
    if last and last.is_settled:
        older = last.known
        after = look.earlier.head
    seqs = islice(player_history.known(game, own, range(game.head, after, -1)), most)
    return ([_known(game, own, seq) for seq in seqs] + older)[:most]


def _known(game: Game, own: Sequence[str], seq: int) -> Known:
    event = game.story.event(seq)
    seconds = event.duration.seconds if isinstance(event, events.Stretch) else 0
    return Known(seq, seconds, (seconds > 0, seq in game.story.undone), player_history.item(game, own, seq))


def _run_together(game: Game, newest_first: list[Known]) -> Iterator[Item]:
    """The many steps of a journey are one line, whether they stand or were taken back."""
    for (is_time, is_undone), group in groupby(newest_first, attrgetter("run")):
        run = list(group)
        if is_time and len(run) > 2:
            passed = sum(map(attrgetter("seconds"), run))
            began = UNSET if is_undone else game.time_of(run[-1].seq)
            yield replace(run[0].item, text=f"Time passes: {durations.words(passed)}", clock=began)
        else:
            yield from map(attrgetter("item"), run)


def last_roll(look: Look) -> LastRoll | None:
    page = look.page
    game = look.game
    roll = _latest_own(look.so_far["history"].view.items[:RECENT_SHOWN], page.characters)
    if roll is None or _has_come_back(game, roll.roller):
        return None
    heading = _LAST_ROLL.get(roll.standing, "Your last roll")
    if len(page.characters) > 1:
        heading = re.sub("[Yy]our", lambda _: f"{game.name(roll.roller)}’s", heading)
    if roll.corrected:
        heading += ", as the GM corrected it"
    check = _check_to_reroll(game, roll) if page.editable else None
    return LastRoll(
        roll,
        heading,
        may_reroll=check is not None,
        is_d20=check is not None and check.dice.is_d20,
        typed_dice=game.state.settings.typed_dice,
    )


def _latest_own(items: list[Item], own: Sequence[str]) -> RollItem | None:
    for item in items:
        if isinstance(item, RollItem) and not item.by_server and item.roller in own:
            return item
    return None


def _has_come_back(game: Game, who: str) -> bool:
    """From the dead, since when the roll that killed them is no longer news."""
    latest = next((one for one in game.journal.course(who) if one.visible and one.kind != "eased"), None)
    return latest is not None and latest.kind == "revived"


def _check_to_reroll(game: Game, roll: RollItem) -> Check | None:
    if not game.state.settings.rerolls or roll.status != "applied":
        return None
    result = game.rerollable(roll.roller)
    return result.check if result and result.roll.check == roll.check else None
