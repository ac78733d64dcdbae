"""The ways in: signing in, console links, invitations and API tokens."""

from django.contrib import auth
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from campaign.access import accounts, seats
from campaign.eventstore.notices import announce
from campaign.models import Role, Seat
from campaign.views import base
from campaign.web.addresses import url
from campaign.web.error_pages import error_page
from campaign.web.failures import Failure
from campaign.web.links import command
from diseases.events.errors import Invalid

TOO_MANY_ATTEMPTS = Failure(429, f"Too many wrong passwords. Wait 15 minutes, or run `{command('link NAME')}`.")
SPENT = "That link has been used, revoked or has expired."


@require_http_methods(base.BOTH)
def login(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "login.html")
    name = accounts.clean_name(request.POST.get("name", ""))
    if not accounts.may_try(name):
        return error_page(request, TOO_MANY_ATTEMPTS)
    known = accounts.find_gm(name)
    user = auth.authenticate(
        request, username=known.username if known else name, password=request.POST.get("password", "")
    )
    if user is None:
        raise Invalid("That name and password do not match.")
    accounts.forgive(name)
    auth.login(request, user)
    onward = request.GET.get("next", "")
    return base.go(request, onward if url_has_allowed_host_and_scheme(onward, None) else url("campaigns"))


@require_POST
def logout(request: HttpRequest) -> HttpResponse:
    user = auth.get_user(request)
    auth.logout(request)
    if isinstance(user, User):
        _close_old_pages(user)
    return base.go(request, url("login"))


def _close_old_pages(user: User) -> None:
    """Have each open socket's right to its page checked again."""
    for campaign in seats.campaigns_of(user):
        announce(campaign.id, seats_changed=True)


@require_http_methods(base.BOTH)
def welcome(request: HttpRequest) -> HttpResponse:
    """A link from the console, which sets a GM's name and password."""
    link = accounts.find_link(request.GET.get("key", ""))
    if link is None:
        raise PermissionDenied(f"{SPENT} Sign in, or run `{command('link NAME')}` for a new one.")
    if request.method != "POST":
        return render(request, "welcome.html", {"name": link.user.username if link.user else ""})
    with transaction.atomic():
        if not link.delete()[0]:
            raise PermissionDenied(SPENT)
        user = _set_up(request, link.user or User())
    accounts.forgive(user.username)
    _close_old_pages(user)
    return base.go(request, url("campaigns"))


def _set_up(request: HttpRequest, user: User) -> User:
    user.username = accounts.clean_name(request.POST.get("name", ""))
    password = request.POST.get("password", "")
    if (namesake := accounts.find_gm(user.username)) and namesake.pk != user.pk:
        raise Invalid(f"name: there is already a GM called {namesake.username}.")
    try:
        validate_password(password)
    except ValidationError as error:
        raise Invalid(*error.messages) from None
    user.set_password(password)
    user.save()
    user.seats.update(name=user.username)
    auth.login(request, user)
    return user


@require_http_methods(base.BOTH)
def join(request: HttpRequest) -> HttpResponse:
    """An invitation. Only a POST signs in, since chat apps fetch links to preview them."""
    seat = seats.by_key(request.GET.get("key", ""))
    if seat is None:
        raise PermissionDenied(f"{SPENT} Ask your GM for a new one.")
    if request.method != "POST":
        held = seats.find(seat.campaign_id, request.user, request.session)
        replaced = held if held and held != seat and not held.is_gm else None
        needs_account = seat.is_gm and not request.user.is_authenticated
        return render(request, "join.html", {"invited": seat, "replaced": replaced, "needs_account": needs_account})
    if seats.by_account(seat.campaign_id, request.user):
        if seat.characters:  # A GM who tries a player's link sees what that player will.
            return base.go(request, url("sheet", seat.campaign_id, **{"as": ",".join(seat.characters)}))
    elif seat.is_gm:
        _join_as_gm(request, seat)
    else:
        _join_as_guest(request, seat)
    return base.go(request, url("display" if seat.role == Role.DISPLAY else "home", seat.campaign_id))


def _join_as_guest(request: HttpRequest, seat: Seat) -> None:
    request.session.cycle_key()
    held = request.session.get(seats.SESSION_KEY, {})
    request.session[seats.SESSION_KEY] = held | {seat.campaign_id: seat.digest}


def _join_as_gm(request: HttpRequest, seat: Seat) -> None:
    with transaction.atomic():
        if not Seat.objects.filter(digest=seat.digest).update(digest=None):
            raise PermissionDenied(SPENT)
        user = request.user
        if not isinstance(user, User):
            user = _set_up(request, User())
            accounts.limit_to_invitations(user)
        Seat.objects.filter(id=seat.id).update(user=user, name=user.username)


@require_safe
def csrf_token(request: HttpRequest) -> HttpResponse:
    """For a page whose proxy hides the token's cookie from scripts."""
    return HttpResponse(get_token(request), "text/plain")


@ensure_csrf_cookie
@base.signed_in(base.BOTH)
def tokens(request: HttpRequest, user: User) -> HttpResponse:
    key = None
    if request.method == "POST":
        if revoked := base.number(request.POST, "revoke"):
            user.api_tokens.filter(id=revoked).delete()
        else:
            key = accounts.issue_token(user, accounts.clean_title(request.POST.get("name", "")))
    return render(request, "tokens.html", {"tokens": user.api_tokens.order_by("id"), "key": key})
