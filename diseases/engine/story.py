"""The log up to some event, less what is undone, with corrections applied in place."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from msgspec import Struct
from pydantic_core import to_json

from diseases.engine.log import Log, between
from diseases.events import Correction, Event, Exposure, LoggedRoll, Source, Undo
from diseases.events.errors import Invalid
from diseases.events.repairs import corrected
from diseases.rules.checks import CheckName
from diseases.values.text import shown_name

Changes = Mapping[str, object]


class Story(Struct, frozen=True):
    log: Log
    head: int = 0
    undone: Mapping[int, int] = {}  # By which undo.
    corrected: Mapping[int, Event] = {}

    def at(self, head: int) -> Story:
        if between(self.log.repairs, min(head, self.head), max(head, self.head)):
            return _repaired(self, head, self.log.first_to_differ(self.head, head))
        return Story(self.log, head, self.undone, self.corrected)

    def event(self, seq: int) -> Event:
        """An event as it now reads."""
        return self.corrected.get(seq) or self.log.entries[seq - 1].event

    def event_before(self, seq: int, repair: int) -> Event:
        """An event as it read just before a later one was logged."""
        remarks = self.log.remarks.get(seq, ())
        if any(one < repair and isinstance(self.log[one].event, Correction) for one in remarks):
            return self.at(repair - 1).event(seq)
        return self.log[seq].event

    def holds(self, seq: int) -> bool:
        """Whether an undo stands and still has its way: no later repair has turned any link of its chain round."""
        should_stand = True
        while (seq not in self.undone) == should_stand:
            event = self.log[seq].event
            if not isinstance(event, Undo):
                return True
            seq = event.event
            should_stand = not should_stand
        return False

    def places(self, after: int) -> list[int]:
        """The seqs at which something stands in the story, even if only an event that was put in before."""
        return between(self.log.happenings, after, self.head)

    def standing_at(self, place: int) -> Sequence[int]:
        """The event that was logged there, after those that were put in before it, less any that are undone."""
        inserts = self.log.inserts
        if place not in inserts:
            return () if place in self.undone else (place,)
        backwards = []
        todo = [place]
        while todo:
            seq = todo.pop()
            backwards.append(seq)
            todo += [inserted for inserted in inserts.get(seq, ()) if inserted <= self.head]
        return [seq for seq in reversed(backwards) if seq not in self.undone]

    def roll_for(self, check: str, after: int) -> int | None:
        """The roll that counts for a check which falls in the event `after`: the latest, if logged since."""
        for seq in reversed(self.log.rolls.get(check, ())):
            if after < seq <= self.head and seq not in self.undone:
                return seq
        return None

    def taken_back(self, check: str, after: int) -> bool:
        """Whether the GM undid a roll for this very check, rather than the action that it was part of."""
        for seq in self.log.rolls.get(check, ()):
            if seq > after and seq in self.undone:
                undo = self.log[self.undone[seq]].event
                if isinstance(undo, Undo) and undo.event == seq:
                    return True
        return False


def _repaired(known: Story, head: int, first: int) -> Story:
    """The story at another head. Events before `first` read as they do in the one that is known."""
    log = known.log
    undone: dict[int, int] = {}
    changes: dict[int, list[Changes]] = {}
    # Newest first, since only a later repair can void or alter an earlier one.
    for seq in reversed(between(log.repairs, first, head)):
        repair = log[seq].event
        if seq in undone:
            continue
        if isinstance(repair, Undo):
            undone.update(dict.fromkeys(log.targets(seq, repair), seq))
            continue
        correction = _reading(log, seq, changes.get(seq, []))
        assert isinstance(correction, Correction)
        changes.setdefault(correction.event, []).append(correction.changes)
    readings = {seq: _reading(log, seq, newest_first) for seq, newest_first in changes.items()}
    readings = _spliced(known.corrected, first, readings)
    undone = _spliced(known.undone, first, undone)
    for seq, reading in list(readings.items()):
        if isinstance(reading, Source) and seq not in undone:
            readings |= _as_its_source_reads(log, head, seq, reading, readings)
    return Story(log, head, undone, readings)


def _spliced[T](before: Mapping[int, T], first: int, after: Mapping[int, T]) -> dict[int, T]:
    earlier = {seq: value for seq, value in before.items() if seq < first}
    return earlier | {seq: value for seq, value in after.items() if seq >= first}


def _as_its_source_reads(
    log: Log, head: int, seq: int, source: Source, readings: Mapping[int, Event]
) -> dict[int, Event]:
    """The exposures that a source brought follow a correction of its name, its disease or its secrecy."""
    logged = log[seq].event
    assert isinstance(logged, Source)
    found: dict[int, Event] = {}
    # Those since its last repair were drawn as it reads now.
    last_repair = max(one for one in between(log.repairs, seq, head) if log.reach(one) <= seq)
    for later in range(seq + 1, last_repair):
        event = log[later].event
        if isinstance(event, Source) and shown_name(event.name) == shown_name(logged.name):
            break
        if isinstance(event, Exposure) and event.drawn and event.source == logged.name:
            changes = {"source": source.name, "disease": source.disease, "secret": source.secret}
            if (source.name, source.disease, source.secret) != (event.source, event.disease, event.secret):
                found[later] = corrected(readings.get(later, event), changes)
    return found


def _reading(log: Log, seq: int, newest_first: list[Changes]) -> Event:
    event = log[seq].event
    if not newest_first:
        return event
    key = (seq, to_json(newest_first))
    if key not in log.readings:
        for changes in reversed(newest_first):
            # A correction that only made sense on top of one since undone is passed over.
            with suppress(Invalid):
                event = _soundly_corrected(event, changes)
        log.readings[key] = event
    return log.readings[key]


def _soundly_corrected(event: Event, changes: Changes) -> Event:
    event = corrected(event, changes)
    if isinstance(event, LoggedRoll):
        CheckName.parse(event.answers).check_faces(event)
    return event
