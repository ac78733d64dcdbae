import re

from playwright.sync_api import expect

from tests.browser.screens import PHONE
from tests.servers import Server

EXPOSE = {"type": "exposure", "disease": "spore-fever"}


def test_a_push_never_wipes_typing_moves_focus_or_closes_a_fold(campaign, gm):
    campaign.post(**EXPOSE, characters=["mira"])
    gm.open(f"{campaign.pages}/table")
    gm.page.get_by_text("Bonus, advantage").click()
    die = gm.page.locator("[data-slot=mira] [name=dice]")
    die.press_sequentially("1")
    campaign.post(**EXPOSE, characters=["valen"])
    campaign.post("plan", kind="travel", duration="3d")
    gm.sees("Paused")
    campaign.roll("valen", 20)
    gm.sees("avoids it")
    gm.page.keyboard.type("7")
    expect(die).to_be_focused()
    expect(die).to_have_value("17")
    expect(gm.page.get_by_label("Bonus or penalty")).to_be_visible()


def test_after_pushes_the_page_reads_the_same_as_a_reloaded_one(campaign, gm, phone):
    gm.open(f"{campaign.pages}/table")
    campaign.post(**EXPOSE, characters=["valen", "mira"], points=5)
    caught = campaign.roll("valen", 1)["seq"]
    campaign.add("Oswin", group="Villagers").post("plan", kind="travel", duration="3d")
    campaign.post("undo", event=caught)
    campaign.post("note", text="The end.", public=True)
    for one in (gm, phone):
        one.sees("The end.")
        patched = one.page.locator("#live").aria_snapshot()
        assert one.open(one.page.url).page.locator("#live").aria_snapshot() == patched


def test_a_refusal_says_why_beside_the_form_and_keeps_the_typing(campaign, gm):
    gm.open(f"{campaign.pages}/table").ask("Expose")
    gm.fill({"Valen": True, "Source": "the well", "Points": "banana"})
    gm.press("Expose")
    expect(gm.dialog.get_by_role("alert")).to_contain_text("Points: “banana” is not a number")
    expect(gm.dialog.get_by_label("Source")).to_have_value("the well")


def test_a_double_click_on_undo_undoes_once(campaign, gm):
    head = campaign.post("time", duration="1h")["seq"]
    gm.open(f"{campaign.pages}/table")
    gm.page.get_by_role("button", name=f"Undo #{head}").click()
    gm.sees("Restore", "#latest")
    gm.page.mouse.down(click_count=2)
    gm.page.mouse.up(click_count=2)
    gm.settle()
    assert campaign.state()["seq"] == head + 1


def test_a_phone_says_when_it_is_not_live_and_catches_up_by_itself(screen, tmp_path):
    with Server(tmp_path) as server:
        campaign = server.api.campaign().add("Valen")
        campaign.post(**EXPOSE, characters=["valen"])
        phone = screen(on=server).join(campaign.invite("valen").url)
        server.kill()
        phone.sees("Not live", "#connection")
        phone.fill({"real die": "3"})
        phone.press("Enter")
        phone.sees("cannot be reached")
        server.start()
        campaign.post("time", duration="1h")
        phone.sees("Day 1, 09:00")
        phone.is_live()
        phone.press("Enter")
        phone.sees("3 against 15: failed")


def test_a_socket_that_dies_without_a_word_is_noticed_and_replaced(screen, campaign):
    phone, sockets = screen(), []
    phone.page.clock.install()

    def through_a_tunnel(route):
        sockets.append(route.connect_to_server())

    phone.page.route_web_socket(re.compile("/live/"), through_a_tunnel)
    phone.join(campaign.invite("valen").url)
    sockets[0].on_message(lambda _: None)  # From now on nothing gets through.
    campaign.post("time", duration="1h")
    phone.page.clock.run_for(15_000)
    phone.sees("Day 1, 09:00")
    assert len(sockets) == 2


def test_a_revoked_players_open_page_says_so(campaign, gm, phone):
    gm.page.once("dialog", lambda asked: asked.accept())
    gm.open(f"{campaign.pages}/people").press("Revoke Valen")
    phone.sees("no longer works")


def test_a_disease_is_written_with_its_odds_shown_before_it_is_saved(campaign, gm):
    gm.open(f"{campaign.pages}/library/edit")
    gm.fill({"Name": "Grave Itch", "Exposure DC": "13", "Pestilence on exposure": "1", "Progression DC": "10"})
    gm.fill({"Effects": "Itches.", "From Pestilence": "2"})
    gm.press("Add a stage")
    gm.fill({"From Pestilence": "1", "Fatal": True}, ".stage-rows > li:last-child")
    gm.press("Save")
    gm.sees("must be higher than the one before", ".problem")
    gm.fill({"From Pestilence": "4"}, ".stage-rows > li:last-child")
    gm.sees(re.compile(r"Typical \+2\s*50%"), ".sticky")
    gm.press("Save")
    gm.sees("From 4.", "#disease-grave-itch")


def test_two_hundred_villagers_are_imported_exposed_and_searched_on_a_phone(campaign, screen, server):
    rows = "".join(f"Villager {n};Harrow Ford;yes\n" for n in range(200))
    gm = screen(PHONE, server.gm).open(f"{campaign.pages}/table")
    gm.ask("Import a roster")
    file = {"name": "village.csv", "mimeType": "text/csv", "buffer": f"Name;Group;Auto roll\n{rows}".encode()}
    gm.dialog.get_by_label("CSV file").set_input_files(file)
    gm.press("Preview")
    gm.finish("Add 200 characters")
    gm.sees("200 well", "#groups")
    gm.do("Expose", {"All of Harrow Ford": True, "DC": "99"})
    gm.sees("Show all 201 rolls and steps")
    expect(gm.page.locator("#cards > article")).to_have_count(2)
    gm.page.get_by_role("searchbox").press_sequentially("villager 19")
    expect(gm.page.locator("#cards > article")).to_have_count(11)
    expect(gm.page.get_by_role("searchbox")).to_be_focused()


def test_an_open_pages_pickers_follow_the_game_and_keep_what_is_chosen(server, gm):
    campaign = server.api.campaign("wounds").add("Valen", "Oswin", "Mira")
    gm.open(f"{campaign.pages}/character?id=valen").fill({"With a carer": "Mira"})
    campaign.post("character_change", character="oswin", retired=True)
    campaign.post("character_change", character="mira", name="Mirabel")
    expect(gm.page.locator("[name=carer] option")).to_have_text(["Nobody", "Valen", "Mirabel"])
    expect(gm.page.locator("[name=carer]")).to_have_value("mira")
    gm.open(f"{campaign.pages}/history").fill({"Character": "Mirabel"})
    campaign.add("Newcomer")
    gm.sees("Newcomer", "[name=character]")
    expect(gm.page.locator("[name=character]")).to_have_value("mira")


def test_a_page_has_one_socket_open_even_after_its_filter_changes(campaign, gm):
    sockets = []
    gm.page.on("websocket", lambda socket: sockets.append(socket))
    gm.open(f"{campaign.pages}/history").fill({"Character": "Mira"})
    gm.does_not_see("Valen", "#events")
    gm.settle()
    assert [socket.is_closed() for socket in sockets] == [True, False]
