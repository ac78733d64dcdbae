"""A campaign as it was known just after some event: its story, its state, and what everything meant."""

from bisect import bisect_left, bisect_right
from hashlib import blake2s
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from diseases import events, steps
from diseases.checks import Check, Result
from diseases.journal import Change, Journal
from diseases.log import Log, between
from diseases.replay import Checkpoint, Replay
from diseases.scenes import Scene
from diseases.sheets import Sheet
from diseases.state import State, first
from diseases.story import Story
from diseases.system import AnySystem

Status = Literal["applied", "waiting", "unused", "undone"]
# Events between checkpoints. A checkpoint copies the roster, so a large one spaces them further.
CHECKPOINT_GAP = 96
GAP_PER_CHARACTER = 4


class Game(Struct, frozen=True, eq=False):
    system: AnySystem
    story: Story
    checkpoints: tuple[Checkpoint, ...]
    tip: Checkpoint

    @classmethod
    def start(cls, system: AnySystem) -> "Game":
        nothing = Checkpoint(State(system.settings))
        return cls(system, Story(Log()), (nothing,), nothing)

    def at(self, head: int) -> "Game":
        """The same campaign just after another event, later or earlier, replaying as little as it can."""
        if head == self.head:
            return self
        log = self.log
        revisions = between(log.revisions, *sorted((head, self.head)))
        spoilt = min([head + 1, *map(log.reach, revisions)])
        checkpoints, tip = self.checkpoints, self.tip
        if tip.read >= spoilt:
            checkpoints = checkpoints[: bisect_left(checkpoints, spoilt, key=lambda kept: kept.read)]
            tip = checkpoints[-1]
        story = self.story.at(head)
        replay, made, last = Replay(self.system, story, tip), [], checkpoints[-1].position
        replay.catch_up()
        for place, seqs in story.happenings(after=tip.position):
            if _time_for_checkpoint(replay, place - 1 - last):
                made.append(replay.checkpoint(last := place - 1))
                replay = Replay(self.system, story, made[-1])
            for seq in seqs:
                replay.play(seq)
        tip = replay.checkpoint(head)
        if _time_for_checkpoint(replay, head - last):
            made.append(tip)
        return Game(self.system, story, checkpoints + tuple(made), tip)

    @property
    def log(self) -> Log:
        return self.story.log

    @property
    def head(self) -> int:
        return self.story.head

    @property
    def state(self) -> State:
        return self.tip.state

    @property
    def journal(self) -> Journal:
        return self.tip.journal

    # Characters

    def name(self, who: str) -> str:
        profile = self.tip.state.profiles.get(who)
        return profile.name if profile else who

    def sheet(self, who: str) -> Sheet:
        state = self.tip.state
        sheet = state.sheets[who]
        for disease in state.revealed.get(who, ()):
            sheet = steps.reveal(self.system, sheet, disease) or sheet
        return sheet

    def time_for(self, who: str) -> int:
        """A waiting character has not got as far as the clock."""
        state = self.tip.state
        if who in state.stops:
            return state.stops[who].check.at
        return first(state.queues[who]).start if who in state.queues else state.clock

    # Checks

    def checks(self) -> list[Check]:
        """The open ones, in roster order."""
        state = self.tip.state
        return [self._as_known(state.stops[who].check) for who in state.sheets if who in state.stops]

    def _as_known(self, check: Check) -> Check:
        if check.about and check.about.seen and check.disease in self.state.revealed.get(check.character, ()):
            return replace(check, about=replace(check.about, named=True))
        return check

    def check_id(self, check: Check) -> str:
        """An open check's public name, made only of what its player can see."""
        stop = self.tip.state.stops[check.character]
        about = stop.check.about
        illness = "" if about is None else about.disease.id if about.named else about.handle
        number = self.journal.seen_rolls.get(check.character, 0) + stop.answered
        seen = f"{check.character}/{check.kind}/{illness}/{check.dice}/{check.at}/{number}"
        return f"{check.roller}.{blake2s(seen.encode(), digest_size=6).hexdigest()}"

    def is_servers(self, check: Check) -> bool:
        """Whether the server rolls this check at once."""
        if check.hidden:
            return True
        # A GM who undoes a villager's roll means to decide it.
        return self.tip.state.profiles[check.roller].auto_roll and not self.story.taken_back(check.key, check.event)

    def rerollable(self, roller: str) -> Result | None:
        """A character's latest roll that their player knows of, unless it is a reroll or time has passed since."""
        for seq in range(self.head, 0, -1):
            result, scene = self.result(seq), self.scene(seq)
            if scene and isinstance(scene.event, events.Passing):
                break
            if result and result.check.roller == roller and not (result.check.hidden or result.roll.hidden):
                return None if result.roll.reroll else result
        return None

    def is_rerolled(self, seq: int) -> bool:
        roll = self.log[seq].event
        counting = isinstance(roll, events.LoggedRoll) and self.story.roll_for(roll.answers, seq)
        return bool(counting and self.log[counting].event.reroll)

    # Events

    def action(self, seq: int) -> range:
        return self.log.action(seq, self.head)

    def scene(self, seq: int) -> Scene | None:
        meaning = self.tip.journal.meanings.get(seq)
        return meaning if isinstance(meaning, Scene) else None

    def result(self, seq: int) -> Result | None:
        meaning = self.tip.journal.meanings.get(seq)
        return meaning if isinstance(meaning, Result) else None

    def changes(self, seq: int) -> list[Change]:
        """What an event or roll did to anyone's health."""
        return sorted(self.journal.changes.get(seq) or (), key=lambda change: (change.at, change.character))

    def status(self, seq: int) -> Status:
        if seq in self.story.undone:
            return "undone"
        meaning = self.tip.journal.meanings.get(seq)
        if meaning is None:
            return "applied" if isinstance(self.log[seq].event, events.Repair) else "unused"
        if isinstance(meaning, Result):
            return "applied"
        if meaning.unused:
            return "unused"
        if not any(self.waits_for(who, meaning) for who in self.state.queues):
            return "applied"
        if isinstance(meaning.event, events.Reveal):
            return "applied" if self.sheet(meaning.event.character).infection(meaning.event.disease) else "unused"
        return "waiting"

    def waits_for(self, who: str, scene: Scene) -> bool:
        queue = self.tip.state.queues.get(who)
        return queue is not None and first(queue).order <= scene.order and who in scene.cast

    def time_of(self, seq: int) -> int:
        """The game time of an event: that of its check or scene, or else the clock when it was logged."""
        if result := self.result(seq):
            return result.check.at
        if scene := self.scene(seq):
            return scene.start
        happenings = self.log.happenings
        for index in reversed(range(bisect_right(happenings, seq))):
            if scene := self.scene(happenings[index]):
                return scene.end
        return 0

    def attempts(self) -> list[events.Event]:
        """Everything declared since game time last passed."""
        found, happenings = [], self.log.happenings
        for index in reversed(range(bisect_right(happenings, self.head))):
            if scene := self.scene(happenings[index]):
                if isinstance(scene.event, events.Passing):
                    break
                found.append(scene.event)
        return found


def _time_for_checkpoint(replay: Replay, since_last: int) -> bool:
    return since_last >= CHECKPOINT_GAP and since_last >= GAP_PER_CHARACTER * len(replay.sheets)
