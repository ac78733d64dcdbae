"""The event store's contract. CI runs it on SQLite and on PostgreSQL."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
from django.db import DatabaseError, OperationalError, connection, connections, transaction

from campaign.eventstore import append, cache, shelf, triggers
from campaign.live import warm_up
from campaign.models import Campaign, Event
from diseases import events

HOUR = {"type": "time", "duration": "1h"}


def sql(*statements):
    with transaction.atomic(), connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)


def assert_cache_agrees_with_log(campaign):
    warm = campaign.state(), campaign.events()
    cache.forget(campaign.id)
    assert (campaign.state(), campaign.events()) == warm
    assert campaign.get("/verify")["intact"]


@pytest.mark.parametrize("attempt", ["update", "delete", "overwrite"])
def test_the_database_refuses_to_change_or_remove_an_event(campaign, attempt):
    overwrite = {
        "sqlite": ["INSERT OR REPLACE INTO campaign_event SELECT * FROM campaign_event"],
        "postgresql": ["SET CONSTRAINTS ALL IMMEDIATE", "TRUNCATE campaign_event"],
    }[connection.vendor]
    statements = {"update": ["UPDATE campaign_event SET author = 'x'"], "delete": ["DELETE FROM campaign_event"]}
    with pytest.raises(DatabaseError, match="append-only"):
        sql(*statements.get(attempt, overwrite))


def test_deleting_a_campaign_removes_its_log_and_no_other(api, campaign):
    other = api.campaign()
    api.ok("DELETE", campaign.path)
    assert set(Event.objects.values_list("campaign_id", flat=True)) == {other.id}


@pytest.mark.parametrize(
    ("tampering", "finding"),
    [
        (["UPDATE campaign_event SET body = replace(body, 'Valen', 'Vasko')"], "Event 6 has been altered."),
        (["UPDATE campaign_event SET author = 'Eve' WHERE seq = 3"], "Event 3 has been altered."),
        (["DELETE FROM campaign_event WHERE seq = 4"], "Event 4 is missing."),
        (["DELETE FROM campaign_event WHERE seq = 7"], "Event 7 is missing."),
        (
            [f"UPDATE campaign_event SET seq = {new} WHERE seq = {old}" for old, new in ((3, 99), (5, 3), (99, 5))],
            "Event 3 is out of order: it has been moved to place 5.",
        ),
    ],
)
def test_verify_names_the_first_altered_missing_or_reordered_event(campaign, gm, tampering, finding):
    assert campaign.get("/verify")["intact"]
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
    triggers.remove()
    sql(*tampering)
    assert campaign.get("/verify")["fault"] == finding
    assert finding in gm.get(f"{campaign.pages}/verify").text


def test_a_log_with_a_gap_is_not_played_on(campaign):
    connection.check_constraints()
    triggers.remove()
    sql("DELETE FROM campaign_event WHERE seq = 4")
    cache.forget(campaign.id)
    assert "damaged. Event 4 is missing" in campaign.send(HOUR).json()["detail"]


def test_a_retry_appends_nothing_and_gives_the_same_dice(campaign):
    exposure = {"type": "exposure", "characters": ["valen", "mira"], "disease": "barrow-lung", "secret": True}
    first = campaign.send(exposure, Idempotency_Key="k").json()
    head = campaign.post(**HOUR)["seq"]
    cache.forget(campaign.id)
    assert campaign.send(exposure, Idempotency_Key="k").json() == first
    assert campaign.state()["seq"] == head


def test_a_key_used_again_for_another_event_is_refused_rather_than_losing_it(campaign):
    campaign.send(HOUR, Idempotency_Key="k")
    assert campaign.send(HOUR | {"duration": "2h"}, Idempotency_Key="k").status_code == 422


def test_a_failure_at_any_statement_of_an_action_stores_none_of_it(committing, campaign):
    exposure = {"type": "exposure", "characters": ["valen", "mira"], "disease": "barrow-lung", "secret": True}
    head = campaign.state()["seq"]
    for failing in count():
        statements = count()

        def fail_one(execute, *arguments, failing=failing, statements=statements):
            if next(statements) == failing:
                raise OperationalError("injected")
            return execute(*arguments)

        with connection.execute_wrapper(fail_one):
            reply = campaign.send(exposure, Idempotency_Key="k")
        if reply.status_code == 201:
            break
        assert (reply.status_code, campaign.state()["seq"]) == (503, head)
        assert "Nothing was saved" in reply.json()["detail"]
        assert_cache_agrees_with_log(campaign)
    assert failing >= 5
    assert_cache_agrees_with_log(campaign)


def test_a_writer_whose_cache_is_behind_plays_again_on_the_newer_log(campaign):
    stale = Campaign.objects.get()
    elsewhere = cache.cached(stale)
    cache.forget(campaign.id)
    head = campaign.post(**HOUR)["seq"]
    elsewhere.weigh()
    receipt = append.act(stale, "Ada", lambda action: action.play(events.Note(text="late")))
    assert (list(receipt.seqs), receipt.game.state.clock) == ([head + 1], 3600)
    assert_cache_agrees_with_log(campaign)


def test_racing_writers_get_gapless_numbers_even_as_the_cache_is_dropped(committing, campaign):
    head = campaign.state()["seq"]

    def write(number):
        if number % 3 == 0:
            cache.forget(campaign.id)
        try:
            return campaign.post(**HOUR)["seq"]
        finally:
            connections.close_all()

    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(write, range(64))) == list(range(head + 1, head + 65))
    assert_cache_agrees_with_log(campaign)


def test_the_cache_drops_the_least_recently_used_campaign_when_full(api, monkeypatch):
    monkeypatch.setattr(shelf, "BUDGET", 2.5 * cache.CAMPAIGN)
    monkeypatch.setattr(shelf, "IN_USE", 0)
    made = [api.campaign() for _ in range(3)]
    assert [one.id in cache._campaigns for one in made] == [False, True, True]
    assert made[0].state()["seq"] == 5


def test_campaigns_in_use_overdraw_the_budget_but_not_the_limit(api, monkeypatch):
    monkeypatch.setattr(shelf, "BUDGET", 0)
    monkeypatch.setattr(shelf, "LIMIT", 2.5 * cache.CAMPAIGN)
    made = [api.campaign() for _ in range(3)]
    assert [one.id in cache._campaigns for one in made] == [False, True, True]


def test_a_start_replays_the_campaigns_last_played_and_not_the_archived(committing, api, monkeypatch):
    made = []
    for year in (2029, 2030, 2028, 2031):
        monkeypatch.setattr(append, "now", lambda year=year: f"{year}-01-01T20:00:00+00:00")
        made.append(api.campaign().add("Valen"))
    api.ok("PATCH", made[3].path, {"archived": True})
    for one in made:
        cache.forget(one.id)
    monkeypatch.setattr(warm_up, "CAMPAIGNS", 2)
    warm_up.run()
    assert [one.id in cache._campaigns for one in made] == [True, True, False, False]


def test_an_archived_campaign_is_read_only_until_reopened(api, campaign):
    api.ok("PATCH", campaign.path, {"archived": True})
    assert campaign.send(HOUR).status_code == 409
    api.ok("PATCH", campaign.path, {"archived": False})
    assert campaign.send(HOUR).status_code == 201
