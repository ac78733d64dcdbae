"""A campaign's events in memory, in the order in which they were appended, with indexes to read them by.

It only grows, so a reader that stops at its own head needs no lock.
"""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from diseases.events import Happening, LoggedRoll, Note, Repair, Undo

SERVER = "Plaguebook"  # The author of what the server does by itself.


class Entry(Struct, frozen=True, gc=False):
    seq: int
    action: int  # The seq of the first event that the same click or request appended.
    author: str
    at: str  # Wall time, ISO 8601 in UTC.
    event: Any


class Log:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.happenings: list[int] = []  # Those that stand where they were logged.
        self.inserts: dict[int, tuple[int, ...]] = {}  # Those that were put in earlier, by the event they precede.
        self.rolls: dict[str, tuple[int, ...]] = {}  # By the check that they answer.
        self.remarks: dict[int, tuple[int, ...]] = {}  # Repairs and notes, by the event that they name.
        self.authors: set[str] = set()
        self.repairs: list[int] = []
        self.revisions: list[int] = []  # All that rewrite the past: repairs, insertions, second rolls.
        # How events read under their corrections, so that each repair need not validate them all again.
        self.readings: dict[tuple[int, bytes], Any] = {}
        self._reach: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, seq: int) -> Entry:
        return self.entries[seq - 1]

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            seq, event = entry.seq, entry.event
            self.entries.append(entry)
            self.authors.add(entry.author)
            if type(event) is LoggedRoll:
                earlier = self.rolls.get(event.answers, ())
                self.rolls[event.answers] = (*earlier, seq)
                if earlier:
                    self._revise(seq, earlier[0])
            elif isinstance(event, Happening):
                if event.before is None:
                    self.happenings.append(seq)
                else:
                    self.inserts[event.before] = (*self.inserts.get(event.before, ()), seq)
                    self._revise(seq, self.reach(event.before))
            else:
                self.repairs.append(seq)
                self._revise(seq, min(map(self.reach, self.targets(seq))))
            if isinstance(event, _REMARKS) and event.event:
                self.remarks[event.event] = (*self.remarks.get(event.event, ()), seq)

    def _revise(self, seq: int, reach: int) -> None:
        self._reach[seq] = reach
        self.revisions.append(seq)

    def truncate(self, head: int) -> None:
        """Forget events that were tried but never stored."""
        for entry in reversed(self.entries[head:]):
            self._reach.pop(entry.seq, None)
            indexes: list[tuple[dict[Any, tuple[int, ...]], str]] = [
                (self.rolls, "answers"),
                (self.inserts, "before"),
                (self.remarks, "event"),
            ]
            for index, field in indexes:
                if (key := getattr(entry.event, field, None)) in index:
                    if kept := tuple(seq for seq in index[key] if seq <= head):
                        index[key] = kept
                    else:
                        del index[key]
        for seqs in (self.happenings, self.repairs, self.revisions):
            del seqs[bisect_right(seqs, head) :]
        del self.entries[head:]

    def reach(self, seq: int) -> int:
        """The earliest seq on which this event bears: a replay that read nothing so late is unaffected by it."""
        return self._reach.get(seq, seq)

    def action(self, seq: int, head: int) -> range:
        """All the events up to `head` that were appended together with this one."""
        first = self[seq].action
        return range(first, bisect_right(self.entries, first, lo=seq, hi=head, key=lambda entry: entry.action) + 1)

    def final_target(self, seq: int) -> tuple[int, int]:
        """What a chain of undos comes down to, and how many there are in it: an even number restores."""
        undos = 0
        while isinstance(event := self[seq].event, Undo):
            seq, undos = event.event, undos + 1
        return seq, undos

    def targets(self, repair: int) -> range:
        event = self[repair].event
        if isinstance(event, Undo) and event.whole_action:
            return self.action(event.event, repair - 1)
        return range(event.event, event.event + 1)


_REMARKS = (Repair, Note)


def between(seqs: list[int], after: int, upto: int) -> list[int]:
    return seqs[bisect_right(seqs, after) : bisect_right(seqs, upto)]
