"""Playing a campaign: events in, state and odds out."""

import json
from itertools import islice
from typing import Annotated

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from msgspec.structs import asdict
from ninja import Header, Query, Router

from campaign.access import seat_actions, seats
from campaign.api import schemas, serializers
from campaign.api.app import EVENTS, answers, refuse_unknown, reply, seat_at, takes
from campaign.eventstore import append, cache
from campaign.eventstore.append import Receipt, RequestId
from campaign.models import Campaign, Seat
from campaign.projections import gm, history, odds, player, player_history, preview
from diseases.engine.actions import Action
from diseases.events import Event, records
from diseases.events.errors import Invalid, check_known
from diseases.events.records import Json

router = Router(tags=["play"])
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
def list_events(request: HttpRequest, campaign_id: str, paging: Query[schemas.Paging]) -> HttpResponse:
    """Oldest first."""
    seat = seat_at(request, campaign_id, seats.PLAYING)
    refuse_unknown(request, paging)
    game = cache.game_of(seat.campaign)
    limit = min(paging.limit, schemas.MOST_ITEMS)
    log = range(1, game.head + 1)
    if seat.is_gm:
        seqs = list(log[paging.after : paging.after + limit + 1])
        items = [serializers.event(history.item(game, seq)) for seq in seqs[:limit]]
    else:
        seqs = list(islice(player_history.known(game, seat.characters, log), paging.after, paging.after + limit + 1))
        numbered = enumerate(seqs[:limit], paging.after + 1)
        items = [serializers.player_event(player_history.item(game, seat.characters, seq), at) for at, seq in numbered]
    return reply({"items": items, "more": len(seqs) > limit})


@router.get("/campaigns/{slug:campaign_id}/state", response=answers(200, schemas.StateOut))
def read_state(request: HttpRequest, campaign_id: str, moment: Query[schemas.Moment]) -> HttpResponse:
    seat = seat_at(request, campaign_id, seats.EVERYONE)
    refuse_unknown(request, moment)
    if moment.as_of and not seat.is_gm:
        raise PermissionDenied("Only the GM can name a seq.")
    if (moment.as_of or 0) > seat.campaign.head:
        raise Invalid(f"as_of: the last event is {seat.campaign.head}.")
    game = cache.game_of(seat.campaign, moment.as_of)
    return reply(serializers.state(gm.state(game) if seat.is_gm else player.state(game, seat.characters)))


@router.get("/campaigns/{slug:campaign_id}/diseases", response=answers(200, list[schemas.Answer]))
def list_diseases(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """The newest version of each, as the event that would write it."""
    library = cache.game_of(seat_at(request, campaign_id, seats.GMS).campaign).state.library
    return reply([records.dump(disease) for disease in library.values()])


@router.get(
    "/campaigns/{slug:campaign_id}/characters/{character_id}/forecast", response=answers(200, schemas.ForecastOut)
)
def read_forecast(
    request: HttpRequest, campaign_id: str, character_id: str, asked: Query[schemas.ForecastQuery]
) -> HttpResponse:
    """The exact odds after one `rest`, or one `time` event for `normal` and `strenuous`."""
    game = cache.game_of(seat_at(request, campaign_id, seats.GMS).campaign)
    refuse_unknown(request, asked)
    for who in filter(None, (character_id, asked.carer)):
        check_known("character", who, game.state.sheets)
    if asked.carer and not (asked.activity == "resting" and game.system.has_carers):
        raise Invalid("carer: this goes with `resting`, in a system that has carers.")
    ahead = odds.of_activity(game, character_id, asked.duration, asked.activity, asked.carer)
    return reply(asdict(ahead.odds()) | {"days": ahead.days()})
