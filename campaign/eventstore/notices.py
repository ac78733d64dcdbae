"""Tells every server process to look again at a campaign.

A notice carries no state, so one that is lost, repeated or late does no harm beyond a delay.
"""

import asyncio
import logging

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer

GROUP = "plaguebook"
PATIENCE = 1  # Seconds.
logger = logging.getLogger(__name__)


def announce(campaign_id: str, *, seats_changed: bool = False) -> None:
    try:
        async_to_sync(_send)({"type": "look.again", "campaign": campaign_id, "seats_changed": seats_changed})
    except Exception:
        # The change is stored, so it must not be reported as failed. The next heartbeat finds it.
        logger.exception("Could not announce a change")


async def _send(notice: dict[str, object]) -> None:
    layer = get_channel_layer()
    assert layer
    await asyncio.wait_for(layer.group_send(GROUP, notice), PATIENCE)
