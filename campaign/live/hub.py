"""All of one process's open pages. It listens on the channel layer once, and renders each distinct page once.

A channel for every socket would cost a message, a thread hop and a render for each of them.
"""

import asyncio
import logging
import time
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, Protocol

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.contrib.sessions.models import Session
from django.utils import timezone

from campaign.eventstore import notices
from campaign.eventstore.notices import GROUP
from campaign.models import Campaign, Seat
from campaign.views import live_pages
from campaign.views.live_pages import Subscription
from campaign.views.parts import BLANK, Drawing
from campaign.web.failures import explain

HEARTBEAT = 3.0  # Seconds between checks for anything that no notice told of.
SLOW = 0.25  # Seconds to draw a room.
logger = logging.getLogger(__name__)
# Enough that the rooms which wait on a long replay leave threads for the others.
_threads = ThreadPoolExecutor(16, "live")


class Pass(NamedTuple):
    """What let a socket in. Sockets outlive sign-outs and revocations, so it is checked again at each heartbeat."""

    seat: int
    secret: str  # The digest of the seat's link, or the hash of its GM's password.
    session: str


class Version(NamedTuple):
    """The fields of a campaign that its pages depend on."""

    hash: str
    archived: bool
    name: str

    @classmethod
    def of(cls, campaign: Campaign) -> Version:
        return cls(campaign.hash, campaign.archived, campaign.name)


class RoomKey(NamedTuple):
    campaign_id: str
    slow: bool


class Watcher(Protocol):
    subscription: Subscription
    admitted: Pass

    def show(self, drawing: Drawing | None) -> None:
        """Send the parts that differ from those last sent. None shuts the socket."""


class Room:
    """The watchers of one campaign's quick pages, or of its slow ones, which must not hold the others up."""

    def __init__(self, campaign_id: str) -> None:
        self.campaign_id = campaign_id
        self.watchers: set[Watcher] = set()
        self.version: Version | None = None
        self._pages: dict[Subscription, Drawing | None] = {}
        self._stale = False
        self._unchecked = False
        self._task: asyncio.Task[None] | None = None

    def look_again(self, *, check_passes: bool = True) -> None:
        self._stale = True
        self._unchecked = self._unchecked or check_passes
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._refresh())

    async def _refresh(self) -> None:
        last_taken = 0.0
        while self._stale:
            watchers = list(self.watchers)
            check_passes = self._unchecked
            self._stale = False
            self._unchecked = False
            began = time.monotonic()
            try:
                pages = await _in_thread(self._render, watchers, check_passes)
            except Exception:
                self.version = None  # So that the next heartbeat tries again.
                logger.exception("Could not refresh a campaign's pages")
                return
            for watcher, drawing in zip(watchers, pages, strict=True):
                watcher.show(drawing)
            taken = time.monotonic() - began
            if self._stale and min(taken, last_taken) > SLOW and self.watchers.issubset(watchers):
                # Twice running, the game has moved faster than these pages. It must not wait for them.
                await asyncio.sleep(2 * taken)
            last_taken = taken

    def _render(self, watchers: list[Watcher], check_passes: bool) -> list[Drawing | None]:
        campaign = Campaign.by_id(self.campaign_id)
        if campaign is None:
            return [None] * len(watchers)
        passes = {watcher.admitted for watcher in watchers}
        valid = _still_valid(passes) if check_passes else passes
        version = Version.of(campaign)
        known = self._pages if version == self.version else {}
        subscriptions = {watcher.subscription for watcher in watchers if watcher.admitted in valid}
        self._pages = {one: known.get(one) or _page(campaign, one, self._pages.get(one)) for one in subscriptions}
        self.version = version
        return [self._pages[watcher.subscription] if watcher.admitted in valid else None for watcher in watchers]


class Hub:
    def __init__(self) -> None:
        self.rooms: dict[RoomKey, Room] = {}
        self._tasks: list[asyncio.Task[None]] = []

    def join(self, campaign_id: str, watcher: Watcher) -> None:
        if not self.rooms:
            self._tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._beat())]
        room = self.rooms.setdefault(RoomKey(campaign_id, watcher.subscription.slow), Room(campaign_id))
        room.watchers.add(watcher)
        room.look_again()

    def leave(self, campaign_id: str, watcher: Watcher) -> None:
        key = RoomKey(campaign_id, watcher.subscription.slow)
        self.rooms[key].watchers.remove(watcher)
        if not self.rooms[key].watchers:
            del self.rooms[key]
        if not self.rooms:
            for task in self._tasks:
                task.cancel()

    async def _listen(self) -> None:
        layer: Any = get_channel_layer()
        while True:
            try:
                await self._listen_on(layer, await layer.new_channel())
            except Exception:
                notices.logger.exception("Could not listen for notices")
                await asyncio.sleep(HEARTBEAT)

    async def _listen_on(self, layer: Any, channel: str) -> None:
        await layer.group_add(GROUP, channel)
        try:
            for room in self.rooms.values():
                room.look_again()  # For whatever happened while nobody listened.
            while True:
                notice = await layer.receive(channel)
                for slow in (False, True):
                    if heard := self.rooms.get(RoomKey(notice["campaign"], slow)):
                        heard.look_again(check_passes=notice["seats_changed"])
        finally:
            await layer.group_discard(GROUP, channel)

    async def _beat(self) -> None:
        while True:
            await asyncio.sleep(HEARTBEAT)
            rooms = {room: {watcher.admitted for watcher in room.watchers} for room in self.rooms.values()}
            try:
                for room in await _in_thread(_out_of_date, rooms):
                    room.look_again()
            except Exception as error:
                logger.warning("The heartbeat failed: %r", error)


async def _in_thread[T](work: Callable[..., T], *arguments: Any) -> T:
    return await database_sync_to_async(work, thread_sensitive=False, executor=_threads)(*arguments)


def _page(campaign: Campaign, subscription: Subscription, earlier: Drawing | None) -> Drawing | None:
    try:
        return live_pages.draw(campaign, subscription, earlier or BLANK)
    except Exception as error:
        failure = explain(error)
        if failure is None or failure.is_servers_fault:
            raise
        return None  # The page is gone, as when its character was undone. Reloading says so.


def _still_valid(passes: Collection[Pass]) -> set[Pass]:
    seats = Seat.objects.filter(id__in={one.seat for one in passes}).values_list("id", "digest", "user__password")
    secrets = {seat: digest or password for seat, digest, password in seats}
    live = Session.objects.filter(session_key__in={one.session for one in passes}, expire_date__gt=timezone.now())
    sessions = set(live.values_list("session_key", flat=True))
    return {one for one in passes if secrets.get(one.seat) == one.secret and one.session in sessions}


def _out_of_date(rooms: dict[Room, set[Pass]]) -> list[Room]:
    campaigns = Campaign.objects.filter(id__in={room.campaign_id for room in rooms})
    versions = {campaign.id: Version.of(campaign) for campaign in campaigns}
    valid = _still_valid(set().union(*rooms.values()))
    return [room for room, passes in rooms.items() if versions.get(room.campaign_id) != room.version or passes - valid]


hub = Hub()
