"""A release can change a rule and an event's format. These tests make such a release from a copy of the tree.

In the next revision of its rules, rest is worth +5 in Wounds, not +3.
In its format 2, an exposure's `source` is its `cause`.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from diseases.events import RULES_REVISION
from tests.clients import Api, Campaign
from tests.servers import Server
from tests.trees import Tree

NEXT = RULES_REVISION + 1
UPCASTER = """
def _source_is_cause(rules: str, event: Json) -> Json:
    # A correction names the fields of the event that it corrects, which may be another correction.
    renamed = {"cause" if name == "source" else name: value for name, value in event.items()}
    if "changes" in event:
        renamed["changes"] = _source_is_cause(rules, event["changes"])
    return renamed


UPCASTERS: tuple[Upcaster, ...] = (_source_is_cause,)
"""


def change_a_rule(tree):
    tree.replace("diseases/events/setup.py", f"RULES_REVISION = {RULES_REVISION}\n", f"RULES_REVISION = {NEXT}\n")
    tree.replace(
        "diseases/systems/wounds.py",
        "terms += (REST,)",
        f'terms += (Term("rest", 5) if turn.scene.revision >= {NEXT} else REST,)',
    )


def change_the_format(tree):
    tree.replace("diseases/events/formats.py", "UPCASTERS: tuple[Upcaster, ...] = ()\n", UPCASTER)
    play = "diseases/events/play.py"
    tree.replace(play, "source: Line", "cause: Line")
    tree.replace(play, '"disease", "source", "secret"', '"disease", "cause", "secret"')
    tree.replace(play, '{self.source})" if self.source', '{self.cause})" if self.cause')


def rows(database, campaign):
    """A campaign's log as it is stored."""
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT seq, version, body, hash FROM campaign_event WHERE campaign_id = ? ORDER BY seq"
        return connection.execute(query, [campaign.id]).fetchall()


def everything_in(database):
    with closing(sqlite3.connect(database)) as connection:
        return list(connection.iterdump())


def copy_data(server, folder):
    with (
        closing(sqlite3.connect(server.database)) as live,
        closing(sqlite3.connect(folder / "plaguebook.sqlite3")) as to,
    ):
        live.backup(to)
    shutil.copy(server.data / "secret-key", folder)
    return folder


def at(server, campaign):
    """The same campaign, with the same token, on another server."""
    return Campaign(Api(server.send, campaign.api.token), campaign.id)


def import_into(api, export):
    return Campaign(api, api.ok("POST", "/imports", export)["id"])


def revisions(campaign):
    return [event for event in campaign.events() if event["type"] == "revision"]


def rest_bonus(campaign):
    return {term["label"]: term["value"] for term in campaign.check("ann")["terms"]}["rest"]


@pytest.fixture(scope="module")
def present(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("present")) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture(scope="module")
def old(present):
    """Two campaigns that the present release played, and what it said of the first."""
    campaign = present.api.campaign("wounds").add("Ann")
    exposure = campaign.post("exposure", characters=["ann"], disease="cold", source="the well", secret=False)
    campaign.roll("ann", 6)
    campaign.post("correction", event=exposure["seq"], changes={"source": "the ditch"})
    campaign.post("ruling", character="ann", disease="influenza", stage=2)
    rest = campaign.post("rest", duration="12h")
    # This comes to 4, which changes nothing. With the next release's bonus it would have made her better.
    campaign.roll("ann", 2, 3)
    campaign.post("rest", duration="12h")  # Its check stays open.
    archived = present.api.campaign("staged")
    present.api.ok("PATCH", archived.path, {"archived": True})
    player = campaign.invite("ann")
    return SimpleNamespace(
        campaign=campaign,
        archived=archived,
        player=player,
        exposure=exposure["seq"],
        rest=rest["seq"],
        head=campaign.state()["seq"],
        export=campaign.get("/export"),
    )


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    tree = Tree(tmp_path_factory.mktemp("next"))
    change_a_rule(tree)
    change_the_format(tree)
    return tree


@pytest.fixture(scope="module")
def upgraded(next_release, present, old, tmp_path_factory):
    """The next release, started on a copy of the present one's data."""
    with next_release.server(copy_data(present, tmp_path_factory.mktemp("upgraded"))) as running:
        yield running
    assert "Traceback" not in running.output


