"""The peer for pushes: a minimal Channels app as its tutorial would have it, rendering 3 KB for each socket."""

from asgiref.sync import async_to_sync
from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from channels.routing import ProtocolTypeRouter, URLRouter
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpResponse
from django.template import Context, Engine
from django.urls import path

settings.configure(
    SECRET_KEY="bench",
    ALLOWED_HOSTS=["127.0.0.1"],
    ROOT_URLCONF=__name__,
    CHANNEL_LAYERS={"default": {"BACKEND": "channels.layers.InMemoryChannelLayer"}},
)
TEMPLATE = Engine().from_string(
    "<ul data-turn='{{ turn }}'>{% for row in rows %}"
    "<li class='character card'><b>{{ row.name }}</b> is at stage {{ row.stage }} of the sickness, "
    "and has {{ row.symptoms }}.</li>{% endfor %}</ul>"
)
ROWS = [{"name": f"Villager {n}", "stage": n % 4, "symptoms": "a cough and a high fever"} for n in range(24)]


class Sheet(AsyncWebsocketConsumer):
    groups = ["table"]

    async def changed(self, message):
        await self.send(TEMPLATE.render(Context({"turn": message["turn"], "rows": ROWS})))


def act(request):
    async_to_sync(get_channel_layer().group_send)("table", {"type": "changed", "turn": request.GET.get("turn")})
    return HttpResponse()


urlpatterns = [path("act", act)]
application = ProtocolTypeRouter(
    {"http": get_asgi_application(), "websocket": URLRouter([path("live", Sheet.as_asgi())])}
)
