"""Turns a plan into ordinary events, a step at a time. The table and the forecast follow the same plans.

Steps have fixed lengths, so that where a plan pauses betrays no hidden timer.
"""

from collections.abc import Collection, Mapping
from random import Random
from typing import Any

from diseases import durations, events
from diseases.durations import DAY, HOUR
from diseases.sheets import Sheet
from diseases.state import Journey
from diseases.system import AnySystem

WAITING_STEP = 12 * HOUR


def passing(system: AnySystem, journey: Journey, settings: Any, clock: int) -> events.Passing:
    """The next stretch of time."""
    plan, left = journey.plan, journey.left
    if plan.kind == "bed":
        rest = system.bed_rest(settings, plan.characters)
        return events.Rest(duration=durations.of(min(rest.duration.seconds, left)), characters=rest.characters)
    awake = WAITING_STEP if plan.kind == "wait" else _until_night(system, settings, clock)
    if awake > 0:
        return events.Time(duration=durations.of(min(awake, left)), strenuous=plan.strenuous)
    # A whole night even for those who set out in the middle of one, since less may not count as a rest.
    return events.Rest(duration=durations.of(min(system.night(settings), left)))


def care(
    system: AnySystem, plan: events.Plan, sheets: Mapping[str, Sheet], tried: Collection[events.Event]
) -> list[events.Event]:
    """The carer's next attempt on each patient, before time passes. Each is tried once a step."""
    carer = sheets.get(plan.carer or "")
    if carer is None or carer.stopped is not None:
        return []
    attempts = []
    for who in plan.characters:
        if who in sheets and sheets[who].stopped is None:
            attempts += [attempt for attempt in system.care(sheets[who], carer.id) if attempt not in tried][:1]
    return attempts


def meetings(
    system: AnySystem, plan: events.Plan, sheets: Mapping[str, Sheet], settings: Any, clock: int, chance: Random
) -> list[events.Event]:
    """A day's contacts in an outbreak: the living, shuffled into small gatherings."""
    if plan.kind != "outbreak" or _until_night(system, settings, clock) <= 0:
        return []
    people = [who for who in plan.characters if who in sheets and sheets[who].stopped is None]
    chance.shuffle(people)
    count = max(1, round(len(people) / (plan.meetings + 1)))
    contact: Any = system.vocabulary.types["contact"]
    return [contact(characters=tuple(met)) for start in range(count) if len(met := people[start::count]) > 1]


def _until_night(system: AnySystem, settings: Any, clock: int) -> int:
    """Nights end in the morning. During one this is zero or less."""
    night = system.night(settings)
    cycle = max(DAY, night)
    return cycle - night - clock % cycle
