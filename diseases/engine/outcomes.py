"""What a step did to a character, as typed facts. They are worked out once, and every page reads those."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from diseases import events
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Infection, Sheet
from diseases.rules.steps import Progress
from diseases.rules.system import System
from diseases.rules.turn import Harm, Hurt

Kind = Literal[
    # What came of a dose.
    "out_of_play",  # The GM exposed someone who is dead or retired.
    "immune",
    "resisted",  # It never got in.
    "exposed",  # It got in, but has yet to take hold.
    "threw_off",  # It got in, and ended before it took hold.
    "dosed_again",  # They had the disease already, and this added to it or may yet.
    "shrugged_off",  # It got in, but by its onset they had the disease or were immune.
    "had_already",  # So it did not even get in.
    "caught",  # It took hold, with no symptoms yet.
    "carries",  # They are a carrier.
    # The course of an infection.
    "fell_ill",
    "worsened",
    "eased",
    "hurt",
    "named",
    "recovered",
    # The character.
    "died",
    "revived",
    "lost_immunity",
    "wore_off",  # A modifier.
    "other",  # Nothing worth a sentence, such as a check that left the stage as it was.
]


class Outcome(Struct, frozen=True, gc=False):
    kind: Kind
    character: str
    disease: str  # Empty if it is about none.
    step: int  # Puts one character's outcomes in story order.
    at: int
    scene: Scene  # The event in which it fell.
    cause: int  # The seq of the roll that brought it, or else of that event.
    before: Infection | None = None
    after: Infection | None = None  # For a death: the infection that killed, if any did.
    harms: tuple[Harm, ...] = ()
    modifier: str = ""  # Its name.

    @property
    def infection(self) -> Infection | None:
        return self.after or self.before

    @property
    def visible(self) -> bool:
        """Whether players can tell."""
        if self.kind in ("died", "revived", "wore_off"):
            return True
        infection = self.infection
        return self.kind != "other" and infection is not None and infection.seen > 0

    @property
    def alarming(self) -> bool:
        """Whether players see someone fall ill, worsen or die."""
        return self.kind in ("fell_ill", "worsened", "died") and self.visible


class Move(Struct, frozen=True, gc=False):
    """A step that replay has played, from which its outcomes follow."""

    system: System
    scene: Scene
    cause: int
    step: int
    start: Progress
    end: Progress
    hurts: Sequence[Hurt] = ()


def of_move(move: Move) -> tuple[Outcome, ...]:
    found = [] if move.end.unused else of_step(move.system, move.scene, move.cause, move.step, move.start, move.end)
    if move.hurts:
        found.append(_of_damage(move.scene, move.cause, move.step, move.end, move.hurts))
    return tuple(found)


def of_step(system: System, scene: Scene, cause: int, step: int, start: Progress, end: Progress) -> list[Outcome]:
    before = start.sheet
    after = end.sheet
    who = after.id
    at = end.now
    found = []
    remaining = after.infections
    for old in before.infections:
        # Infections keep their order, and new ones come last.
        new = remaining[0] if remaining else None
        if new is not None and new.origin == old.origin and new.disease is old.disease:
            remaining = remaining[1:]
            if new is not old:
                found.append(Outcome(_movement(old, new), who, old.disease.id, step, at, scene, cause, old, new))
        else:
            found.append(Outcome(_ending(system, before, old, at), who, old.disease.id, step, at, scene, cause, old))
    for new in remaining:
        found.append(Outcome(_beginning(system, before, new), who, new.disease.id, step, at, scene, cause, None, new))
    if before.carried is not after.carried:
        # A carriage ends before the illness that takes its place, and begins after the one that it follows.
        carriage = _of_carriage(scene, cause, step, before, end)
        found = found + carriage if len(after.carried) > len(before.carried) else carriage + found
    if before.alive != after.alive:
        killer = None if after.alive else system.killer(after)
        kind: Kind = "revived" if after.alive else "died"
        fate = Outcome(kind, who, killer.disease.id if killer else "", step, at, scene, cause, None, killer)
        found = [fate, *found] if after.alive else [*found, fate]
    if start.tasks and found and all(outcome.kind == "other" for outcome in found):
        found += _of_another_dose(system, scene, cause, step, start, end)
    return found or _without_change_of_infection(system, scene, cause, step, start, end)


def _of_damage(scene: Scene, cause: int, step: int, end: Progress, hurts: Sequence[Hurt]) -> Outcome:
    """All that one step dealt, which comes from one infection."""
    infection = hurts[0].infection
    harms = tuple(hurt.harm for hurt in hurts)
    return Outcome("hurt", end.sheet.id, infection.disease.id, step, end.now, scene, cause, infection, infection, harms)


def lapses(scene: Scene, step: int, sheet: Sheet) -> list[Outcome]:
    """The immunities and modifiers that ran out in a stretch of time which the character has just got through."""
    found = []
    for immunity in sheet.immunities:
        until = immunity.until
        if until is not None and scene.start < until <= scene.end and not sheet.is_immune(immunity.disease, until):
            kind: Kind = "lost_immunity" if sheet.alive else "other"
            found.append(Outcome(kind, sheet.id, immunity.disease, step, until, scene, scene.seq))
    for modifier in sheet.modifiers:
        if modifier.until is not None and scene.start <= modifier.until < scene.end:
            kind = "wore_off" if sheet.alive else "other"
            found.append(Outcome(kind, sheet.id, "", step, modifier.until, scene, scene.seq, modifier=modifier.name))
    return found


def _of_carriage(scene: Scene, cause: int, step: int, before: Sheet, end: Progress) -> list[Outcome]:
    found = []
    for disease in dict.fromkeys(one.disease.id for one in (*before.carried, *end.sheet.carried)):
        old = before.carriage(disease)
        new = end.sheet.carriage(disease)
        if old != new:
            kind: Kind = "carries" if old is None else "recovered" if new is None else "named"
            found.append(Outcome(kind, before.id, disease, step, end.now, scene, cause, old, new))
    return found


def _movement(old: Infection, new: Infection) -> Kind:
    if new.stage > old.stage:
        return "worsened" if old.stage else "fell_ill"
    if new.stage < old.stage:
        return "eased"
    return "named" if new.named != old.named else "other"


def _beginning(system: System, before: Sheet, new: Infection) -> Kind:
    if new.stage:
        return "fell_ill"
    if system.has_taken_hold(new):
        return "caught"
    return "dosed_again" if _has_case(system, before, new) else "exposed"


def _ending(system: System, before: Sheet, old: Infection, at: int) -> Kind:
    if system.has_taken_hold(old):
        return "recovered"
    is_spare = _has_case(system, before, old) or before.is_immune(old.disease.id, at)
    return "shrugged_off" if is_spare else "threw_off"


def _has_case(system: System, sheet: Sheet, dose: Infection) -> bool:
    furthest = sheet.infection(dose.disease.id)
    return furthest is not None and system.has_taken_hold(furthest)


def _task_done(start: Progress, end: Progress) -> Infection | events.Happening | None:
    return start.tasks[0] if len(end.tasks) < len(start.tasks) else None


def _of_another_dose(
    system: System, scene: Scene, cause: int, step: int, start: Progress, end: Progress
) -> list[Outcome]:
    """One that took hold, but left the stage as it was."""
    dose = _task_done(start, end)
    if not (isinstance(dose, Infection) and system.adds_up(dose)):
        return []
    return [Outcome("dosed_again", end.sheet.id, dose.disease.id, step, end.now, scene, cause, dose)]


def _without_change_of_infection(
    system: System, scene: Scene, cause: int, step: int, start: Progress, end: Progress
) -> list[Outcome]:
    sheet = start.sheet
    task = _task_done(start, end)
    if isinstance(task, Infection):
        if sheet.stopped is not None and (scene.event.is_drawn() or not isinstance(scene.event, events.Exposure)):
            return []
        kind = _fate_of_dose(system, sheet, task, end)
        return [Outcome(kind, sheet.id, task.disease.id, step, end.now, scene, cause, task)]
    if end.sheet is sheet and not isinstance(task, events.Care):
        return []
    # An event that is about no one disease, such as a diagnosis, is about all that they have.
    is_general = task is None or not (task.main_disease() or isinstance(task, events.Trait))
    diseases = [one.disease.id for one in sheet.infections] if is_general else []
    return [Outcome("other", sheet.id, disease, step, end.now, scene, cause) for disease in diseases or [""]]


def _fate_of_dose(system: System, sheet: Sheet, dose: Infection, end: Progress) -> Kind:
    if sheet.stopped is not None:
        return "out_of_play"
    if sheet.is_immune(dose.disease.id, end.now):
        return "immune"
    if not sheet.has(dose.disease.id) or (system.adds_up(dose) and end.sheet is sheet):
        return "resisted"
    return "had_already" if end.sheet is sheet else "dosed_again"
