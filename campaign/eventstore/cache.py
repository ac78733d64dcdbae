"""Keeps replayed campaigns in memory, caught up with the database on use. Dropping it changes only speed."""

import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from sys import intern

from django.db import connection
from msgspec import Struct

from campaign.eventstore import chain, shelf
from campaign.eventstore.shelf import Shelf
from campaign.models import Campaign, Event
from diseases.engine.game import Game
from diseases.engine.hindsight import Hindsight
from diseases.engine.log import Entry

# About how many bytes replay holds for each.
EVENT = 1100
STEP = 600  # A town's meetings are many steps to an event.
CHARACTER = 3500
CAMPAIGN = 100_000
BATCH = 10_000


class Damaged(Exception):
    """The stored log cannot be replayed."""


class Latest(Struct, frozen=True):
    """One record, so that a reader without the lock never sees one game with another's hash."""

    game: Game
    hash: str = ""


class CachedCampaign:
    """Its games are immutable, so only catching up and writing take the lock."""

    def __init__(self, campaign: Campaign) -> None:
        self.id = campaign.id
        self.lock = threading.RLock()
        self._start_afresh(campaign)

    def _start_afresh(self, campaign: Campaign) -> None:
        self.latest = Latest(Game.start(campaign.system))
        self.hindsight = Hindsight()

    def current(self, campaign: Campaign) -> Game:
        """The game, at least as new as this row of the campaign."""
        latest = self.latest
        if latest.hash == campaign.hash:
            return latest.game
        with self.writing():
            if self.latest.hash != campaign.hash:
                self._catch_up(campaign)
            return self.latest.game

    @contextmanager
    def writing(self) -> Iterator[None]:
        """The right to append to the game's log. What is not stored and passed to `advance` is taken off again."""
        if not self.lock.acquire(blocking=False):
            if connection.vendor != "sqlite" and not connection.in_atomic_block:
                connection.close()  # A queue at one table would otherwise hold the pool that all tables share.
            self.lock.acquire()
        try:
            yield
        finally:
            self.drop_unstored()
            self.lock.release()

    def drop_unstored(self) -> None:
        game = self.latest.game
        game.log.truncate(game.head)

    def advance(self, game: Game, hash_: str) -> None:
        before = self.latest.game
        self.latest = Latest(game, hash_)
        if self.hindsight.move_on(before, game):
            _background.submit(self.hindsight.catch_up)
        self.weigh()

    def weigh(self) -> None:
        game = self.latest.game
        played = EVENT * game.head + STEP * game.journal.length + CHARACTER * len(game.state.sheets)
        _campaigns.put(self.id, self, CAMPAIGN + played + (EVENT + STEP) * self.hindsight.events_held(game))

    def _catch_up(self, campaign: Campaign) -> None:
        head = self.latest.game.head
        if head and not Event.objects.filter(campaign=campaign, seq=head, hash=self.latest.hash).exists():
            self._start_afresh(campaign)  # The database has been restored from a backup.
        game = self.latest.game
        if campaign.head <= game.head:
            return
        entries = _read(campaign, after=game.head)
        if len(entries) != campaign.head - game.head:
            fault = chain.first_fault(campaign, chain.rows_of(campaign)) or "An event cannot be read."
            raise Damaged(f"This campaign's log is damaged. {fault} Restore it from a backup.")
        game.log.extend(entries)
        self.advance(game.at(campaign.head), campaign.hash)


def _read(campaign: Campaign, after: int) -> list[Entry]:
    """The stored events up to the campaign's head, or as many as can be read."""
    stored = Event.objects.filter(campaign=campaign, seq__gt=after, seq__lte=campaign.head).order_by("seq")
    columns = stored.values_list("seq", "action", "author", "at", "body", "version")
    load = campaign.system.codec.load
    entries: list[Entry] = []
    with connection.cursor() as cursor, suppress(ValueError):
        cursor.execute(*columns.query.sql_with_params())
        while rows := cursor.fetchmany(BATCH):
            entries += [
                Entry(seq, action, intern(author), at, load(body, version))
                for seq, action, author, at, body, version in rows
            ]
    return entries


_lock = threading.Lock()
_campaigns: Shelf[CachedCampaign] = Shelf()
_background = ThreadPoolExecutor(1, "hindsight")


def cached(campaign: Campaign) -> CachedCampaign:
    with _lock:
        place = _campaigns.get(campaign.id)
        if place is None:
            place = CachedCampaign(campaign)
            place.weigh()
        return place


def has_room_for(campaign: Campaign) -> bool:
    return _campaigns.weight + (EVENT + STEP) * campaign.head <= shelf.BUDGET


def game_of(campaign: Campaign, as_of: int | None = None) -> Game:
    place = cached(campaign)
    game = place.current(campaign)
    if as_of is None:
        return game
    past = place.hindsight.at(game, as_of)
    place.weigh()
    return past


def hindsight_of(campaign: Campaign) -> Hindsight:
    return cached(campaign).hindsight


def forget(campaign_id: str) -> None:
    _campaigns.forget(campaign_id)
