from functools import partial

import pytest
from django.test import Client

from campaign.access import accounts
from campaign.eventstore import append, campaigns, chain
from campaign.models import Campaign
from tests import clients
from tests.clients import Api
from tests.tables import Loaded


@pytest.fixture(autouse=True)
def _database(db):
    pass


@pytest.fixture
def committing(transactional_db):
    """For tests whose threads must see each other's writes."""
    yield
    for campaign in Campaign.objects.all():
        campaigns.delete(campaign)  # The triggers would refuse the usual flush.


def api_for(name):
    client = Client()

    def send(method, path, content, headers):
        return client.generic(method, path, content, "application/json", headers=headers)

    return Api(send, accounts.issue_token(accounts.gm_named(name)))


def browser(user=None, link=None):
    """A session, with `submit` to post a form as htmx does."""
    client = Client()
    client.submit = partial(_submit, client)
    if user:
        client.force_login(accounts.gm_named(user))
    if link:
        assert client.post(link).status_code == 302
    return client


def _submit(client, path, **form):
    return client.post(path, form, headers={"HX-Request": "true"})


@pytest.fixture
def api():
    return api_for("Ada")


@pytest.fixture
def gm():
    return browser("Ada")


@pytest.fixture
def campaign(api):
    return api.campaign().add("Valen", "Mira")


@pytest.fixture
def load_dice(monkeypatch):
    return lambda *faces: monkeypatch.setattr(append, "DICE", Loaded(*faces))


def stored(table, name="Ada"):
    """Put a campaign that was played in memory into the database."""
    rows = chain.seal(table.game.log.entries, "")
    return clients.Campaign(api_for(name), campaigns.adopt(accounts.gm_named(name), "Test", table.game, rows).id)
