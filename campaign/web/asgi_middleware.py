"""What must be settled before Django reads a request: its size, its cookies, its scheme and its thread."""

import json
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from typing import Any

from asgiref.sync import ThreadSensitiveContext
from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.sessions.backends.db import SessionStore
from django.core.handlers.asgi import ASGIRequest
from django.http import parse_cookie

from campaign.access import accounts
from campaign.models import ApiToken
from campaign.web.failures import Failure, explain

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]
IMPORTS = ("/campaigns/import", "/api/imports")
IDLE_THREADS = 8
SHARED_COOKIE = "plaguebook_session"


class _TooLarge(Exception):
    pass


class Middleware:
    def __init__(self, application: Application) -> None:
        self.application = application


class HttpsScheme(Middleware):
    """Only the proxy is public, so it need not be set up to say which scheme it was reached by."""

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        await self.application({**scope, "scheme": "https"} if settings.HTTPS else scope, receive, send)


class SharedCookie(Middleware):
    """Version 1.0 gave every server's session cookie one name. A player who has it keeps their seat."""

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        headers = dict(scope["headers"])
        cookies = parse_cookie(headers.get(b"cookie", b"").decode("latin-1"))
        if SHARED_COOKIE in cookies and settings.SESSION_COOKIE_NAME not in cookies:
            headers[b"cookie"] += f"; {settings.SESSION_COOKIE_NAME}={cookies[SHARED_COOKIE]}".encode("latin-1")
            scope = {**scope, "headers": list(headers.items())}
        await self.application(scope, receive, send)


class KeptThreads(Middleware):
    """Django gives each request a new thread, and so a new database connection. This lends it one that is idle."""

    def __init__(self, application: Application) -> None:
        super().__init__(application)
        self._idle: list[ThreadPoolExecutor] = []

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1, "request")
        async with ThreadSensitiveContext(executor=thread):
            await self.application(scope, receive, send)
        if len(self._idle) < IDLE_THREADS:
            self._idle.append(thread)


class BodyLimit(Middleware):
    """Django would first spool the whole body to disk, however large and whoever sent it."""

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        is_import = scope["path"] in IMPORTS
        limit = settings.LARGEST_IMPORT if is_import else settings.LARGEST_BODY
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise _TooLarge
            return message

        try:
            if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
                raise _TooLarge
            if is_import and not await _may_import(scope):
                await self.application(scope, _without_body(receive), send)
            else:
                await self.application(scope, counted, send)
        except _TooLarge:
            await _refuse(send, Failure(413, f"That is larger than the limit of {limit >> 20} MB."))
        except OSError as error:
            failure = explain(error)
            if failure is None:
                raise
            await _refuse(send, failure)


@database_sync_to_async
def _may_import(scope: Message) -> bool:
    request = ASGIRequest(scope, BytesIO())
    request.session = SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    key = request.headers.get("Authorization", "").partition(" ")[2]
    token = ApiToken.objects.filter(digest=accounts.digest(key)).first()
    user = token.user if token else get_user(request)
    return user.is_authenticated and accounts.may_start_campaigns(user)


def _without_body(receive: Receive) -> Receive:
    """So that the view refuses a stranger as usual, but none of their file is kept."""
    first: list[Message] = [{"type": "http.request"}]

    async def bodiless() -> Message:
        if first:
            return first.pop()
        while (message := await receive())["type"] == "http.request":
            pass
        return message

    return bodiless


async def _refuse(send: Send, failure: Failure) -> None:
    body = json.dumps({"detail": failure.message}).encode()
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    await send({"type": "http.response.start", "status": failure.status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
