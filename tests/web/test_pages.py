import re
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.access import accounts
from campaign.eventstore import cache
from campaign.imports import demo
from tests import improvising
from tests.web.conftest import browser, stored
from tests.web.reading import FormValues

MARKUP = '<img src=x onerror="1">'


def test_every_page_shows_any_moment_of_an_eventful_campaign(gm, rules):
    campaign = stored(improvising.play(rules, Random(11), 120))
    phone, head = browser(link=campaign.invite("ann", "bo").url), campaign.state()["seq"]
    pages = ["history", "history.csv", "town", "recap", "characters/ann/forecast?duration=1d"]
    pages += [
        f"{page}&as_of={seq}" for seq in range(1, head, 9) for page in ("table?", "character?id=ann", "sheet?as=ann,di")
    ]
    assert {page: code for page in pages if (code := gm.get(f"{campaign.pages}/{page}").status_code) != 200} == {}
    assert phone.get(f"{campaign.pages}/sheet?all=1").status_code == 200


def test_a_correction_form_sent_back_untouched_finds_nothing_changed(gm, rules):
    """So every field of every event survives being shown in a form and read from it."""
    table = improvising.play(rules, Random(5), 100)
    table.post("settings", changes={"typed_dice": False})
    campaign = stored(table)
    for event in campaign.events()[1:]:
        if event["type"] not in ("undo", "correction", "halt") and event["status"] == "applied":
            path = f"{campaign.pages}/events/{event['seq']}/correct"
            assert gm.submit(path, **FormValues(gm.get(path)).values).text == "Nothing has been changed yet.", event


def test_editing_a_character_logs_only_what_changed(campaign, gm):
    campaign.post("character_change", character="valen", scores={"resilience": 3}, maladies=["bruised, badly"])
    path = f"{campaign.pages}/characters/valen/edit"
    gm.submit(path, **FormValues(gm.get(path)).values | {"scores.resilience": ""})
    assert campaign.events()[-1]["text"] == "Valen’s sheet changes: Resilience +0"
    assert campaign.sheet("valen")["maladies"] == ["bruised, badly"]


def test_the_form_for_a_waiting_character_shows_their_queued_changes(campaign, gm):
    campaign.post("exposure", characters=["valen"], disease="spore-fever")
    campaign.post("character_change", character="valen", maladies=["sprain"])
    assert FormValues(gm.get(f"{campaign.pages}/characters/valen/edit")).values["maladies"] == ["sprain"]


def test_bed_rest_is_not_suggested_for_someone_whose_illness_is_hidden(api, gm, load_dice):
    load_dice(1)
    campaign = api.campaign("wounds").add("Ann", "Bo")
    campaign.post("exposure", characters=["ann"], disease="cold")
    campaign.post("ruling", character="bo", disease="cold", stage=2)
    assert FormValues(gm.get(f"{campaign.pages}/pass-time")).values["characters"] == ["bo"]


@pytest.mark.parametrize(
    ("event", "undone"),
    [
        ({"type": "cure", "character": "ghost", "disease": "spore-fever"}, True),
        ({"type": "character_change", "character": "ghost", "maladies": []}, False),
    ],
)
def test_a_correction_form_keeps_a_character_who_was_undone_and_a_field_that_was_cleared(campaign, gm, event, undone):
    ghost = campaign.post("character", name="Ghost")["seq"]
    campaign.post("ruling", character="ghost", disease="spore-fever", stage=1)
    path = f"{campaign.pages}/events/{campaign.post(**event)['seq']}/correct"
    if undone:
        campaign.post("undo", event=ghost)
    assert gm.submit(path, **FormValues(gm.get(path)).values).text == "Nothing has been changed yet."


def test_saving_a_form_does_not_revert_what_changed_while_it_was_open(campaign, gm):
    paths = f"{campaign.pages}/characters/valen/edit", f"{campaign.pages}/settings"
    character, settings = (FormValues(gm.get(path)).values for path in paths)
    campaign.post("character_change", character="valen", scores={"resilience": 4})
    campaign.post("settings", changes={"typed_dice": False})
    gm.submit(paths[0], **character | {"name": "Valen II"})
    gm.submit(paths[1], **settings | {"extended_rest": "6h"})
    assert {"name": "Valen II", "scores": {"resilience": 4}}.items() <= campaign.sheet("valen").items()
    expected = {"typed_dice": False, "rerolls": False, "care_is_contact": False, "extended_rest": "6h"}
    assert campaign.state()["settings"] == expected | {"patients_a_day": 5}


def test_the_editor_keeps_a_stage_that_has_no_text(api, gm):
    campaign = api.campaign("staged")
    campaign.post(**campaign.get("/diseases")[0] | {"stages": [{}, {"fatal": True}]})
    gm.submit(
        f"{campaign.pages}/library/edit",
        **FormValues(gm.get(f"{campaign.pages}/library/edit?id=bacteria-fever")).values,
    )
    assert (campaign.events()[-1]["text"], len(campaign.get("/diseases")[0]["stages"])) == (
        "Bacteria Fever gets a new version",
        2,
    )


