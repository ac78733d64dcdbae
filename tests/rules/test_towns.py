"""Standing orders and carriers."""

from collections import Counter
from random import Random

import pytest

from campaign.api import serializers
from campaign.projections import cases, gm, news, player, player_history
from diseases import events
from diseases.engine.actions import Action
from diseases.events.errors import Invalid, Pointless
from diseases.forecast import futures
from diseases.values.durations import DAY, HOUR
from tests.tables import Loaded, Table


def town(rules="staged", size=10, dice=None, **disease):
    table = Table(rules, dice).disease(**disease)
    for group in ("Row", "Docks", "Temple"):
        table.add(*(f"{group}{number}" for number in range(size)), group=group, auto_roll=True)
        table.post("group", name=group, meetings=3, sealed=group == "Temple")
    return table


def dig_well(table, **fields):
    return table.post("source", name="Well", disease="ague", **{"groups": ["row"]} | fields)


def carrier(table, who):
    return table.post("ruling", character=who, disease="ague", carrier=True)


def drawn(table, cls):
    return [
        one for one in table.game.scenes() if isinstance(one.event, cls) and one.event.is_drawn() and not one.unused
    ]


def all_cases(table):
    return cases.cases(table.game, table.game.state.sheets)


def groups_reached(table):
    return {table.game.state.profiles[case.id.character].group for case in all_cases(table)}


def told_to(table, who):
    history = player_history.items(table.game, [who], range(1, table.game.head + 1))
    return serializers.state(player.state(table.game, [who])), history


@pytest.mark.parametrize(
    "passing",
    [
        [{"type": "time", "duration": "3d"}],
        [{"type": "time", "duration": "12h"}] * 6,
        [{"type": "rest", "duration": "3d"}],
        *(
            [{"type": "plan", "kind": kind, "duration": "3d", "characters": ["row0"]}]
            for kind in ("travel", "bed", "rest")
        ),
    ],
)
def test_orders_fall_at_the_same_moments_however_the_time_is_passed(rules, passing):
    table = town(rules)
    dig_well(table, every="30h", share="30%")
    carrier(table, "temple0")
    for event in passing:
        table.post(**event)
    assert table.game.state.clock == 3 * DAY
    assert len(drawn(table, events.Exposure)[0].cast) == 3
    assert [one.start for one in drawn(table, events.Exposure)] == [30 * HOUR, 60 * HOUR]
    met = [one.start for one in drawn(table, events.Contact) if "temple0" in one.cast]
    assert met == [4 * HOUR, 28 * HOUR, 52 * HOUR]
    assert table.copy().game.state == table.game.state


def test_someone_meets_about_so_many_mostly_of_their_own_group_and_never_the_sealed():
    table = town(size=30, onset="100 years")
    table.add("hermit", group="Hills", auto_roll=True)
    carrier(table, "row0")
    table.post("time", duration="100d")
    met = Counter(who.rstrip("0123456789") for one in drawn(table, events.Contact) for who in one.cast[1:])
    assert (met.total(), met.keys()) == (300, {"row", "docks"})
    assert 0.7 < met["row"] / 300 < 0.9


def test_a_seal_holds_even_under_an_outbreak_plan():
    table = town()
    carrier(table, "temple0")
    table.post("plan", kind="outbreak", duration="10d", characters=list(table.game.state.sheets), meetings=5)
    assert groups_reached(table) == {"Temple"}


def test_undoing_a_source_clears_every_case_and_restoring_it_brings_back_the_same(rules):
    table = town(rules, size=20, dice=Random(2))
    well = dig_well(table, share=0.5)
    table.post("plan", kind="travel", duration="14d")
    before = all_cases(table)
    assert groups_reached(table) == {"Row", "Docks"}
    undo = table.undo(well)
    assert (all_cases(table), table.game.head) == ([], undo)
    restore = table.undo(undo)
    assert (all_cases(table), table.game.head) == (before, restore)


def test_a_seal_that_is_put_in_earlier_strikes_out_the_meetings_that_crossed_it():
    table = town()
    dig_well(table)
    plan = table.post("plan", kind="travel", duration="14d")
    assert groups_reached(table) == {"Row", "Docks"}
    table.post("group", name="docks", meetings=3, sealed=True, before=plan)
    assert groups_reached(table) == {"Row"}


