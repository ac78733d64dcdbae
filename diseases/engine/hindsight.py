"""Looks back at a campaign as it was known before its repairs. What it works out holds for good, so it is kept.

Hand it only games whose events are all stored, never a preview's.
"""

import threading
from collections.abc import Iterator, Mapping

from msgspec import Struct

from diseases.engine.game import Game
from diseases.engine.journal import are_alike
from diseases.engine.log import between
from diseases.engine.outcomes import Outcome
from diseases.events import LoggedRoll, Repair
from diseases.rules.checks import Result

PAST_VIEWS = 2
RECENT = 1000  # Events. A repair that reaches further back is deep.


class Touch(Struct, frozen=True, gc=False):
    """Says that something about a character changed, and with which disease, if any, that had to do."""

    character: str
    disease: str = ""


class Impact(Struct, frozen=True):
    """What a change to the past did when it was made."""

    touches: frozenset[Touch]
    lost: Mapping[int, set[Touch]]  # For each event that it was aimed at: what that had touched until then.


class Hindsight:
    """A game from before a deep repair is a second copy of the campaign, so one is kept only while it is looked at."""

    def __init__(self) -> None:
        self._past: tuple[Game, ...] = ()
        self._looked_at: set[int] = set()  # The heads of those, since the game last moved on.
        self._first_results: dict[int, Result | None] = {}
        self._impacts: dict[int, Impact] = {}
        self._unweighed: dict[int, tuple[Game, Game]] = {}  # Deep repairs, each with the games before and after it.
        self._weighing = threading.RLock()

    def move_on(self, before: Game, after: Game) -> bool:
        """Say whether there is now something for `catch_up` to do."""
        self._past = tuple(past for past in self._past if past.head in self._looked_at)
        self._looked_at = set()
        if not before.head or not between(after.log.rewrites, before.head, after.head):
            return False
        self._past = (*self._past, before)[-PAST_VIEWS:]
        if after.distance_to(before.head) < RECENT:
            return False
        # History's latest pages will ask these, which are cheap only now.
        for entry in after.log.entries[max(0, before.head - RECENT) : before.head]:
            if isinstance(entry.event, LoggedRoll):
                self.first_result(after, entry.seq)
        self._looked_at = set()
        self._unweighed[after.head] = (before, after)
        return True

    def catch_up(self) -> None:
        """Work out what deep repairs did, and let go of the games that they replaced."""
        with self._weighing:
            while self._unweighed:
                before, after = self._unweighed.pop(min(self._unweighed))
                for seq in between(after.log.rewrites, before.head - RECENT, after.head):
                    if seq not in self._impacts:
                        self._weigh(seq, _nearest([before, after], seq - 1).at(seq - 1), before, after)

    def _weigh(self, seq: int, just_before: Game, *others: Game) -> None:
        self._impacts[seq] = _impact(just_before, _nearest([just_before, *others], seq).at(seq))

    def events_held(self, game: Game) -> int:
        """How many it keeps a second replay of."""
        return sum(game.distance_to(past.head) for past in self._past if past.head <= game.head)

    def at(self, game: Game, head: int) -> Game:
        """The game as it was known just after an earlier event."""
        if head >= game.head:
            return game
        self._looked_at.add(head)
        nearest = _nearest([game, *(past for past in self._past if past.log is game.log)], head)
        if nearest.head != head:
            nearest = nearest.at(head)
            self._past = (*self._past, nearest)[-PAST_VIEWS:]
        return nearest

    def first_result(self, game: Game, seq: int) -> Result | None:
        """What a roll meant when it was made, which holds until the first repair that reaches back to it."""
        if seq not in self._first_results:
            later = between(game.log.rewrites, seq, game.head)
            repair = next((one for one in later if game.log.reach(one) <= seq), None)
            if repair is None:
                return game.result(seq)
            self._first_results[seq] = self.at(game, repair - 1).result(seq)
        return self._first_results[seq]

    def impact(self, game: Game, seq: int) -> Impact:
        """Of one of the log's `rewrites`."""
        if seq not in self._impacts:
            self.catch_up()
        if seq not in self._impacts:
            self._weigh(seq, self.at(game, seq - 1), game)
        return self._impacts[seq]


def _nearest(games: list[Game], head: int) -> Game:
    return min(games, key=lambda game: game.distance_to(head))


def _impact(before: Game, after: Game) -> Impact:
    touches = {*_sheets_that_differ(before, after), *_outcomes_that_differ(before, after)}
    event = after.log[after.head].event
    targets = after.log.targets(after.head, event) if isinstance(event, Repair) else ()
    lost = _touched_by(before, set(targets))
    return Impact(frozenset(touches.union(*lost.values())), lost)


def _sheets_that_differ(before: Game, after: Game) -> Iterator[Touch]:
    old = before.state
    new = after.state
    for who in old.sheets.keys() | new.sheets.keys():
        if who not in old.sheets or who not in new.sheets:
            yield Touch(who)
        elif old.sheets[who] != new.sheets[who]:
            yield Touch(who)
            differing = set(old.sheets[who].infections) ^ set(new.sheets[who].infections)
            yield from (Touch(who, infection.disease.id) for infection in differing)
        elif old.profiles[who] != new.profiles[who] or (who in old.queues) != (who in new.queues):
            yield Touch(who)


def _outcomes_that_differ(before: Game, after: Game) -> Iterator[Touch]:
    old = before.journal
    new = after.journal
    for seq in new.caused.unshared(old.caused):
        if not are_alike(old.caused.get(seq) or (), new.caused.get(seq) or ()):
            differing = _gists(old.outcomes_of(seq)).items() ^ _gists(new.outcomes_of(seq)).items()
            yield from (touch for touch, _gist in differing)


def _gists(outcomes: list[Outcome]) -> dict[Touch, str]:
    """What happened to whom, less what a repair changes without anyone noticing, such as the order of scenes."""
    gists: dict[Touch, str] = {}
    for outcome in outcomes:
        touch = Touch(outcome.character, outcome.disease)
        gists[touch] = f"{gists.get(touch, '')} {outcome.kind} {outcome.at}"
    return gists


def _touched_by(game: Game, seqs: set[int]) -> dict[int, set[Touch]]:
    orders = [scene.order for seq in seqs if (scene := game.scene(seq))]
    found: dict[int, set[Touch]] = {}
    if not orders:
        return found
    earliest = min(orders)
    for who in game.journal.steps:
        for outcome in game.journal.course(who):
            if outcome.scene.order < earliest:
                break
            if outcome.scene.seq in seqs:
                found.setdefault(outcome.scene.seq, set()).add(Touch(outcome.character, outcome.disease))
    for check in game.checks():
        if check.event in seqs:
            found.setdefault(check.event, set()).add(Touch(check.character, check.disease or ""))
    return found
