"""The nights in a rest: one when it has lasted a night's length, and one every day after."""

from diseases.rules.scenes import Scene
from diseases.values.durations import DAY, HOUR

NIGHT = 8 * HOUR


def first_night(scene: Scene, length: int = NIGHT) -> int:
    """When it ends. That is before the scene if it goes on with a rest that was cut short."""
    return scene.start - scene.already + length


def next_night(who: str, scene: Scene, after: int, length: int = NIGHT) -> int | None:
    """When their next one would end, if they rest in this scene and it went on for long enough."""
    if who not in scene.resting:
        return None
    first = first_night(scene, length)
    return first if after < first else after + DAY - (after - first) % DAY


def ends_a_night(who: str, scene: Scene, now: int) -> bool:
    return now > scene.start and next_night(who, scene, now - 1) == now