def test_what_a_source_brought_follows_a_correction_of_it():
    table = town().disease("blight")
    well = dig_well(table)
    table.post("time", duration="1d")
    table.post("correction", event=well, changes={"disease": "blight", "name": "Pump"})
    assert {(case.id.disease, case.source) for case in all_cases(table)} == {("blight", "Pump")}


def test_a_stretch_that_is_shortened_or_undone_takes_its_draws_with_it():
    table = town()
    dig_well(table)
    passing = table.post("time", duration="5d")
    table.post("correction", event=passing, changes={"duration": "50h"})
    assert (table.game.state.clock, [one.start for one in drawn(table, events.Exposure)]) == (50 * HOUR, [DAY, 2 * DAY])
    table.undo(passing)
    assert (table.game.state.clock, all_cases(table)) == (0, [])


def test_a_source_that_is_sealed_stops_and_one_that_is_only_changed_keeps_its_time():
    table = town()
    dig_well(table)
    table.post("time", duration="20h")
    dig_well(table, share=0.2)
    table.post("time", duration="20h")
    dig_well(table, open=False)
    table.post("time", duration="3d")
    assert [(one.start, len(one.cast)) for one in drawn(table, events.Exposure)] == [(DAY, 2)]


def test_a_plan_stops_at_the_moment_that_a_source_gives_a_player_a_check():
    table = town("pf2e").add("ann")
    dig_well(table, groups=["The party"], every="30h")
    table.post("plan", kind="travel", duration="3d")
    assert (table.game.state.clock, table.check("ann").at) == (30 * HOUR, 30 * HOUR)
    table.roll("ann", 19)
    assert table.game.state.clock == 60 * HOUR


@pytest.mark.parametrize("how", ["api", "page", "plan"])
def test_a_player_cannot_tell_that_time_passed_in_parts(rules, how):
    pair = town(rules).add("ann"), town(rules).add("ann")
    dig_well(pair[1], every="5h", secret=True)
    for table in pair:
        table.infect("ann")
        table.dice = Loaded(3)
        if how == "plan":
            table.post("plan", kind="travel", duration="3d")
        else:
            table.act(Action.play if how == "api" else Action.play_at_the_table, table.event("rest", duration="3d"))
    assert drawn(pair[1], events.Exposure)
    assert told_to(pair[0], "ann") == told_to(pair[1], "ann")


def test_a_day_in_which_nobody_is_contagious_adds_a_handful_of_events(rules):
    table = town(rules, size=50, **{"pf2e": {"onset": "9d"}, "dnd5e": {"onset": "9d"}}.get(rules, {}))
    plan = table.post("plan", kind="travel", duration="5d")
    assert table.game.head - plan == 2 * 5


@pytest.mark.parametrize(
    ("event", "problem"),
    [
        ({"type": "source", "name": "Well", "disease": "ague"}, "groups or characters"),
        ({"type": "source", "name": "Well", "disease": "ague", "groups": ["Dock"]}, "Did you mean “Docks”"),
        ({"type": "source", "name": "Well", "disease": "ague", "groups": ["Row"], "share": 25}, "1.* or less"),
        ({"type": "time", "duration": "1d", "in_parts": True}, "only the server"),
        ({"type": "contact", "characters": ["row0", "row1"], "drawn": True}, "only the server"),
    ],
)
def test_a_bad_order_is_refused_with_its_cause(event, problem):
    with pytest.raises(Invalid, match=problem):
        town().post(**event)


def test_a_carrier_is_contagious_well_and_unaware_until_cured(rules):
    table = Table(rules, Loaded(2)).disease(immunity=True).add("ann").add("bo", group="Row", auto_roll=True)
    unaware = told_to(table, "ann")
    ruling = carrier(table, "ann")
    table.expose("ann", secret=True)
    assert told_to(table, "ann") == unaware
    table.post("rest", duration="30d")
    table.post("contact", characters=["ann", "bo"])
    assert ([one.contagious for one in table.sheet("ann").infections], table.check("ann")) == ([True], None)
    first, second = all_cases(table)
    assert (first.carrier, first.id.origin, second.caught_from) == (True, ruling, first.id)
    table.post("cure", character="ann", disease="ague")
    assert (table.sheet("ann").infections, table.sheet("ann").immune, all_cases(table)[0].outcome) == (
        [],
        ["ague"],
        "recovered",
    )


