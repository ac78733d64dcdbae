"""Keeps replayed campaigns in memory, caught up with the database on use. Dropping it changes only speed."""

import threading
from bisect import bisect_right
from contextlib import suppress
from sys import intern

from cachetools import LRUCache
from django.db import connection

from campaign.log import chain
from campaign.models import Campaign, Event
from diseases.checks import Result
from diseases.game import Game
from diseases.log import Entry

# In events, of a little over a kilobyte each. A larger campaign is still kept, alone.
CAPACITY = 400_000
OVERHEAD = 100
PAST_VIEWS = 4
BATCH = 10_000


class Damaged(Exception):
    """The stored log cannot be replayed."""


class Kept:
    """One campaign's place in the cache. Its games are immutable, so only catching up and writing take the lock."""

    def __init__(self, campaign: Campaign) -> None:
        self.id = campaign.id
        self.lock = threading.RLock()
        self.latest = Game.start(campaign.system), ""  # With its head's hash.
        self._past: tuple[Game, ...] = ()
        self._first_results: dict[int, Result | None] = {}

    def current(self, campaign: Campaign) -> Game:
        """The game, at least as new as this row of the campaign."""
        game, hash_ = self.latest
        if hash_ == campaign.hash:
            return game
        with self.lock:
            if self.latest[1] != campaign.hash:
                self._catch_up(campaign)
            return self.latest[0]

    def advance(self, game: Game, hash_: str) -> None:
        before = self.latest[0]
        if game.log.revisions and game.log.revisions[-1] > before.head > 0:
            self._remember(before)  # History will ask what the rolls meant until now.
        self.latest = game, hash_
        with _lock:
            _campaigns[self.id] = self  # Weighs it again.

    def _catch_up(self, campaign: Campaign) -> None:
        game, hash_ = self.latest
        if game.head and not Event.objects.filter(campaign=campaign, seq=game.head, hash=hash_).exists():
            # The database has been restored from a backup.
            game, self._past, self._first_results = Game.start(campaign.system), (), {}
            self.latest = game, ""
        if campaign.head <= game.head:
            return
        entries = _read(campaign, after=game.head)
        if len(entries) != campaign.head - game.head:
            fault = chain.first_fault(campaign, chain.rows_of(campaign)) or "An event cannot be read."
            raise Damaged(f"This campaign's log is damaged. {fault} Restore it from a backup.")
        try:
            game.log.extend(entries)
            self.advance(game.at(campaign.head), campaign.hash)
        finally:
            self.drop_unstored()

    def drop_unstored(self) -> None:
        """Take off the log whatever a preview, a refusal or a failure left past the head."""
        game = self.latest[0]
        game.log.truncate(game.head)

    def at(self, game: Game, head: int) -> Game:
        """The game as it was known just after an earlier event."""
        if head >= game.head:
            return game
        later = [past for past in self._past if head <= past.head < game.head and past.log is game.log]
        nearest = min(later, key=lambda past: past.head, default=game)
        return nearest if nearest.head == head else self._remember(nearest.at(head))

    def _remember(self, past: Game) -> Game:
        self._past = (*self._past, past)[-PAST_VIEWS:]
        return past

    def first_result(self, game: Game, seq: int) -> Result | None:
        """What a roll meant when it was made, which holds until the first repair that reaches back to it."""
        if seq not in self._first_results:
            log = game.log
            later = log.revisions[bisect_right(log.revisions, seq) :]
            repair = next((one for one in later if one <= game.head and log.reach(one) <= seq), None)
            if repair is None:
                return game.result(seq)
            self._first_results[seq] = self.at(game, repair - 1).result(seq)
        return self._first_results[seq]


def _read(campaign: Campaign, after: int) -> list[Entry]:
    """The stored events up to the campaign's head, or as many as can be read."""
    stored = Event.objects.filter(campaign=campaign, seq__gt=after, seq__lte=campaign.head).order_by("seq")
    entries: list[Entry] = []
    with connection.cursor() as cursor, suppress(ValueError):
        cursor.execute(*stored.values_list("seq", "action", "author", "at", "body").query.sql_with_params())
        while rows := cursor.fetchmany(BATCH):
            seqs, actions, authors, times, bodies = zip(*rows, strict=True)
            entries += map(Entry, seqs, actions, map(intern, authors), times, campaign.system.vocabulary.load(bodies))
    return entries


_lock = threading.Lock()
_campaigns: LRUCache[str, Kept] = LRUCache(CAPACITY, lambda kept: min(CAPACITY, kept.latest[0].head + OVERHEAD))


def kept(campaign: Campaign) -> Kept:
    with _lock:
        if campaign.id not in _campaigns:
            _campaigns[campaign.id] = Kept(campaign)
        return _campaigns[campaign.id]


def game_of(campaign: Campaign, as_of: int | None = None) -> Game:
    place = kept(campaign)
    game = place.current(campaign)
    return game if as_of is None else place.at(game, as_of)


def forget(campaign_id: str) -> None:
    with _lock:
        _campaigns.pop(campaign_id, None)
