"""A repair means the same wherever it is pressed, and the history says in words what it did."""

import re
from urllib.parse import urlencode

import pytest

from campaign.eventstore import chain
from tests.web.reading import buttons, line_of, words


@pytest.fixture
def offered(campaign, gm):
    return lambda seq, query="": buttons(line_of(gm.get(f"{campaign.pages}/history?{query}"), seq))


@pytest.fixture
def press(campaign, gm):
    """Press a button, and confirm."""

    def submit(button):
        assert gm.submit(button[0], expect=campaign.state()["seq"]).status_code == 204

    return submit


@pytest.fixture
def roll(campaign):
    campaign.post("exposure", characters=["valen"], disease="spore-fever")
    return campaign.roll("valen", 1)["seq"]


def status(campaign, seq):
    return campaign.events()[seq - 1]["status"]


def test_every_line_offers_the_same_repairs_under_a_filter(campaign, offered, press, roll, load_dice):
    load_dice(20)
    press(offered(roll)["Roll again"])
    campaign.post("plan", kind="travel", duration="3d")
    for event in campaign.events()[5:]:
        seq = event["seq"]
        assert offered(seq, f"type={event['type']}") == offered(seq, f"at={seq}"), event["text"]


def test_undoing_a_plan_under_a_filter_takes_its_days_too(campaign, offered, press):
    plan = campaign.post("plan", kind="travel", duration="3d")["seq"]
    press(offered(plan, "type=plan")["Undo"])
    assert campaign.state()["clock"] == 0


def test_restoring_after_roll_again_under_a_filter_brings_the_old_roll_back(campaign, offered, press, roll):
    press(offered(roll)["Roll again"])
    press(offered(roll + 1, "type=undo")["Restore"])
    assert (status(campaign, roll), status(campaign, roll + 2)) == ("applied", "undone")


def test_restoring_a_roll_that_a_later_one_has_replaced_says_so(campaign, gm, offered, press, roll):
    campaign.post("undo", event=roll)
    later = campaign.roll("valen", 19)["seq"]
    restore = offered(roll)["Restore"]
    warning = f"#{roll} does not count, since #{later} has replaced it."
    assert warning in gm.submit(restore[0], **restore[1]).text
    press(restore)
    history = gm.get(f"{campaign.pages}/history")
    assert warning in line_of(history, later + 1)
    assert f"replaced It does not count, since #{later} has replaced it." in words(line_of(history, roll))


def test_a_roll_that_no_longer_counts_cannot_be_rolled_again(campaign, gm, offered, roll):
    undo = campaign.post("undo", event=roll)["seq"]
    later = campaign.roll("valen", 19)["seq"]
    head = campaign.post("undo", event=undo)["seq"]
    assert "Roll again" not in offered(roll)
    for form in ({}, {"expect": head}):
        reply = gm.submit(f"{campaign.pages}/events/{roll}/roll-again", **form)
        assert (reply.status_code, f"#{later} has replaced it" in reply.text) == (409, True)


def test_an_undo_that_has_been_overruled_offers_no_repair(campaign, gm, offered, roll):
    undo = campaign.post("undo", event=roll)["seq"]
    restore = campaign.post("undo", event=undo)["seq"]
    assert list(offered(undo)) == ["Note"]
    assert "Restore" not in buttons(gm.get(f"{campaign.pages}/table").text)
    again = campaign.post("undo", event=restore)["seq"]
    campaign.post("undo", event=undo)
    assert list(offered(again)) == ["Note"]


def test_a_treatment_put_in_before_a_death_leaves_her_fate_on_the_owed_roll(api, gm):
    campaign = api.campaign("staged").add("Ann", "Bo")
    campaign.post("ruling", character="ann", disease="zombie-rot", stage=1)
    month = campaign.post("time", duration="30d")["seq"]
    while campaign.check("ann"):
        last = campaign.roll("ann", 8)["seq"]
    assert not campaign.sheet("ann")["alive"]
    treatment = {"character": "ann", "carer": "bo", "disease": "zombie-rot", "before": month}
    text = words(gm.submit(f"{campaign.pages}/do/treatment", **treatment).text)
    assert "Ann fate hangs on the owed roll" in text
    assert f"{last - month} rolls on hold" in text
    assert not re.search("lives again|no longer used", text)
    campaign.post("treatment", **treatment)
    assert "on hold" in words(line_of(gm.get(f"{campaign.pages}/history"), last))
    campaign.roll("ann", 2)
    assert (status(campaign, last), campaign.sheet("ann")["alive"]) == ("applied", False)


def test_each_correction_of_a_roll_speaks_of_the_number_that_it_replaced(campaign, roll):
    for face in (13, 3):
        campaign.post("correction", event=roll, changes={"dice": [face]})
    target = f"Corrects #{roll} (Valen’s roll for exposure to Spore Fever)"
    assert [event["text"] for event in campaign.events()[roll:]] == [
        f"{target}: dice from 1 to 13",
        f"{target}: dice from 13 to 3",
    ]


