"""What replay saw on its way: what each event and roll meant, and how each character's health changed.

It lives beside the state, not in it.
"""

from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap, List

from diseases.engine.ledger import Ledger
from diseases.rules.checks import Result
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Infection, Sheet


class Change(Struct, frozen=True, gc=False):
    """An infection began, moved, came to light or ended. With no infection: a death or a return."""

    character: str
    at: int
    before: Infection | None
    after: Infection | None
    alive: bool

    @property
    def infection(self) -> Infection | None:
        return self.after or self.before

    @property
    def visible(self) -> bool:
        return self.infection is None or self.infection.seen > 0

    @property
    def alarming(self) -> bool:
        """Whether players see someone fall ill, worsen or die."""
        if self.infection is None:
            return not self.alive
        return self.visible and self.after is not None and self.after.stage > (self.before.stage if self.before else 0)


_NO_CHANGES: "List[Change]" = List()


class Journal(Struct):
    """Only the replay that made a copy writes to it. Once it is in a checkpoint, it is only read."""

    meanings: Ledger[Scene | Result] = Ledger()
    changes: Ledger[tuple[Change, ...]] = Ledger()  # By the roll that brought them, or else the event.
    courses: dict[str, "List[Change]"] = {}  # By character, newest first.
    seen_rolls: dict[str, int] = {}  # By character: how many checks that players know of were answered.
    times_asked: "HashTrieMap[str, int]" = HashTrieMap()  # For each name of a check, less its dice.

    def copy(self) -> "Journal":
        return Journal(
            self.meanings.copy(), self.changes.copy(), dict(self.courses), dict(self.seen_rolls), self.times_asked
        )

    def mark_unused(self, scene: Scene) -> None:
        self.meanings.put(scene.seq, replace(scene, unused=True))

    def record(self, cause: int, before: Sheet, after: Sheet, at: int) -> None:
        """Put down to an event or roll whatever one step did to a character's health."""
        changes = _changes_between(before, after, at)
        if not changes:
            return
        self.changes.put(cause, (self.changes.get(cause) or ()) + changes)
        course = self.courses.get(after.id, _NO_CHANGES)
        for change in changes:
            course = course.push_front(change)
        self.courses[after.id] = course


def _changes_between(before: Sheet, after: Sheet, at: int) -> tuple[Change, ...]:
    changes: tuple[Change, ...] = ()
    who = after.id
    remaining = after.infections
    for old in before.infections:
        # Infections keep their order, and new ones come last.
        if remaining and (new := remaining[0]).origin == old.origin and new.disease is old.disease:
            remaining = remaining[1:]
            if new.stage != old.stage or new.named != old.named:
                changes += (Change(who, at, old, new, after.alive),)
        else:
            changes += (Change(who, at, old, None, after.alive),)
    for new in remaining:
        changes += (Change(who, at, None, new, after.alive),)
    if before.alive != after.alive:
        changes += (Change(who, at, None, None, after.alive),)
    return changes
