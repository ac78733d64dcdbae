"""Walks one character through one scene, answering each check with the roll that the story has for it."""

from collections.abc import Collection

from msgspec.structs import replace

from diseases.engine import outcomes
from diseases.engine.journal import Journal, Step
from diseases.engine.log import between
from diseases.engine.outcomes import Move
from diseases.engine.state import Stop
from diseases.engine.story import Story
from diseases.events import Reveal
from diseases.rules import steps
from diseases.rules.checks import Check, Result, Verdict
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Sheet
from diseases.rules.steps import Progress
from diseases.rules.system import System
from diseases.rules.turn import Hurt


class NoRoll(Exception):
    """Raised through a system's step when nothing answers its check."""

    def __init__(self, check: Check) -> None:
        self.check = check


class Revealed(Exception):
    """Raised through a step whose roll was made after the GM had named an illness that the step has not heard of."""

    def __init__(self, seq: int, sheet: Sheet) -> None:
        self.seq = seq
        self.sheet = sheet


class Walker:
    def __init__(self, system: System, story: Story, journal: Journal, read: int) -> None:
        self.system = system
        self.story = story
        self.journal = journal
        self.read = read  # The highest seq of any roll that has been read.
        # The rest are about the step in hand.
        self._scene: Scene
        self._sheet: Sheet
        self._cause = 0  # The roll or event that its outcomes are put down to.
        self._seen_rolls = 0  # How many of its rolls players know of.
        self._used: tuple[int, ...] = ()  # Its rolls so far.
        self._used_before: Collection[int] = ()  # Those that it had used when it stopped, if it is being run again.

    def walk(self, scene: Scene, progress: Progress, carer: Sheet | None, used: Collection[int] = ()) -> Sheet | Stop:
        """Give the sheet at the end of the scene, or else the place where a missing roll stops the character."""
        system = self.system
        journal = self.journal
        who = progress.sheet.id
        self._scene = scene
        self._used_before = used
        while True:
            self._sheet = progress.sheet
            self._cause = scene.seq
            self._seen_rolls = 0
            self._used = ()
            hurts: list[Hurt] = []
            try:
                after = steps.step(system, scene, progress, self._answer, carer, hurts)
            except NoRoll as missing:
                return Stop(missing.check, progress, self._used, self._seen_rolls)
            except Revealed as reveal:
                named = replace(progress, sheet=reveal.sheet)
                journal.record(
                    who, reveal.seq, Step(Move(system, scene, reveal.seq, journal.next_step(who), progress, named))
                )
                progress = named
                self._used_before = (*self._used_before, *self._used)
                continue
            if after.finished:
                if after.sheet.immunities or after.sheet.modifiers:
                    self.note_lapses(scene, after.sheet)
                return after.sheet
            self._used_before = ()
            if self._seen_rolls:
                journal.seen_rolls[who] = journal.seen_rolls.get(who, 0) + self._seen_rolls
            if after.unused:
                journal.mark_unused(scene)
            move = Move(system, scene, self._cause, journal.next_step(who), progress, after, hurts or ())
            journal.record(who, self._cause, Step(move))
            progress = after

    def note_lapses(self, scene: Scene, sheet: Sheet) -> None:
        """For a character who has got to the end of a scene."""
        if lapses := outcomes.lapses(scene, self.journal.next_step(sheet.id), sheet):
            self.journal.record(sheet.id, scene.seq, Step(tuple(lapses)))

    def _answer(self, check: Check) -> Verdict:
        name = check.name
        if self._is_taken(name):
            check = self._numbered(check)
            name = check.name
        seq = self.story.roll_for(name, check.event)
        if seq is None:
            raise NoRoll(check)
        if seq > self.read:
            self.read = seq  # Even if a reveal then makes it needless, since it is why the reveal is heard of.
        if seq > check.event + 1 and self.story.log.reveals and self._scene.keeps_secrets and not check.hidden:
            self._hear_of_reveals(check, seq)
        result = Result.of(check, self.story.event(seq))  # type: ignore[arg-type]  # It was found among the rolls.
        self.journal.meanings.put(seq, result)
        self._used += (seq,)
        if not check.hidden:
            self._seen_rolls += 1
        if not check.kind.by_server:
            self._cause = seq
        return result.verdict

    def _hear_of_reveals(self, check: Check, roll: int) -> None:
        """A reveal never queues: a roll that is made after it is made knowing, though its check fell before it."""
        for seq in between(self.story.log.reveals, check.event, roll):
            event = self.story.event(seq)
            if seq not in self.story.undone and isinstance(event, Reveal):
                infection = self._sheet.infection(event.disease) if event.character == check.character else None
                if infection and not infection.named:
                    raise Revealed(seq, steps.reveal(self.system, self._sheet, event.disease) or self._sheet)

    def _is_taken(self, name: str) -> bool:
        """Whether an earlier check had this name. If one did it has a roll, or its character would not be here."""
        for seq in self.story.log.rolls.get(name, ()):
            if self.journal.meanings.get(seq) is not None and (seq in self._used or seq not in self._used_before):
                return True
        return False

    def _numbered(self, check: Check) -> Check:
        """No two checks share a name, and so no two share a roll: the second gets "#2", and so on."""
        number = 2
        while self._is_taken(f"{check.name}#{number}"):
            number += 1
        return replace(check, occasion=f"{check.occasion}#{number}")
