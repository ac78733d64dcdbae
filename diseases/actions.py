"""An action: all that one click or request appends, from the declared event to the server's last roll."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from math import inf
from random import Random

from diseases import admission, events, plans
from diseases.checks import Check, Key
from diseases.dice import Dice
from diseases.events import Event, LoggedRoll, Roll
from diseases.game import Game
from diseases.log import SERVER, Entry
from diseases.refusals import Invalid, Pointless

MOST_EVENTS = 150_000
MOST_ROUNDS = 10_000  # Of rolls one after another, as for one character over a long jump.


class Action:
    """Appends to the game's log as it goes. Whoever starts one must store its entries, or truncate the log."""

    def __init__(self, game: Game, author: str, at: str, chance: Random) -> None:
        self.before = self.game = game
        self.author, self.at, self.chance = author, at, chance
        self.rounds = 0

    @property
    def entries(self) -> list[Entry]:
        return self.game.log.entries[self.before.head : self.game.head]

    def play(self, *declared: Event) -> None:
        """Declare events, make the server's rolls, and follow the plan if one was started or continued."""
        for event in declared:
            self.declare(event)
        self._roll_for_server()
        if isinstance(declared[-1], events.Plan):
            self._follow_plan(pausing=True)
        elif isinstance(declared[-1], events.Continue):
            self._follow_plan(pausing=not declared[-1].roll)

    def declare(self, event: Event) -> None:
        """Append one event and nothing else, as a preview does."""
        before = self.game
        if isinstance(event, Roll):
            event = self._logged(event, self._check_for(event))
        admission.check_before(before, event)
        self._append([event], self.author)
        admission.check_after(before, self.game)

    def roll_all(self) -> None:
        """Roll every open check, and those that follow from them."""
        if not self.game.state.stops:
            raise Pointless("No check is open.")
        # It stops short of the limit rather than failing, or a long enough backlog could never be cleared.
        self._roll_everything(MOST_ROUNDS // 2)

    def roll_again(self, seq: int, reason: str) -> None:
        """Take a roll back and have the server make it afresh."""
        self.declare(events.Undo(event=seq, reason=reason))
        roll = self.before.story.event(seq)
        if not isinstance(roll, LoggedRoll):
            raise Invalid(f"Event {seq} is not a roll.")
        faces = self._throw(Key.of(roll).dice, roll)
        self._append([replace(roll, dice=faces, total=None, typed=None, reroll=None)], self.author)
        self._roll_for_server()

    def _append(self, new: Iterable[Event], author: str) -> None:
        log, first = self.game.log, self.before.head + 1
        log.extend(Entry(seq, first, author, self.at, event) for seq, event in enumerate(new, len(log) + 1))
        if len(log) - self.before.head > MOST_EVENTS:
            raise Invalid(f"One action can cause {MOST_EVENTS:,} rolls at most. Pass less time at once.")
        self.game = self.game.at(len(log))

    # Rolls

    def _check_for(self, roll: Roll) -> Check:
        roller = roll.roller
        if roller not in self.game.state.sheets:
            raise Invalid("check: there is no such check. Take its id from the state.")
        if roll.reroll:
            return self._check_to_reroll(roll, roller)
        for check in self.game.checks():
            if check.roller == roller and self.game.check_id(check) == roll.check:
                return check
        raise Pointless("That check is no longer open: it has been rolled already, or was taken back.")

    def _check_to_reroll(self, roll: Roll, roller: str) -> Check:
        if not self.game.state.settings.rerolls:
            raise Pointless("Rerolls are switched off in the house rules.")
        latest = self.game.rerollable(roller)
        if latest is None or latest.roll.check != roll.check:
            raise Pointless("Only a character's latest roll can be rerolled, once, and before time passes.")
        return latest.check

    def _logged(self, roll: Roll, check: Check) -> LoggedRoll:
        admission.check_roll(self.game, roll, check.kind, check.dice)
        typed = roll.dice is not None or roll.total is not None
        return LoggedRoll(
            check=roll.check,
            dice=roll.dice if typed else self._throw(check.dice, roll),
            total=roll.total,
            edge=roll.edge,
            bonus=roll.bonus or None,
            note=roll.note or None,
            reroll=roll.reroll or None,
            answers=check.key,
            typed=typed or None,
            hidden=check.hidden or None,
        )

    def _throw(self, dice: Dice, roll: Roll) -> tuple[int, ...]:
        return dice.throw(self.chance) + (dice.throw(self.chance) if roll.edge else ())

    def _roll(self, checks: list[Check], author: str) -> None:
        self.rounds += 1
        if self.rounds > MOST_ROUNDS:
            raise Invalid(f"One action can cause {MOST_ROUNDS:,} rolls in a row at most. Pass less time at once.")
        check_id, chance = self.game.check_id, self.chance
        rolls = [
            LoggedRoll(check=check_id(c), dice=c.dice.throw(chance), answers=c.key, hidden=c.hidden or None)
            for c in checks
        ]
        self._append(rolls, author)

    def _roll_for_server(self) -> None:
        while checks := [check for check in self.game.checks() if self.game.is_servers(check)]:
            self._roll(checks, SERVER)

    def _roll_everything(self, most_rounds: float = inf) -> None:
        self._roll_for_server()
        while self.rounds < most_rounds and (checks := self.game.checks()):
            self._roll(checks, self.author)
            self._roll_for_server()

    # Plans

    def _follow_plan(self, *, pausing: bool) -> None:
        settle = self._roll_for_server if pausing else self._roll_everything
        settle()
        while self.game.state.journey and not self.game.state.stops:
            before = self.game
            self._append(self._next_steps(), self.author)
            settle()
            if pausing and self._alarmed_since(before):
                return

    def _next_steps(self) -> list[Event]:
        system, state, attempts = self.game.system, self.game.state, self.game.attempts()
        assert state.journey
        plan = state.journey.plan
        steps = plans.care(system, plan, state.sheets, {one for one in attempts if isinstance(one, events.Care)})
        if not self._has_met(attempts):
            steps += plans.meetings(system, plan, state.sheets, state.settings, state.clock, self.chance)
        return steps or [plans.passing(system, state.journey, state.settings, state.clock)]

    @staticmethod
    def _has_met(attempts_newest_first: list[Event]) -> bool:
        latest = next((one for one in attempts_newest_first if isinstance(one, events.Contact | events.Plan)), None)
        return isinstance(latest, events.Contact)

    def _alarmed_since(self, before: Game) -> bool:
        """Whether a player's character has visibly fallen ill or worsened."""
        earlier, profiles = before.journal.courses, self.game.state.profiles
        return any(
            change.alarming
            for who, course in self.game.journal.courses.items()
            if not profiles[who].auto_roll
            for change in islice(course, len(course) - len(earlier.get(who, ())))
        )
