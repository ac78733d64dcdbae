"""The latest actions, each with its repairs, for the table and the Town page."""

from collections.abc import Iterator, Mapping
from itertools import islice

from msgspec import Struct

from campaign.projections import history
from campaign.projections.summaries import Mention
from campaign.views import repair_buttons
from campaign.views.buttons import Button
from campaign.views.page import Page
from diseases import events
from diseases.engine.game import Game

LATEST_SHOWN = 6


class Told(Struct, frozen=True):
    line: history.Line
    repairs: list[Button]


class LatestAction(Struct, frozen=True):
    told: list[Told]  # Its first event and, unless they are folded away, the rest.
    undo: Button | None


class Latest(Struct, frozen=True):
    actions: list[LatestAction]
    is_settled: bool  # Nobody is waiting, so playing on will not change what these came to.


def latest(page: Page, game: Game, most: int = LATEST_SHOWN, earlier: Latest | None = None) -> Latest:
    """Summing up a town's month is slow, so it is taken from the `earlier` view if the game has only played on."""
    firsts = [action.told[0].line for action in earlier.actions] if earlier and earlier.is_settled else []
    summaries = {line.seq: line.summary for line in firsts}
    return Latest(list(islice(_latest(page, game, summaries), most)), is_settled=not game.state.queues)


def _latest(page: Page, game: Game, summaries: Mapping[int, list[Mention]]) -> Iterator[LatestAction]:
    """One that is undone stays in its place, to be restored, so its undo needs no line."""
    recent = [action for action in islice(history.actions(game, game.head + 1), 4 * LATEST_SHOWN) if action[0] > 1]
    in_sight = [action[0] for action in recent if not isinstance(game.log[action[0]].event, events.Undo)]
    undone = game.story.undone
    is_last = True  # Of those that stand, so that undoing it needs no preview.
    for action in recent:
        chain = game.log.undo_chain(action[0])
        if chain.length and len(action) == 1 and chain.target in in_sight[: LATEST_SHOWN // 2]:
            continue
        yield _latest_action(
            page, game, action, history.leading(game, action, summaries.get(action[0])), is_last=is_last
        )
        is_last = is_last and action[0] in undone and action[-1] in undone


def _latest_action(page: Page, game: Game, action: range, first: history.Line, *, is_last: bool) -> LatestAction:
    lines = [first] if first.is_folded else [first, *(history.line(game, seq) for seq in action[1:])]
    told = []
    for line in lines:
        is_repairable = page.editable and line.type == "roll" and line.status == "applied"
        told.append(Told(line, repair_buttons.for_roll(page, game, line.seq) if is_repairable else []))
    if not page.editable or game.log[first.seq].event.is_fixed:
        return LatestAction(told, None)
    return LatestAction(told, repair_buttons.undo(page, game, action, "Undo", at_once=is_last))
