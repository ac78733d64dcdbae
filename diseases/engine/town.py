"""The standing orders as they stand, and what they allow. `orders` carries them out."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from diseases import events
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Profile
from diseases.values.durations import DAY, HOUR
from diseases.values.text import shown_name

THE_PARTY = "The party"  # What an order calls those who have no group.
NOON = 4 * HOUR  # Into each day of game time. Meetings fall then.


class Circle(Struct, frozen=True, gc=False):
    """People who mingle alike."""

    key: str | None  # Their group's, or None for those of an outbreak plan.
    meetings: int
    sealed: bool

    def may_meet(self, other: Circle) -> bool:
        return self == other or not (self.sealed or other.sealed)


class StandingSource(Struct, frozen=True, gc=False):
    order: events.Source
    since: int

    def next_after(self, now: int) -> int:
        every = self.order.every.seconds
        return now + every - (now - self.since) % every

    def reached(self, profiles: Mapping[str, Profile], among: Sequence[str] | None = None) -> list[str]:
        groups = set(map(group_key, self.order.groups))
        named = set(self.order.characters)
        people = profiles if among is None else among
        return [who for who in people if who in named or group_key(profiles[who].group) in groups]


class Passing(Struct, frozen=True, gc=False):
    """A stretch of time that is being played in parts, with what the orders bring in between."""

    scene: Scene
    outbreak: frozenset[str] = frozenset()  # Those who mingle by the plan that it belongs to.
    meetings: int = 0  # Theirs.


class Town(Struct, frozen=True):
    groups: Mapping[str, events.Group] = {}  # By `group_key`.
    sources: Mapping[str, StandingSource] = {}

    def with_order(self, order: events.Order, now: int) -> Town:
        if isinstance(order, events.Source):
            old = self.source(order.name)
            # A change to an open source does not put off its next time.
            since = old.since if old and old.order.open and old.order.every.seconds == order.every.seconds else now
            return replace(self, sources={**self.sources, shown_name(order.name): StandingSource(order, since)})
        assert isinstance(order, events.Group)
        shown = self.is_shown(order.name) if order.shown is None else order.shown
        group = events.Group(name=order.name, meetings=order.meetings, sealed=order.sealed, shown=shown)
        return replace(self, groups={**self.groups, group_key(order.name): group})

    def source(self, name: str) -> StandingSource | None:
        return self.sources.get(shown_name(name))

    def group(self, name: str) -> events.Group | None:
        return self.groups.get(group_key(name))

    def is_shown(self, group: str) -> bool:
        order = self.group(group) if self.groups else None
        return order is not None and bool(order.shown)

    def has_mingling(self) -> bool:
        return any(order.meetings for order in self.groups.values())

    def open_sources(self) -> list[StandingSource]:
        return [source for source in self.sources.values() if source.order.open]

    def circle_of(self, who: str, profile: Profile, passing: Passing) -> Circle | None:
        """None if they meet nobody. A seal holds even under an outbreak plan."""
        key = group_key(profile.group)
        order = self.groups.get(key)
        is_sealed = order is not None and order.sealed
        if who in passing.outbreak:
            return Circle(key if is_sealed else None, passing.meetings, is_sealed)
        return Circle(key, order.meetings, is_sealed) if order and order.meetings else None

    def allowed(self, scene: Scene, profiles: Mapping[str, Profile], passing: Passing) -> Sequence[str]:
        """Those of a drawn event's cast whom the orders still bring into it, since a repair may have changed them."""
        event = scene.event
        if isinstance(event, events.Exposure):
            source = self.source(event.source)
            return source.reached(profiles, list(scene.cast)) if source and source.order.open else ()
        circles = {who: circle for who in scene.cast if (circle := self.circle_of(who, profiles[who], passing))}
        host = circles.get(event.names()[0])
        met = [who for who, circle in circles.items() if host and host.may_meet(circle)]
        return met if len(met) > 1 else ()


def group_key(name: str) -> str:
    key = shown_name(name)
    return "" if key == shown_name(THE_PARTY) else key


def next_noon(now: int) -> int:
    return now + DAY - (now - NOON) % DAY
