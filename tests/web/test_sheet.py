"""What a player's sheet says of a roll, of the news and of the story so far."""

from tests.web.conftest import browser
from tests.web.reading import words


def read(campaign, who, page="sheet"):
    return words(browser(link=campaign.invite(who).url).get(f"{campaign.pages}/{page}").text)


def dying(api, **ruling):
    """One failed check from death, with a DC of 14."""
    campaign = api.campaign("pestilence").add("Ann")
    stages = [{"from": 1, "effects": "A cough."}, {"from": 2, "fatal": True}]
    campaign.post("disease", name="Ague", exposure_dc=10, points=1, dc=14, stages=stages)
    campaign.post("ruling", character="ann", disease="ague", stage=1, **ruling)
    campaign.post("rest", duration="8h")
    return campaign


def test_a_check_says_what_is_at_stake(api, gm):
    campaign = dying(api)
    assert "Resilience check against Ague" in read(campaign, "ann")
    assert "65% you die 35% you recover" in read(campaign, "ann")
    assert "65% dies 35% recovers" in words(gm.get(f"{campaign.pages}/table").text)


def test_the_stakes_of_an_unknown_illness_are_not_told_to_its_player(api):
    sheet = read(dying(api, secret=True), "ann")
    assert "Roll 1d20" in sheet
    assert "%" not in sheet


def test_a_new_public_note_comes_before_the_characters_health(campaign):
    campaign.post("note", text="The bridge is shut.", public=True)
    sheet = read(campaign, "valen")
    assert sheet.index("The bridge is shut.") < sheet.index("You feel well")


def test_a_late_joiner_reads_what_the_party_knows_and_no_more(campaign):
    campaign.post("note", text="The bridge is shut.", public=True)
    campaign.post("note", text="The mayor did it.")
    campaign.post("ruling", character="mira", disease="spore-fever", stage=1)
    campaign.post("ruling", character="valen", disease="barrow-lung", stage=1, secret=True)
    story = read(campaign.add("Oswin"), "oswin", "story")
    told = [text in story for text in ("The bridge is shut.", "Spore Fever", "The mayor", "Barrow Lung")]
    assert told == [True, True, False, False]


def test_a_killing_roll_is_headed_by_the_death(api):
    campaign = dying(api)
    campaign.roll("ann", 2)
    assert "against Ague Death Ann’s Ague worsens (stage 2) Ann dies" in read(campaign, "ann")


def test_a_shared_phone_says_whose_roll_was_the_last(campaign):
    campaign.post("exposure", characters=["mira"], disease="spore-fever")
    campaign.roll("mira", 19)
    sheet = browser(link=campaign.invite("valen", "mira").url).get(f"{campaign.pages}/sheet")
    assert "Mira’s last roll" in words(sheet.text)


def test_no_care_is_offered_for_someone_retired(api, gm):
    campaign = api.campaign("wounds").add("Mira", "Oswin")
    sheet = f"{campaign.pages}/sheet?as=mira,oswin"
    assert "Diagnose Mira" in gm.get(sheet).text
    campaign.post("character_change", character="mira", retired=True)
    assert "Diagnose Mira" not in gm.get(sheet).text
