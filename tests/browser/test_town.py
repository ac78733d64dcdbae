"""A plague that goes on while the party is away."""

import re

from playwright.sync_api import expect

from tests.tables import SAMPLE_DISEASES

# Nobody resists it or dies of it, so any dice tell the same tale.
FLUX = SAMPLE_DISEASES["staged"] | {"dc": 99, "stages": [{"effects": "Cramps", "contagious": True}]}


def harrow_ford(server):
    campaign = server.api.campaign("staged").add("Valen")
    campaign.post("disease", name="Flux", **FLUX)
    for group in ("Tanners", "Docks", "Temple"):
        campaign.add(*(f"{group} {number}" for number in range(1, 9)), group=group, auto_roll=True)
    return campaign


def first_cases(campaign):
    """When each group's first was exposed."""
    return {
        case["character"].partition("-")[0]: case["exposed_at"] for case in reversed(campaign.get("/cases")["items"])
    }


def test_a_well_sickens_its_quarter_and_then_the_docks_and_can_be_undone(server, gm, screen):
    campaign = harrow_ford(server)
    phone = screen().join(campaign.invite("valen").url)
    gm.open(f"{campaign.pages}/town")
    for name in ("Mingles: Tanners", "Mingles: Docks", "Mingles: Temple", "Sealed: Temple", "Shown: Docks"):
        switch = gm.page.get_by_role("switch", name=re.compile(name.replace(":", " ?:")))
        switch.click()
        expect(switch).to_be_checked()
    well = {"Name": "The old well", "Disease": "Flux", re.compile(r"^\s*Tanners\s*$"): True, "Share": "50%"}
    gm.do("Add a source", well, "Save")
    gm.do("Pass time", {"For how long": "3 weeks"}, "Set out")

    gm.sees("Day 22")
    began = first_cases(campaign)
    assert (began.keys(), began["tanners"] < began["docks"]) == ({"tanners", "docks"}, True)
    gm.sees("16 fell ill", "#news")
    gm.sees(re.compile(r"It began with \d from “The old well”\."), "#cases")
    gm.fill({"Search cases": "docks"})
    gm.sees("8 cases found")
    gm.ask(re.compile("^Why"), "#cases")
    gm.sees("(source: The old well)", "dialog li:first-child")
    gm.finish("Close")
    gm.press("Publish")
    phone.sees("16 fell ill", "#news")
    phone.sees("Docks 8 ill")
    phone.does_not_see("Tanners")

    cases = campaign.get("/cases")["items"]
    gm.open(f"{campaign.pages}/history?type=source").do(re.compile("^Undo"), {}, "Confirm")
    assert campaign.get("/cases")["items"] == []
    phone.sees("Docks 8 seem well")
    gm.press(re.compile("^Restore"))
    phone.sees("Docks 8 ill")
    assert campaign.get("/cases")["items"] == cases


def test_what_if_draws_both_futures_and_a_selection_is_cured_at_once(server, gm):
    campaign = harrow_ford(server)
    campaign.post("source", name="The old well", disease="flux", groups=["Tanners"])
    head = campaign.state()["seq"]
    gm.open(f"{campaign.pages}/town").ask("What if?")
    gm.press("Compare")
    expect(gm.dialog).to_contain_text("median and range of 40 runs", timeout=60_000)
    gm.sees("30 days 8 (8 to 8) 0 (0 to 0)", "dialog")
    gm.finish("Close")
    assert campaign.state()["seq"] == head

    campaign.post("time", duration="2 days")
    gm.fill({"Stage": "Ill"}, "#people")
    gm.sees("8 selected")
    gm.do("Cure", {}, within="#people")
    gm.sees("0 selected")


def test_the_dialog_for_a_groups_meetings_starts_on_the_number_and_keeps_its_other_orders(server, gm):
    campaign = harrow_ford(server)
    campaign.post("group", name="Docks", meetings=3, sealed=True, shown=True)
    gm.open(f"{campaign.pages}/town").ask(re.compile("3 a day"))
    gm.page.locator(":focus").fill("7")
    gm.finish("Save")
    gm.sees("7 a day", "#orders")
    assert campaign.state()["orders"] == [
        {"type": "group", "name": "Docks", "meetings": 7, "sealed": True, "shown": True}
    ]