@pytest.fixture
def campaign(upgraded, old):
    """The upgraded campaign, for the tests that append nothing."""
    return at(upgraded, old.campaign)


@pytest.fixture
def playable(campaign):
    """A copy of it, for those that do."""
    return import_into(campaign.api, campaign.get("/export"))


# A new revision of the rules


def test_starting_up_adds_one_revision_event_to_each_campaign_even_if_archived(upgraded, old):
    for before in (old.campaign, old.archived):
        (added,) = at(upgraded, before).events()[before.state()["seq"] :]
        assert (added["type"], added["revision"], added["author"]) == ("revision", NEXT, "Plaguebook")
    listed = at(upgraded, old.archived).api.ok("GET", "/campaigns")
    assert [one["id"] for one in listed if one["archived"]] == [old.archived.id]


def test_the_data_is_backed_up_before_it_is_upgraded(upgraded, present, old):
    (backup,) = (upgraded.data / "backups").iterdir()
    for campaign in (old.campaign, old.archived):
        assert rows(backup, campaign) == rows(present.database, campaign)


def test_a_second_start_adds_no_event_and_no_backup(upgraded, old):
    upgraded.kill()
    upgraded.start()
    for before in (old.campaign, old.archived):
        assert len(revisions(at(upgraded, before))) == 1
    assert len(list((upgraded.data / "backups").iterdir())) == 1


def test_the_past_replays_as_it_did(campaign, old):
    for seq in range(1, old.head + 1):
        assert campaign.get(f"/state?as_of={seq}") == old.campaign.get(f"/state?as_of={seq}")
    assert campaign.state() == old.campaign.state() | {"seq": old.head + 1}
    assert campaign.sheet("ann")["infections"][0]["stage"] == 2


def test_an_open_check_keeps_the_old_rule_and_the_next_one_has_the_new(playable):
    assert rest_bonus(playable) == 3
    playable.roll("ann", 2, 3)
    playable.post("rest", duration="12h")
    assert rest_bonus(playable) == 5
    playable.roll("ann", 2, 3)
    assert playable.sheet("ann")["infections"][0]["stage"] == 1


def test_an_event_put_into_the_past_plays_the_old_rule(playable, old):
    playable.post("rest", duration="12h", before=old.rest)
    playable.post("undo", event=old.rest + 1)
    assert rest_bonus(playable) == 3


def test_the_forecast_plays_the_new_rule(playable):
    playable.roll("ann", 3, 3)  # Better: a Scratch, with no impairment.
    odds = playable.get("/characters/ann/forecast?duration=12h&activity=resting")
    # 2d6 − 3 + 5 reaches 5 on anything but two ones.
    assert odds["recovered"] == pytest.approx(35 / 36)


def test_a_new_campaign_plays_the_new_rule_with_no_revision_event(campaign):
    new = campaign.api.campaign("wounds").add("Ann")
    new.post("ruling", character="ann", disease="influenza", stage=2)
    new.post("rest", duration="12h")
    assert rest_bonus(new) == 5
    assert revisions(new) == []


@pytest.mark.parametrize(
    "repair",
    [{"type": "undo"}, {"type": "undo", "whole_action": True}, {"type": "correction", "changes": {"revision": 1}}],
)
def test_the_revision_event_cannot_be_undone_or_corrected(campaign, old, repair):
    refusal = campaign.send(repair | {"event": old.head + 1})
    assert refusal.status_code == 422
    assert "fixed" in refusal.json()["detail"]


def test_undoing_the_action_before_it_leaves_the_revision_event(playable, old):
    playable.post("undo", event=old.head, whole_action=True)
    assert [event["status"] for event in revisions(playable)] == ["applied"]


def test_nobody_can_declare_a_revision_event(campaign):
    assert campaign.send({"type": "revision", "revision": 1}).status_code == 422


def test_the_gms_pages_tell_of_the_revision_event_and_offer_no_repair_of_it(upgraded, campaign, old):
    for page in ("history", "table"):
        shown = upgraded.gm.get(f"{campaign.pages}/{page}").text
        assert f"From here on the campaign plays revision {NEXT} of the rules" in shown
        assert f"/events/{old.head}/undo" in shown
        assert f"/events/{old.head + 1}/undo" not in shown
        assert f"/events/{old.head + 1}/correct" not in shown


