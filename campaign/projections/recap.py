"""What happened last time, in only what every player may know."""

from msgspec import Struct

from campaign.projections import phrases
from diseases import events
from diseases.engine.game import Game
from diseases.engine.log import between
from diseases.values import durations


class _Told(Struct, frozen=True):
    at: int
    character: str
    text: str


def recap(game: Game) -> str:
    """Of the last game night in which anything happened."""
    nights = [seq for seq in between(game.log.happenings, 0, game.head) if _stands(game, seq, events.GameNight)]
    end = game.head + 1
    for start in reversed([1, *nights]):
        if lines := _public_lines(game, range(start + 1, end)):
            title = getattr(game.story.event(start), "title", "")
            return "\n".join([f"Last time: {title}" if title else "Last time", "", *lines])
        end = start
    return "Nothing has happened yet that the players know of."


def _stands(game: Game, seq: int, kind: type) -> bool:
    return isinstance(game.log[seq].event, kind) and seq not in game.story.undone


def _public_lines(game: Game, seqs: range) -> list[str]:
    party = set(game.party())
    told = []
    for seq in seqs:
        event = game.story.event(seq)
        if isinstance(event, events.Note) and event.public and seq not in game.story.undone:
            told.append(_Told(game.time_of(seq), "", event.text))
        for change in game.changes(seq):
            if change.visible and change.character in party:
                text = phrases.changed(game, change, to_players=True, with_stage=False)
                told.append(_Told(change.at, change.character, text))
    # Ties go by character, since which of them the server rolled for first may be a secret.
    told.sort(key=lambda one: (one.at, one.character))
    return [f"{durations.clock(one.at)}: {one.text}" for one in told]
