"""Gets ready, as the server starts, what the first visitors would otherwise wait for."""

import logging
import threading

from django.db import connection
from django.db.models import OuterRef, Subquery
from django.template import engines
from django.urls import reverse

from campaign.eventstore import cache
from campaign.models import Campaign, Event
from campaign.views.live_pages import Subscription, draw
from campaign.web import icons

CAMPAIGNS = 20
SHEETS = 8  # Of each.
logger = logging.getLogger(__name__)


def start() -> None:
    threading.Thread(target=run, name="warm-up", daemon=True).start()


def run() -> None:
    last_played = Subquery(Event.objects.filter(campaign=OuterRef("pk"), seq=OuterRef("head")).values("at"))
    _load_code()
    try:
        recent = list(Campaign.objects.filter(archived=False).order_by(last_played.desc())[:CAMPAIGNS])
        for number, campaign in enumerate(recent):
            if number == 0 or cache.has_room_for(campaign):
                _replay(campaign)
    finally:
        connection.close()


def _replay(campaign: Campaign) -> None:
    try:
        game = cache.game_of(campaign)
        campaign.system.codec.read({"type": "note", "text": "This builds the validators."})
        draw(campaign, Subscription("table", (), ""))
        for who in game.party()[:SHEETS]:
            draw(campaign, Subscription("sheet", (who,), ""))
    except Exception as error:
        logger.warning("Could not open %s: %s", campaign.name, error)


def _load_code() -> None:
    reverse("health")
    icons.sprite()
    engines.all()
    jinja = engines["jinja2"].env  # type: ignore[attr-defined]  # Only this backend has one.
    for name in jinja.list_templates():
        jinja.get_template(name)
