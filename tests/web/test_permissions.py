"""Walks every URL, API operation and socket for every role. A new route fails here until it has an entry."""

import pytest
from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from campaign import asgi
from campaign.api.app import api as ninja
from campaign.eventstore import cache
from campaign.views.live_pages import LIVE_PAGES
from tests.clients import Api
from tests.web.conftest import api_for, browser

OWNER = {"GM"}
GMS = OWNER | {"co-GM"}
PLAYING = GMS | {"player"}
SEATED = PLAYING | {"display"}
ACCOUNTS = GMS | {"another GM"}
ANYONE = SEATED | {"anonymous", "revoked player", "another GM"}
NOBODY = set()  # Without the key of a link.

LIVE = {"table": GMS, "character": GMS, "history": GMS, "town": GMS, "sheet": PLAYING, "display": GMS | {"display"}}
PAGES = {
    **{f"GET {name}": roles for name, roles in LIVE.items()},
    **dict.fromkeys(["GET login", "POST login", "POST logout", "GET health", "GET csrf-token"], ANYONE),
    **dict.fromkeys(["GET welcome", "POST welcome", "GET join", "POST join"], NOBODY),
    **dict.fromkeys(["POST create", "POST demo", "POST import", "GET tokens", "POST tokens"], ACCOUNTS),
    **dict.fromkeys(["POST rename", "POST archive", "POST delete"], OWNER),
    "GET campaigns": SEATED | ACCOUNTS,
    "GET home": SEATED,
    "POST declare": PLAYING,
    "GET story": PLAYING,
    **{
        f"{method} {name}": GMS
        for methods, names in {
            "GET": "edit-source edit-group "
            "declare pass-time forecast insert history-csv export verify recap why library people "
            "export-diseases",
            "POST": "paste pattern shelve until-morning roll-all invite-for import-diseases invite renew revoke",
            "GET POST": "edit-character undo undo-action roll-again correct editor disease-odds roster "
            "build what-if bulk settings",
        }.items()
        for method in methods.split()
        for name in names.split()
    },
}
OPERATIONS = {
    **dict.fromkeys(["GET /campaigns", "POST /campaigns", "POST /imports"], ACCOUNTS),
    **dict.fromkeys(["PATCH ~", "DELETE ~"], OWNER),
    **dict.fromkeys(["GET ~/events", "POST ~/events"], PLAYING),
    "GET ~/state": SEATED,
    **dict.fromkeys(["GET ~/export", "GET ~/verify", "GET ~/diseases", "POST ~/preview", "POST ~/roll-all"], GMS),
    **dict.fromkeys(["GET ~/invites", "POST ~/invites", "DELETE ~/invites/{invite_id}"], GMS),
    **dict.fromkeys(["POST ~/diseases/read", "POST ~/characters/read"], GMS),
    **dict.fromkeys(["GET ~/cases", "GET ~/characters/{character_id}/forecast"], GMS),
}


@pytest.fixture
def cast(api, campaign):
    """Each role's browser and API."""
    guests = {
        "player": campaign.invite("valen"),
        "revoked player": campaign.invite("valen"),
        "display": campaign.invite(role="display"),
    }
    people = {role: (browser(link=guest.url), guest.api) for role, guest in guests.items()}
    campaign.revoke(guests["revoked player"])
    api_for("Eve").campaign()
    return people | {
        "anonymous": (browser(), Api(api.send, "")),
        "GM": (browser("Ada"), api),
        "co-GM": (browser("Bea", campaign.invite(role="gm").url), api_for("Bea")),
        "another GM": (browser("Eve"), api_for("Eve")),
    }


def routes(patterns=None, arguments=()):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        names = (*arguments, *pattern.pattern.converters)
        if not isinstance(pattern, URLResolver):
            yield pattern.name, names
        elif pattern.namespace != "api":
            yield from routes(pattern.url_patterns, names)


def admitted(campaign, request_as):
    """The roles that a route lets in. Whatever each does there is taken back before the next tries."""
    roles = set()
    for role in ANYONE:
        with transaction.atomic():
            reply = request_as(role)
            transaction.set_rollback(True)
        cache.forget(campaign.id)
        assert reply.status_code < 500
        if reply.status_code not in (401, 403, 404, 405) and not reply.get("Location", "").startswith("/login"):
            roles.add(role)
    return roles


