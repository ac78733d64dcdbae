import re
from datetime import timedelta

import pytest
from django.utils import timezone

from tests.web.reading import words


@pytest.fixture
def nights(campaign):
    """Two finished evenings and the start of a third. Gives the seq that begins each."""
    seqs = {}
    for title in ("One", "Two", "Three"):
        seqs[title] = campaign.post("game_night", title=title)["seq"]
        campaign.post("note", text=f"Night {title}.", public=True)
        campaign.post("time", duration="1d")
    return seqs


@pytest.fixture
def recap(campaign, gm):
    def lines(query=""):
        page = gm.get(f"{campaign.pages}/recap?{query}").text
        return re.search(r"<textarea[^>]*>(.*)</textarea>", page, re.S)[1].splitlines()

    return lines


def test_the_recap_is_of_the_last_finished_evening_whatever_has_happened_tonight(nights, recap):
    assert recap() == ["Last time: Two", "", "Day 2, 08:00: Night Two."]


def test_a_forgotten_note_belongs_to_the_evening_that_it_was_put_into(campaign, nights, recap):
    campaign.post("note", text="Forgotten.", public=True, before=nights["Two"])
    assert recap() == ["Last time: Two", "", "Day 2, 08:00: Night Two."]
    assert recap(f"night={nights['One']}")[2:] == ["Day 1, 08:00: Night One.", "Day 2, 08:00: Forgotten."]


def test_a_late_roll_belongs_to_the_evening_that_called_for_it(campaign, nights, recap):
    campaign.post("exposure", characters=["valen"], disease="spore-fever", before=nights["Three"])
    campaign.roll("valen", 1)
    assert recap()[-1] == "Day 3, 08:00: Valen falls ill with Spore Fever"


def test_the_gm_can_choose_any_evening(campaign, gm, nights, recap):
    assert "Night 3: Three (tonight) Night 2: Two Night 1: One" in words(gm.get(f"{campaign.pages}/recap").text)
    assert recap(f"night={nights['Three']}") == ["Night 3: Three", "", "Day 3, 08:00: Night Three."]


def test_a_week_later_the_latest_evening_is_over_even_if_no_new_one_was_started(nights, recap, monkeypatch):
    next_week = timezone.now() + timedelta(days=7)
    monkeypatch.setattr(timezone, "now", lambda: next_week)
    assert recap()[0] == "Last time: Three"


def test_an_evening_tells_of_those_who_were_in_the_party_then(campaign, nights, recap):
    campaign.post("character", name="Spy", group="Cult", before=nights["Two"])
    for who in ("mira", "spy"):
        campaign.post("ruling", character=who, disease="bilge-gut", stage=1, before=nights["Three"])
    campaign.post("character_change", character="mira", group="Infirmary", retired=True)
    campaign.post("character_change", character="spy", group="")
    assert recap()[3:] == ["Day 3, 08:00: Mira falls ill with Bilge Gut"]