def test_players_do_not_see_the_revision_event(upgraded, old):
    player = at(upgraded, old.player)
    assert player.events() == old.player.events()
    assert player.state() == old.player.state()


# A new format


def test_old_rows_and_their_corrections_are_read_through_the_upcaster(campaign, old):
    events = campaign.events()
    exposure = events[old.exposure - 1]
    assert "source" not in exposure
    assert "the ditch" in exposure["text"]
    assert [event["changes"] for event in events if event["type"] == "correction"] == [{"cause": "the ditch"}]


def test_old_rows_keep_their_text_and_hashes_and_new_ones_have_the_new_format(upgraded, present, campaign):
    *kept, added = rows(upgraded.database, campaign)
    assert kept == rows(present.database, campaign)
    assert {version for _, version, _, _ in kept} == {1}
    assert added[1] == 2
    assert campaign.get("/verify")["intact"]
    assert "intact" in upgraded.run("verify").stdout


def test_an_old_row_is_corrected_by_its_fields_new_name(playable, old):
    playable.post("correction", event=old.exposure, changes={"cause": "the moat"})
    assert "the moat" in playable.events()[old.exposure - 1]["text"]


def test_an_old_export_imports_unchanged_and_gets_the_revision_event_too(campaign, old):
    imported = import_into(campaign.api, old.export)
    assert [(event["seq"], event["author"]) for event in revisions(imported)] == [(old.head + 1, "Plaguebook")]
    assert imported.state() == campaign.state()
    assert imported.get("/export").splitlines()[1:-1] == old.export.splitlines()[1:]
    assert imported.get("/verify")["intact"]


def test_an_export_of_mixed_formats_round_trips(playable):
    playable.post("exposure", characters=["ann"], disease="camp-flux", cause="the stew", secret=False)
    export = playable.get("/export")
    lines = [json.loads(line) for line in export.splitlines()[1:]]
    exposures = [line for line in lines if line["event"]["type"] == "exposure"]
    assert [(line["version"], "cause" in line["event"]) for line in exposures] == [(1, False), (2, True)]
    copy = import_into(playable.api, export)
    assert copy.get("/export") == export
    assert copy.events() == playable.events()
    assert copy.state() == playable.state()


# The other way


@pytest.fixture(scope="module", params=[change_a_rule, change_the_format], ids=["revision", "format"])
def newer(request, present, old, tmp_path_factory):
    """The old campaign after a release with only one of the two changes has played on: its data and its export."""
    tree = Tree(tmp_path_factory.mktemp("newer"))
    request.param(tree)
    with tree.server(copy_data(present, tmp_path_factory.mktemp("newer-data"))) as server:
        campaign = at(server, old.campaign)
        campaign.post("note", text="From the future.")
        export = campaign.get("/export")
    return SimpleNamespace(server=server, export=export)


def assert_says_to_upgrade(message):
    assert "newer Plaguebook" in message
    assert "Upgrade" in message
    assert "Traceback" not in message


def test_the_present_release_refuses_newer_data_untouched(newer, tmp_path):
    server = Server(copy_data(newer.server, tmp_path))
    before = everything_in(server.database)
    # Every command readies the data as `serve` does. This one would write, and ends even if it is not refused.
    refusal = server.run("token", "Bea", check=False)
    assert refusal.returncode == 1
    assert_says_to_upgrade(refusal.stderr)
    assert everything_in(server.database) == before


def test_the_present_release_refuses_to_restore_a_newer_backup(newer, present, tmp_path):
    server = Server(copy_data(present, tmp_path))
    before = everything_in(server.database)
    refusal = server.run("restore", newer.server.database, check=False)
    assert refusal.returncode == 1
    assert_says_to_upgrade(refusal.stderr)
    assert everything_in(server.database) == before


def test_the_present_release_refuses_a_newer_export_and_imports_nothing(newer, present):
    before = present.api.ok("GET", "/campaigns")
    refusal = present.api.call("POST", "/imports", newer.export)
    assert refusal.status_code == 422
    assert_says_to_upgrade(refusal.json()["detail"])
    assert present.api.ok("GET", "/campaigns") == before
