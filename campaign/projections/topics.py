"""Which events are about a character or a disease: those that name it, and those that changed it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice

from diseases import events
from diseases.engine.game import Game
from diseases.engine.hindsight import Hindsight, Touch
from diseases.events import Event


class Topic:
    """A character, a disease, or that character's dealings with that disease."""

    def __init__(self, game: Game, hindsight: Hindsight, character: str = "", disease: str = "") -> None:
        self._game = game
        self._hindsight = hindsight
        self._character = character
        self._disease = disease
        self._in_story = self._find_in_story()

    def covers(self, character: str, disease: str) -> bool:
        return self._character in ("", character) and self._disease in ("", disease)

    def includes(self, seq: int) -> bool:
        """A repair or a note is also about whatever its target is about."""
        story = self._game.story
        chain = [seq]
        while isinstance(event := story.event(chain[-1]), events.Repair | events.Note) and event.event:
            chain.append(event.event)
        # Looking back costs a replay, so it comes last.
        return any(map(self._is_about_it_now, chain)) or any(map(self._was_about_it, chain))

    def _find_in_story(self) -> set[int]:
        """The events and rolls that changed it, as the story now goes."""
        game = self._game
        found = {check.event for check in game.checks() if self.covers(check.character, check.disease or "")}
        for outcome in game.journal.course(self._character) if self._character else game.journal.everything():
            if self._disease in ("", outcome.disease):
                found.add(outcome.scene.seq)
                found.add(outcome.cause)
        if self._character and self._disease:
            found.update(self._passed_on())
        return found | set(filter(None, map(game.plan_behind, found)))

    def _passed_on(self) -> Iterable[int]:
        for outcome in self._game.journal.everything():
            source = outcome.infection.caught_from if outcome.infection else None
            if source and outcome.infection and self.covers(source.character, source.disease):
                yield outcome.infection.origin

    def _is_about_it_now(self, seq: int) -> bool:
        if seq in self._in_story or self._is_named_in(self._game.story.event(seq)):
            return True
        return seq in self._game.story.corrected and self._is_named_in(self._game.log[seq].event)

    def _is_named_in(self, event: Event) -> bool:
        if self._character and self._character not in event.subjects():
            return False
        if not self._disease:
            return True
        if isinstance(event, events.LoggedRoll):
            return self._disease == event.disease
        return self._disease == event.id if isinstance(event, events.Disease) else self._disease in event.diseases()

    def _was_about_it(self, seq: int) -> bool:
        """Whether it changed the topic by changing the past, or had changed it until it was undone."""
        game = self._game
        is_rewrite = game.log.reach(seq) < seq
        if is_rewrite and seq >= self._first_mention and self._any_covered(self._hindsight.impact(game, seq).touches):
            return True
        undo = game.story.undone.get(seq)
        if undo is None or undo < self._first_mention:
            return False
        return self._any_covered(self._hindsight.impact(game, undo).lost.get(seq, ()))

    @cached_property
    def _first_mention(self) -> int:
        """No repair can have touched a disease before anyone could catch it."""
        game = self._game
        for entry in islice(game.log.entries, game.head if self._disease else 0):
            event = entry.event
            corrects_to_it = isinstance(event, events.Correction) and event.changes.get("disease") == self._disease
            if corrects_to_it or event.main_disease() == self._disease:
                return entry.seq
        return game.head + 1 if self._disease else 0

    def _any_covered(self, touches: Iterable[Touch]) -> bool:
        return any(self.covers(touch.character, touch.disease) for touch in touches)