def test_the_tables_one_click_undo_is_always_for_the_last_thing_done(api, campaign, gm):
    campaign.post("exposure", characters=["valen", "mira"], disease="spore-fever")
    second = api.ok("POST", f"{campaign.path}/roll-all")["events"][1]["seq"]
    undo = campaign.post("undo", event=second)["seq"]
    page = gm.get(f"{campaign.pages}/table").text
    assert re.findall(r'events/(\d+)/undo[^>]*>\s*<input type="hidden" name="expect"', page) == [str(undo)]


def test_a_new_disease_cannot_overwrite_another_by_sharing_its_name(campaign, gm):
    form = FormValues(gm.get(f"{campaign.pages}/library/edit?copy=spore-fever")).values
    assert gm.submit(f"{campaign.pages}/library/edit", **form | {"name": "Spore fever"}).status_code == 422
    gm.submit(f"{campaign.pages}/library/edit", **form)
    assert campaign.get("/diseases")[-1]["name"] == "Spore Fever (copy)"


def test_users_text_stays_text_on_every_page(api, gm):
    campaign = api.campaign("wounds")
    api.ok("PATCH", campaign.path, {"name": MARKUP})
    campaign.post("character", id="x", name=MARKUP, group=MARKUP)
    campaign.post(**campaign.get("/diseases")[0] | dict.fromkeys(["name", "symptoms", "description"], MARKUP))
    seq = campaign.post("ruling", character="x", disease="cold", stage=2, reason=MARKUP)["seq"]
    campaign.post("note", text=MARKUP, public=True)
    campaign.post("time", duration="12h")
    pages = "table history town library library/edit?id=cold people settings character?id=x sheet?as=x display recap"
    for page in [*pages.split(), "do/exposure", f"events/{seq}/undo", f"why?character=x&disease=cold&origin={seq}"]:
        text = gm.get(f"{campaign.pages}/{page}").text
        assert "&lt;img src=x" in text, page
        assert "<img src=x" not in text, page


def test_until_morning_goes_through_the_rest_of_the_day_and_a_night(campaign, gm):
    campaign.post("time", duration="13h")
    gm.submit(f"{campaign.pages}/until-morning")
    assert [event["text"] for event in campaign.events()[-2:]] == ["Time passes: 3 hours", "Everyone rests for 8 hours"]


def test_deleting_a_campaign_needs_its_name(api, campaign, gm):
    assert gm.submit(f"{campaign.pages}/delete", name="yes").status_code == 422
    gm.submit(f"{campaign.pages}/delete", name="test")
    assert api.ok("GET", "/campaigns") == []


def test_each_demo_campaign_is_in_mid_outbreak():
    for campaign in demo.create_all(accounts.gm_named("Ada")):
        game = cache.game_of(campaign)
        ill = [sheet for sheet in game.state.sheets.values() if sheet.alive and sheet.infections]
        assert len(ill) >= 3, campaign.rules
        assert game.checks(), campaign.rules


@pytest.mark.parametrize("moves", [5, 400])
def test_the_number_of_queries_does_not_grow_with_the_log(gm, moves):
    campaign = stored(improvising.play("wounds", Random(2), moves))
    phone = browser(link=campaign.invite("ann").url)
    if campaign.state()["plan"]:
        campaign.post("halt")  # Its banner takes one query more, at any size.
    standing = next(event["seq"] for event in campaign.events()[13:] if event["status"] != "undone")

    def queries(request):
        with CaptureQueriesContext(connection) as captured:
            request()
        return len([query for query in captured if "SAVEPOINT" not in query["sql"]])

    counts = {
        "action": queries(lambda: campaign.post("time", duration="3d")),
        "undo": queries(lambda: campaign.post("undo", event=standing)),
        "state": queries(campaign.state),
        "table": queries(lambda: gm.get(f"{campaign.pages}/table")),
        "history": queries(lambda: gm.get(f"{campaign.pages}/history")),
        "sheet": queries(lambda: phone.get(f"{campaign.pages}/sheet")),
    }
    assert counts == {"action": 3, "undo": 3, "state": 1, "table": 3, "history": 3, "sheet": 2}


def test_a_players_link_comes_with_a_code_for_each_of_the_computers_addresses(campaign, gm, settings, monkeypatch):
    settings.LAN = True
    settings.ALLOWED_HOSTS = ["localhost"]
    monkeypatch.setattr("campaign.web.lan.addresses", lambda: ["10.0.0.23", "192.168.122.1"])
    dialog = gm.post(f"{campaign.pages}/characters/valen/link", headers={"Host": "localhost:8000"}).text
    assert re.findall('value="http://([^/]+)/join', dialog) == ["10.0.0.23:8000", "192.168.122.1:8000"]
