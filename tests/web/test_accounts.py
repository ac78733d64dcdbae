from datetime import timedelta

import pytest
from django.utils import timezone

from campaign.access import accounts
from campaign.models import AccountLink, SignInAttempt
from tests.web.conftest import browser

PASSWORD = "rosemary and rue"


@pytest.fixture
def ada():
    assert browser().submit(accounts.issue_link(None), name="Ada", password=PASSWORD).status_code == 200
    return accounts.find_gm("Ada")


def sign_in(password=PASSWORD, name="ada", path="/login"):
    return browser().submit(path, name=name, password=password)


def test_a_console_link_works_once_and_survives_a_refused_password():
    link = accounts.issue_link(None)
    codes = [browser().submit(link, name="Ada", password=one).status_code for one in ("short", PASSWORD, PASSWORD)]
    assert codes == [422, 200, 403]


def test_a_console_link_expires():
    link = accounts.issue_link(None)
    AccountLink.objects.update(expires=timezone.now())
    assert browser().get(link).status_code == 403


def test_guessing_is_stopped_for_a_quarter_of_an_hour(ada):
    assert [sign_in("wrong").status_code for _ in range(11)] == [422] * 10 + [429]
    assert sign_in().status_code == 429
    SignInAttempt.objects.update(at=timezone.now() - timedelta(minutes=16))
    assert sign_in().status_code == 200


def test_a_gm_who_forgot_their_password_gets_back_in_and_old_sessions_end(ada):
    old = browser("Ada")
    browser().submit(accounts.issue_link(ada), name="Ada", password="a new posy")
    assert (sign_in().status_code, sign_in("a new posy").status_code, old.get("/tokens").status_code) == (422, 200, 302)


def test_signing_in_leads_on_only_within_the_site(ada):
    assert sign_in(path="/login?next=//elsewhere.test/")["HX-Redirect"] == "/"
    assert sign_in(path="/login?next=/tokens")["HX-Redirect"] == "/tokens"


def test_fetching_an_invitation_for_a_preview_signs_nobody_in(campaign):
    crawler = browser()
    assert crawler.get(campaign.invite("valen").url).status_code == 200
    assert crawler.get(f"{campaign.pages}/sheet").status_code == 302


def test_a_co_gms_link_works_once_and_cannot_take_over_an_account(campaign):
    link = campaign.invite(role="gm").url
    codes = [browser().submit(link, name=name, password=PASSWORD).status_code for name in ("ADA", "Bea", "Cy")]
    assert codes == [422, 200, 403]


def test_a_new_link_shuts_out_the_old_one(campaign, gm):
    valen = campaign.invite("valen")
    phone = browser(link=valen.url)
    gm.submit(f"{campaign.pages}/people/{valen.seat}/renew")
    assert "no longer works" in phone.get(f"{campaign.pages}/sheet").text


def test_a_revoked_api_token_stops_working(api, gm):
    gm.post("/tokens", {"revoke": accounts.find_gm("Ada").api_tokens.get().id})
    assert api.call("GET", "/campaigns").status_code == 401
