"""A plan that is under way, and how far it has got."""

from msgspec import Struct
from msgspec.structs import replace

from diseases.events import Plan, Rest, Stretch


class Journey(Struct, frozen=True, gc=False):
    plan: Plan
    seq: int = 0  # Of the plan.
    outer: Journey | None = None  # The paused plan that this one is an interlude in.
    done: int = 0
    # A step that was cut short is finished before the next begins.
    into_step: int = 0
    resting: bool = False
    last_step: int = 0  # The length of the last whole one.
    moved: int = 0  # The order of the scene in which it last began, went on or passed time.
    held: bool = False  # Other time has passed since, so it waits to be told to go on.

    @classmethod
    def begin(cls, plan: Plan, seq: int, order: int, paused: Journey | None, asleep: int) -> Journey:
        """A plan replaces the paused one. An interlude replaces only another interlude."""
        outer = paused.outer if paused and paused.plan.interlude else paused
        journey = cls(plan, seq, outer.interrupted() if outer and plan.interlude else None, moved=order)
        return replace(journey, into_step=asleep, resting=True) if asleep and journey.has_nights else journey

    @property
    def has_nights(self) -> bool:
        """Whether everyone sleeps each night, and so finishes a night that is under way."""
        return self.plan.kind in ("travel", "outbreak", "morning")

    @property
    def left(self) -> int:
        return self.plan.duration.seconds - self.done

    @property
    def rested(self) -> int:
        """How much of an unfinished rest is behind it."""
        return self.into_step if self.resting else 0

    def after(self, stretch: Stretch, order: int = 0) -> Journey | None:
        """Once one of its own stretches has passed."""
        seconds = stretch.duration.seconds
        if seconds >= self.left:
            return self.outer
        moved = replace(self, done=self.done + seconds, moved=order, held=False)
        if stretch.cut_short:
            return replace(moved, into_step=self.into_step + seconds, resting=isinstance(stretch, Rest))
        return replace(moved, into_step=0, resting=False, last_step=self.into_step + seconds)

    def interrupted(self) -> Journey:
        """By other time, which does not use the plan up but does break a rest."""
        return replace(self, held=True, into_step=0 if self.resting else self.into_step, resting=False)

    def resumed(self, order: int) -> Journey:
        return replace(self, held=False, moved=order)
