"""What replay knows of one character. Immutable and hashable, so that the forecast can merge equal ones.

A rule system adds its own fields by subclassing these.
"""

from collections.abc import Sequence
from math import inf
from typing import Protocol, Self

from msgspec import Struct
from msgspec.structs import replace
from rpds import HashTrieMap

from diseases.events import Disease
from diseases.rules.modifiers import Modifier
from diseases.rules.scenes import Scene


class InfectionId(Struct, frozen=True, gc=False, cache_hash=True):
    """Tells one infection from every other in the campaign."""

    character: str
    disease: str
    origin: int


class Infection(Struct, frozen=True, kw_only=True, gc=False):
    disease: Disease  # In the version that was current at exposure.
    origin: int  # The seq of the event that began it.
    named: bool  # Whether players know which disease it is.
    caught_from: InfectionId | None = None
    stage: int = 0
    # 0 while players know nothing of it, then 1, 2, 3… in the order in which a character's illnesses
    # came to light. Unlike `origin`, that number betrays nothing.
    seen: int = 0
    periods: int = 0  # How many of its durations have been rolled.

    def id_in(self, host: str) -> InfectionId:
        return InfectionId(host, self.disease.id, self.origin)

    @property
    def handle(self) -> str:
        """What players can call it, named or not."""
        return f"illness-{self.seen}"

    @property
    def public_id(self) -> str:
        """How players refer to it: by its disease once they know that, and until then by its handle."""
        return self.disease.id if self.named else self.handle


class Immunity(Struct, frozen=True, gc=False):
    """What a recovery left behind."""

    disease: str
    until: int | None
    named: bool

    def holds(self, now: int) -> bool:
        return self.until is None or now < self.until


class Sheet[InfectionT: Infection = Infection](Struct, frozen=True, kw_only=True, gc=False, cache_hash=True):
    id: str
    scores: HashTrieMap[str, float] = HashTrieMap()
    immune: tuple[str, ...] = ()  # By nature.
    immunities: tuple[Immunity, ...] = ()  # By recovery.
    infections: tuple[InfectionT, ...] = ()  # Oldest first.
    carried: tuple[InfectionT, ...] = ()  # As a carrier. No system is told of these, so they do nothing.
    modifiers: tuple[Modifier, ...] = ()  # Some may have run out.
    illnesses: int = 0  # How many have come to light.
    alive: bool = True
    retired: bool = False
    stopped: int | None = None  # When they died or retired: time stands still for them from then.

    def feels_time(self) -> bool:
        """Whether the system must be told as time passes. Override it if something can outlast a disease."""
        return bool(self.infections)

    def is_stirring(self) -> bool:
        """Whether time or a meeting can have anything to do with them. For most of a town it cannot."""
        if self.stopped is None and (self.feels_time() or self.carried):
            return True
        return bool(self.modifiers) or any(one.until is not None for one in self.immunities)

    def as_known(self) -> Self:
        """As their player believes it to be."""
        infections = tuple(one for one in self.infections if one.seen)
        immunities = tuple(one for one in self.immunities if one.named)
        return replace(self, infections=infections, immunities=immunities, carried=())

    def gist(self, now: int) -> Self:
        """Less whatever cannot change how a forecast goes on, and so would only keep equal sheets apart."""
        if not self.immunities:
            return self
        # No new exposure comes in a forecast.
        return replace(self, immunities=tuple(one for one in self.immunities if self.infection(one.disease)))

    def score(self, name: str) -> float:
        return self.scores.get(name) or 0

    def infection(self, disease: str) -> InfectionT | None:
        """Their furthest infection with this disease, if any."""
        found = None
        for infection in self.infections:
            if infection.disease.id == disease and (found is None or infection.stage > found.stage):
                found = infection
        return found

    def carriage(self, disease: str) -> InfectionT | None:
        return next((one for one in self.carried if one.disease.id == disease), None)

    def with_carriage(self, disease: str, infection: Infection | None) -> Self:
        """As a carrier of this disease or, given None, as none."""
        others = tuple(one for one in self.carried if one.disease.id != disease)
        return replace(self, carried=(*others, infection) if infection else others)

    def has(self, disease: str) -> bool:
        return (self.infection(disease) or self.carriage(disease)) is not None

    def seen_infections(self) -> Sequence[InfectionT]:
        """Those that players know of, in the order of coming to light, since the order of catching is a secret."""
        return sorted((one for one in self.infections if one.seen), key=lambda one: one.seen)

    def is_immune(self, disease: str, now: int) -> bool:
        for immunity in self.immunities:
            if immunity.disease == disease and immunity.holds(now):
                return True
        return disease in self.immune

    def is_known_immune(self, disease: str, now: int) -> bool:
        known = (one for one in self.immunities if one.named and one.holds(now))
        return disease in self.immune or any(one.disease == disease for one in known)

    def brought_to_light(self, disease: str) -> Self:
        """With their furthest infection with this disease named, and any immunity to it."""
        immunities = tuple(replace(one, named=True) if one.disease == disease else one for one in self.immunities)
        sheet = replace(self, immunities=immunities)
        if carriage := self.carriage(disease):
            return sheet.with_carriage(disease, replace(carriage, named=True, seen=1))
        infection = self.infection(disease)
        return sheet.swap(infection, replace(infection, named=True)) if infection else sheet

    def swap(self, old: Infection, new: Infection | None) -> Self:
        """The sheet with one infection replaced or, given None, removed."""
        infections = self.infections
        replacement = () if new is None else (new,)
        if len(infections) == 1:
            return replace(self, infections=replacement)
        index = self.place_of(old)
        return replace(self, infections=infections[:index] + replacement + infections[index + 1 :])

    def place_of(self, infection: Infection) -> int:
        """By identity, since two doses can be equal."""
        index = 0
        while self.infections[index] is not infection:
            index += 1
        return index

    def catch(self, infection: Infection) -> Self:
        return replace(self, infections=(*self.infections, infection))

    def die(self, now: int) -> Self:
        return replace(self, alive=False, stopped=now if self.stopped is None else self.stopped)


class Profile(Struct, frozen=True, gc=False):
    """The part of a character that the rules never read, and so need not wait its turn behind a check."""

    name: str
    group: str = ""
    auto_roll: bool = False
    notes: str = ""

    @property
    def is_extra(self) -> bool:
        """One of a crowd, whom the GM's pages keep out of the party's way."""
        return bool(self.group) and self.auto_roll


class _Seen(Protocol):
    @property
    def seen(self) -> int: ...


class _Timed(_Seen, Protocol):
    @property
    def due(self) -> int: ...


def soonest[T: _Timed](infections: Sequence[T]) -> T:
    """The one that is `due` first, in a system whose infections keep timers. The oldest wins a tie."""
    found = infections[0]
    for infection in infections:
        if infection is not found and infection.due < found.due:
            found = infection
    return found


def next_to_act[T: _Timed](infections: Sequence[T], scene: Scene) -> T:
    """The `soonest`, with a tie going the way that players can be shown."""
    return soonest(in_order_of_checks(infections, scene))


def in_order_of_checks[T: _Seen](infections: Sequence[T], scene: Scene) -> Sequence[T]:
    """As they came to light, the unseen last, since the order of catching is a secret."""
    if len(infections) < 2 or not scene.keeps_secrets:
        return infections
    return sorted(infections, key=lambda infection: infection.seen or inf)
