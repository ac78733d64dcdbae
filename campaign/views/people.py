"""Who has a seat at the table, and their links."""

from urllib.parse import urlsplit

import segno
from django.http import HttpRequest, HttpResponse
from markupsafe import Markup
from msgspec import Struct

from campaign.access import seats
from campaign.eventstore import cache
from campaign.models import Seat
from campaign.views import base
from campaign.web import form_data, forms, links
from campaign.web.addresses import url


class Guest(Struct, frozen=True):
    seat: Seat
    may_revoke: bool


class Code(Struct, frozen=True):
    link: str
    address: str
    picture: Markup


@base.seated(seats.GMS)
def people(request: HttpRequest, seat: Seat) -> HttpResponse:
    guests = [Guest(one, seats.may_revoke(seat, one)) for one in seat.campaign.seats.order_by("id")]
    controls = forms.some_controls(cache.game_of(seat.campaign), seats.Invitation, {}, ("name", "characters"))
    return base.show(request, seat, "people.html", guests=guests, controls=controls)


@base.seated(seats.GMS, base.POST)
def invite(request: HttpRequest, seat: Seat) -> HttpResponse:
    invitation = form_data.record(seats.Invitation, request.POST)
    return _link(request, seat, seats.invite(seat, invitation))


@base.seated(seats.GMS, base.POST)
def invite_for(request: HttpRequest, seat: Seat, who: str) -> HttpResponse:
    """One click from a character's card."""
    game = cache.game_of(seat.campaign)
    name = game.name(base.known_character(game, who))
    invitation = seats.Invitation(
        name=f"{name[:90]}’s player" if seats.is_a_gms_name(seat.campaign, name) else name, characters=(who,)
    )
    if holders := [guest for guest in seat.campaign.seats.order_by("id") if who in guest.characters]:
        return base.show(request, seat, "dialogs/linked.html", holders=holders, name=name)
    return _link(request, seat, seats.invite(seat, invitation))


@base.seated(seats.GMS, base.POST)
def renew(request: HttpRequest, seat: Seat, seat_id: int) -> HttpResponse:
    return _link(request, seat, seats.renew(seats.guest_of(seat, seat_id)))


@base.seated(seats.GMS, base.POST)
def revoke(request: HttpRequest, seat: Seat, seat_id: int) -> HttpResponse:
    seats.revoke(seats.guest_of(seat, seat_id))
    return base.go(request, url("people", seat.campaign_id))


def _link(request: HttpRequest, seat: Seat, guest: seats.KeyedSeat) -> HttpResponse:
    found = links.invitations(request, guest.key)
    codes = [Code(link, urlsplit(link).netloc, _picture(link)) for link in found]
    return base.show(request, seat, "dialogs/link.html", guest=guest.seat, codes=codes, local=links.is_local(found[0]))


def _picture(link: str) -> Markup:
    return Markup(segno.make(link, error="m").svg_inline(omitsize=True, light="#fff", title="QR code of the link"))
