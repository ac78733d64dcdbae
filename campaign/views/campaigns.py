"""The list of campaigns, and each one's settings."""

from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from campaign.access import accounts, seat_actions, seats
from campaign.eventstore import campaigns, transfer
from campaign.imports import demo
from campaign.models import Seat
from campaign.views import base
from campaign.web import downloads, form_data, forms
from campaign.web.addresses import url
from diseases import events
from diseases.events import records
from diseases.events.errors import Invalid
from diseases.systems import SYSTEMS


@require_safe
@ensure_csrf_cookie
def index(request: HttpRequest) -> HttpResponse:
    digests = request.session.get(seats.SESSION_KEY, {}).values()
    joined = [seat.campaign for seat in Seat.objects.filter(digest__in=digests).select_related("campaign")]
    if not request.user.is_authenticated and len(joined) < 2:
        return redirect("home", joined[0].id) if joined else redirect("login")
    own = seats.campaigns_of(request.user) if request.user.is_authenticated else []
    listed = list(dict.fromkeys(own + joined))
    context = {
        "running": [campaign for campaign in listed if not campaign.archived],
        "archived": [campaign for campaign in listed if campaign.archived],
        "may_start": isinstance(request.user, User) and accounts.may_start_campaigns(request.user),
        "systems": SYSTEMS.values(),
    }
    return render(request, "campaigns.html", context)


@base.signed_in(base.POST)
def create(request: HttpRequest, user: User) -> HttpResponse:
    typed: records.Json = {name: request.POST.get(name, "") for name in ("name", "rules")}
    if edition := base.number(request.POST, f"{typed['rules']}-edition"):
        typed["settings"] = {"edition": edition}
    new = records.read(campaigns.NewCampaign, typed)
    return base.go(request, url("table", campaigns.create(accounts.as_owner(user), new).id))


@base.signed_in(base.POST)
def create_demo(request: HttpRequest, user: User) -> HttpResponse:
    demo.create_all(accounts.as_owner(user))
    return base.go(request, url("campaigns"))


@base.signed_in(base.POST)
def import_(request: HttpRequest, user: User) -> HttpResponse:
    return base.go(request, url("table", transfer.import_(accounts.as_owner(user), base.upload(request)).id))


@base.seated(seats.GMS)
def export(request: HttpRequest, seat: Seat) -> HttpResponse:
    return downloads.export(seat.campaign)


@base.seated(seats.GMS, base.BOTH)
def settings(request: HttpRequest, seat: Seat) -> HttpResponse:
    game = base.as_shown(request, seat)
    present = game.state.settings
    if request.method != "POST":
        controls = forms.controls(game, type(present), records.dump(present))
        return base.show(request, seat, "settings.html", controls=controls, shown=game.head)
    wanted = form_data.record(type(present), request.POST)
    if changes := form_data.differences(present, wanted):
        seat_actions.declare(seat, events.SettingsChange(changes=changes), base.request_id(request, seat))
    return base.go(request, url("table", seat.campaign_id))


@base.seated(seats.OWNER, base.POST)
def rename(request: HttpRequest, seat: Seat) -> HttpResponse:
    campaigns.amend(seat.campaign, name=accounts.clean_title(request.POST.get("name", "")))
    return base.go(request, url("settings", seat.campaign_id))


@base.seated(seats.OWNER, base.POST)
def archive(request: HttpRequest, seat: Seat) -> HttpResponse:
    campaigns.amend(seat.campaign, archived=request.POST.get("archived") == "true")
    return base.go(request, url("campaigns"))


@base.seated(seats.OWNER, base.POST)
def delete(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.POST.get("name", "").casefold().split() != seat.campaign.name.casefold().split():
        raise Invalid(f"To delete it, type its name: {seat.campaign.name}")
    campaigns.delete(seat.campaign)
    return base.go(request, url("campaigns"))
