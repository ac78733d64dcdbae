"""A campaign's events: appending, previewing and listing them."""

import json
from itertools import islice
from typing import Annotated

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja import Header, Query, Router

from campaign.access import seat_actions, seats
from campaign.api import schemas, serializers
from campaign.api.app import EVENTS, answers, refuse_unknown, reply, seat_at, takes
from campaign.eventstore import append, cache
from campaign.eventstore.append import Receipt, RequestId
from campaign.models import Campaign, Seat
from campaign.projections import history, player_history, preview
from campaign.projections.filters import Filter
from diseases.engine.actions import Action
from diseases.events import Event, records
from diseases.events.errors import check_known
from diseases.events.records import Json

router = Router(tags=["events"])
Key = Annotated[
    str | None, Header(alias="Idempotency-Key", description="Sent again, it appends nothing and gives the same events.")
]


def _appended(seat: Seat, receipt: Receipt) -> HttpResponse:
    if seat.is_gm:
        return reply({"events": [serializers.event(history.item(receipt.game, seq)) for seq in receipt.seqs]}, 201)
    return reply({"events": player_history.items(receipt.game, seat.characters, receipt.seqs)}, 201)


def _preview(campaign: Campaign, event: Event) -> Json:
    with append.trial(campaign) as trial:
        return serializers.preview(preview.of(trial, event))


@router.post(
    "/campaigns/{slug:campaign_id}/events", response=answers(201, schemas.Appended), openapi_extra=takes(*EVENTS)
)
def append_event(
    request: HttpRequest, campaign_id: str, guard: Query[schemas.Expectation], key: Key = None
) -> HttpResponse:
    """Gives that event first, then whatever the server rolled or played because of it."""
    seat = seat_at(request, campaign_id, seats.PLAYING)
    refuse_unknown(request, guard)
    event = seat.campaign.system.codec.parse(request.body)
    request_id = RequestId.of(seat, key, json.dumps(records.dump(event), sort_keys=True).encode())
    try:
        return _appended(seat, seat_actions.declare(seat, event, request_id, guard.expect))
    except seat_actions.LogMoved:
        detail = "The log has moved since that preview, so nothing was done. Here is the preview as things stand."
        return reply({"detail": detail, "preview": _preview(seat.campaign, event)}, 409)


@router.post(
    "/campaigns/{slug:campaign_id}/preview", response=answers(200, schemas.Answer), openapi_extra=takes(*EVENTS)
)
def preview_event(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """What an event would change. It rolls nothing and appends nothing. Confirm with `?expect=` and its `seq`."""
    campaign = seat_at(request, campaign_id, seats.GMS).campaign
    return reply(_preview(campaign, campaign.system.codec.parse(request.body)))


@router.post("/campaigns/{slug:campaign_id}/roll-all", response=answers(201, schemas.Appended))
def roll_all(request: HttpRequest, campaign_id: str, key: Key = None) -> HttpResponse:
    """The server rolls every open check, and those that follow from them."""
    seat = seat_at(request, campaign_id, seats.GMS)
    return _appended(seat, seat_actions.act(seat, Action.roll_all, RequestId.of(seat, key, b"roll all")))


@router.get("/campaigns/{slug:campaign_id}/events", response=answers(200, schemas.Events))
def list_events(request: HttpRequest, campaign_id: str, asked: Query[schemas.EventQuery]) -> HttpResponse:
    """Oldest first."""
    seat = seat_at(request, campaign_id, seats.PLAYING)
    refuse_unknown(request, asked)
    limit = min(asked.limit, schemas.MOST_ITEMS)
    return _for_gm(seat, asked, limit) if seat.is_gm else _for_player(seat, asked, limit)


def _for_gm(seat: Seat, asked: schemas.EventQuery, limit: int) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    if asked.character:
        check_known("character", asked.character, game.state.sheets)
    if asked.disease:
        check_known("disease", asked.disease, game.state.library)
    wanted = Filter(character=asked.character or "", disease=asked.disease or "")
    found = wanted.apply(game, cache.hindsight_of(seat.campaign), range(asked.after + 1, game.head + 1))
    seqs = list(islice(found, limit + 1))
    items = [serializers.event(history.item(game, seq)) for seq in seqs[:limit]]
    return reply({"items": items, "more": len(seqs) > limit})


def _for_player(seat: Seat, asked: schemas.EventQuery, limit: int) -> HttpResponse:
    if asked.character or asked.disease:
        raise PermissionDenied("Only the GM can filter events.")
    game = cache.game_of(seat.campaign)
    known = player_history.known(game, seat.characters, range(1, game.head + 1))
    seqs = list(islice(known, asked.after, asked.after + limit + 1))
    items = [
        serializers.player_event(player_history.item(game, seat.characters, seq), cursor)
        for cursor, seq in enumerate(seqs[:limit], asked.after + 1)
    ]
    return reply({"items": items, "more": len(seqs) > limit})
