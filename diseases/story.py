"""The log up to some event, less what is undone, with corrections applied in place."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from msgspec import Struct
from pydantic_core import to_json

from diseases import vocabulary
from diseases.checks import Key, check_faces
from diseases.events import Event, LoggedRoll, Undo
from diseases.log import Log, between
from diseases.refusals import Invalid


class Story(Struct, frozen=True):
    log: Log
    head: int = 0
    undone: Mapping[int, int] = {}  # By which undo.
    corrected: Mapping[int, Event] = {}

    def at(self, head: int) -> "Story":
        if not between(self.log.repairs, *sorted((head, self.head))):
            return Story(self.log, head, self.undone, self.corrected)
        return Story(self.log, head, *_resolve(self.log, head))

    def event(self, seq: int) -> Any:
        """An event as it now reads."""
        return self.corrected.get(seq) or self.log.entries[seq - 1].event

    def happenings(self, after: int) -> Iterator[tuple[int, list[int] | tuple[int, ...]]]:
        """Each place in the log after a seq, with the events that stand there, in story order."""
        inserts, undone = self.log.inserts, self.undone
        for place in between(self.log.happenings, after, self.head):
            if place in inserts:
                yield place, [seq for seq in self._with_inserts(place) if seq not in undone]
            elif place not in undone:
                yield place, (place,)

    def _with_inserts(self, place: int) -> list[int]:
        backwards, todo = [], [place]
        while todo:
            backwards.append(seq := todo.pop())
            todo += [inserted for inserted in self.log.inserts.get(seq, ()) if inserted <= self.head]
        return backwards[::-1]

    def roll_for(self, check: str, after: int) -> int | None:
        """The roll that counts for a check which falls in the event `after`: the latest, if logged since."""
        for seq in reversed(self.log.rolls.get(check, ())):
            if after < seq <= self.head and seq not in self.undone:
                return seq
        return None

    def taken_back(self, check: str, after: int) -> bool:
        """Whether the GM undid a roll for this very check, rather than the action that it was part of."""
        undos = [(seq, self.undone.get(seq)) for seq in self.log.rolls.get(check, ()) if seq > after]
        return any(undo and self.log[undo].event.event == seq for seq, undo in undos)


def _resolve(log: Log, head: int) -> tuple[dict[int, int], dict[int, Event]]:
    """Newest first, since only a later repair can void or alter an earlier one."""
    undone: dict[int, int] = {}
    changes: dict[int, list[Mapping[str, Any]]] = {}
    for seq in reversed(between(log.repairs, 0, head)):
        if seq in undone:
            continue
        repair = log[seq].event
        if isinstance(repair, Undo):
            undone.update(dict.fromkeys(log.targets(seq), seq))
        else:
            changes.setdefault(repair.event, []).append(_correct(log, seq, changes.get(seq, [])).changes)
    return undone, {seq: _correct(log, seq, newest_first) for seq, newest_first in changes.items()}


def _correct(log: Log, seq: int, newest_first: list[Mapping[str, Any]]) -> Any:
    event = log[seq].event
    if not newest_first:
        return event
    key = seq, to_json(newest_first)
    if key not in log.readings:
        for changes in reversed(newest_first):
            # A correction that only made sense on top of one since undone is passed over.
            with suppress(Invalid):
                corrected = vocabulary.corrected(event, changes)
                if isinstance(corrected, LoggedRoll):
                    check_faces(corrected, Key.of(corrected).dice)
                event = corrected
        log.readings[key] = event
    return log.readings[key]
