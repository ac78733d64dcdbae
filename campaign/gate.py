"""What must be settled before Django reads a request: its size, and whether it came by HTTPS."""

import json
from typing import Any

from django.conf import settings

IMPORTS = ("/campaigns/import", "/api/imports")


class TooLarge(Exception):
    pass


class Gate:
    def __init__(self, application: Any) -> None:
        self.application = application

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        if scope["type"] != "http":
            await self.application(scope, receive, send)
            return
        if settings.HTTPS:
            # Only the proxy is public, so it need not be set up to say which scheme it was reached by.
            scope = scope | {"scheme": "https"}
        limit = settings.LARGEST_IMPORT if scope["path"] in IMPORTS else settings.LARGEST_BODY
        received = 0

        async def counted() -> Any:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise TooLarge
            return message

        # Django would first spool the whole body to disk, however large.
        try:
            if int(dict(scope["headers"]).get(b"content-length", 0)) > limit:
                raise TooLarge
            await self.application(scope, counted, send)
        except TooLarge:
            body = json.dumps({"detail": f"That is larger than the limit of {limit >> 20} MB."}).encode()
            headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
            await send({"type": "http.response.start", "status": 413, "headers": headers})
            await send({"type": "http.response.body", "body": body})
