import pytest
from playwright.sync_api import sync_playwright

from tests.browser.screens import CHROMIUM, LAPTOP, PHONE, Screen


@pytest.fixture(scope="package")
def chromium():
    if not CHROMIUM:
        pytest.skip("Chromium is not on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def screen(chromium, server):
    opened = []

    def open_one(size=PHONE, session=None, on=server, **options):
        opened.append(Screen(chromium, on, size, session, **options))
        return opened[-1]

    yield open_one
    for one in opened:
        one.context.close()
    assert [trouble for one in opened for trouble in one.troubles] == []


@pytest.fixture
def gm(screen, server):
    return screen(LAPTOP, server.gm)


@pytest.fixture
def campaign(server):
    return server.api.campaign().add("Valen", "Mira")


@pytest.fixture
def phone(screen, campaign):
    return screen().join(campaign.invite("valen").url)
