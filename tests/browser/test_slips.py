"""Slips of the finger and of the network lose nothing, and roll nothing unseen."""

import pytest
from playwright.sync_api import expect

EXPOSE = {"type": "exposure", "characters": ["valen"], "disease": "spore-fever"}
# So that a second press is quick however slow this machine is.
ONE_INSTANT = "() => void Object.defineProperty(Event.prototype, 'timeStamp', { value: 1000 })"


def lose_the_reply(route):
    route.fetch()
    route.abort()


def rolls(campaign):
    return [one["dice"] for one in campaign.events() if one["type"] == "roll"]


def test_a_second_enter_does_not_have_the_server_roll_the_next_check(campaign, phone):
    campaign.post(**EXPOSE)
    campaign.post(**EXPOSE | {"disease": "lantern-eye"})
    phone.fill({"Real die": "19"})
    phone.page.keyboard.press("Enter")
    phone.sees("against Lantern Eye", "#checks")
    expect(phone.page.get_by_label("Real die")).to_be_focused()
    phone.page.keyboard.press("Enter")
    phone.settle()
    assert rolls(campaign) == [[19]]


def test_after_a_lost_reply_the_next_press_of_the_same_button_counts(campaign, gm):
    gm.open(f"{campaign.pages}/table").page.route("**/do/time", lose_the_reply, times=1)
    gm.press("1 hour")
    gm.sees("Day 1, 09:00", ".clock")
    gm.settle()
    gm.press("1 hour")
    gm.sees("Day 1, 10:00", ".clock")


def test_a_request_into_a_dead_connection_frees_its_form_and_keeps_the_die(campaign, phone):
    campaign.post(**EXPOSE)
    unanswered = []
    phone.page.route("**/do/roll", lambda route: unanswered.append(route), times=1)
    phone.fill({"Real die": "19"})
    phone.press("Enter")
    expect(phone.page.locator("form.check[data-busy]")).to_be_visible()
    phone.context.set_offline(True)
    phone.sees("cannot be reached")
    phone.context.set_offline(False)
    phone.is_live()
    phone.does_not_see("cannot be reached")
    phone.press("Enter")
    phone.sees("19 against 15")
    assert rolls(campaign) == [[19]]


def test_a_dialog_keeps_its_text_however_often_escape_is_declined(campaign, gm):
    gm.open(f"{campaign.pages}/table").ask("Note")
    gm.dialog.locator("textarea").fill("The mayor did it.")
    gm.page.on("dialog", lambda asked: asked.dismiss())
    for _ in range(4):
        gm.page.keyboard.press("Escape")
        gm.settle()
    expect(gm.dialog.locator("textarea")).to_have_value("The mayor did it.")


def test_a_second_tap_is_dropped_on_a_phone_whose_clicks_do_not_say_that_they_were_taps(campaign, phone):
    campaign.post(**EXPOSE | {"dc": 0})
    campaign.post(**EXPOSE | {"dc": 0})
    phone.sees("against Spore Fever", "#checks")
    phone.page.evaluate(ONE_INSTANT)
    phone.page.evaluate("""() => {
        window.tap = () => {
            const button = document.querySelector("form.check .throw button");
            button.dispatchEvent(new Event("touchend", { bubbles: true }));
            button.click();
        };
        tap();
    }""")
    phone.sees("against 0")
    phone.settle()
    phone.page.evaluate("tap()")
    phone.settle()
    assert len(rolls(campaign)) == 1


@pytest.mark.parametrize("key", ["Enter", "Space"])
def test_a_key_pressed_twice_on_the_button_rolls_one_check(campaign, phone, key):
    campaign.post(**EXPOSE)
    campaign.post(**EXPOSE | {"disease": "lantern-eye"})
    phone.page.evaluate(ONE_INSTANT)
    phone.fill({"Real die": "19"})
    phone.page.locator(".check .throw button").press(key)
    phone.sees("against Lantern Eye", "#checks")
    expect(phone.page.locator(".check .throw button")).to_be_focused()
    phone.page.keyboard.press(key)
    phone.settle()
    assert rolls(campaign) == [[19]]


def test_a_roll_that_went_through_without_a_reply_is_not_asked_for_again(campaign, phone):
    campaign.post(**EXPOSE)
    phone.page.route("**/do/roll", lose_the_reply, times=1)
    phone.fill({"Real die": "19"})
    phone.press("Enter")
    phone.sees("No answer came", "#toast")


def test_a_roll_that_hangs_while_the_page_is_live_frees_its_form(campaign, phone):
    campaign.post(**EXPOSE)
    phone.page.route("**/do/roll", lambda route: None, times=1)
    phone.fill({"Real die": "19"})
    phone.press("Enter")
    phone.sees("cannot be reached")
    phone.press("Enter")
    phone.sees("19 against 15")
