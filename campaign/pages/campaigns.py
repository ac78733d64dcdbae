"""The list of campaigns, and each one's settings."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from campaign import accounts, demo, forms, moves, seats
from campaign.log import store, transfer
from campaign.models import Seat
from campaign.pages import base
from campaign.pages.environment import url
from diseases import events, vocabulary
from diseases.refusals import Invalid
from diseases.systems import SYSTEMS


@require_safe
@ensure_csrf_cookie
def campaigns(request: HttpRequest) -> HttpResponse:
    digests = request.session.get(seats.SESSION_KEY, {}).values()
    joined = [seat.campaign for seat in Seat.objects.filter(digest__in=digests).select_related("campaign")]
    if not request.user.is_authenticated and len(joined) < 2:
        return redirect("home", joined[0].id) if joined else redirect("login")
    own = seats.campaigns_of(request.user) if request.user.is_authenticated else []
    return render(request, "campaigns.html", {"campaigns": list(dict.fromkeys(own + joined)), "systems": SYSTEMS})


@base.signed_in(base.POST)
def create(request: HttpRequest, user: User) -> HttpResponse:
    new = vocabulary.read_as(store.NewCampaign, {name: request.POST.get(name, "") for name in ("name", "rules")})
    return base.go(request, url("table", store.create(user, new).id))


@base.signed_in(base.POST)
def create_demo(request: HttpRequest, user: User) -> HttpResponse:
    demo.create_all(user)
    return base.go(request, url("campaigns"))


@base.signed_in(base.POST)
def import_(request: HttpRequest, user: User) -> HttpResponse:
    return base.go(request, url("table", transfer.import_(user, base.upload(request)).id))


@base.seated(seats.GMS, base.BOTH)
def settings(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = base.as_shown(request, seat)
    present = game.state.settings
    if request.method != "POST":
        controls = forms.controls(game, type(present), vocabulary.dump(present))
        return base.show(request, seat, "settings.html", controls=controls)
    wanted = forms.record(type(present), request.POST)
    if changes := forms.differences(present, wanted):
        moves.declare(seat, events.SettingsChange(changes=changes), base.request_id(request, seat))
    return base.go(request, url("table", seat.campaign_id))


@base.seated(seats.OWNER, base.POST)
def rename(request: HttpRequest, seat: Seat) -> HttpResponse:
    store.amend(seat.campaign, name=accounts.clean_name(request.POST.get("name", "")))
    return base.go(request, url("settings", seat.campaign_id))


@base.seated(seats.OWNER, base.POST)
def archive(request: HttpRequest, seat: Seat) -> HttpResponse:
    store.amend(seat.campaign, archived=request.POST.get("archived") == "true")
    return base.go(request, url("campaigns"))


@base.seated(seats.OWNER, base.POST)
def delete(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.POST.get("name", "").casefold().split() != seat.campaign.name.casefold().split():
        raise Invalid(f"To delete it, type its name: {seat.campaign.name}")
    store.delete(seat.campaign)
    return base.go(request, url("campaigns"))
