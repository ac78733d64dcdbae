"""Walks one character through one scene, answering each check with the roll that the story has for it."""

from typing import cast

from msgspec.structs import replace

from diseases.engine import outcomes
from diseases.engine.journal import Journal
from diseases.engine.state import Stop
from diseases.engine.story import Story
from diseases.events import LoggedRoll
from diseases.rules import steps
from diseases.rules.checks import Check, Result, Verdict
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Sheet
from diseases.rules.steps import Progress
from diseases.rules.system import System


class NoRoll(Exception):
    """Raised through a system's step when nothing answers its check."""

    def __init__(self, check: Check) -> None:
        self.check = check


class Walker:
    def __init__(self, system: System, story: Story, journal: Journal, read: int) -> None:
        self.system = system
        self.story = story
        self.journal = journal
        self.read = read  # The highest seq of any roll that has been used.
        # These two are about the step in hand.
        self._cause = 0  # The roll or event that its changes are put down to.
        self._seen_rolls = 0  # How many of its rolls players know of.

    def walk(self, scene: Scene, progress: Progress, carer: Sheet | None = None) -> Sheet | Stop:
        """Give the sheet at the end of the scene, or else the place where a missing roll stops the character."""
        journal = self.journal
        while True:
            self._cause = scene.seq
            self._seen_rolls = 0
            times_asked = journal.times_asked
            try:
                after = steps.step(self.system, scene, progress, self._answer, carer)
            except NoRoll as missing:
                journal.times_asked = times_asked  # The whole step will be run again.
                return Stop(missing.check, progress, self._seen_rolls)
            if after.finished:
                self.finish(scene, after.sheet)
                return after.sheet
            self._record(scene, progress, after)
            progress = after

    def finish(self, scene: Scene, sheet: Sheet) -> None:
        """A character has got to the end of a scene."""
        if sheet.immunities:
            self.journal.record(outcomes.lapsed_immunities(scene, self.journal.next_step(sheet.id), sheet))

    def _record(self, scene: Scene, before: Progress, after: Progress) -> None:
        journal = self.journal
        who = after.sheet.id
        if self._seen_rolls:
            journal.seen_rolls[who] = journal.seen_rolls.get(who, 0) + self._seen_rolls
        if after.unused:
            journal.mark_unused(scene)
        else:
            journal.record(outcomes.of_step(self.system, scene, self._cause, journal.next_step(who), before, after))

    def _answer(self, check: Check) -> Verdict:
        check = self._numbered(check)
        seq = self.story.roll_for(check.name, check.event)
        if seq is None:
            raise NoRoll(check)
        result = Result.of(check, cast("LoggedRoll", self.story.event(seq)))
        self.journal.meanings.put(seq, result)
        if seq > self.read:
            self.read = seq
        if not check.hidden:
            self._seen_rolls += 1
        if not check.kind.by_server:
            self._cause = seq
        return result.verdict

    def _numbered(self, check: Check) -> Check:
        """No two checks share a name, and so no two share a roll: the second gets "#2", and so on.

        The count leaves the dice and edge out, so that a repair which changes those of one check renumbers no other.
        """
        journal = self.journal
        key = f"{check.character}/{check.disease}/{check.kind.name}/{check.occasion}"
        number = (journal.times_asked.get(key) or 0) + 1
        journal.times_asked = journal.times_asked.insert(key, number)
        return check if number == 1 else replace(check, occasion=f"{check.occasion}#{number}")
