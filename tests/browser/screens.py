"""Real Chromium, and the things that people do on Plaguebook's pages."""

import shutil
import time

from playwright.sync_api import expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
PHONE = {"width": 360, "height": 740}
LAPTOP = {"width": 1280, "height": 800}
expect.set_options(timeout=15_000)


class Screen:
    """One person's browser. It notes script errors, breaches of the content policy, and outside requests."""

    def __init__(self, browser, server, size, session=None, **options):
        self.server, self.troubles = server, []
        self.context = browser.new_context(viewport=size, **options)
        self.context.set_default_timeout(15_000)
        if session:
            self.context.add_cookies([{"name": n, "value": v, "url": server.url} for n, v in session.cookies.items()])
        self.page = self.context.new_page()
        self.dialog = self.page.get_by_role("dialog")
        self.page.on("pageerror", lambda error: self.troubles.append(str(error)))
        self.page.on("console", lambda said: "Content Security" in said.text and self.troubles.append(said.text))
        self.page.on(
            "request", lambda sent: sent.url.startswith((server.url, "data:")) or self.troubles.append(sent.url)
        )

    def open(self, address):
        self.page.goto(address if address.startswith("http") else self.server.url + address)
        if self.page.locator("#live").count():
            self.is_live()
        return self

    def is_live(self):
        expect(self.page.locator("#connection")).to_have_text("Live")

    def join(self, link):
        self.open(link).press("Join")
        self.is_live()
        return self

    def scope(self, within):
        return self.page.locator(within) if within else self.dialog if self.dialog.is_visible() else self.page

    def press(self, name, within=None):
        self.scope(within).get_by_role("button", name=name, exact=isinstance(name, str)).first.click()

    def fill(self, fields, within=None):
        for label, value in fields.items():
            field = self.scope(within).get_by_label(label).filter(visible=True).first
            if isinstance(value, bool):
                field.set_checked(value)
            elif field.evaluate("field => field.tagName") == "SELECT":
                field.select_option(label=value)
            else:
                field.fill(value)

    def ask(self, opener, within=None):
        self.press(opener, within)
        expect(self.dialog).to_be_visible()

    def do(self, opener, fields, verb=None, within=None):
        """Open a dialog, fill it in and send it."""
        self.ask(opener, within)
        self.fill(fields)
        self.finish(verb or opener)

    def finish(self, verb):
        self.press(verb)
        expect(self.dialog).to_be_hidden()

    def roll(self, dice, who=""):
        """Type real dice into an open check, and wait for it to be answered."""
        form = self.page.locator(f"form.check[data-slot='{who}']" if who else "form.check").first
        answered = self.page.locator(f"[id='{form.get_attribute('id')}']")
        form.locator("[name=dice]").fill(dice)
        form.get_by_role("button", name="Enter" if dice else "Roll").click()
        expect(answered).to_have_count(0)

    def sees(self, text, within="main"):
        expect(self.page.locator(within)).to_contain_text(text)

    def does_not_see(self, text, within="main"):
        expect(self.page.locator(within)).not_to_contain_text(text)

    def settle(self):
        expect(self.page.locator(".htmx-request")).to_have_count(0)
        time.sleep(0.1)
