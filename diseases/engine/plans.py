"""Turns a plan into ordinary events, a step at a time. The table and the forecast follow the same plans.

Steps have fixed lengths, so that where a plan pauses betrays no hidden timer.
"""

from collections.abc import Collection, Mapping
from random import Random

from diseases import events
from diseases.engine.state import Journey, State
from diseases.rules.sheets import Sheet
from diseases.rules.system import System
from diseases.values import durations
from diseases.values.durations import DAY, HOUR

WAITING_STEP = 12 * HOUR


def next_stretch(system: System, journey: Journey, settings: events.Settings, clock: int) -> events.Stretch:
    plan = journey.plan
    if plan.kind == "bed":
        rest = system.bed_rest(settings, plan.characters)
        return events.Rest(duration=durations.of(min(rest.duration.seconds, journey.left)), characters=rest.characters)
    awake = WAITING_STEP if plan.kind == "wait" else _until_night(system, settings, clock)
    if awake > 0:
        return events.Time(duration=durations.of(min(awake, journey.left)), strenuous=plan.strenuous)
    # A whole night even for those who set out in the middle of one, since less may not count as a rest.
    return events.Rest(duration=durations.of(min(system.night(settings), journey.left)))


def next_care(
    system: System, plan: events.Plan, sheets: Mapping[str, Sheet], tried: Collection[events.Care]
) -> list[events.Care]:
    """The carer's next attempt on each patient, before time passes. Each is tried once a step."""
    if plan.carer is None or not _is_in_play(plan.carer, sheets):
        return []
    attempts = []
    for who in plan.characters:
        if _is_in_play(who, sheets):
            untried = [attempt for attempt in system.useful_care(sheets[who], plan.carer) if attempt not in tried]
            attempts += untried[:1]
    return attempts


def meetings(system: System, plan: events.Plan, state: State, chance: Random) -> list[events.Contact]:
    """A day's contacts in an outbreak: the living, shuffled into small gatherings."""
    if plan.kind != "outbreak" or _until_night(system, state.settings, state.clock) <= 0:
        return []
    people = [who for who in plan.characters if _is_in_play(who, state.sheets)]
    chance.shuffle(people)
    count = max(1, round(len(people) / (plan.meetings + 1)))
    gatherings = [tuple(people[start::count]) for start in range(count)]
    contact = system.codec.version_of(events.Contact)
    return [contact(characters=members) for members in gatherings if len(members) > 1]


def _is_in_play(who: str, sheets: Mapping[str, Sheet]) -> bool:
    return who in sheets and sheets[who].stopped is None


def _until_night(system: System, settings: events.Settings, clock: int) -> int:
    """Nights end in the morning. During one this is zero or less."""
    night = system.night(settings)
    cycle = max(DAY, night)
    return cycle - night - clock % cycle
