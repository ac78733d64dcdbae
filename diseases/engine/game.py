"""A campaign as it was known just after some event: its story, its state, and what everything meant."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from hashlib import blake2s
from itertools import islice, takewhile
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from diseases import events
from diseases.engine.journal import Journal
from diseases.engine.log import SERVER, Log
from diseases.engine.outcomes import Outcome
from diseases.engine.replay import Checkpoint, Replay
from diseases.engine.state import State, first
from diseases.engine.story import Story
from diseases.rules import steps
from diseases.rules.checks import Check, CheckName, Result
from diseases.rules.scenes import Scene
from diseases.rules.sheets import Profile, Sheet
from diseases.rules.system import System
from diseases.values.durations import DAY

Status = Literal["applied", "waiting", "unused", "undone"]
# Events between checkpoints. A checkpoint copies the roster, so a large one spaces them further.
CHECKPOINT_GAP = 96
GAP_PER_CHARACTER = 4
# Far back they are sparse, since a repair there must replay all that follows anyway.
WIDEST_GAP = 4096


class Game(Struct, frozen=True, eq=False, dict=True):
    """What every open page asks of it is worked out once."""

    system: System
    story: Story
    checkpoints: tuple[Checkpoint, ...]
    tip: Checkpoint

    @classmethod
    def start(cls, system: System) -> Game:
        nothing = Checkpoint(State(settings=system.settings))
        return cls(system, Story(Log()), (nothing,), nothing)

    @classmethod
    def going_on_from(cls, system: System, state: State) -> Game:
        """With a log of its own and no past. Nobody in the state may be waiting."""
        start = Checkpoint(state)
        return cls(system, Story(Log()), (start,), start)

    def at(self, head: int) -> Game:
        """The same campaign just after another event, later or earlier, replaying as little as it can."""
        if head == self.head:
            return self
        kept = self._checkpoints_kept(head)
        checkpoints = self.checkpoints[:kept]
        tip = self.tip if kept is None else checkpoints[-1]
        story = self.story.at(head)
        while _is_out_of_date(tip.state, story):
            checkpoints = tuple(one for one in checkpoints if one is not tip)
            tip = checkpoints[-1]
        return self._replayed(story, list(checkpoints), tip)

    def distance_to(self, head: int) -> int:
        """About how many events `at` would replay."""
        kept = self._checkpoints_kept(head)
        return head - (self.tip if kept is None else self.checkpoints[kept - 1]).position

    def settled_as_at(self, head: int) -> int:
        """The seq up to which every event came to just what it does at another head."""
        shared = self.checkpoints[: self._checkpoints_kept(head)]
        return next((one.position for one in reversed(shared) if one.state.is_settled), 0)

    def _checkpoints_kept(self, head: int) -> int | None:
        """How many have read nothing that is different at another head, or not there. None if even the tip has not."""
        spoilt = self.log.first_to_differ(self.head, head)
        return None if self.tip.read < spoilt else bisect_left(self.checkpoints, spoilt, key=lambda kept: kept.read)

    def _replayed(self, story: Story, checkpoints: list[Checkpoint], start: Checkpoint) -> Game:
        replay = Replay(self.system, story, start)
        replay.dispatcher.catch_up()
        due = _next_checkpoint(checkpoints[-1], story.head)
        for place in story.places(after=start.position):
            if place > due:
                checkpoints.append(replay.checkpoint(place - 1))
                replay = Replay(self.system, story, checkpoints[-1])
                due = _next_checkpoint(checkpoints[-1], story.head)
            for seq in story.standing_at(place):
                replay.play(seq)
        tip = replay.checkpoint(story.head)
        if story.head >= due:
            checkpoints.append(tip)
        return Game(self.system, story, tuple(checkpoints), tip)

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

    @cached_property
    def era(self) -> object:
        """Equal for two games if the later has only played on: the past, the house rules and all names are the same."""
        state = self.state
        rewrites = bisect_right(self.log.rewrites, self.head)
        replays_a_contact = self.head if state.unsettled else None
        retired = [who for who, sheet in state.sheets.items() if sheet.retired]
        shown = [order.name for order in state.town.groups.values() if order.shown]
        people = (state.profiles, shown, retired)
        return (self.log, rewrites, replays_a_contact, state.revision, state.settings, state.library, people)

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

    def main_group(self) -> str:
        """That of the party which the display and the recap follow: no group or, if all are in one, the first's."""
        groups = [profile.group for profile in self.state.profiles.values()]
        return "" if "" in groups or not groups else groups[0]

    def party(self, own: Collection[str] = ()) -> list[str]:
        """A player's characters, and those who share a group with one. With none, the `main_group`."""
        profiles = self.state.profiles
        groups = {profiles[who].group for who in own if who in profiles} if own else {self.main_group()}
        if len(groups) == 1:
            members = self._members.get(groups.pop(), [])
        else:
            members = [who for who, profile in profiles.items() if profile.group in groups]
        sheets = self.state.sheets
        return [who for who in members if who in own or not sheets[who].retired]

    @cached_property
    def _members(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for who, profile in self.state.profiles.items():
            found[profile.group].append(who)
        return found

    @cached_property
    def shown(self) -> list[str]:
        state = self.state
        if not any(order.shown for order in state.town.groups.values()):
            return []
        return [
            who
            for who, one in state.profiles.items()
            if state.town.is_shown(one.group) and not state.sheets[who].retired
        ]

    def is_shown(self, who: str) -> bool:
        """Whether they are in a group that the GM has shown to the players."""
        profile = self.state.profiles.get(who)
        return profile is not None and self.state.town.is_shown(profile.group)

    def profile_in(self, scene: Scene, who: str) -> Profile | None:
        """Their name and group as that event found them."""
        return cast("Mapping[str, Profile]", scene.everyone).get(who)

    def players(self, linked: Collection[str]) -> set[str]:
        """The players' characters: those whom a link holds, and those in a party who are not one of a crowd."""
        profiles = self.state.profiles
        in_parties = {*self.party(), *self.party(linked)}
        return {who for who in in_parties if who in linked or not profiles[who].is_extra}

    # Checks

    def checks(self) -> list[Check]:
        """The open ones, in roster order."""
        state = self.tip.state
        if not state.stops:
            return []
        return [self._as_known(state.stops[who].check) for who in state.sheets if who in state.stops]

    def _as_known(self, check: Check) -> Check:
        if check.about and check.about.seen and check.disease in self.state.revealed.get(check.character, ()):
            return replace(check, about=replace(check.about, named=True))
        return check

    def check_id(self, check: Check) -> str:
        """An open check's public name, made only of what its player can see."""
        stop = self.tip.state.stops[check.character]
        illness = stop.check.about.public_id if stop.check.about else ""
        number = self.journal.seen_rolls.get(check.character, 0) + stop.answered
        seen = f"{check.character}/{check.kind.name}/{illness}/{check.dice}{check.edge or ''}/{check.at}/{number}"
        return f"{check.roller}.{blake2s(seen.encode(), digest_size=6).hexdigest()}"

    def is_servers(self, check: Check) -> bool:
        """Whether the server rolls this check at once."""
        if check.hidden:
            return True
        automatic = check.kind.by_server or self.tip.state.profiles[check.roller].auto_roll
        # A GM who undoes such a roll means to decide it.
        return automatic and not self.story.taken_back(check.name, check.event)

    def backlog(self) -> list[Check]:
        """The server's checks that were too many for the action in which they opened."""
        return [check for check in self.checks() if self.is_servers(check)]

    def rerollable(self, roller: str) -> Result | None:
        """A character's latest roll that their player knows of, unless it is a reroll or time has passed since.

        A plan that went on by itself does not count, or it would take the chance away at once.
        """
        for seq in self.since_the_gm_passed_time():
            result = self.result(seq)
            if result is None or result.check.roller != roller:
                continue
            if not (result.check.hidden or result.roll.hidden or result.check.kind.by_server):
                return None if result.roll.reroll else result
        return None

    def since_the_gm_passed_time(self) -> Iterator[int]:
        """Newest first. Time that the GM asked for counts from when they asked, once any of it has passed."""
        has_passed = False
        for seq in range(self.head, 0, -1):
            scene = self.scene(seq)
            if scene and isinstance(scene.event, events.Stretch | events.Plan | events.Continue):
                has_passed = has_passed or isinstance(scene.event, events.Stretch)
                if has_passed and self.log[seq].author != SERVER:
                    return
            yield seq

    def replacement(self, seq: int) -> int | None:
        """The later roll that counts for the same check in this one's place."""
        roll = self.log[seq].event
        if not isinstance(roll, events.LoggedRoll):
            return None
        later = self.story.roll_for(roll.answers, seq)
        result = self.result(later) if later else None
        # If the check falls in an event that is newer than this roll, the two were never rivals.
        return later if result and result.check.event < seq else None

    def is_rerolled(self, seq: int) -> bool:
        later = self.replacement(seq)
        return later is not None and bool(getattr(self.log[later].event, "reroll", False))

    def is_on_hold(self, seq: int) -> bool:
        """Whether an unused roll was made further on in the story than its character has now got, and so may count."""
        roll = self.log[seq].event
        if not isinstance(roll, events.LoggedRoll) or self.status(seq) != "unused" or self.replacement(seq):
            return False
        queue = self.state.queues.get(roll.patient)
        made_in = self.scene_at(seq)
        if queue is None or made_in is None or first(queue).order > made_in.order:
            return False
        # Its name holds the event that called for it or began its infection. With that undone it cannot count again.
        occasion = CheckName.parse(roll.answers).occasion_event
        return occasion is None or self.scene(occasion) is not None

    # Events

    def action(self, seq: int) -> range:
        return self.log.action(seq, self.head)

    def legs(self, plan: int) -> tuple[int, ...]:
        """The `continue` events that carried a plan on."""
        later = self.journal.plans.within(range(plan, self.head + 1))
        own = (seq for seq, its_plan in later.items() if its_plan == plan)
        return tuple(sorted(seq for seq in own if isinstance(self.log[seq].event, events.Continue)))

    def plan_behind(self, seq: int) -> int | None:
        """The plan whose doing this event is."""
        leg = self.log.leg_of(seq)
        return (self.journal.plans.get(leg) or leg) if leg else None

    def scene(self, seq: int) -> Scene | None:
        meaning = self.tip.journal.meanings.get(seq)
        return meaning if isinstance(meaning, Scene) else None

    def latest(self, type_: str) -> Scene | None:
        """Of those that the state keeps track of."""
        return self.scene(self.state.latest.get(type_, 0))

    def result(self, seq: int) -> Result | None:
        meaning = self.tip.journal.meanings.get(seq)
        return meaning if isinstance(meaning, Result) else None

    def scene_at(self, seq: int) -> Scene | None:
        """An event's own scene or, for one that has none, the last in the story that was logged before it."""
        return self.scene(seq) or next(self._scenes_back_from(seq), None)

    def is_backdated(self, seq: int) -> bool:
        """Whether it was put in before game time that had already passed. Hidden events take none."""
        scene = self.scene(seq)
        if scene is None or scene.event.before is None:
            return False
        return any(scene.end < logged_before.end for logged_before in islice(self._scenes_back_from(seq), 1))

    def scenes(self) -> Iterator[Scene]:
        """The whole story, in order."""
        for place in self.story.places(after=0):
            yield from filter(None, map(self.scene, self.story.standing_at(place)))

    def outcomes(self, seq: int) -> list[Outcome]:
        """What an event or roll did that is worth a sentence."""
        return sorted(self.journal.outcomes_of(seq), key=lambda outcome: (outcome.at, outcome.character))

    def course(self, who: str) -> list[Outcome]:
        """All that has happened to a character, in story order."""
        steps = reversed(list(self.journal.steps.get(who, ())))
        return [outcome for step in steps for outcome in step.outcomes()]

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
            return "applied" if self.sheet(meaning.event.character).has(meaning.event.disease) else "unused"
        return "waiting"

    def waits_for(self, who: str, scene: Scene) -> bool:
        queue = self.tip.state.queues.get(who)
        if queue is None or who not in scene.cast:
            return False
        if isinstance(scene.event, events.Stretch) and scene.event.in_parts:
            return first(queue).start < scene.end
        return first(queue).order <= scene.order

    def time_of(self, seq: int) -> int:
        """The game time of an event: that of its check or scene, or else the clock when it was logged."""
        if result := self.result(seq):
            return result.check.at
        if scene := self.scene(seq):
            return scene.start
        return next((earlier.end for earlier in self._scenes_back_from(seq)), 0)

    @cached_property
    def care_tried(self) -> list[events.Care]:
        """Since game time last passed."""
        found = []
        for scene in self._scenes_back_from(self.head):
            if isinstance(scene.event, events.Stretch):
                break
            if isinstance(scene.event, events.Care):
                found.append(scene.event)
        return found

    def patients_today(self, carer: str) -> set[str]:
        """Those outside their own group whom a carer has tended since morning."""
        state = self.state
        today = (scene.event for scene in self.scenes_since(state.clock - state.clock % DAY - 1))
        tended = {event.character for event in today if isinstance(event, events.Care) and event.carer == carer}
        return {
            who for who in tended if who in state.profiles and state.profiles[who].group != state.profiles[carer].group
        }

    def may_tend(self, carer: str, patient: str) -> bool:
        """Whether a player's character has time today for someone of a group that is shown."""
        tended = self.patients_today(carer)
        return patient in tended or len(tended) < self.state.settings.patients_a_day

    def scenes_since(self, time: int | None) -> Iterator[Scene]:
        """Those that began after a game time, or all, from the last that was logged back."""
        return takewhile(lambda scene: time is None or scene.start > time, self._scenes_back_from(self.head))

    def _scenes_back_from(self, seq: int) -> Iterator[Scene]:
        happenings = self.log.happenings
        for index in reversed(range(bisect_right(happenings, seq))):
            if scene := self.scene(happenings[index]):
                yield scene


def _is_out_of_date(state: State, story: Story) -> bool:
    """Whether someone whom a secret contact did not wait for now has their roll."""
    checks = (state.stops[who].check for who in state.unsettled if who in state.stops)
    return any(story.roll_for(check.name, check.event) for check in checks)


def _next_checkpoint(last: Checkpoint, head: int) -> int:
    far_back = min((head - last.position) // 8, WIDEST_GAP)
    return last.position + max(CHECKPOINT_GAP, GAP_PER_CHARACTER * len(last.state.profiles), far_back)