def test_every_page_admits_just_its_roles(campaign, cast):
    values = {
        "campaign_id": campaign.id,
        "kind": "rest",
        "who": "valen",
        "seq": 6,
        "seat_id": campaign.invite("mira").seat,
    }
    found = {}
    for name, arguments in routes():
        query = {"character": "?id=valen", "why": "?character=valen", "disease-odds": "?id=spore-fever"}.get(name, "")
        given = values | ({"kind": "cure"} if name == "bulk" else {})
        path = reverse(name, kwargs={argument: given[argument] for argument in arguments}) + query
        for method in ("GET", "POST"):

            def request_as(role, method=method, path=path):
                visitor = Client()
                visitor.cookies.load({name: cookie.value for name, cookie in cast[role][0].cookies.items()})
                return visitor.generic(method, path, headers={"HX-Request": "true"} if method == "POST" else {})

            if request_as("anonymous").status_code != 405:
                found[f"{method} {name}"] = admitted(campaign, request_as)
    assert found == PAGES


def test_every_api_operation_admits_just_its_roles(campaign, cast):
    values, found = {"campaign_id": campaign.id, "character_id": "valen", "invite_id": campaign.invite("mira").seat}, {}
    for template, operations in ninja.get_openapi_schema()["paths"].items():
        template = template.removeprefix("/api")
        for method in map(str.upper, operations):
            operation = f"{method} {template.replace('/campaigns/{campaign_id}', '~')}"
            found[operation] = admitted(
                campaign, lambda role, m=method, t=template: cast[role][1].call(m, t.format(**values))
            )
    assert found == OPERATIONS


@async_to_sync
async def first_frame(client, path, origin="http://testserver", host="testserver"):
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
    headers = [(b"cookie", cookies.encode()), (b"origin", origin.encode()), (b"host", host.encode())]
    socket = WebsocketCommunicator(asgi.application, path, headers)
    connected, _ = await socket.connect(10)
    frame = (await socket.receive_output(10)).get("text") if connected else None
    await socket.disconnect()
    return frame


def test_every_socket_admits_just_its_roles(committing, campaign, cast):
    assert [route.name for route in asgi.socket_routes] == ["live", "nowhere"]
    found = {
        page: {
            role for role, (client, _) in cast.items() if first_frame(client, f"{campaign.pages}/live/{page}?id=valen")
        }
        for page in [*LIVE_PAGES, "nothing"]
    }
    assert found == LIVE | {"nothing": NOBODY}


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://elsewhere.test"},
        {"origin": "http://testserver:81"},
        {"origin": ""},
        {"origin": "http://a.test", "host": "a.test"},
    ],
)
def test_a_socket_from_another_site_or_by_an_unknown_host_is_refused(committing, campaign, gm, headers):
    assert first_frame(gm, f"{campaign.pages}/live/table", **headers) is None


def test_the_apis_refusals_say_which_kind_they_are(campaign, cast):
    codes = {role: api.call("GET", f"{campaign.path}/verify").status_code for role, (_, api) in cast.items()}
    assert codes == {
        "anonymous": 401,
        "revoked player": 401,
        "another GM": 404,
        "player": 403,
        "display": 403,
        "GM": 200,
        "co-GM": 200,
    }


def test_a_cookie_opens_no_api_operation_and_a_form_needs_its_csrf_token(campaign, gm):
    assert gm.get(f"/api{campaign.path}/state").status_code == 401
    gm.handler.enforce_csrf_checks = True
    assert gm.submit(f"{campaign.pages}/do/time", duration="1h").status_code == 403


def test_a_co_gm_cannot_invite_or_revoke_other_gms(campaign, cast):
    co_gm, seats = cast["co-GM"][1], campaign.get("/invites")
    assert co_gm.call("POST", f"{campaign.path}/invites", {"name": "X", "role": "gm"}).status_code == 403
    gms = [seat["id"] for seat in seats if seat["role"] in ("owner", "gm")]
    assert [co_gm.call("DELETE", f"{campaign.path}/invites/{seat}").status_code for seat in gms] == [404, 403]
