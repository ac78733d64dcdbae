"""One open page's socket. It sends all the page's parts on connecting, and then each part that changes."""

import asyncio
from contextlib import suppress
from typing import Any

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import QueryDict
from django.http.request import split_domain_port, validate_host

from campaign.access import seats
from campaign.live.hub import Pass, hub
from campaign.views import live_pages
from campaign.views.live_pages import Subscription
from campaign.views.parts import BLANK, Drawing
from campaign.web.failures import explain

SHUT_OUT = 4403  # Tells the page to reload, which shows why, and not to reconnect.
LARGEST_MESSAGE = 1024  # Pages send only "ping".


class Nowhere(AsyncWebsocketConsumer):
    channel_layer_alias = "none"  # The hub listens for all sockets.

    async def connect(self) -> None:
        await self.close()


class LiveSocket(Nowhere):
    campaign_id: str
    subscription: Subscription
    admitted: Pass
    _sender: asyncio.Task[None] | None = None

    async def connect(self) -> None:
        if not _is_same_origin({name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}):
            await self.close()
            return
        await self.accept()
        try:
            await database_sync_to_async(self._admit)(self.scope)
        except Exception as error:
            failure = explain(error)
            await self.close(SHUT_OUT if failure and not failure.is_servers_fault else None)
            return
        self._wanted: Drawing | None = BLANK
        self._changed = asyncio.Event()
        self._sender = asyncio.create_task(self._keep_current())
        hub.join(self.campaign_id, self)

    def _admit(self, scope: Any) -> None:
        route = scope["url_route"]["kwargs"]
        user = scope["user"]
        session = scope["session"]
        seat = seats.allowed(seats.find(route["campaign_id"], user, session), seats.EVERYONE)
        self.campaign_id = seat.campaign_id
        self.subscription = live_pages.subscribe(seat, route["page"], QueryDict(scope["query_string"]))
        self.admitted = Pass(seat.id, seat.digest or user.password, session.session_key)

    def show(self, drawing: Drawing | None) -> None:
        if self._wanted is not None and self._wanted is not drawing:  # Once shut out, always shut out.
            self._wanted = drawing
            self._changed.set()

    async def _keep_current(self) -> None:
        """Sends only the newest page, so that a stalled phone neither piles up a queue nor delays anyone."""
        sent = BLANK
        with suppress(OSError, RuntimeError):  # The server's ways of saying that the socket has just closed.
            while await self._changed.wait() and self._wanted is not None:
                self._changed.clear()
                changes = self._wanted.changes_since(sent)
                sent = self._wanted
                if changes:
                    await self.send(changes)
            await self.close(SHUT_OUT)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if self._sender and self._wanted is not None:
            await self.send("pong")

    async def __call__(self, *args: Any) -> None:
        try:
            await super().__call__(*args)
        finally:
            if self._sender:
                self._sender.cancel()
                hub.leave(self.campaign_id, self)


def _is_same_origin(headers: dict[str, str]) -> bool:
    """Stricter than Channels' own check, which would let in any other site on this host by another port."""
    origin = headers.get("origin", "")
    host = headers.get("host", "")
    if not validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS):
        return False
    return origin in (f"http://{host}", f"https://{host}", *settings.CSRF_TRUSTED_ORIGINS)
