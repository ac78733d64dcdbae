"""The campaign at one point of its story. Never changed once made, so any number of readers can share it."""

from collections.abc import Collection, Mapping

from msgspec import Struct
from rpds import HashTrieMap, Queue

from diseases.engine.journey import Journey
from diseases.engine.town import Passing, Town
from diseases.events import Disease, Settings
from diseases.rules.checks import Check
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Profile, Sheet
from diseases.rules.steps import Progress


class Stop(Struct, frozen=True, gc=False):
    """Where in a scene a character stands, until their open check is rolled."""

    check: Check
    progress: Progress
    used: tuple[int, ...]  # The rolls for the checks that came before it in the same step.
    answered: int  # How many of those players know of.


class State(Struct, frozen=True, kw_only=True):
    settings: Settings
    revision: int = 1
    clock: int = 0
    scenes: int = 0
    journey: Journey | None = None
    asleep: int = 0  # How much of a night everyone has had, if a plan ended or stopped in the middle of one.
    passing: Passing | None = None
    town: Town = Town()
    latest: Mapping[str, int] = {}  # By type: the seq of the last news, public note, and exposure by the GM.
    library: Mapping[str, Disease] = {}
    profiles: Mapping[str, Profile] = {}
    # The same in no order, for scenes to keep. A change to it copies little.
    everyone: HashTrieMap[str, Profile] = HashTrieMap()
    sheets: Mapping[str, Sheet] = {}
    stirring: Collection[str] = frozenset()  # Those whose sheet `is_stirring`.
    # Only characters who wait have a queue. Its first scene is the one that they are held at.
    queues: Mapping[str, Queue[Scene]] = {}
    stops: Mapping[str, Stop] = {}
    # Diseases that were revealed in a waiting character, which shows at once.
    revealed: Mapping[str, tuple[str, ...]] = {}
    # Those who were waiting when a secret contact went ahead without one of its members. Once any of them can go on,
    # this state is out of date and that contact must be played again.
    unsettled: frozenset[str] = frozenset()

    @property
    def is_settled(self) -> bool:
        """Whether everyone is through every scene so far, so that only a repair can change what those came to."""
        return not (self.queues or self.unsettled or self.passing)


def first(queue: Queue[Scene]) -> Scene:
    scene: Scene = queue.peek()  # type: ignore[operator]  # The library's stubs call it a property.
    return scene
