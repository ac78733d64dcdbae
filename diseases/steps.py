"""One character's way through one scene, a step at a time. Replay and the forecast both walk it.

A step either finishes and gives a new sheet, or stops at a check and leaves the old one as it was.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from diseases import events
from diseases.scenes import Scene
from diseases.sheets import Infection, Profile, Sheet
from diseases.system import AnySystem
from diseases.turn import Turn

# What a scene still has for a character: infections to be exposed to, or its event.
Tasks = tuple[Any, ...]
PROFILE = frozenset(Profile.__struct_fields__)


def step(system: AnySystem, sheet: Sheet, tasks: Tasks, turn: Turn) -> tuple[Sheet | None, Tasks | None]:
    """Play what is due, or else the next task, and give the sheet and the tasks that are left.

    An unused event gives no sheet. The end of the scene gives None for the tasks.
    """
    after: Sheet | None
    scene, running = turn.scene, sheet.infections and sheet.stopped is None
    if running and (moment := system.due(sheet, scene, turn.now)) is not None and moment <= scene.end:
        turn.now = moment
        after = system.tick(sheet, turn)
    elif tasks:
        task, tasks = tasks[0], tasks[1:]
        play = _expose if type(task) is system.infection_class else _PLAY.get(task.type, _own)
        after = play(system, sheet, task, turn)
    else:
        return system.spend(sheet, scene) if running and scene.end > scene.start else sheet, None
    return after and _notice(system, after), tasks


def tasks_of(system: AnySystem, scene: Scene) -> Tasks:
    event = scene.event
    if event.type == "exposure":
        return (system.infection_class(disease=scene.library[event.disease], origin=scene.seq, named=not event.secret),)
    return () if scene.end > scene.start else (event,)


def doses(system: AnySystem, scene: Scene, members: Sequence[Sheet]) -> Mapping[str, Tasks]:
    """What each member of a contact is exposed to: once to each disease that another carries."""
    carried: list[tuple[str, Infection]] = []
    kinds: dict[tuple[str, bool], set[str]] = {}
    for member in members:
        for infection in member.infections if member.stopped is None else ():
            if system.contagious(infection):
                # Two carriers of a kind are enough for everyone to meet one who is not themselves.
                carriers = kinds.setdefault((infection.disease.id, infection.named), set())
                if len(carriers) < 2:
                    carriers.add(member.id)
                    carried.append((member.id, infection))
    return {member.id: _doses_for(system, scene, member.id, carried) if carried else () for member in members}


def _doses_for(system: AnySystem, scene: Scene, who: str, carried: list[tuple[str, Infection]]) -> Tasks:
    found: dict[str, Infection] = {}
    for carrier, infection in carried:
        disease, named = infection.disease.id, infection.named and not scene.event.secret
        # A known carrier outranks a hidden one, or the missing prompt would give the hidden one away.
        if carrier != who and (disease not in found or (named and not found[disease].named)):
            found[disease] = system.infection_class(
                disease=scene.library[disease], origin=scene.seq, named=named, carrier=(carrier, infection.origin)
            )
    return tuple(found.values())


def write_traits(sheet: Sheet, event: events.Trait) -> Sheet:
    traits = {name: value for name, value in event.given().items() if name not in PROFILE}
    return replace(sheet, **traits | {"scores": sheet.scores.update(traits.get("scores", {}))})


def reveal(system: AnySystem, sheet: Sheet, disease: str) -> Sheet | None:
    """Names the furthest infection only: a second exposure that has not shown yet stays a secret."""
    infection = sheet.infection(disease)
    return _notice(system, sheet.swap(infection, replace(infection, named=True))) if infection else None


def _notice(system: AnySystem, sheet: Sheet) -> Sheet:
    for infection in sheet.infections:
        if not infection.seen and (infection.named or system.shows(infection)):
            sheet = replace(sheet, illnesses=sheet.illnesses + 1)
            sheet = sheet.swap(infection, replace(infection, seen=sheet.illnesses))
    return sheet


def _expose(system: AnySystem, sheet: Sheet, dose: Infection, turn: Turn) -> Sheet:
    if sheet.stopped is not None or sheet.is_immune(dose.disease.id, turn.now):
        return sheet
    exposed: Sheet = system.expose(sheet, dose, turn)
    return exposed


def _cure(system: AnySystem, sheet: Sheet, event: events.Cure, turn: Turn) -> Sheet | None:
    if not sheet.alive or not sheet.infection(event.disease):
        return None
    while infection := sheet.infection(event.disease):
        sheet = system.cure(sheet, infection, turn)
    return sheet


def _rule(system: AnySystem, sheet: Sheet, event: events.Ruling, turn: Turn) -> Sheet | None:
    if sheet.stopped is not None:
        return None
    if event.disease is None or event.stage is None:
        return system.rule(sheet, event)
    infection = sheet.infection(event.disease)
    if infection is None:
        disease = turn.scene.library[event.disease]
        infection = system.infection_class(disease=disease, origin=turn.scene.seq, named=not event.secret)
        sheet = sheet.catch(infection)
    if event.stage > len(system.stages(infection.disease)):
        return None
    staged: Sheet = system.set_stage(sheet, infection, event.stage, turn)
    return system.rule(staged, event) or staged


def _change(system: AnySystem, sheet: Sheet, event: events.CharacterChange, turn: Turn) -> Sheet:
    after = write_traits(sheet, event)
    if not after.alive or after.retired:
        return replace(after, stopped=turn.now if sheet.stopped is None else sheet.stopped)
    if sheet.stopped is None:
        return after
    postponed = tuple(system.postpone(one, turn.now - sheet.stopped) for one in after.infections)
    after = replace(after, stopped=None, infections=postponed)
    for infection in postponed:
        stages = system.stages(infection.disease)[: infection.stage]
        if stages and stages[-1].fatal:
            survivable = max((n for n, stage in enumerate(stages, 1) if not stage.fatal), default=0)
            if survivable:
                after = system.set_stage(after, infection, survivable, turn)
            else:
                after = system.cure(after, infection, turn)
    return after


def _own(system: AnySystem, sheet: Sheet, event: events.Event, turn: Turn) -> Sheet | None:
    if sheet.retired or (turn.carer is not None and turn.carer.stopped is not None):
        return None
    return system.act(sheet, event, turn)


_PLAY: dict[str, Callable[[AnySystem, Sheet, Any, Turn], Sheet | None]] = {
    "cure": _cure,
    "ruling": _rule,
    "character_change": _change,
    "reveal": lambda system, sheet, event, _turn: reveal(system, sheet, event.disease),
}
