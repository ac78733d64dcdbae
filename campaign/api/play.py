"""Playing a campaign: events in, state and odds out."""

import json
from itertools import islice
from typing import Annotated

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from ninja import Header, Query, Router

from campaign import moves, seats
from campaign.api import schemas
from campaign.api.app import EVENTS, answers, refuse_unknown, reply, seat_at, takes
from campaign.audience import gm, history, odds, player, preview
from campaign.log import cache
from campaign.log.store import Receipt, RequestId
from campaign.models import Seat
from diseases import admission, vocabulary
from diseases.actions import Action
from diseases.refusals import Invalid

router = Router(tags=["play"])
Key = Annotated[
    str | None, Header(alias="Idempotency-Key", description="Sent again, it appends nothing and gives the same events.")
]


def _appended(seat: Seat, receipt: Receipt) -> HttpResponse:
    game, seqs = receipt
    if seat.is_gm:
        return reply({"events": [history.item(game, seq) for seq in seqs]}, 201)
    return reply({"events": list(player.history(game, seat.characters, seqs))}, 201)


@router.post(
    "/campaigns/{slug:campaign_id}/events", response=answers(201, schemas.Appended), openapi_extra=takes(*EVENTS)
)
def append_event(
    request: HttpRequest, campaign_id: str, guard: Query[schemas.Expectation], key: Key = None
) -> HttpResponse:
    """Gives that event first, then whatever the server rolled or played because of it."""
    seat = seat_at(request, campaign_id, seats.PLAYING)
    refuse_unknown(request, guard)
    event = seat.campaign.system.vocabulary.parse(request.body)
    request_id = RequestId.of(seat, key, json.dumps(vocabulary.dump(event), sort_keys=True).encode())
    try:
        return _appended(seat, moves.declare(seat, event, request_id, guard.expect))
    except moves.LogMoved:
        detail = "The log has moved since that preview, so nothing was done. Here is the preview as things stand."
        return reply({"detail": detail, "preview": preview.of(seat.campaign, event)}, 409)


@router.post(
    "/campaigns/{slug:campaign_id}/preview", response=answers(200, schemas.Answer), openapi_extra=takes(*EVENTS)
)
def preview_event(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """What an event would change. It rolls nothing and appends nothing. Confirm with `?expect=` and its `seq`."""
    campaign = seat_at(request, campaign_id, seats.GMS).campaign
    return reply(preview.of(campaign, campaign.system.vocabulary.parse(request.body)))


@router.post("/campaigns/{slug:campaign_id}/roll-all", response=answers(201, schemas.Appended))
def roll_all(request: HttpRequest, campaign_id: str, key: Key = None) -> HttpResponse:
    """The server rolls every open check, and those that follow from them."""
    seat = seat_at(request, campaign_id, seats.GMS)
    return _appended(seat, moves.act(seat, Action.roll_all, RequestId.of(seat, key, b"roll all")))


@router.get("/campaigns/{slug:campaign_id}/events", response=answers(200, schemas.Events))
def list_events(request: HttpRequest, campaign_id: str, paging: Query[schemas.Paging]) -> HttpResponse:
    """Oldest first."""
    seat = seat_at(request, campaign_id, seats.PLAYING)
    refuse_unknown(request, paging)
    game, limit = cache.game_of(seat.campaign), min(paging.limit, schemas.MOST_ITEMS)
    log = range(1, game.head + 1)
    if seat.is_gm:
        seqs = log[paging.after :]
        return reply({"items": [history.item(game, seq) for seq in seqs[:limit]], "more": len(seqs) > limit})
    known = list(islice(player.known(game, seat.characters, log), paging.after, paging.after + limit + 1))
    numbered = enumerate(known[:limit], paging.after + 1)
    items = [player.item(game, seat.characters, seq) | {"cursor": cursor} for cursor, seq in numbered]
    return reply({"items": items, "more": len(known) > limit})


@router.get("/campaigns/{slug:campaign_id}/state", response=answers(200, schemas.StateOut))
def read_state(request: HttpRequest, campaign_id: str, moment: Query[schemas.Moment]) -> HttpResponse:
    seat = seat_at(request, campaign_id, seats.EVERYONE)
    refuse_unknown(request, moment)
    if moment.as_of and not seat.is_gm:
        raise PermissionDenied("Only the GM can name a seq.")
    if (moment.as_of or 0) > seat.campaign.head:
        raise Invalid(f"as_of: the last event is {seat.campaign.head}.")
    game = cache.game_of(seat.campaign, moment.as_of)
    return reply(gm.state(game) if seat.is_gm else player.state(game, seat.characters))


@router.get("/campaigns/{slug:campaign_id}/diseases", response=answers(200, list[schemas.Answer]))
def list_diseases(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """The newest version of each, as the event that would write it."""
    library = cache.game_of(seat_at(request, campaign_id, seats.GMS).campaign).state.library
    return reply([vocabulary.dump(disease) for disease in library.values()])


@router.get(
    "/campaigns/{slug:campaign_id}/characters/{character_id}/forecast", response=answers(200, schemas.ForecastOut)
)
def read_forecast(
    request: HttpRequest, campaign_id: str, character_id: str, outlook: Query[schemas.Outlook]
) -> HttpResponse:
    """The exact odds after one `rest`, or one `time` event for `normal` and `strenuous`."""
    game = cache.game_of(seat_at(request, campaign_id, seats.GMS).campaign)
    refuse_unknown(request, outlook)
    for who in filter(None, (character_id, outlook.carer)):
        admission.check_known("character", who, game.state.sheets)
    if outlook.carer and not (outlook.activity == "resting" and game.system.has_carers):
        raise Invalid("carer: this goes with `resting`, in a system that has carers.")
    ahead = odds.of_activity(game, character_id, outlook.duration, outlook.activity, outlook.carer)
    return reply(ahead.odds()._asdict() | {"days": [day._asdict() for day in ahead.days()]})
