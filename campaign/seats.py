"""Who is at a campaign's table: finding someone's seat, and giving or taking one."""

from collections.abc import Collection, Mapping
from typing import Annotated, Any, Literal

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.request import split_domain_port
from django.urls import reverse
from pydantic import Field

from campaign import accounts
from campaign.live.notices import announce
from campaign.log import cache
from campaign.models import Campaign, Role, Seat
from diseases import admission
from diseases.fields import AnyCharacters, Name, schema
from diseases.refusals import Invalid

OWNER = (Role.OWNER,)
GMS = (Role.OWNER, Role.GM)
PLAYING = (*GMS, Role.PLAYER)
EVERYONE = (*PLAYING, Role.DISPLAY)
MOST_SEATS = 500
LOOPBACK = ("localhost", "127.0.0.1", "[::1]")
SESSION_KEY = "seats"  # Campaign ids, each with the digest of the link by which this browser joined.


@schema
class Invitation:
    name: Name = Field(title="Who it is for")
    characters: Annotated[AnyCharacters, Field(max_length=50)] = Field(default=(), title="Their characters")
    role: Literal["player", "gm", "display"] = "player"


def find(campaign_id: str, user: Any, session: Mapping[str, Any] | Any) -> Seat | None:
    seats = Seat.objects.select_related("campaign")
    if user.is_authenticated and (seat := seats.filter(campaign_id=campaign_id, user=user).first()):
        return seat
    digest = session.get(SESSION_KEY, {}).get(campaign_id)
    return seats.filter(digest=digest).first() if digest else None


def by_key(key: str) -> Seat | None:
    return Seat.objects.select_related("campaign").filter(digest=accounts.digest(key)).first()


def allowed(seat: Seat | None, roles: Collection[Role]) -> Seat:
    if seat is None:
        raise Http404
    if seat.role not in roles:
        raise PermissionDenied("Only the campaign's own GM can do that." if roles == OWNER else "That is for the GM.")
    return seat


def invite(host: Seat, invitation: Invitation) -> tuple[Seat, str]:
    """A new seat, and the key to it."""
    campaign = host.campaign
    if invitation.role == "gm":
        allowed(host, OWNER)
    if bool(invitation.characters) != (invitation.role == "player"):
        raise Invalid("characters: a player needs at least one, and nobody else has any.")
    for who in invitation.characters:
        admission.check_known("character", who, cache.game_of(campaign).state.sheets)
    if campaign.seats.count() >= MOST_SEATS:
        raise Invalid(f"A campaign has {MOST_SEATS} seats at most. Revoke one first.")
    key, digest = accounts.new_key()
    characters = list(invitation.characters)
    return campaign.seats.create(role=invitation.role, name=invitation.name, characters=characters, digest=digest), key


def guest_of(host: Seat, seat_id: int) -> Seat:
    """A seat that this GM may revoke or renew."""
    guest = allowed(host.campaign.seats.exclude(role=Role.OWNER).filter(id=seat_id).first(), EVERYONE)
    if guest.is_gm:
        allowed(host, OWNER)
    return guest


def renew(guest: Seat) -> str:
    """Give a seat a new key, which shuts out whoever holds the old one."""
    if guest.user_id:
        raise Invalid(f"{guest.name} signs in with a password, and needs no link.")
    key, guest.digest = accounts.new_key()
    guest.save()
    announce(guest.campaign_id, seats_changed=True)
    return key


def revoke(guest: Seat) -> None:
    guest.delete()
    announce(guest.campaign_id, seats_changed=True)


def campaigns_of(user: Any) -> list[Campaign]:
    return list(Campaign.objects.filter(seats__user=user).order_by("-created"))


def link(request: HttpRequest, key: str) -> str:
    """An invitation's address as a phone can reach it. The key is in the query, which Django never logs."""
    host, port = split_domain_port(request.get_host())
    if host in LOOPBACK and settings.LAN_HOSTS:
        host = settings.LAN_HOSTS[0]
    base = settings.PUBLIC_URL or f"http://{host}{port and ':'}{port}"
    return f"{base}{reverse('join')}?key={key}"
