"""What must be settled before Django reads a request: its size, and whether it came by HTTPS."""

import json
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from django.conf import settings

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Any, Receive, Send], Awaitable[None]]
IMPORTS = ("/campaigns/import", "/api/imports")


class _TooLarge(Exception):
    pass


class HttpsScheme:
    """Only the proxy is public, so it need not be set up to say which scheme it was reached by."""

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        await self.application({**scope, "scheme": "https"} if settings.HTTPS else scope, receive, send)


class BodyLimit:
    """Django would first spool the whole body to disk, however large."""

    def __init__(self, application: Application) -> None:
        self.application = application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        limit = settings.LARGEST_IMPORT if scope["path"] in IMPORTS else settings.LARGEST_BODY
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
            await self.application(scope, counted, send)
        except _TooLarge:
            body = json.dumps({"detail": f"That is larger than the limit of {limit >> 20} MB."}).encode()
            headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": body})
