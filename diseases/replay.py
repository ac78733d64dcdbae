"""Plays the story onto a state. It never rolls, reads no clock and cannot fail.

A character goes as far as the rolls allow and then waits, so the result is the same whether the
rolls are all there from the start or arrive one by one.
"""

from collections.abc import Callable, Collection
from typing import Any

from msgspec import Struct
from msgspec.structs import replace
from rpds import List, Queue

from diseases import events, steps, vocabulary
from diseases.checks import Check, Result, Verdict
from diseases.journal import Change, Journal, changes_between
from diseases.refusals import Invalid
from diseases.scenes import Scene, set_scene
from diseases.sheets import Profile
from diseases.state import Journey, State, Stop, first
from diseases.story import Story
from diseases.system import AnySystem
from diseases.turn import Turn


class Checkpoint(Struct, frozen=True):
    state: State
    journal: Journal = Journal()
    position: int = 0  # The story is played up to this seq.
    read: int = 0  # The highest seq that it depends on, rolls included.


class NoRoll(Exception):
    """Raised through a system's step when nothing answers its check."""


class Replay:
    """A working copy of a checkpoint, which `checkpoint` freezes again. Do not play on after that."""

    def __init__(self, system: AnySystem, story: Story, start: Checkpoint) -> None:
        state, journal = start.state, start.journal
        self.system, self.story, self.read = system, story, start.read
        self.settings, self.clock, self.scenes, self.journey = state.settings, state.clock, state.scenes, state.journey
        # Scenes keep these, so they are replaced and never changed.
        self.library, self.profiles, self.revealed = state.library, state.profiles, state.revealed
        self.sheets, self.queues, self.stops = dict(state.sheets), dict(state.queues), dict(state.stops)
        self.meanings, self.changes = journal.meanings.copy(), journal.changes.copy()
        self.courses, self.seen_rolls = dict(journal.courses), dict(journal.seen_rolls)
        # Of the step in hand: the roll or event that its changes are put down to, and its rolls that players see.
        self.cause = self.answered = 0

    def checkpoint(self, position: int) -> Checkpoint:
        state = State(
            self.settings,
            self.clock,
            self.scenes,
            self.journey,
            self.library,
            self.profiles,
            self.sheets,
            self.queues,
            self.stops,
            self.revealed,
        )
        journal = Journal(self.meanings, self.changes, self.courses, self.seen_rolls)
        return Checkpoint(state, journal, position, max(position, self.read))

    # The story, an event at a time

    def play(self, seq: int) -> None:
        event = self.story.event(seq)
        self.scenes += 1
        scene = set_scene(seq, self.scenes, event, self.clock, self.settings, self.library, self.profiles)
        self.meanings.put(seq, scene)
        if not _HANDLERS.get(event.type, Replay._deliver)(self, scene):
            self._unused(scene)

    def _unused(self, scene: Scene) -> None:
        self.meanings.put(scene.seq, replace(scene, unused=True))

    def _house_rules(self, scene: Scene) -> bool:
        changes = scene.event.settings if isinstance(scene.event, events.Campaign) else scene.event.changes
        try:
            self.settings = vocabulary.with_house_rules(self.settings, changes)
        except Invalid:
            return False
        return True

    def _disease(self, scene: Scene) -> bool:
        self.library = {**self.library, scene.event.id: scene.event}
        return True

    def _character(self, scene: Scene) -> bool:
        event = scene.event
        if event.id in self.sheets:
            return False
        self.profiles = {**self.profiles, event.id: Profile(event.name, event.group, event.auto_roll)}
        self.sheets[event.id] = steps.write_traits(self.system.sheet_class(id=event.id), event)
        return True

    def _character_change(self, scene: Scene) -> bool:
        who, given = scene.event.character, scene.event.given()
        if not scene.cast:
            return False
        if at_once := {name: given[name] for name in steps.PROFILE & given.keys()}:
            self.profiles = {**self.profiles, who: replace(self.profiles[who], **at_once)}
        if len(at_once) < len(given):
            return self._deliver(scene)
        self.meanings.put(scene.seq, replace(scene, cast=()))
        return True

    def _reveal(self, scene: Scene) -> bool:
        # It takes its turn like any event, which keeps replay independent of when rolls arrive.
        # Meanwhile `revealed` lets it show.
        who = scene.event.character
        if who in self.queues and scene.event.disease in self.library:
            self.revealed = {**self.revealed, who: (*self.revealed.get(who, ()), scene.event.disease)}
        return self._deliver(scene)

    def _plan(self, scene: Scene) -> bool:
        self.journey = Journey(scene.event)
        self.meanings.put(scene.seq, replace(scene, cast=()))
        return True

    def _halt(self, _scene: Scene) -> bool:
        halted, self.journey = self.journey, None
        return halted is not None

    def _pass_time(self, scene: Scene) -> bool:
        self.clock = scene.end
        log = self.story.log
        if self.journey and isinstance(log[log[scene.seq].action].event, events.Plan | events.Continue):
            journey = replace(self.journey, done=self.journey.done + scene.end - scene.start)
            self.journey = journey if journey.left > 0 else None
        queues, system = self.queues, self.system
        for who, sheet in self.sheets.items():
            if who in queues:
                queues[who] = queues[who].enqueue(scene)
            elif sheet.infections and sheet.stopped is None:
                moment = system.due(sheet, scene, scene.start)
                if moment is None or moment > scene.end:  # As is usual, so it pays to know it without a step.
                    self.sheets[who] = system.spend(sheet, scene)
                elif not self._work(who, scene, (), scene.start):
                    queues[who] = Queue([scene])
        return True

    def _deliver(self, scene: Scene) -> bool:
        """Hand a scene to those whom it reaches, or say that it makes no sense."""
        event = scene.event
        disease = getattr(event, "disease", None)
        if not scene.cast or (disease is not None and disease not in self.library):
            return False
        if isinstance(event, events.Care) and len(scene.cast) < len(event.names()):
            return False
        queues = self.queues
        if isinstance(event, _TOGETHER):
            finished = self._begin(scene) if queues.keys().isdisjoint(scene.cast) else ()
            for who in scene.cast:
                if who not in finished:
                    queues[who] = queues.get(who, _NOTHING).enqueue(scene)
        else:
            tasks = steps.tasks_of(self.system, scene)
            for who in scene.cast:
                if who in queues or not self._work(who, scene, tasks, scene.start):
                    queues[who] = queues.get(who, _NOTHING).enqueue(scene)
        return True

    # Characters who wait

    def catch_up(self) -> None:
        """Let everyone whose open check now has a roll go on as far as they can."""
        ready = [who for who, stop in self.stops.items() if self.story.roll_for(stop.check.key, stop.check.event)]
        while ready:
            who = ready.pop()
            if who in self.queues:
                for freed in self._resume(who, first(self.queues[who])):
                    self._leave_scene(freed)
                    ready.append(freed)

    def _resume(self, who: str, scene: Scene) -> Collection[str]:
        """Go on with the scene at which a character is held, and say who is through with it."""
        if stop := self.stops.pop(who, None):
            if not self._work(who, scene, stop.tasks, stop.now):
                return ()
            return scene.cast if isinstance(scene.event, events.Care) else (who,)
        if not isinstance(scene.event, _TOGETHER):
            return (who,) if self._work(who, scene, steps.tasks_of(self.system, scene), scene.start) else ()
        gathered = all(first(self.queues[one]) is scene and one not in self.stops for one in scene.cast)
        return self._begin(scene) if gathered else ()

    def _leave_scene(self, who: str) -> None:
        queue = self.queues[who]
        if isinstance(first(queue).event, events.Reveal) and who in self.revealed:
            pending = {**self.revealed, who: self.revealed[who][1:]}
            self.revealed = {character: diseases for character, diseases in pending.items() if diseases}
        if queue := queue.dequeue():  # type: ignore[call-arg]
            self.queues[who] = queue
        else:
            del self.queues[who]

    def _begin(self, scene: Scene) -> Collection[str]:
        """Start a scene for which all its cast are free, and say who is through with it."""
        if isinstance(scene.event, events.Care):
            return scene.cast if self._work(scene.event.character, scene, (scene.event,), scene.start) else ()
        doses = steps.doses(self.system, scene, [self.sheets[who] for who in scene.cast])
        return {who: None for who in scene.cast if not doses[who] or self._work(who, scene, doses[who], scene.start)}

    # One character in one scene

    def _work(self, who: str, scene: Scene, tasks: steps.Tasks, now: int) -> bool:
        """Play a character's steps to the end of a scene, or else stop them at an open check."""
        system, sheet, turn = self.system, self.sheets[who], Turn(scene, now, self._answer)
        if isinstance(scene.event, events.Care) and scene.event.carer:
            turn.carer = self.sheets[scene.event.carer]
        while True:
            self.cause, self.answered = scene.seq, 0
            try:
                after, left = steps.step(system, sheet, tasks, turn)
            except NoRoll as stopped:
                self.stops[who] = Stop(stopped.args[0], tasks, now, self.answered)
                return False
            if left is None:
                self.sheets[who] = after or sheet
                return True
            tasks, now = left, turn.now
            if self.answered:
                self.seen_rolls[who] = self.seen_rolls.get(who, 0) + self.answered
            if after is None:
                self._unused(scene)
            elif after is not sheet:
                if changes := changes_between(sheet, after, now):
                    self._record(who, changes)
                sheet = self.sheets[who] = after

    def _answer(self, check: Check) -> Verdict:
        story = self.story
        seq = story.roll_for(check.key, check.event)
        if seq is None:
            raise NoRoll(check)
        result = Result.of(check, story.event(seq))
        self.meanings.put(seq, result)
        if seq > self.read:
            self.read = seq
        self.answered += not check.hidden
        if check.kind != "period":
            self.cause = seq
        return result.verdict

    def _record(self, who: str, changes: tuple[Change, ...]) -> None:
        self.changes.put(self.cause, (self.changes.get(self.cause) or ()) + changes)
        course = self.courses.get(who, _NO_CHANGES)
        for change in changes:
            course = course.push_front(change)
        self.courses[who] = course


_TOGETHER = (events.Contact, events.Care)
_NOTHING: "Queue[Scene]" = Queue()
_NO_CHANGES: "List[Any]" = List()
_HANDLERS: dict[str, Callable[[Replay, Scene], bool]] = {
    "campaign": Replay._house_rules,
    "settings": Replay._house_rules,
    "disease": Replay._disease,
    "character": Replay._character,
    "character_change": Replay._character_change,
    "reveal": Replay._reveal,
    "time": Replay._pass_time,
    "rest": Replay._pass_time,
    "plan": Replay._plan,
    "halt": Replay._halt,
    "continue": lambda replay, _scene: replay.journey is not None,
    "note": lambda _replay, _scene: True,
    "game_night": lambda _replay, _scene: True,
}