DISEASE = {"type": "disease", "name": "Itch", "exposure_dc": 9, "points": 1, "dc": 9, "stages": [{"from": 1}]}


@pytest.mark.parametrize(
    ("event", "changes", "said"),
    [
        ({"type": "rest", "duration": "8h"}, {"characters": ["mira"]}, "who rests from everyone to Mira"),
        ({"type": "time", "duration": "8d"}, {"duration": "8h"}, "duration from 8 days to 8 hours"),
        (
            {"type": "exposure", "characters": ["mira"], "disease": "spore-fever"},
            {"disease": "bilge-gut", "dc": 9},
            "disease from Spore Fever to Bilge Gut; DC from the disease’s own to 9",
        ),
        (
            DISEASE,
            {"stages": [{"from": 2, "contagious": True}, {"from": 4}]},
            "stage 1: lowest pool from 1 to 2; stage 1: “Contagious” ticked; stage 2 added",
        ),
        (
            {"type": "character", "name": "Bo", "scores": {"resilience": 1}},
            {"scores": {"resilience": -1}, "immune": ["bilge-gut"]},
            "Resilience from +1 to −1; immune by nature from nothing to Bilge Gut",
        ),
        (
            {"type": "settings", "changes": {"extended_rest": "6h"}},
            {"changes": {"extended_rest": "7h"}},
            "extended rest from 6 hours to 7 hours",
        ),
    ],
)
def test_a_correction_says_what_changed_in_words(campaign, event, changes, said):
    seq = campaign.post(**event)["seq"]
    assert campaign.post("correction", event=seq, changes=changes)["text"].endswith(f"): {said}")


def test_a_correction_of_a_correction_says_what_changed_in_the_event_itself(campaign, roll):
    fix = campaign.post("correction", event=roll, changes={"dice": [13]})["seq"]
    text = campaign.post("correction", event=fix, changes={"changes": {"dice": [14]}})["text"]
    assert text == f"Corrects #{fix} (the correction of #{roll}): dice from 13 to 14"


def test_a_change_to_a_sheet_gives_names_and_not_ids(campaign):
    change = campaign.post("character_change", character="mira", immune=["bilge-gut"], auto_roll=True)
    assert change["text"] == "Mira’s sheet changes: the server rolls for them; immune by nature: Bilge Gut"


def test_the_proof_is_carried_on_from_where_it_had_got_to(campaign, gm, monkeypatch):
    fields = re.findall(r'name="(\w+)" value="(\w+)"', gm.get(f"{campaign.pages}/verify").text)
    onward = f"{campaign.pages}/verify?{urlencode(fields)}"
    head = campaign.post("time", duration="1h")["seq"]
    hashed = []
    hash_after = chain.Row.hash_after
    monkeypatch.setattr(chain.Row, "hash_after", lambda row, before: hashed.append(row.seq) or hash_after(row, before))
    text = words(gm.get(onward).text)
    assert hashed == [head]
    assert f"up to #{head}" in text
    assert campaign.get("/verify")["head"] in text
    hashed.clear()
    gm.get(f"{campaign.pages}/verify?checked=3&hash=another")
    assert len(hashed) == head


def previewed(gm, campaign, seq, how="undo"):
    return words(gm.get(f"{campaign.pages}/events/{seq}/{how}").text)


def test_a_preview_says_why_it_would_change_less_than_it_seems_to(campaign, gm, roll):
    first, second = (campaign.post("correction", event=roll, changes={"dice": [face]})["seq"] for face in (13, 19))
    assert f"That changes nothing, since #{second} corrects the same thing again" in previewed(gm, campaign, first)
    plan = campaign.post("plan", kind="travel", duration="3d")["seq"]
    assert "The time that it passed, and all that happened in it, stays" in previewed(gm, campaign, plan)


def test_a_preview_shows_a_change_of_group(campaign, gm):
    moved = campaign.post("character_change", character="mira", group="Camp")["seq"]
    assert "Now Well. In Camp After Well. In the party" in previewed(gm, campaign, moved)


def test_a_large_preview_starts_with_its_totals(campaign, gm, load_dice):
    load_dice(1)
    crowd = [f"v{number}" for number in range(20)]
    campaign.add(*crowd, group="Village", auto_roll=True)
    exposure = campaign.post("exposure", characters=crowd, disease="spore-fever")["seq"]
    campaign.post("rest", duration="9d")
    assert "20 sheets would change: 20 would live again." in previewed(gm, campaign, exposure)


def test_a_player_is_told_that_their_roll_is_on_hold_and_not_that_it_is_dead(campaign, gm, roll):
    rest = campaign.post("rest", duration="8h")["seq"]
    campaign.roll("valen", 5)
    campaign.post("treatment", character="valen", points="1d3", before=rest)
    assert "Your last roll is on hold" in words(gm.get(f"{campaign.pages}/sheet?as=valen").text)


def test_a_rename_says_who_they_were(campaign):
    assert campaign.post("character_change", character="mira", name="Mirabel")["text"].startswith("Mira’s sheet")
