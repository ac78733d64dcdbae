"""Campaigns as wholes: making, moving, proving and sharing them."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from ninja import Router

from campaign import downloads, seats
from campaign.api import schemas
from campaign.api.app import answers, calling_gm, reply, seat_at, takes
from campaign.log import chain, store, transfer
from campaign.models import Campaign, Seat
from diseases import vocabulary

router = Router(tags=["campaigns"])
_FILE = {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}
_JSON_LINES = {"content": {downloads.JSON_LINES: {"schema": {"type": "string"}}}}


def _campaign(campaign: Campaign) -> dict[str, Any]:
    return {"id": campaign.id, "name": campaign.name, "rules": campaign.rules, "archived": campaign.archived}


def _seat(seat: Seat) -> dict[str, Any]:
    return {"id": seat.id, "name": seat.name, "role": seat.role, "characters": seat.characters}


@router.get("/campaigns", response=answers(200, list[schemas.CampaignOut]))
def list_campaigns(request: HttpRequest) -> HttpResponse:
    return reply([_campaign(one) for one in seats.campaigns_of(calling_gm(request))])


@router.post("/campaigns", response=answers(201, schemas.CampaignOut), openapi_extra=takes(store.NewCampaign))
def create_campaign(request: HttpRequest) -> HttpResponse:
    """It starts with its system's starter diseases."""
    owner, new = calling_gm(request), vocabulary.parse_as(store.NewCampaign, request.body)
    return reply(_campaign(store.create(owner, new)), 201)


@router.patch(
    "/campaigns/{slug:campaign_id}",
    response=answers(200, schemas.CampaignOut),
    openapi_extra=takes(schemas.CampaignChange),
)
def change_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Rename it, or archive it, which makes it read-only."""
    campaign = seat_at(request, campaign_id, seats.OWNER).campaign
    store.amend(campaign, **vocabulary.dump(vocabulary.parse_as(schemas.CampaignChange, request.body)))
    return reply(_campaign(campaign))


@router.delete("/campaigns/{slug:campaign_id}", response=answers(204, None))
def delete_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """For good, with its whole log."""
    store.delete(seat_at(request, campaign_id, seats.OWNER).campaign)
    return HttpResponse(status=204)


@router.get(
    "/campaigns/{slug:campaign_id}/export", response=answers(200, None), openapi_extra={"responses": {200: _JSON_LINES}}
)
def export_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return downloads.export(seat_at(request, campaign_id, seats.GMS).campaign)


@router.post("/imports", response=answers(201, schemas.CampaignOut), openapi_extra={"requestBody": _FILE})
def import_campaign(request: HttpRequest) -> HttpResponse:
    """The body is an exported file. It becomes a new campaign with the same state and head hash."""
    return reply(_campaign(transfer.import_(calling_gm(request), request)), 201)


@router.get("/campaigns/{slug:campaign_id}/verify", response=answers(200, schemas.Verification))
def verify_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign = seat_at(request, campaign_id, seats.GMS).campaign
    fault = chain.first_fault(campaign, chain.rows_of(campaign))
    return reply({"intact": fault is None, "fault": fault, "head": campaign.hash})


@router.get("/campaigns/{slug:campaign_id}/invites", response=answers(200, list[schemas.SeatOut]))
def list_invites(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return reply([_seat(one) for one in seat_at(request, campaign_id, seats.GMS).campaign.seats.order_by("id")])


@router.post(
    "/campaigns/{slug:campaign_id}/invites",
    response=answers(201, schemas.Invited),
    openapi_extra=takes(seats.Invitation),
)
def invite(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """The link and token are shown only this once."""
    host = seat_at(request, campaign_id, seats.GMS)
    guest, key = seats.invite(host, vocabulary.parse_as(seats.Invitation, request.body))
    return reply(_seat(guest) | {"url": seats.link(request, key), "token": None if guest.is_gm else key}, 201)


@router.delete("/campaigns/{slug:campaign_id}/invites/{int:invite_id}", response=answers(204, None))
def revoke_invite(request: HttpRequest, campaign_id: str, invite_id: int) -> HttpResponse:
    """Ends the link and the token, and closes their open pages."""
    seats.revoke(seats.guest_of(seat_at(request, campaign_id, seats.GMS), invite_id))
    return HttpResponse(status=204)
