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
from diseases.journal import Journal, changes_between
from diseases.refusals import Invalid
from diseases.scenes import Scene, set_scene
from diseases.sheets import Profile, Sheet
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
        self.cause = 0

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
        who, given = scene.event.character, dict(scene.event.given())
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
        tasks = (scene.event,)
        for who, sheet in self.sheets.items():
            if who in self.queues:
                self.queues[who] = self.queues[who].enqueue(scene)
            elif sheet.infections and sheet.stopped is None and not self._work(who, scene, tasks, scene.start):
                self.queues[who] = Queue([scene])
        return True

    def _deliver(self, scene: Scene) -> bool:
        """Hand a scene to those whom it reaches, or say that it makes no sense."""
        event = scene.event
        disease = getattr(event, "disease", None)
        if not scene.cast or (disease is not None and disease not in self.library):
            return False
        if isinstance(event, events.Care) and len(scene.cast) < len(event.names()):
            return False
        finished: Collection[str]
        if isinstance(event, _TOGETHER):
            finished = self._begin(scene) if self.queues.keys().isdisjoint(scene.cast) else ()
        else:
            tasks = steps.tasks_of(self.system, scene)
            finished = {w for w in scene.cast if w not in self.queues and self._work(w, scene, tasks, scene.start)}
        if len(finished) < len(scene.cast):
            for who in scene.cast:
                if who not in finished:
                    self.queues[who] = self.queues.get(who, _NOTHING).enqueue(scene)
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
        sheet, event = self.sheets[who], scene.event
        carer = self.sheets[event.carer] if isinstance(event, events.Care) and event.carer else None
        turn = Turn(scene, now, self._answer, carer)
        while True:
            self.cause, seen_rolls = scene.seq, self.seen_rolls.get(who, 0)
            try:
                stepped = steps.step(self.system, sheet, tasks, turn)
            except NoRoll as stopped:
                # The step will be run again, and its earlier rolls counted again.
                answered, self.seen_rolls[who] = self.seen_rolls.get(who, 0) - seen_rolls, seen_rolls
                self.stops[who] = Stop(stopped.args[0], tasks, now, answered)
                return False
            if stepped is None:
                return True
            (after, tasks), now = stepped, turn.now
            if after is None:
                self._unused(scene)
            elif after is not sheet:
                self._record(sheet, after, now)
                sheet = self.sheets[who] = after

    def _answer(self, check: Check) -> Verdict:
        seq = self.story.roll_for(check.key, check.event)
        if seq is None:
            raise NoRoll(check)
        result = Result.of(check, self.story.event(seq))
        self.meanings.put(seq, result)
        if seq > self.read:
            self.read = seq
        if not check.hidden:
            self.seen_rolls[check.character] = self.seen_rolls.get(check.character, 0) + 1
        if check.kind != "period":
            self.cause = seq
        return result.verdict

    def _record(self, before: Sheet, after: Sheet, now: int) -> None:
        if changes := changes_between(before, after, now):
            self.changes.put(self.cause, (*(self.changes.get(self.cause) or ()), *changes))
            course = self.courses.get(after.id, _NO_CHANGES)
            for change in changes:
                course = course.push_front(change)
            self.courses[after.id] = course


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
