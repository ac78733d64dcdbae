import pytest

from tests.servers import Server


@pytest.fixture
def own_server(tmp_path):
    """A server that the test may kill or damage."""
    with Server(tmp_path) as running:
        yield running


@pytest.fixture
def campaign(server):
    return server.api.campaign().add("Valen", "Mira")
