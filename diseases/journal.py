"""What replay saw on its way: what each event and roll meant, and how each character's health changed.

It lives beside the state, not in it, and is shared between checkpoints page by page.
"""

from collections.abc import Mapping
from typing import Any, Generic, TypeVar

from msgspec import Struct
from rpds import List

from diseases.checks import Result
from diseases.scenes import Scene
from diseases.sheets import Infection, Sheet

T = TypeVar("T")
PAGE_BITS = 8


class Ledger(Generic[T]):
    """Values by seq. A copy shares every page until it writes to it."""

    __slots__ = ("_own", "_pages")

    def __init__(self, pages: Mapping[int, dict[int, T]] | None = None) -> None:
        self._pages = dict(pages or {})
        self._own: set[int] = set()

    def copy(self) -> "Ledger[T]":
        return Ledger(self._pages)

    def get(self, seq: int) -> T | None:
        page = self._pages.get(seq >> PAGE_BITS)
        return page.get(seq) if page else None

    def put(self, seq: int, value: T) -> None:
        number = seq >> PAGE_BITS
        if number not in self._own:
            self._own.add(number)
            self._pages[number] = dict(self._pages.get(number, ()))
        self._pages[number][seq] = value

    def within(self, seqs: range) -> list[tuple[int, T]]:
        pages = (self._pages.get(number, {}) for number in range(seqs[0] >> PAGE_BITS, (seqs[-1] >> PAGE_BITS) + 1))
        return [(seq, value) for page in pages for seq, value in page.items() if seq in seqs]

    def unshared(self, other: "Ledger[T]") -> list[int]:
        """Every seq whose value may differ between two ledgers of one campaign."""
        pages = [(self._pages.get(n, {}), other._pages.get(n, {})) for n in self._pages.keys() | other._pages.keys()]
        return sorted(seq for mine, theirs in pages if mine is not theirs for seq in mine.keys() | theirs.keys())


class Change(Struct, frozen=True, gc=False):
    """An infection began, moved, came to light or ended. With no infection: a death or a return."""

    character: str
    at: int
    before: Infection | None
    after: Infection | None
    alive: bool

    @property
    def infection(self) -> Any:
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


class Journal(Struct, frozen=True):
    meanings: Ledger[Scene | Result] = Ledger()
    changes: Ledger[tuple[Change, ...]] = Ledger()  # By the roll that brought them, or else the event.
    courses: Mapping[str, "List[Change]"] = {}  # By character, newest first.
    seen_rolls: Mapping[str, int] = {}  # By character: how many checks that players know of were answered.


def changes_between(before: Sheet, after: Sheet, at: int) -> tuple[Change, ...]:
    changes: tuple[Change, ...] = ()
    who, alive, remaining = after.id, after.alive, after.infections
    for old in before.infections:
        # Infections keep their order, and new ones come last.
        if remaining and (new := remaining[0]).origin == old.origin and new.disease is old.disease:
            remaining = remaining[1:]
            if new.stage != old.stage or new.named != old.named:
                changes += (Change(who, at, old, new, alive),)
        else:
            changes += (Change(who, at, old, None, alive),)
    for new in remaining:
        changes += (Change(who, at, None, new, alive),)
    return changes if before.alive == alive else (*changes, Change(who, at, None, None, alive))
