"""Campaigns as wholes: making, moving, proving and sharing them."""

from django.http import HttpRequest, HttpResponse
from ninja import Router

from campaign.access import accounts, seats
from campaign.api import schemas
from campaign.api.app import answers, calling_gm, reply, seat_at, takes
from campaign.eventstore import campaigns, chain, transfer
from campaign.models import Campaign, Seat
from campaign.web import downloads, links
from diseases.events import records

router = Router(tags=["campaigns"])
_FILE = {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}
_JSON_LINES = {"content": {downloads.JSON_LINES: {"schema": {"type": "string"}}}}


def _campaign(campaign: Campaign) -> schemas.CampaignOut:
    return schemas.CampaignOut(id=campaign.id, name=campaign.name, rules=campaign.rules, archived=campaign.archived)


def _seat(seat: Seat) -> schemas.SeatOut:
    return schemas.SeatOut(id=seat.id, name=seat.name, role=seat.role, characters=seat.characters)


@router.get("/campaigns", response=answers(200, list[schemas.CampaignOut]))
def list_campaigns(request: HttpRequest) -> HttpResponse:
    return reply([_campaign(one) for one in seats.campaigns_of(calling_gm(request))])


@router.post("/campaigns", response=answers(201, schemas.CampaignOut), openapi_extra=takes(campaigns.NewCampaign))
def create_campaign(request: HttpRequest) -> HttpResponse:
    """It starts with its system's starter diseases."""
    owner = accounts.as_owner(calling_gm(request))
    new = records.parse(campaigns.NewCampaign, request.body)
    return reply(_campaign(campaigns.create(owner, new)), 201)


@router.patch(
    "/campaigns/{slug:campaign_id}",
    response=answers(200, schemas.CampaignOut),
    openapi_extra=takes(schemas.CampaignChange),
)
def change_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """Rename it, or archive it, which makes it read-only."""
    campaign = seat_at(request, campaign_id, seats.OWNER).campaign
    campaigns.amend(campaign, **records.dump(records.parse(schemas.CampaignChange, request.body)))
    return reply(_campaign(campaign))


@router.delete("/campaigns/{slug:campaign_id}", response=answers(204, None))
def delete_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    """For good, with its whole log."""
    campaigns.delete(seat_at(request, campaign_id, seats.OWNER).campaign)
    return HttpResponse(status=204)


@router.get(
    "/campaigns/{slug:campaign_id}/export", response=answers(200, None), openapi_extra={"responses": {200: _JSON_LINES}}
)
def export_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    return downloads.export(seat_at(request, campaign_id, seats.GMS).campaign)


@router.post("/imports", response=answers(201, schemas.CampaignOut), openapi_extra={"requestBody": _FILE})
def import_campaign(request: HttpRequest) -> HttpResponse:
    """The body is an exported file. It becomes a new campaign with the same history."""
    return reply(_campaign(transfer.import_(accounts.as_owner(calling_gm(request)), request)), 201)


@router.get("/campaigns/{slug:campaign_id}/verify", response=answers(200, schemas.Verification))
def verify_campaign(request: HttpRequest, campaign_id: str) -> HttpResponse:
    campaign = seat_at(request, campaign_id, seats.GMS).campaign
    fault = chain.first_fault(campaign, chain.rows_of(campaign))
    return reply(schemas.Verification(intact=fault is None, fault=fault, head=campaign.hash))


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
    guest = seats.invite(host, records.parse(seats.Invitation, request.body))
    token = None if guest.seat.is_gm else guest.key
    return reply(
        schemas.Invited(**dict(_seat(guest.seat)), url=links.invitations(request, guest.key)[0], token=token), 201
    )


@router.delete("/campaigns/{slug:campaign_id}/invites/{int:invite_id}", response=answers(204, None))
def revoke_invite(request: HttpRequest, campaign_id: str, invite_id: int) -> HttpResponse:
    """Ends the link and the token, and closes their open pages."""
    seats.revoke(seats.guest_of(seat_at(request, campaign_id, seats.GMS), invite_id))
    return HttpResponse(status=204)
