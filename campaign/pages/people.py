"""Who has a seat at the table, their links, and the roster import."""

import segno
from django.http import HttpRequest, HttpResponse
from markupsafe import Markup

from campaign import forms, moves, roster, seats, uploads
from campaign.audience import sentences
from campaign.log import cache
from campaign.models import Seat
from campaign.pages import base
from campaign.pages.environment import url

ROWS_PREVIEWED = 200


@base.seated(seats.GMS)
def people(request: HttpRequest, seat: Seat) -> HttpResponse:
    game, guests = cache.game_of(seat.campaign), seat.campaign.seats.order_by("id")
    controls = forms.controls(game, seats.Invitation, {}, only=("name", "characters"))
    return base.show(request, seat, "people.html", guests=guests, controls=controls)


@base.seated(seats.GMS, base.POST)
def invite(request: HttpRequest, seat: Seat) -> HttpResponse:
    invitation = forms.record(seats.Invitation, request.POST)
    return _link(request, seat, *seats.invite(seat, invitation))


@base.seated(seats.GMS, base.POST)
def invite_for(request: HttpRequest, seat: Seat, who: str) -> HttpResponse:
    """One click from a character's card."""
    game = cache.game_of(seat.campaign)
    invitation = seats.Invitation(name=game.name(base.known_character(game, who)), characters=(who,))
    if holders := [guest for guest in seat.campaign.seats.order_by("id") if who in guest.characters]:
        return base.show(request, seat, "dialogs/linked.html", holders=holders, name=invitation.name)
    return _link(request, seat, *seats.invite(seat, invitation))


@base.seated(seats.GMS, base.POST)
def renew(request: HttpRequest, seat: Seat, seat_id: int) -> HttpResponse:
    guest = seats.guest_of(seat, seat_id)
    return _link(request, seat, guest, seats.renew(guest))


@base.seated(seats.GMS, base.POST)
def revoke(request: HttpRequest, seat: Seat, seat_id: int) -> HttpResponse:
    seats.revoke(seats.guest_of(seat, seat_id))
    return base.go(request, url("people", seat.campaign_id))


def _link(request: HttpRequest, seat: Seat, guest: Seat, key: str) -> HttpResponse:
    link = seats.link(request, key)
    code = segno.make(link, error="m").svg_inline(omitsize=True, light="#fff", title="QR code of the link")
    local = any(link.startswith(f"http://{host}") for host in seats.LOOPBACK)
    return base.show(request, seat, "dialogs/link.html", guest=guest, link=link, code=Markup(code), local=local)


@base.seated(seats.GMS, base.BOTH)
def import_roster(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = cache.game_of(seat.campaign)
    if request.method != "POST":
        return base.show(request, seat, "dialogs/roster.html", columns=roster.columns(game))
    found = roster.read(game, uploads.text(base.upload(request).read()))
    if "confirm" in request.POST:
        moves.act(seat, lambda action: action.play(*found.characters), base.request_id(request, seat))
        return base.done()
    rows = [(one.name, sentences.details(one, "name")) for one in found.characters[:ROWS_PREVIEWED]]
    return base.show(request, seat, "parts/roster_preview.html", rows=rows, roster=found)
