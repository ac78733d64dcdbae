"""Who is at a campaign's table: finding someone's seat, and giving or taking one."""

from collections.abc import Collection
from typing import Annotated, Literal

from django.contrib.auth.models import AnonymousUser, User
from django.contrib.sessions.backends.base import SessionBase
from django.core.exceptions import PermissionDenied
from django.http import Http404
from msgspec import Struct
from pydantic import Field

from campaign.access import accounts
from campaign.eventstore import cache
from campaign.eventstore.notices import announce
from campaign.models import ApiToken, Campaign, Role, Seat
from diseases.engine.log import SERVER
from diseases.events.errors import Invalid, check_known
from diseases.values.fields import AnyCharacters, Name, schema
from diseases.values.text import shown_name

OWNER = (Role.OWNER,)
GMS = (Role.OWNER, Role.GM)
PLAYING = (*GMS, Role.PLAYER)
EVERYONE = (*PLAYING, Role.DISPLAY)
GUESTS = (Role.PLAYER, Role.DISPLAY)
OWNER_ONLY = "Only the campaign's own GM can do that."
MOST_SEATS = 500
SESSION_KEY = "seats"  # Campaign ids, each with the digest of the link by which this browser joined.
# Compiling this join would take a quarter of an action's time.
_OF_CAMPAIGN = ("id", "name", "rules", "archived", "head", "hash", "revision")
_BY_TOKEN = f"""
    SELECT seat.*, {", ".join(f"campaign.{name} AS its_{name}" for name in _OF_CAMPAIGN)}
    FROM {Seat._meta.db_table} seat JOIN {Campaign._meta.db_table} campaign ON campaign.id = seat.campaign_id
    WHERE campaign.id = %s AND (
        (seat.digest = %s AND seat.role IN (%s, %s))
        OR seat.user_id IN (SELECT user_id FROM {ApiToken._meta.db_table} WHERE digest = %s)
    )
"""


@schema
class Invitation:
    name: Name = Field(title="Who it is for")
    characters: Annotated[AnyCharacters, Field(max_length=50)] = Field(default=(), title="Their characters")
    role: Literal["player", "gm", "display"] = "player"


class KeyedSeat(Struct, frozen=True):
    """A seat with the key to it, which is known only at this moment."""

    seat: Seat
    key: str


def find(campaign_id: str, user: User | AnonymousUser, session: SessionBase) -> Seat | None:
    """A visitor's seat: by their account or, failing that, by the link with which their browser joined."""
    if seat := by_account(campaign_id, user):
        return seat
    digest = session.get(SESSION_KEY, {}).get(campaign_id)
    return _by_digest(digest) if digest else None


def by_account(campaign_id: str, user: User | AnonymousUser) -> Seat | None:
    if not user.is_authenticated:
        return None
    return Seat.objects.select_related("campaign").filter(campaign_id=campaign_id, user=user).first()


def by_token(campaign_id: str, digest: str) -> Seat | None:
    """A guest's by their link's key, or a GM's by an API token. A co-GM's link only invites."""
    seat = next(iter(Seat.objects.raw(_BY_TOKEN, [campaign_id, digest, *GUESTS, digest])), None)
    if seat:
        values = [getattr(seat, f"its_{name}") for name in _OF_CAMPAIGN]
        seat.campaign = Campaign.from_db(seat._state.db, _OF_CAMPAIGN, values)
    return seat


def by_key(key: str) -> Seat | None:
    return _by_digest(accounts.digest(key))


def _by_digest(digest: str) -> Seat | None:
    return Seat.objects.select_related("campaign").filter(digest=digest).first()


def allowed(seat: Seat | None, roles: Collection[Role]) -> Seat:
    if seat is None:
        raise Http404
    if seat.role not in roles:
        raise PermissionDenied(OWNER_ONLY if roles == OWNER else "That is for the GM.")
    return seat


def invite(host: Seat, invitation: Invitation) -> KeyedSeat:
    campaign = host.campaign
    if invitation.role == "gm":
        allowed(host, OWNER)
    if bool(invitation.characters) != (invitation.role == "player"):
        raise Invalid("characters: a player needs at least one, and nobody else has any.")
    for who in invitation.characters:
        check_known("character", who, cache.game_of(campaign).state.sheets)
    if invitation.role != "gm" and is_a_gms_name(campaign, invitation.name):
        raise Invalid(f"name: a GM or the server is already called {invitation.name}. Choose another name.")
    if campaign.seats.count() >= MOST_SEATS:
        raise Invalid(f"A campaign has {MOST_SEATS} seats at most. Revoke one first.")
    key = accounts.new_key()
    seat = campaign.seats.create(
        role=invitation.role, name=invitation.name, characters=list(invitation.characters), digest=accounts.digest(key)
    )
    return KeyedSeat(seat, key)


def is_a_gms_name(campaign: Campaign, name: str) -> bool:
    gms = campaign.seats.filter(role__in=GMS).values_list("name", flat=True)
    return shown_name(name) in map(shown_name, [*gms, SERVER])


def guest_of(host: Seat, seat_id: int) -> Seat:
    """A seat that this GM may revoke or renew."""
    guest = allowed(host.campaign.seats.exclude(role=Role.OWNER).filter(id=seat_id).first(), EVERYONE)
    if not may_revoke(host, guest):
        raise PermissionDenied(OWNER_ONLY)
    return guest


def may_revoke(host: Seat, guest: Seat) -> bool:
    return not guest.is_owner and (host.is_owner or not guest.is_gm)


def renew(guest: Seat) -> KeyedSeat:
    """Give a seat a new key, which shuts out whoever holds the old one."""
    if guest.user_id:
        raise Invalid(f"{guest.name} signs in with a password, and needs no link.")
    key = accounts.new_key()
    guest.digest = accounts.digest(key)
    guest.save()
    announce(guest.campaign_id, seats_changed=True)
    return KeyedSeat(guest, key)


def revoke(guest: Seat) -> None:
    guest.delete()
    announce(guest.campaign_id, seats_changed=True)


def campaigns_of(user: User) -> list[Campaign]:
    return list(Campaign.objects.filter(seats__user=user).order_by("-created"))
