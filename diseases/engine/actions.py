"""An action: all that one click or request appends, from the declared event to the server's last roll."""

import dataclasses
from collections.abc import Iterable, Sequence
from itertools import islice
from math import inf
from random import Random

from diseases import events
from diseases.engine import plans, validation
from diseases.engine.game import Game
from diseases.engine.log import SERVER, Entry
from diseases.engine.state import Journey
from diseases.events import Event, LoggedRoll, Roll
from diseases.events.errors import Invalid, Pointless
from diseases.rules.checks import Check, CheckName

MOST_EVENTS = 150_000
MOST_ROUNDS = 10_000  # Of rolls one after another, as for one character over a long jump.


class Action:
    """Appends to the game's log as it goes. Whoever starts one must store its entries, or truncate the log."""

    def __init__(self, game: Game, author: str, at: str, chance: Random) -> None:
        self.before = game
        self.game = game
        self.author = author
        self.at = at
        self.chance = chance
        self.rounds = 0

    @property
    def entries(self) -> list[Entry]:
        return self.game.log.entries[self.before.head : self.game.head]

    def play(self, *declared: Event) -> None:
        """Declare events, make the server's rolls, and follow the plan if one was started or continued."""
        for event in declared:
            self.declare(event)
        self._roll_for_server()
        last = declared[-1]
        if isinstance(last, events.Plan):
            self._follow_plan(pausing=True)
        elif isinstance(last, events.Continue):
            self._follow_plan(pausing=not last.roll)

    def declare(self, event: Event) -> None:
        """Append one event and nothing else, as a preview does."""
        before = self.game
        if isinstance(event, Roll):
            event = self._logged(event, self._check_for(event))
        validation.check_before(before, event)
        self._append([event], self.author)
        validation.check_after(before, self.game)

    def roll_all(self) -> None:
        """Roll every open check, and those that follow from them."""
        if not self.game.state.stops:
            raise Pointless("No check is open.")
        # It stops short of the limit rather than failing, or a long enough backlog could never be cleared.
        self._roll_everything(MOST_ROUNDS // 2)

    def roll_again(self, seq: int, reason: str) -> None:
        """Take a roll back and have the server make it afresh."""
        roll = validation.check_counts(self.game, seq)
        self.declare(events.Undo(event=seq, reason=reason))
        faces = self._throw(CheckName.parse(roll.answers), roll)
        self._append([dataclasses.replace(roll, dice=faces, total=None, typed=None, reroll=None)], self.author)
        self._roll_for_server()

    def _append(self, new: Iterable[Event], author: str) -> None:
        log = self.game.log
        first = self.before.head + 1
        log.extend(Entry(seq, first, author, self.at, event) for seq, event in enumerate(new, len(log) + 1))
        if len(log) - self.before.head > MOST_EVENTS:
            raise Invalid(f"One action can cause {MOST_EVENTS:,} rolls at most. Pass less time at once.")
        self.game = self.game.at(len(log))

    # Rolls

    def _check_for(self, roll: Roll) -> Check:
        if roll.roller not in self.game.state.sheets:
            raise Invalid("check: there is no such check. Take its id from the state.")
        if roll.reroll:
            return self._check_to_reroll(roll)
        for check in self.game.checks():
            if check.roller == roll.roller and self.game.check_id(check) == roll.check:
                return check
        raise Pointless("That check is no longer open: it has been rolled already, or was taken back.")

    def _check_to_reroll(self, roll: Roll) -> Check:
        if not self.game.state.settings.rerolls:
            raise Pointless("Rerolls are switched off in the house rules.")
        latest = self.game.rerollable(roll.roller)
        if latest is None or latest.roll.check != roll.check:
            raise Pointless("Only a character's latest roll can be rerolled, once, and before time passes.")
        return latest.check

    def _logged(self, roll: Roll, check: Check) -> LoggedRoll:
        if check.edges and not check.edge:
            # The check's own sources cancel, so one more cannot give it an edge.
            roll = dataclasses.replace(roll, edge=None)
        name = CheckName.parse(check.name)
        validation.check_roll(self.game, roll, name)
        return LoggedRoll(
            check=roll.check,
            dice=roll.dice if roll.has_result else self._throw(name, roll),
            total=roll.total,
            edge=roll.edge,
            bonus=roll.bonus or None,
            note=roll.note or None,
            reroll=roll.reroll or None,
            answers=check.name,
            typed=roll.has_result or None,
            hidden=check.hidden or None,
        )

    def _throw(self, check: CheckName, roll: Roll) -> tuple[int, ...]:
        return check.dice.throw(self.chance, check.edge_with(roll))

    def _roll(self, checks: list[Check], author: str) -> None:
        self.rounds += 1
        if self.rounds > MOST_ROUNDS:
            raise Invalid(f"One action can cause {MOST_ROUNDS:,} rolls in a row at most. Pass less time at once.")
        rolls = [
            LoggedRoll(
                check=self.game.check_id(check),
                dice=check.dice.throw(self.chance, check.edge),
                answers=check.name,
                hidden=check.hidden or None,
            )
            for check in checks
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
        while (journey := self.game.state.journey) and not self.game.state.stops:
            before = self.game
            self._append(self._next_steps(journey), self.author)
            settle()
            if pausing and self._alarmed_since(before):
                return

    def _next_steps(self, journey: Journey) -> Sequence[Event]:
        system = self.game.system
        state = self.game.state
        if care := plans.next_care(system, journey.plan, state.sheets, set(self.game.care_tried())):
            return care
        has_met = isinstance(self.game.last_planned(), events.Contact)
        if not has_met and (contacts := plans.meetings(system, journey.plan, state, self.chance)):
            return contacts
        return [plans.next_stretch(system, journey, state.settings, state.clock)]

    def _alarmed_since(self, before: Game) -> bool:
        """Whether a player's character has visibly fallen ill or worsened."""
        for who, course in self.game.journal.courses.items():
            if self.game.state.profiles[who].auto_roll:
                continue
            added = len(course) - len(before.journal.courses.get(who, ()))
            if any(outcome.alarming for outcome in islice(course, added)):
                return True
        return False
