"""The ASGI application: Django for pages and the API, Channels for sockets."""

import gc
import os
import sys
from typing import Any, cast

from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.contrib.staticfiles import finders
from django.core.asgi import get_asgi_application
from django.urls import path, re_path
from servestatic import ServeStaticASGI

# These need Django to be set up, so each is imported at its first use.
lazy from channels.auth import AuthMiddlewareStack

lazy from campaign.live import warm_up
lazy from campaign.live.sockets import LiveSocket, Nowhere
lazy from campaign.web.asgi_middleware import BodyLimit, HttpsScheme, KeptThreads, SharedCookie

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.settings")
_django = get_asgi_application()

# In front of Django rather than as middleware, where being async would cost every action two changes of thread.
_http = ServeStaticASGI(_django)
for _finder in cast("Any", finders.get_finders()):
    for _storage in _finder.storages.values():
        _http.add_files(_storage.location, settings.STATIC_URL)

socket_routes: list[Any] = [
    path("c/<slug:campaign_id>/live/<slug:page>", cast("Any", LiveSocket.as_asgi()), name="live"),
    re_path("", cast("Any", Nowhere.as_asgi()), name="nowhere"),
]
_router: Any = ProtocolTypeRouter(
    {"http": HttpsScheme(KeptThreads(BodyLimit(_http))), "websocket": AuthMiddlewareStack(URLRouter(socket_routes))}
)
application = SharedCookie(_router)

# While one table's long replay holds the interpreter, another's action waits this long at each turn.
sys.setswitchinterval(0.0005)
# Replay makes millions of objects and no cycles, so collecting as often as usual only adds pauses.
gc.freeze()
gc.set_threshold(20_000, 20, 100)


def warming_up() -> SharedCookie:
    """For `serve`, which calls it in each worker."""
    warm_up.start()
    return application