def test_a_reveal_tells_a_carriers_player():
    table = Table("pf2e").disease().add("ann")
    carrier(table, "ann")
    table.post("reveal", character="ann", disease="ague")
    assert [(one.name, one.stage_name) for one in player.state(table.game, ["ann"]).characters[0].infections] == [
        ("ague", "Carrier")
    ]


def test_one_thing_for_many_passes_over_those_for_whom_it_does_nothing():
    table = town()
    table.infect("row1")
    table.infect("row2")
    cures = [table.event("cure", character=f"row{number}", disease="ague") for number in range(5)]
    first = table.act(Action.play_for_each, cures)
    assert (len(table.game.action(first)), table.stages("row1"), table.stages("row2")) == (2, [], [])
    with pytest.raises(Pointless, match="any of them"):
        table.act(Action.play_for_each, cures)


def test_news_holds_only_what_has_shown_and_names_to_players_only_those_of_a_shown_group():
    table = town(onset="9 days").add("duke", group="Cult", auto_roll=True)
    table.post("group", name="Row", shown=True)
    table.expose("row0", secret=True)
    for who, stage in {"row1": 1, "docks0": 2, "docks1": 4, "duke": 4, "row2": 1}.items():
        table.infect(who, stage)
    table.post("cure", character="row2", disease="ague")
    report = news.unpublished(table.game)
    assert report.headline == "2 died, 2 fell ill, 1 recovered"
    assert report.for_players.splitlines() == [
        "1 died, 2 fell ill, 1 recovered since Day 1.",
        "Fell ill: Row1 and 1 other.",
        "Recovered: Row2.",
    ]
    table.post("news", text=report.for_players)
    assert (news.unpublished(table.game), player.state(table.game, ()).news.text) == (None, report.for_players)


def test_a_sampled_future_is_the_same_for_the_same_seed_and_spares_everyone_once_the_well_is_sealed(rules):
    table = town(rules).add("ann")
    dig_well(table)
    table.expose("ann", disease=table.system.starters[0].id)
    head = len(table.game.log)
    state = futures.settled(table.game)
    sealed = table.event("source", name="Well", disease="ague", open=False)
    first, again, spared = (futures.sample(table.system, state, order, 1) for order in (None, None, sealed))
    assert (first, len(first.ill), len(table.game.log)) == (again, 31, head)
    assert max(spared.ill) <= 1 < max(first.ill)


def test_what_is_caught_at_a_drawn_meeting_from_another_group_is_secret():
    table = Table("staged", Loaded(2)).disease().add("ann").add("eve", group="Cult", auto_roll=True)
    table.infect("eve")
    for group in ("The party", "Cult"):
        table.post("group", name=group, meetings=1)
    table.post("time", duration="5h")
    assert [one.name for one in player.state(table.game, ["ann"]).characters[0].infections] == ["Unknown illness"]


def test_what_a_repair_decides_anew_about_days_before_the_last_news_is_no_news():
    table = town()
    dig_well(table)
    plan = table.post("plan", kind="travel", duration="6d")
    table.post("news", text="All is lost.")
    repair = table.post("exposure", characters=[f"temple{n}" for n in range(10)], disease="ague", before=plan)
    assert (table.game.head > repair, "Temple" in groups_reached(table)) == (True, True)
    assert news.unpublished(table.game) is None


def test_an_order_that_was_put_into_the_past_is_listed_as_one_to_give_now():
    table = town(size=1)
    dig_well(table, before=table.post("time", duration="1h"))
    well = gm.state(table.game).orders[-1]
    assert (well["name"], well.get("before")) == ("Well", None)


@pytest.mark.parametrize("corrected_last", [False, True])
def test_correcting_a_source_leaves_alone_what_its_replacement_brought_though_that_was_put_in_earlier(corrected_last):
    table = town(size=2)
    old = dig_well(table, secret=True)
    dig_well(table, secret=False, before=table.post("note", text="The well is known"))
    moves = [("correction", {"event": old, "changes": {"share": 0.5}}), ("time", {"duration": "2d"})]
    for type_, fields in reversed(moves) if corrected_last else moves:
        table.post(type_, **fields)
    for played in (table, table.copy()):
        assert {one.event.secret for one in drawn(played, events.Exposure)} == {False}
