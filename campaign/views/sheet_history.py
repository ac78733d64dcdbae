"""The history on a player's sheet, and the last roll that is picked out of it."""

import re
from collections.abc import Iterator, Sequence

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
SUMMED_FROM = 3  # So many steps of time in a row are one line.
_LAST_ROLL = {
    "undone": "The GM undid your last roll",
    "unused": "Your last roll no longer counts",
    "on hold": "Your last roll is on hold until an earlier one is made",
}


class Run(Struct, frozen=True, gc=False):
    """An event that the player knows of or, if it passes time, all such that came one after another."""

    seqs: tuple[int, ...]  # The newest few.
    seconds: int
    start: int | None  # Of the oldest, unless they are undone.
    items: tuple[Item, ...] = ()  # Empty until it has been put into words.

    def follows(self, older: Run) -> bool:
        """Time that was put into the past does not follow the step that was logged before it."""
        older_end = None if older.start is None else older.start + older.seconds
        return bool(self.seconds and older.seconds) and self.start == older_end

    def with_older(self, older: Run) -> Run:
        return Run((self.seqs + older.seqs)[:SUMMED_FROM], self.seconds + older.seconds, older.start)


class History(Struct, frozen=True, kw_only=True):
    items: list[Item]
    earlier_url: str | None
    # The rest is not shown. It lets the next push read only what is new.
    runs: list[Run]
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
    runs = [run if run.items else _in_words(look, run) for run in _latest_runs(look, wanted + 1)]
    items = [item for run in runs for item in run.items]
    return History(
        items=items[:wanted],
        earlier_url=page.showing_all if len(items) > wanted and not shows_all else None,
        runs=runs,
        is_settled=look.game.state.queues.keys().isdisjoint(page.characters),
    )


def _latest_runs(look: Look, most: int) -> list[Run]:
    runs: list[Run] = []
    for run in _newest_first(look):
        if runs and runs[-1].follows(run):
            runs[-1] = runs[-1].with_older(run)
        elif len(runs) == most:
            break
        else:
            runs.append(run)
    return runs


def _newest_first(look: Look) -> Iterator[Run]:
    game = look.game
    last: History | None = look.earlier.view("history")
    kept = last if last and last.is_settled else None
    for seq in player_history.known(game, look.page.characters, range(game.head, look.earlier.head if kept else 0, -1)):
        event = game.story.event(seq)
        seconds = event.duration.seconds if isinstance(event, events.Stretch) else 0
        scene = game.scene(seq)
        yield Run((seq,), seconds, scene.start if scene else None)
    if kept:
        yield from kept.runs


def _in_words(look: Look, run: Run) -> Run:
    """The many steps of a journey are one line, whether they stand or were taken back."""
    game = look.game
    own = look.page.characters
    if len(run.seqs) < SUMMED_FROM:
        return replace(run, items=tuple(_item(game, own, seq) for seq in run.seqs))
    summed = Item(
        type="time",
        status=player_history.status(game, own, run.seqs[0]),
        text=f"Time passes: {durations.words(run.seconds)}",
        clock=UNSET if run.start is None else run.start,
    )
    return replace(run, items=(summed,))


def _item(game: Game, own: Sequence[str], seq: int) -> Item:
    item = player_history.item(game, own, seq)
    return replace(item, text=f"{item.text} (added later)") if game.is_backdated(seq) else item


def last_roll(look: Look) -> LastRoll | None:
    page = look.page
    game = look.game
    roll = _latest_own(look.view("history").items[:RECENT_SHOWN], page.characters)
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


def _latest_own(items: Sequence[Item], own: Sequence[str]) -> RollItem | None:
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
