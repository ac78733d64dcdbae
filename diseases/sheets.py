"""What replay knows of one character. Immutable and hashable, so that the forecast can merge equal ones.

A rule system adds its own fields by subclassing these.
"""

from typing import Any, Self

from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap


class Infection(Struct, frozen=True, kw_only=True, gc=False):
    disease: Any  # The system's own `Disease`, in the version that was current at exposure.
    origin: int  # The seq of the event that began it.
    named: bool  # Whether players know which disease it is.
    carrier: tuple[str, int] | None = None  # Who passed it on, and the origin of their infection.
    stage: int = 0
    # 0 while players know nothing of it, then 1, 2, 3… in the order in which a character's illnesses
    # came to light. Unlike `origin`, that number betrays nothing.
    seen: int = 0
    periods: int = 0  # How many of its durations have been rolled.

    @property
    def identity(self) -> tuple[int, str]:
        return self.origin, self.disease.id

    @property
    def handle(self) -> str:
        """What players call it, named or not."""
        return f"illness-{self.seen}"


class Immunity(Struct, frozen=True, gc=False):
    disease: str
    until: int | None
    named: bool

    def holds(self, now: int) -> bool:
        return self.until is None or now < self.until


class Sheet(Struct, frozen=True, kw_only=True, gc=False):
    id: str
    scores: "HashTrieMap[str, float]" = HashTrieMap()
    immune: tuple[str, ...] = ()  # By nature.
    immunities: tuple[Immunity, ...] = ()  # By recovery.
    infections: tuple[Any, ...] = ()  # The system's own `Infection`s, oldest first.
    illnesses: int = 0  # How many have come to light.
    alive: bool = True
    retired: bool = False
    stopped: int | None = None  # When they died or retired: their diseases stand still from then.

    def score(self, name: str) -> float:
        return self.scores.get(name) or 0

    def infection(self, disease: str) -> Any:
        """Their furthest infection with this disease, if any."""
        found = None
        for infection in self.infections:
            if infection.disease.id == disease and (found is None or infection.stage > found.stage):
                found = infection
        return found

    def is_immune(self, disease: str, now: int) -> bool:
        for immunity in self.immunities:
            if immunity.disease == disease and immunity.holds(now):
                return True
        return disease in self.immune

    def soonest(self) -> Any:
        """The infection that is `due` first, in a system whose infections keep timers. The oldest wins a tie."""
        found = self.infections[0]
        for infection in self.infections:
            if infection is not found and infection.due < found.due:
                found = infection
        return found

    def swap(self, old: Infection, new: Infection | None) -> Self:
        """The sheet with one infection replaced or, given None, removed."""
        infections = self.infections
        if len(infections) == 1:
            return replace(self, infections=() if new is None else (new,))
        index = 0
        while infections[index] is not old:
            index += 1
        middle = () if new is None else (new,)
        return replace(self, infections=infections[:index] + middle + infections[index + 1 :])

    def catch(self, infection: Infection) -> Self:
        return replace(self, infections=(*self.infections, infection))

    def die(self, now: int) -> Self:
        return replace(self, alive=False, stopped=now if self.stopped is None else self.stopped)


class Profile(Struct, frozen=True, gc=False):
    """What the rules never read, and so need not wait its turn behind a check."""

    name: str
    group: str = ""
    auto_roll: bool = False

    @property
    def is_extra(self) -> bool:
        """One of a crowd, whom the GM's pages keep out of the party's way."""
        return bool(self.group) and self.auto_roll
