"""The history as a search reads it. Putting a long log into words takes seconds, so each line is kept."""

from collections.abc import Mapping
from weakref import WeakKeyDictionary

from msgspec import Struct

from campaign.projections import search, sentences, standing
from diseases import events
from diseases.engine.game import Game
from diseases.engine.log import Log
from diseases.values import durations


class _Kept(Struct, frozen=True):
    head: int
    names: Mapping[str, str]
    lines: list[str]  # By seq, and empty until a search has reached it.


_latest: WeakKeyDictionary[Log, _Kept] = WeakKeyDictionary()


class Transcript:
    """Of a game whose events are all stored, never a preview's."""

    def __init__(self, game: Game) -> None:
        self._game = game
        names = _names(game)
        kept = _latest.get(game.log)
        # A new name changes no line, but a changed one may be in any.
        self._lines = _still_true(game, kept) if kept and kept.names.items() <= names.items() else []
        self._lines += [""] * (game.head + 1 - len(self._lines))
        if kept is None or game.head >= kept.head:
            _latest[game.log] = _Kept(game.head, names, self._lines)

    def line(self, seq: int) -> str:
        text = self._lines[seq]
        if not text:
            text = self._lines[seq] = search.folded(_on_screen(self._game, seq))
        return text


def _names(game: Game) -> dict[str, str]:
    characters = {f"character {who}": profile.name for who, profile in game.state.profiles.items()}
    return characters | {f"disease {one.id}": one.name for one in game.state.library.values()}


def _still_true(game: Game, kept: _Kept) -> list[str]:
    if kept.head == game.head:
        return kept.lines
    lines = kept.lines[: game.settled_as_at(kept.head) + 1]
    for entry in game.log.entries[min(kept.head, game.head) : max(kept.head, game.head)]:
        noted = entry.event.event if isinstance(entry.event, events.Note) else None
        if noted and noted < len(lines):
            lines[noted] = ""  # It links to its notes.
    return lines


def _on_screen(game: Game, seq: int) -> str:
    parts = [
        f"#{seq}",
        sentences.sentence(game, seq),
        *standing.tags(game, seq),
        *sentences.effects(game, seq),
        standing.remark(game, seq),
        sentences.reason(game, seq),
        durations.clock(game.time_of(seq)),
        sentences.credit(game, seq),
        *(f"{link.text} #{link.seq}" for link in standing.links(game, seq)),
    ]
    return "\n".join(parts)
