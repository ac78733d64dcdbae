"""A campaign's events in memory, in the order in which they were appended, with indexes to read them by.

A reader that stops at its own head needs no lock. An action that is only being tried, such as a preview, appends to
this same log past every reader's head, and is truncated away afterwards.
"""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import chain

from msgspec import Struct

from diseases.events import (
    Continue,
    Disease,
    Event,
    Happening,
    LoggedRoll,
    Named,
    Note,
    Plan,
    Repair,
    Reveal,
    Stretch,
    Undo,
)

SERVER = "Plaguebook"  # The author of what the server does by itself.


class Entry(Struct, frozen=True, gc=False):
    seq: int
    action: int  # The seq of the first event that the same click or request appended.
    author: str
    at: str  # Wall time, ISO 8601 in UTC.
    event: Event


class UndoChain(Struct, frozen=True):
    """An undo of an undo of an undo, and so on."""

    target: int  # The event that they all come down to.
    length: int

    @property
    def voids_target(self) -> bool:
        return self.length % 2 == 1


class Log:
    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.happenings: list[int] = []  # Those that stand where they were logged.
        self.inserts: dict[int, tuple[int, ...]] = {}  # Those that were put in earlier, by the event they precede.
        self.rolls: dict[str, tuple[int, ...]] = {}  # By the name of the check that they answer.
        self.remarks: dict[int, tuple[int, ...]] = {}  # Repairs and notes, by the event that they name.
        self.reveals: list[int] = []
        # Every id that the log has used, undone or not, with the seqs that used it.
        self.character_ids: dict[str, tuple[int, ...]] = {}
        self.disease_ids: dict[str, tuple[int, ...]] = {}
        self.authors: set[str] = set()
        self.repairs: list[int] = []
        self.rewrites: list[int] = []  # All that change the past: repairs, insertions, second rolls.
        # How events read under their corrections, so that each repair need not validate them all again.
        self.readings: dict[tuple[int, bytes], Event] = {}
        self._reach: dict[int, int] = {}
        self._plans: dict[int, int] = {}  # By action: the seq at which a plan began or went on in it.

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, seq: int) -> Entry:
        return self.entries[seq - 1]

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.entries.append(entry)
            self.authors.add(entry.author)
            event = entry.event
            if isinstance(event, LoggedRoll):
                self._index_roll(entry.seq, event)
            elif isinstance(event, Happening):
                self._index_happening(entry.seq, event)
            elif isinstance(event, Repair):
                self._index_repair(entry.seq, event)

    def _index_roll(self, seq: int, roll: LoggedRoll) -> None:
        earlier = self.rolls.get(roll.answers, ())
        self.rolls[roll.answers] = (*earlier, seq)
        if earlier:
            self._index_rewrite(seq, earlier[0])

    def _index_happening(self, seq: int, event: Happening) -> None:
        if event.before is None:
            self.happenings.append(seq)
        else:
            _add(self.inserts, event.before, seq)
            self._index_rewrite(seq, self.reach(event.before))
        if isinstance(event, Stretch):
            return  # As most are.
        if isinstance(event, Plan | Continue):
            self._plans.setdefault(self[seq].action, seq)
        elif isinstance(event, Note) and event.event:
            _add(self.remarks, event.event, seq)
        elif isinstance(event, Reveal):
            self.reveals.append(seq)
        elif isinstance(event, Named):
            _add(self._ids_like(event), event.id, seq)

    def _ids_like(self, event: Named) -> dict[str, tuple[int, ...]]:
        return self.disease_ids if isinstance(event, Disease) else self.character_ids

    def _index_repair(self, seq: int, repair: Repair) -> None:
        self.repairs.append(seq)
        self._index_rewrite(seq, min(map(self.reach, self.targets(seq, repair))))
        _add(self.remarks, repair.event, seq)

    def _index_rewrite(self, seq: int, reach: int) -> None:
        self._reach[seq] = reach
        self.rewrites.append(seq)

    def truncate(self, head: int) -> None:
        """Forget events that were tried but never stored."""
        for entry in self.entries[head:]:
            self._reach.pop(entry.seq, None)
            event = entry.event
            if isinstance(event, LoggedRoll):
                _cut(self.rolls, event.answers, head)
            if isinstance(event, Happening) and event.before:
                _cut(self.inserts, event.before, head)
            if isinstance(event, Repair | Note) and event.event:
                _cut(self.remarks, event.event, head)
            if isinstance(event, Named):
                _cut(self._ids_like(event), event.id, head)
            if self._plans.get(entry.action) == entry.seq:
                del self._plans[entry.action]
        for seqs in (self.happenings, self.reveals, self.repairs, self.rewrites):
            del seqs[bisect_right(seqs, head) :]
        del self.entries[head:]

    def reach(self, seq: int) -> int:
        """The earliest seq on which this event bears: a replay that read nothing so late is unaffected by it."""
        return self._reach.get(seq, seq)

    def first_to_differ(self, known: int, head: int) -> int:
        """The earliest seq that may read differently at `head` than at the `known` one, or is not there."""
        rewrites = between(self.rewrites, min(head, known), max(head, known))
        return min([head + 1, *map(self.reach, rewrites)])

    def action(self, seq: int, head: int) -> range:
        """All the events up to `head` that were appended together with this one."""
        first = self[seq].action
        last = bisect_right(self.entries, first, lo=seq, hi=head, key=lambda entry: entry.action)
        return range(first, last + 1)

    def leg_of(self, seq: int) -> int | None:
        """The `plan` or `continue` whose doing this event is, unless the GM did it by hand."""
        leg = self._plans.get(self.entries[seq - 1].action)
        return leg if leg is not None and leg <= seq else None

    def is_planned(self, seq: int) -> bool:
        return self.leg_of(seq) is not None

    def undo_chain(self, seq: int) -> UndoChain:
        """For an event that is no undo, the chain is empty and ends at itself."""
        length = 0
        while isinstance(event := self[seq].event, Undo):
            seq = event.event
            length += 1
        return UndoChain(seq, length)

    def targets(self, seq: int, repair: Repair) -> Sequence[int]:
        """The events that the repair at this seq is aimed at."""
        if not isinstance(repair, Undo):
            return (repair.event,)
        first = self.action(repair.event, seq - 1) if repair.whole_action else (repair.event,)
        legs = [range(leg, self.action(leg, seq - 1).stop) for leg in repair.legs or ()]
        return list(dict.fromkeys(chain(first, *legs))) if legs else first


def between(seqs: list[int], after: int, upto: int) -> list[int]:
    return seqs[bisect_right(seqs, after) : bisect_right(seqs, upto)]


def _add[K](index: dict[K, tuple[int, ...]], key: K, seq: int) -> None:
    index[key] = (*index.get(key, ()), seq)


def _cut[K](index: dict[K, tuple[int, ...]], key: K, head: int) -> None:
    if kept := tuple(seq for seq in index.get(key, ()) if seq <= head):
        index[key] = kept
    else:
        index.pop(key, None)
