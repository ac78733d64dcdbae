import csv
import io

import pytest

from campaign.eventstore import cache
from tests.web.reading import line_of, listed, words


@pytest.fixture
def campaign(api):
    return api.campaign("wounds").add("Tamsin", "Oswin", "Mira")


@pytest.fixture
def story(campaign, load_dice):
    """Tamsin catches Influenza, passes it to Oswin, falls ill in a rest and is diagnosed. Mira never has it."""
    load_dice(2)
    events = {
        "exposure": campaign.post("exposure", characters=["tamsin"], disease="influenza", secret=False),
        "roll": campaign.roll("tamsin", 1),
        "quiet hour": campaign.post("time", duration="1h"),
        "contact": campaign.post("contact", characters=["tamsin", "oswin"]),
        "rest": campaign.post("rest", duration="2 days"),
        "diagnosis": campaign.post("diagnosis", character="oswin", carer="mira"),
    }
    campaign.roll("oswin", 6, 6)
    events["note"] = campaign.post("note", text="A cocked die?", event=events["roll"]["seq"])
    return {name: event["seq"] for name, event in events.items()}


@pytest.fixture
def found(campaign, gm):
    """What a filter finds, which the page, the CSV and the API must agree on."""

    def find(query):
        on_page = sorted(listed(gm.get(f"{campaign.pages}/history?{query}")))
        file = gm.get(f"{campaign.pages}/history.csv?{query}").content.decode("utf-8-sig")
        assert [int(row["seq"]) for row in csv.DictReader(io.StringIO(file))] == on_page
        if not query.startswith("q="):
            assert [item["seq"] for item in campaign.get(f"/events?{query}")["items"]] == on_page
        return on_page

    return find


def names(story, seqs):
    return [name for name, seq in story.items() if seq in seqs]


def test_a_character_has_what_names_them_what_changed_them_and_notes_on_either(story, found):
    assert names(story, found("character=tamsin")) == ["exposure", "roll", "contact", "rest", "note"]
    assert names(story, found("character=mira")) == ["diagnosis"]


def test_a_disease_has_the_rest_that_brought_it_out_the_contact_that_spread_it_and_its_diagnosis(story, found):
    assert names(story, found("disease=influenza")) == ["exposure", "roll", "contact", "rest", "diagnosis", "note"]
    assert names(story, found("disease=cold")) == []


def test_both_filters_together_give_that_characters_dealings_with_that_disease(campaign, story, found):
    campaign.post("ruling", character="mira", disease="cold", stage=1)
    assert names(story, found("character=tamsin&disease=influenza")) == ["exposure", "roll", "contact", "rest", "note"]
    assert found("character=tamsin&disease=cold") == []


@pytest.mark.parametrize("restarted", [False, True])
def test_an_undone_rest_stays_under_those_whom_it_had_changed_and_so_does_its_undo(campaign, story, found, restarted):
    undo = campaign.post("undo", event=story["rest"])["seq"]
    if restarted:
        cache.forget(campaign.id)
    assert {story["rest"], undo} <= set(found("character=tamsin"))
    assert story["rest"] not in found("character=mira")


def test_a_repair_is_listed_under_someone_whom_it_changed_only_through_another(campaign, story, found):
    fix = campaign.post("correction", event=story["roll"], changes={"dice": [6]})["seq"]
    assert campaign.sheet("oswin")["infections"] == []
    assert fix in found("character=oswin")


def test_the_api_pages_through_a_filter_and_keeps_it_for_the_gm(api, campaign, story):
    page = campaign.get(f"/events?character=tamsin&after={story['exposure']}&limit=1")
    assert ([item["seq"] for item in page["items"]], page["more"]) == ([story["roll"]], True)
    assert "Did you mean “tamsin”" in api.call("GET", f"{campaign.path}/events?character=tamsen").json()["detail"]
    assert campaign.invite("mira").api.call("GET", f"{campaign.path}/events?disease=influenza").status_code == 403


def test_a_crowded_event_says_what_it_did_to_the_character_in_the_filter(campaign, gm, load_dice):
    load_dice(1)
    crowd = [f"v{number}" for number in range(10)]
    campaign.add(*crowd).post("exposure", characters=[*crowd, "tamsin"], disease="influenza")
    rest = campaign.post("rest", duration="2 days")["seq"]
    assert "Tamsin falls ill" in words(line_of(gm.get(f"{campaign.pages}/history?character=tamsin"), rest))


def test_search_matches_what_is_on_the_screen_as_a_keyboard_types_it(campaign, found):
    campaign.post("ruling", character="tamsin", disease="influenza", stage=2)
    campaign.post("time", duration="12h")
    roll = campaign.roll("tamsin", 1, 1)["seq"]
    campaign.post("cure", character="tamsin", disease="influenza")
    campaign.post("time", duration="1d 4h")
    third_day = campaign.post("note", text="The 30 of them")["seq"]
    campaign.post("time", duration="27d")
    last = campaign.post("note", text="3 crows")["seq"]
    for typed, expected in {
        "Tamsin's": [roll],
        "-3": [roll],
        "%E2%88%923": [roll],
        f"%23{roll}": [roll],
        "%231": [1],
        "Day 3": [third_day, third_day + 1],
        "day 30, 00:00": [last],
        "typed by ada": [roll],
    }.items():
        assert found(f"q={typed}") == expected, typed


def test_a_plan_is_listed_under_whatever_any_of_its_legs_changed(campaign, gm, found, load_dice):
    load_dice(1)
    campaign.post("exposure", characters=["tamsin"], disease="influenza")
    plan = campaign.post("plan", kind="travel", duration="3d")["seq"]
    assert [plan in found(query) for query in ("character=tamsin", "disease=influenza", "character=mira")] == [
        True,
        True,
        False,
    ]
    assert "Tamsin falls ill" in words(line_of(gm.get(f"{campaign.pages}/history?disease=influenza"), plan))


def test_a_search_for_a_word_or_a_number_is_not_answered_by_the_middle_of_one_or_by_the_clock(campaign, found):
    miller, ill, eight = (campaign.post("note", text=text)["seq"] for text in ("The miller", "So ill", "88 rats"))
    assert [found(f"q={typed}") for typed in ("mill", "so ill", "8")] == [[miller], [ill], [8, eight]]
