from playwright.sync_api import expect

from diseases.values.durations import DAY


def test_the_proof_mark_and_head_hash_follow_the_live_list_even_under_a_filter(gm, campaign):
    gm.open(f"{campaign.pages}/history?character=mira")
    gm.sees(f"intact, up to #{campaign.state()['seq']}")
    gm.page.locator("#proof-mark").click()
    for _ in range(2):
        head = campaign.post("time", duration="1h")["seq"]
        gm.sees(f"intact, up to #{head}")
        expect(gm.page.get_by_text(campaign.get("/verify")["head"])).to_be_visible()
    expect(gm.page.get_by_role("link", name="As it stood then", exact=True)).to_have_attribute(
        "href", f"{campaign.pages}/table?as_of={head}"
    )


def test_play_this_straight_after_typing_a_span_plays_that_span(gm, campaign):
    campaign.post("ruling", character="valen", disease="spore-fever", stage=1)
    gm.open(f"{campaign.pages}/character?id=valen").sees("Play this: 1 week")
    gm.fill({"Over the next": "30 days"})
    gm.page.locator("#forecast button").first.click()
    gm.sees("30 days of travel, with 29 days to go", "#plan")
    plan = campaign.state()["plan"]
    assert plan["done"] + plan["left"] == 30 * DAY


def test_play_this_asks_before_it_replaces_a_paused_plan(gm, campaign):
    campaign.post("ruling", character="valen", disease="spore-fever", stage=1)
    campaign.post("plan", kind="travel", duration="9d")
    while campaign.check("valen"):  # Until he worsens, which leaves the plan paused.
        head = campaign.roll("valen", 2)["seq"]
    gm.open(f"{campaign.pages}/character?id=valen").sees("Playing one of these replaces it")
    asked = []
    gm.page.once("dialog", lambda question: (asked.append(question.message), question.dismiss()))
    gm.page.locator("#forecast button").first.click()
    gm.settle()
    assert (asked, campaign.state()["seq"]) == (["This replaces the paused plan: 9 days of travel."], head)
    gm.open(f"{campaign.pages}/table").press("Stop here")
    gm.does_not_see("Paused")


def test_the_recap_changes_with_the_evening_that_is_chosen(gm, campaign):
    for title in ("One", "Two", "Three"):
        campaign.post("game_night", title=title)
        campaign.post("note", text=f"It was night {title}.", public=True)
    gm.open(f"{campaign.pages}/history").ask("Since last time")
    gm.sees("It was night Two.", "#recap")
    gm.fill({"Evening": "Night 1: One"})
    gm.sees("It was night One.", "#recap")


def test_an_unfolded_branch_of_cases_stays_open_as_the_outbreak_goes_on(gm, campaign):
    campaign.add("Oswin").post("ruling", character="valen", disease="spore-fever", stage=2)
    for carrier, who in (("valen", "mira"), ("mira", "oswin")):
        campaign.post("contact", characters=[carrier, who])
        campaign.roll(who, 1)
        campaign.post("ruling", character=who, disease="spore-fever", stage=2)
    gm.open(f"{campaign.pages}/town")
    oswin = gm.page.locator("[id^=case-oswin]")
    expect(oswin).to_be_hidden()
    gm.page.locator("[id^=case-mira] summary").click()
    campaign.post("cure", character="oswin", disease="spore-fever")
    expect(oswin.get_by_text("recovered")).to_be_visible()
    gm.fill({"Search cases": "from mira"})
    gm.sees("2 cases found")


def test_a_treatment_keeps_what_was_typed_when_it_is_put_in_before_an_open_check(gm, campaign):
    campaign.post("ruling", character="valen", disease="spore-fever", stage=1)
    campaign.post("plan", kind="travel", duration="9d")
    gm.open(f"{campaign.pages}/table").ask("Treat", "#card-valen")
    gm.fill({"Pestilence removed": "3", "Symptoms follow at once": True})
    gm.press("Put it in at Day 2, 00:00 instead")
    expect(gm.dialog.get_by_label("Pestilence removed")).to_have_value("3")
    gm.press("Preview")
    gm.finish("Confirm")
    gm.sees("Well", "#card-valen")


def test_the_proof_catches_up_with_an_event_that_comes_while_its_answer_is_on_the_way(gm, campaign):
    gm.open(f"{campaign.pages}/history").sees("intact")
    gm.settle()
    held = []
    gm.page.route("**/verify?*", lambda route: held.append((route, route.fetch())), times=1)
    campaign.post("note", text="One")
    while not held:
        gm.page.wait_for_timeout(20)
    head = campaign.post("note", text="Two")["seq"]
    gm.sees("Two")
    route, stale = held[0]
    route.fulfill(response=stale)
    gm.sees(f"intact, up to #{head}")


def test_the_list_is_marked_busy_from_a_search_until_its_answer(gm, campaign):
    gm.open(f"{campaign.pages}/history")
    gm.page.evaluate("""() => {
        window.marks = [];
        new MutationObserver(() => marks.push([live.ariaBusy, live.textContent.includes("No event matches")]))
            .observe(live, { attributeFilter: ["aria-busy"] });
    }""")
    gm.fill({"Search": "zebra"})
    gm.sees("No event matches")
    assert gm.page.evaluate("marks") == [["true", False], [None, True]]
