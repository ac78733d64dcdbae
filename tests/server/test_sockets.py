import asyncio
import sqlite3
import time
from contextlib import closing
from random import Random

import pytest
from asgiref.sync import async_to_sync
from channels.layers import channel_layers
from websockets.exceptions import ConnectionClosed

from diseases.events import records
from tests import improvising
from tests.servers import PASSWORD, Server, page_with

EXPOSE = {"type": "exposure", "characters": ["valen"], "disease": "spore-fever"}


def closes_with(socket):
    with pytest.raises(ConnectionClosed) as closed:
        page_with(socket, "never comes")
    return closed.value.rcvd.code


def test_a_socket_sends_the_page_on_connecting_and_then_the_parts_that_change(server, campaign):
    phone = server.visit(campaign.invite("valen").url)
    with phone.watch(campaign, "sheet") as socket:
        assert socket.recv(10) == phone.fragment(campaign, "sheet")
        campaign.post(**EXPOSE)
        frame = socket.recv(10)
        assert "Resilience check against Spore Fever" in frame
        assert "Mira" not in frame
        socket.send("ping")
        assert socket.recv(10) == "pong"


def test_secrets_give_a_player_the_same_frames_as_no_secrets(server):
    frames = []
    for plotting in (False, True):
        campaign = server.api.campaign("wounds").add("Valen", "Mira")
        with (
            server.visit(campaign.invite("valen").url).watch(campaign, "sheet") as phone,
            server.gm.watch(campaign, "table") as table,
        ):
            seen = [phone.recv(10)]
            for hour in (9, 10, 11):
                if plotting:
                    exposure = campaign.post("exposure", characters=["valen", "mira"], disease="glass-pox")["seq"]
                    campaign.post("contact", characters=["valen", "mira"])
                    if campaign.events()[exposure].get("hidden"):
                        campaign.post("undo", event=exposure + 1)
                    campaign.post("note", text=f"Plot {hour}")
                    page_with(table, f"Plot {hour}")  # By now any push to the phone has gone out too.
                campaign.post("time", duration="1h")
                seen.append(phone.recv(10))
        frames.append([frame.replace(campaign.id, "CAMPAIGN") for frame in seen])
    assert frames[0] == frames[1]


def test_after_any_action_every_roles_live_page_equals_a_reloaded_one(server, rules):
    chance = Random(4)
    table = improvising.opening(rules, chance)
    campaign = server.api.campaign(rules)
    for entry in table.game.log.entries[campaign.state()["seq"] :]:
        campaign.send(records.dump(entry.event))
    phone, tv = (server.visit(guest.url) for guest in (campaign.invite("ann"), campaign.invite(role="display")))
    co_gm = server.visit(campaign.invite(role="gm").url, name=f"Co-GM of {rules}", password=PASSWORD)
    pages = [(phone, "sheet"), (tv, "display"), (co_gm, "table")]
    pages += [(server.gm, page) for page in ("table?q=a", "character?id=ann", "history?type=roll", "town")]
    sockets = [visitor.watch(campaign, page).__enter__() for visitor, page in pages]
    for move in range(24):
        if move % 4 == 3:
            campaign.api.call("POST", f"{campaign.path}/roll-all")
        elif move % 8 == 6:
            campaign.send({"type": "undo", "event": campaign.state()["seq"]})
        else:
            # Sent twice, so that its notice is repeated.
            event = improvising.happening(table, chance)
            for _ in range(2):
                campaign.send(event, Idempotency_Key=str(move))
        for index, (visitor, page) in enumerate(pages):
            reloaded = visitor.fragment(campaign, page)
            while sockets[index].page != reloaded:
                sockets[index].recv(10)
    assert campaign.state()["seq"] > table.game.head + 12
    for socket in sockets:
        socket.close()


def test_a_page_catches_up_when_no_notice_ever_comes(server, campaign):
    """Two servers on one database and no Redis: neither hears of the other's writes."""
    with Server(server.data) as other:
        phone = other.visit(campaign.invite("valen").url)
        with phone.watch(campaign, "sheet") as socket:
            socket.recv(10)
            campaign.post(**EXPOSE)
            socket.recv(20)
            assert socket.page == phone.fragment(campaign, "sheet")


def test_revoking_a_link_closes_its_sockets_and_no_others(server, campaign):
    valen, mira = campaign.invite("valen"), campaign.invite("mira")
    with (
        server.visit(valen.url).watch(campaign, "sheet") as revoked,
        server.visit(mira.url).watch(campaign, "sheet") as kept,
    ):
        revoked.recv(10)
        campaign.revoke(valen)
        assert closes_with(revoked) == 4403
        campaign.post("time", duration="1h")
        assert page_with(kept, "Day 1, 09:00")


@pytest.mark.parametrize("ending", ["signing out", "a new password", "deleting the campaign"])
def test_a_gms_socket_closes_when_their_right_to_it_ends(server, campaign, ending):
    gm = server.visit(campaign.invite(role="gm").url, name=ending, password=PASSWORD)
    with gm.watch(campaign, "table") as socket:
        socket.recv(10)
        if ending == "signing out":
            gm.submit("/logout")
        elif ending == "a new password":
            server.visit(server.account_link(ending), name=ending, password="a new posy")
        else:
            campaign.api.ok("DELETE", campaign.path)
        assert closes_with(socket) == 4403


def test_a_message_past_the_limit_closes_the_socket(server, campaign):
    with server.gm.watch(campaign, "table") as socket:
        socket.send("x" * 2000)
        assert closes_with(socket) == 1009


def test_pages_follow_the_game_after_a_damaged_database_is_restored_under_the_server(own_server):
    campaign = own_server.api.campaign().add("Valen")
    phone = own_server.visit(campaign.invite("valen").url)
    backup = own_server.run("backup").stdout.strip()
    with phone.watch(campaign, "sheet") as socket:
        page_with(socket, "Day 1, 08:00")
        with closing(sqlite3.connect(own_server.database)) as database:
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        with own_server.database.open("r+b") as file:
            file.write(b"ruined" * 10)
        own_server.run("restore", backup)
        campaign.post("time", duration="1h")
        assert page_with(socket, "Day 1, 09:00")


def test_a_listener_still_hears_notices_after_a_week(monkeypatch):
    layer = channel_layers.make_backend("default")
    next_week = time.time() + 7 * 86400

    async def heard():
        await layer.group_add("pages", "hub")
        monkeypatch.setattr(time, "time", lambda: next_week)
        await layer.group_send("pages", {"type": "changed"})
        return await asyncio.wait_for(layer.receive("hub"), 1)

    assert async_to_sync(heard)() == {"type": "changed"}
