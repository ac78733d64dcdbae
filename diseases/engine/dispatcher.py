"""Hands each scene to the characters whom it reaches, and queues it for those who are waiting on a roll.

A character goes as far as the rolls allow and then waits, so the result is the same whether the rolls are all there
from the start or arrive one by one.
"""

from collections.abc import Collection

from rpds import Queue

from diseases import events
from diseases.engine.state import State, Stop, first
from diseases.engine.walker import Walker
from diseases.rules import contagion, steps
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Sheet
from diseases.rules.steps import Progress, Tasks

# These need all of their cast at once. Any other scene reaches each character separately.
_JOINT = (events.Contact, events.Care)
_EMPTY: Queue[Scene] = Queue()


class Dispatcher:
    """A working copy of the characters' part of a state."""

    def __init__(self, state: State, walker: Walker) -> None:
        self.walker = walker
        self.system = walker.system
        self.sheets = dict(state.sheets)
        self.stirring = set(state.stirring)
        self.queues = dict(state.queues)
        self.stops = dict(state.stops)
        self.revealed = state.revealed
        self.unsettled = state.unsettled

    # New scenes

    def deliver(self, scene: Scene) -> None:
        if isinstance(scene.event, _JOINT):
            all_free = self.queues.keys().isdisjoint(scene.cast)
            through = self._play_jointly(scene) if all_free else self._play_without_those_waiting(scene)
            for who in scene.cast:
                if who not in through:
                    self._enqueue(who, scene)
            return
        tasks = steps.tasks_of(self.system, scene)
        for who in scene.cast:
            if who in self.queues or not self._play(who, scene, tasks):
                self._enqueue(who, scene)

    def pass_time(self, scene: Scene) -> None:
        """The same as `deliver`, but quick for the many to whom nothing happens."""
        system = self.system
        free = [who for who in self.stirring if who not in self.queues]
        for who in self.queues:
            self._enqueue(who, scene)
        for who in free:
            sheet = self.sheets[who]
            if sheet.stopped is None and sheet.feels_time():
                moment = system.due(sheet, scene, scene.start)
                if moment is not None and moment <= scene.end:
                    if not self._play(who, scene, ()):
                        self._enqueue(who, scene)
                    continue
                self.sheets[who] = system.spend(sheet, scene)
            if sheet.immunities or sheet.modifiers:
                self.walker.note_lapses(scene, sheet)

    def put(self, sheet: Sheet) -> None:
        self.sheets[sheet.id] = sheet
        if sheet.is_stirring():
            self.stirring.add(sheet.id)
        else:
            self.stirring.discard(sheet.id)

    def show_early(self, reveal: events.Reveal) -> None:
        """A reveal takes its turn like any event, which keeps replay independent of when rolls arrive.

        This lets it show meanwhile.
        """
        who = reveal.character
        if who in self.queues:
            self.revealed = {**self.revealed, who: (*self.revealed.get(who, ()), reveal.disease)}

    def _enqueue(self, who: str, scene: Scene) -> None:
        self.queues[who] = self.queues.get(who, _EMPTY).enqueue(scene)

    # Queued scenes

    def catch_up(self) -> None:
        """Let everyone whose open check now has a roll go on as far as they can."""
        story = self.walker.story
        ready = [who for who, stop in self.stops.items() if story.roll_for(stop.check.name, stop.check.event)]
        while ready:
            who = ready.pop()
            if who not in self.queues:
                continue
            for freed in self._go_on(who):
                self._dequeue(freed)
                ready.append(freed)

    def _go_on(self, who: str) -> Collection[str]:
        """Play the scene at which a character is held, and say who is through with it."""
        scene = first(self.queues[who])
        if who in self.stops:
            stop = self.stops.pop(who)
            if not self._walk(scene, stop.progress, stop.used):
                return ()
            # A carer has been waiting for the patient's check too.
            return scene.cast if isinstance(scene.event, events.Care) else (who,)
        if isinstance(scene.event, _JOINT):
            return self._play_jointly(scene) if self._has_gathered(scene) else ()
        return (who,) if self._play(who, scene, steps.tasks_of(self.system, scene)) else ()

    def _has_gathered(self, scene: Scene) -> bool:
        """Whether all of its cast have got as far as this scene, and none has begun it."""
        return all(first(self.queues[who]) is scene and who not in self.stops for who in scene.cast)

    def _dequeue(self, who: str) -> None:
        queue = self.queues[who]
        if isinstance(first(queue).event, events.Reveal) and who in self.revealed:
            pending = {**self.revealed, who: self.revealed[who][1:]}
            self.revealed = {character: diseases for character, diseases in pending.items() if diseases}
        rest = queue.dequeue()  # type: ignore[call-arg]  # The library's stubs give it an argument.
        if rest:
            self.queues[who] = rest
        else:
            del self.queues[who]

    # Playing

    def _play_without_those_waiting(self, scene: Scene) -> Collection[str]:
        """A contact that players know nothing of holds up nobody. Any other joint scene waits for all of its cast."""
        event = scene.event
        if not (isinstance(event, events.Contact) and ((event.secret and scene.keeps_secrets) or scene.is_by_order)):
            return ()
        self.unsettled = self.unsettled.union(self.queues)
        return self._meet(scene, event, [who for who in scene.cast if who not in self.queues])

    def _play_jointly(self, scene: Scene) -> Collection[str]:
        """Begin a scene for which all its cast are free, and say who is through with it."""
        event = scene.event
        if isinstance(event, events.Care):
            return scene.cast if self._play(event.character, scene, (event,)) else ()
        assert isinstance(event, events.Contact)
        return self._meet(scene, event, scene.cast)

    def _meet(self, scene: Scene, contact: events.Contact, members: Collection[str]) -> Collection[str]:
        doses = contagion.doses(self.system, scene, [self.sheets[who] for who in members], secret=contact.secret)
        through = [who for who in members if not doses[who] or self._play(who, scene, doses[who])]
        return dict.fromkeys(through)  # In order, and quick to search.

    def _play(self, who: str, scene: Scene, tasks: Tasks) -> bool:
        return self._walk(scene, Progress(self.sheets[who], tasks, scene.start))

    def _walk(self, scene: Scene, progress: Progress, used: Collection[int] = ()) -> bool:
        """Say whether the character got to the end of the scene. If not, they now have an open check."""
        who = progress.sheet.id
        event = scene.event
        carer = self.sheets[event.carer] if isinstance(event, events.Care) and event.carer else None
        reached = self.walker.walk(scene, progress, carer, used)
        if isinstance(reached, Stop):
            self.put(reached.progress.sheet)
            self.stops[who] = reached
            return False
        self.put(reached)
        return True
